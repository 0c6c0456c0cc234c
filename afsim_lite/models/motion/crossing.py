"""When two paths meet or part: the one solver behind interception and separation."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from afsim_lite.models.geodesy import Point
from afsim_lite.models.motion.course import Course

# Over this many metres of travel a squared distance is close enough to a parabola in time.
WINDOW: Final = 500e3
# Together they reach halfway round the Earth; whoever looks further asks again later.
MOST_WINDOWS: Final = 41
PRECISE_SECONDS: Final = 2e-10
MOST_REFINEMENTS: Final = 80


def interception(start: Point, speed: float, target: Course, now: int) -> float | None:
    """The seconds until a pursuer from `start` can be at a target that keeps its course."""
    elapsed = target.elapsed(now)

    def shortfall(seconds: float) -> float:
        distance = start.ground_range_to(target.point_after(elapsed + seconds))
        return (distance - speed * seconds) * (distance + speed * seconds)

    if target.pace == 0.0:
        return start.ground_range_to(target.start) / speed
    return _first_zero(shortfall, target.duration - elapsed, WINDOW / max(speed, target.pace))


def separation(
    first: Course, second: Course, now: int, limit: float, horizon: float
) -> float | None:
    """The seconds until two platforms that keep their courses are more than `limit` apart."""
    first_elapsed, second_elapsed = first.elapsed(now), second.elapsed(now)

    def leeway(seconds: float) -> float:
        here = first.point_after(first_elapsed + seconds)
        distance = here.chord_to(second.point_after(second_elapsed + seconds))
        return (limit - distance) * (limit + distance)

    pace = max(first.pace, second.pace)
    if leeway(0.0) < -2e-6 * limit:  # ranges count to the micrometre
        return 0.0
    if pace == 0.0 or first is second:
        return None
    horizon = min(horizon, first.duration - first_elapsed, second.duration - second_elapsed)
    return _first_zero(leeway, horizon, WINDOW / pace)


def foresight(first: Course, second: Course) -> float:
    """How many seconds ahead `separation` looks, at most."""
    return MOST_WINDOWS * WINDOW / max(first.pace, second.pace, 1e-9)


def _first_zero(gap: Callable[[float], float], horizon: float, step: float) -> float | None:
    """The first time at which a gap that is not negative at time 0 falls below zero."""
    early, early_gap = 0.0, max(gap(0.0), 0.0)
    for _ in range(MOST_WINDOWS):
        if early >= horizon:
            break
        late = min(early + step, horizon)
        middle = (early + late) / 2.0
        middle_gap = gap(middle)
        if middle_gap < 0.0:
            return _refine(gap, early, early_gap, middle, middle_gap)
        late_gap = gap(late)
        # A dip between the samples shows as the low point of the parabola through them.
        bend = early_gap - 2.0 * middle_gap + late_gap
        if bend > 0.0 and abs(early_gap - late_gap) < 2.0 * bend:
            lowest = middle + (early_gap - late_gap) / bend * (late - early) / 4.0
            lowest_gap = gap(lowest)
            if lowest_gap < 0.0:
                return _refine(gap, early, early_gap, lowest, lowest_gap)
        if late_gap < 0.0:
            return _refine(gap, middle, middle_gap, late, late_gap)
        early, early_gap = late, late_gap
    return None


def _refine(
    gap: Callable[[float], float], early: float, early_gap: float, late: float, late_gap: float
) -> float:
    """Ridders' method, which halves the bracket at worst and mostly does far better."""
    for _ in range(MOST_REFINEMENTS):
        middle = (early + late) / 2.0
        if late - early < PRECISE_SECONDS or not early < middle < late:
            break
        middle_gap = gap(middle)
        spread = (middle_gap * middle_gap - early_gap * late_gap) ** 0.5
        guess = middle + (middle - early) * middle_gap / spread if spread > 0.0 else middle
        for time, value in ((middle, middle_gap), (guess, gap(guess))):
            if early < time < late:
                if value < 0.0:
                    late, late_gap = time, value
                else:
                    early, early_gap = time, value
        if early_gap == 0.0 and early > 0.0:
            return early
    return early if early_gap < -late_gap else late
