"""The script compiler: mutates only the scripts of a scenario, and runs what compiles."""

import re

from fuzz.corpus import ROOT, scenario_texts, strings_in
from fuzz.mutations import TextMutator
from fuzz.scenarios import attempt, valid_among

__all__ = ["attempt", "inputs"]

TOKEN = r'"[^"\n]*"|\d[\d.]*|\w+|[-+*/<>=!&|]{1,2}|\S'
# Statements that stand together, after a keyword that opens a script.
BODY = re.compile(
    r"\b(?:script_variables|script|on_\w+|absolute|relative)\s((?:(?!\bend_).)*[;}])", re.DOTALL
)


def inputs(random):
    snippets = [
        f"execute at_time 1 sec absolute {each} end_execute"
        for test in sorted(ROOT.glob("tests/scripts/*.py"))
        for each in strings_in(test)
        if ";" in each and "end_" not in each
    ]
    texts = [each for each in scenario_texts() + snippets if BODY.search(each)]
    bodies = [body for text in texts for body in BODY.findall(text)]
    mutator = TextMutator(random, bodies, TOKEN)
    valid = valid_among(texts)
    while True:
        text = random.choice(random.choice((texts, valid, valid, valid)))
        start, end = random.choice(list(BODY.finditer(text))).span(1)
        body = text[start:end] + (random.choice(bodies) if random.random() < 0.1 else "")
        yield (text[:start] + mutator.mutated(body) + text[end:]).encode(errors="replace")
