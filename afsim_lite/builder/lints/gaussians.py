"""Gaussian times that are often negative."""

from collections.abc import Iterator

from afsim_lite.builder.lints.survey import Survey
from afsim_lite.builder.lints.times import chance_below_zero, mean_time
from afsim_lite.kernel.streams import Distribution
from afsim_lite.text.codes import Code
from afsim_lite.text.diagnostics import Diagnostic

OFTEN = 0.05


def warnings(survey: Survey) -> Iterator[Diagnostic]:
    for use in {use: None for draft in survey.in_use for use in draft.settings.values()}:
        time = use.value
        if isinstance(time, Distribution) and (chance := chance_below_zero(time)) >= OFTEN:
            yield Diagnostic(
                Code.OFTEN_NEGATIVE,
                f"this gaussian time is negative in {chance:.0%} of its draws; those become zero,"
                f" so its mean is {mean_time(time):.4g} s and not {time.parameters[0]:.4g} s",
                use.span,
                "use `log_normal`, which takes the same mean and sigma and is never negative",
            )
