"""Runs and checks tiny scripts."""

import pytest
from support import checked, problems, scenario_of

from afsim_lite.builder.simulation import RunFailure, Simulation
from afsim_lite.limits import Limits


def once(code, before=""):
    """The code starts on line 2, if `before` is one line."""
    return f"{before} execute at_time 1 sec\n{code}\nend_execute\n"


def output(text, skip_unsupported=False, **limits):
    pieces = []
    scenario = scenario_of(text, skip_unsupported=skip_unsupported, limits=Limits(**limits))
    Simulation(scenario, write=pieces.append).run()
    return "".join(pieces).strip()


def printed(code, before="", **options):
    return output(once(code, before), **options)


def failure(text, **options):
    with pytest.raises(RunFailure) as caught:
        output(text, **options)
    return caught.value


def only_error(text):
    """Its line, and its message with the help."""
    errors = problems(text)
    assert len(errors) == 1, errors
    return errors[0]["line"], f"{errors[0]['message']} {errors[0]['help']}"


def codes(text, **options):
    return [each.code.label for each in checked(text, lint=False, **options).diagnostics]
