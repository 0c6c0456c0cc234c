"""Headless Chromium, driven over a pipe by its DevTools protocol."""

import base64
import json
import os
import select
import shutil
import subprocess

import pytest

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
]
PATIENCE = 120


class Browser:
    """`problems` gathers the page's exceptions, dialogs and logged errors, blocked loads too."""

    def __init__(self, program, profile):
        flags = [*FLAGS, f"--user-data-dir={profile}"] + ["--no-sandbox"] * (os.geteuid() == 0)
        # Chromium reads commands from descriptor 3 and answers on 4.
        command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program]
        self._process = subprocess.Popen(
            [*command, *flags, "about:blank"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._unread = b""
        self._session = {}
        self._count = 0
        self._is_loaded = False
        self.problems = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.send(f"{domain}.enable")

    def open(self, path, width=1280):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.problems, self._is_loaded = [], False
        self.send("Page.navigate", url=path.as_uri())
        while not self._is_loaded:
            self._receive()

    def value(self, expression):
        answer = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.value(f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)")

    def point(self, selector, across=0.5, down=0.5):
        """Scrolls to an element, and gives a place in it."""
        box = self.value(f"""(e => (e.scrollIntoView({{block: "center"}}),
            e.getBoundingClientRect().toJSON()))(document.querySelector({selector!r}))""")
        return {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}

    def hover(self, selector):
        self._mouse("mouseMoved", self.point(selector))
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def click(self, selector):
        self.drag(selector, (0.5, 0.5), (0.5, 0.5))

    def drag(self, selector, start, end):
        start, end = self.point(selector, *start), self.point(selector, *end)
        self._mouse("mouseMoved", start)
        self._mouse("mousePressed", start, button="left", clickCount=1)
        self._mouse("mouseMoved", end, button="left")
        self._mouse("mouseReleased", end, button="left", clickCount=1)

    def type(self, selector, text):
        self.value(f"document.querySelector({selector!r}).select()")
        self.value(f"document.querySelector({selector!r}).focus()")
        self.send("Input.insertText", text=text)

    def screenshot(self, path, **options):
        path.write_bytes(base64.b64decode(self.send("Page.captureScreenshot", **options)["data"]))

    def close(self):
        self._process.terminate()
        self._process.communicate()

    def send(self, method, **parameters):
        self._count += 1
        number = self._count
        message = {"id": number, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != number:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _mouse(self, kind, place, **more):
        self.send("Input.dispatchMouseEvent", type=kind, **place, **more)

    def _receive(self):
        while b"\0" not in self._unread:
            pipe = self._process.stdout
            assert select.select([pipe], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(pipe.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        message = json.loads(text)
        method = message.get("method")
        self._is_loaded |= method == "Page.loadEventFired"
        if method in PROBLEMS:
            self.problems.append(message["params"])
        return message


PROBLEMS = (
    "Runtime.exceptionThrown",
    "Runtime.consoleAPICalled",
    "Log.entryAdded",
    "Page.javascriptDialogOpening",
)


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None or os.name != "posix":
        pytest.skip("needs `chromium` on the PATH of a POSIX system")
    started = Browser(program, tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture
def browser(chromium):
    yield chromium
    chromium.value("0")
    assert chromium.problems == []
