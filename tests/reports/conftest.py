"""Reports of scenarios and of made-up traces, and a headless Chromium to open them in."""

import base64
import html
import json
import os
import re
import select
import shutil
import subprocess

import pytest
from support import scenario_of

from afsim_lite.builder.simulation import Simulation
from afsim_lite.reports.trace_report import write_report
from afsim_lite.traces.writer import tracing

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--remote-debugging-pipe",
]
PATIENCE = 120
PROBLEMS = (
    "Runtime.exceptionThrown",
    "Runtime.consoleAPICalled",
    "Log.entryAdded",
    "Page.javascriptDialogOpening",
)


class Report:
    """`data` is what the page's scripts get, and `text` is what it says without them."""

    def __init__(self, trace):
        self.trace = trace
        self.path = trace.with_suffix(".html")
        write_report(str(trace), str(self.path))
        page = self.path.read_text(encoding="utf-8")
        self.data = json.loads(re.search('type="application/json">(.*?)</script>', page)[1])
        main = page.partition("<main>")[2].partition("</main>")[0]
        self.sections = re.findall(r'<section id="(\w+)"', main)
        self.text = " ".join(html.unescape(re.sub("<[^>]*>", " ", main)).split())


@pytest.fixture
def report_of_run(tmp_path):
    def report(text, skip_unsupported=False, **settings):
        scenario = scenario_of(text, skip_unsupported=skip_unsupported)
        simulation = Simulation(scenario, write=len, **settings)
        with tracing(simulation, str(tmp_path / "run.jsonl")):
            simulation.run()
        return Report(tmp_path / "run.jsonl")

    return report


@pytest.fixture
def report_of_events(tmp_path):
    """An event is its time, name, platform and fields. With no `end`, the trace is incomplete."""

    def report(events, end=None, **header):
        ending = [] if end is None else [(end, "SIMULATION_COMPLETE", None, {})]
        with open(tmp_path / "made.jsonl", "w") as stream:
            print(json.dumps({"afsim_lite_trace": 1, **header}), file=stream)
            for seq, (time, event, platform, fields) in enumerate([*events, *ending], 1):
                line = {"seq": seq, "time": time, "event": event, "platform": platform, **fields}
                print(json.dumps(line), file=stream)
        return Report(tmp_path / "made.jsonl")

    return report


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

    def places(self, selector, *shares):
        """Scrolls to an element, and gives places in it by their shares across and down."""
        box = self.value(f"""(e => (e.scrollIntoView({{block: "center"}}),
            e.getBoundingClientRect().toJSON()))(document.querySelector({selector!r}))""")
        return [
            {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]} for x, y in shares
        ]

    def hover(self, selector):
        self._mouse("mouseMoved", *self.places(selector, (0.5, 0.5)))
        self._settle()

    def click(self, selector):
        self.drag(selector, (0.5, 0.5), (0.5, 0.5))

    def drag(self, selector, start, end):
        start, end = self.places(selector, start, end)
        self._mouse("mouseMoved", start)
        self._mouse("mousePressed", start, button="left", clickCount=1)
        self._mouse("mouseMoved", end, button="left")
        self._mouse("mouseReleased", end, button="left", clickCount=1)
        self._settle()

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

    def _settle(self):
        self.value("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")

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


@pytest.fixture
def crowd():
    """Events that put each of `count` names into every field and every section of a report."""

    def events(name_of, count):
        for n in range(count):
            name, other = name_of(n), name_of((n + 1) % count)
            place = {"latitude": n * 7 % 11 + n / 1e3, "longitude": n * 3 % 13 + n / 1e3}
            common = {"part": name, "source": f"{name}:1", "cause": 12 * n + 1}
            message = {**common, "message": n, "type": name}
            terms = {**common, **place, "item": name, "requestor": name, "transactor": name}
            given = {**terms, "exchange": 2 * n, "offeror": other, "quantity": 1, "rate": 1}
            refused = {**terms, "exchange": 2 * n + 1, "reason": name}
            stock = {**common, "stock": name, "item": name, "level": 9e3, "slope": -1}
            own = {
                "PLATFORM_ADDED": [{**place, "type": name, "side": name}],
                "COURSE_CHANGED": [{**place, "heading": n, "speed": 50}],
                "LEVEL_CHANGED": [stock],
                "MESSAGE_QUEUED": [{**message, "queue_length": 1}],
                "MESSAGE_PROCESSING_STARTED": [
                    {**message, "queue_length": 0, "wait": 1, "service": 1}
                ],
                "MESSAGE_PROCESSED": [{**message, "latency": 2}],
                "MESSAGE_DISCARDED": [{**message, "reason": name}],
                "EXCHANGE_QUERIED": [{**given, "step": "REQUESTED"}, {**given, "step": "SUPPLIED"}],
                "EXCHANGE_NEGOTIATED": [given],
                "EXCHANGE_COMPLETED": [{**given, "outcome": "completed"}],
                "EXCHANGE_REQUEST_FAILED": [refused],
            }
            flat = [(event, fields) for event, each in own.items() for fields in each]
            for step, (event, fields) in enumerate(flat):
                yield (n + step / 12, event, name, fields)

    return events
