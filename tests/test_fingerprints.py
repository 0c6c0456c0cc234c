"""Each bundled scenario's events, as a hash, so that no change alters behaviour unseen.

These guard against change; they say nothing of what is right. After a change that is meant to
alter a run, rewrite them with `python tests/test_fingerprints.py`.
"""

import hashlib
import json

import pytest
from support import ROOT, SELF_CONTAINED

import afsim_lite

STORED = ROOT / "tests" / "fingerprints.json"


def fingerprint(path):
    """Leaves out line numbers, and the last digits, in which maths libraries differ."""
    digest = hashlib.sha256()
    events = afsim_lite.run(path, events="*").events
    for event in events:
        del event["source"]
        values = [f"{value:.6g}" if isinstance(value, float) else value for value in event.values()]
        digest.update(json.dumps(values).encode())
    return f"{len(events)} events, {digest.hexdigest()[:16]}"


@pytest.mark.parametrize("path", SELF_CONTAINED, ids=lambda path: path.stem)
def test_a_bundled_scenario_runs_as_before(path):
    assert fingerprint(path) == json.loads(STORED.read_text())[path.stem]


if __name__ == "__main__":
    fingerprints = {path.stem: fingerprint(path) for path in SELF_CONTAINED}
    STORED.write_text(json.dumps(fingerprints, indent=1) + "\n")
