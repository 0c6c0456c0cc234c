"""The scenarios that mutations start from: those bundled, and those in the manual and the tests."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# These would have a run use the network, or wait for the clock on the wall.
LIVE = re.compile("dis_interface|realtime")


def scenario_texts():
    files = [*ROOT.glob("scenarios/*.txt"), *ROOT.glob("tests/cases/**/*.txt")]
    texts = [path.read_text() for path in files]
    for page in ROOT.glob("docs/**/*.md"):
        texts += re.findall(r'```text title="[^"]*"\n(.*?)```', page.read_text(), re.DOTALL)
    for test in ROOT.glob("tests/**/*.py"):
        texts += [each for each in strings_in(test) if re.search(r"\send_[a-z]+", each)]
    parts = {f"parts/{path.name}": path.read_text() for path in ROOT.glob("tests/cases/parts/*")}
    whole = (re.sub(r"include (\S+)", lambda at: parts.get(at[1], at[0]), each) for each in texts)
    return sorted({each for each in whole if not LIVE.search(each)})


def strings_in(python_file):
    nodes = ast.walk(ast.parse(python_file.read_text()))
    values = (node.value for node in nodes if isinstance(node, ast.Constant))
    return [each for each in values if isinstance(each, str)]
