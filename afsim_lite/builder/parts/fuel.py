"""WSF_FUEL."""

import math

from afsim_lite.builder.drafts import Draft
from afsim_lite.builder.part_types import PartType
from afsim_lite.builder.site import Site
from afsim_lite.models.fuel import Fuel, FuelSettings
from afsim_lite.syntax import values
from afsim_lite.syntax.vocabulary import Command
from afsim_lite.text.codes import Code


def _settle(draft: Draft, site: Site) -> FuelSettings:
    maximum, initial = draft.value("maximum_quantity"), draft.value("initial_quantity")
    if initial is None:
        initial = maximum if maximum < math.inf else site.platform.value("fuel_mass")
    elif initial > maximum:
        problem = f"`initial_quantity` is more than the `maximum_quantity` of {maximum:.12g} kg"
        site.problems.report(
            Code.CONFLICTING_COMMANDS, problem, draft.settings["initial_quantity"].span
        )
    return site.fill(FuelSettings, draft, initial_quantity=initial)


PartType(
    "fuel",
    "WSF_FUEL",
    "Fuel that burns at a steady rate.",
    script_class="WsfFuel",
    model=Fuel,
    settle=_settle,
    commands=[
        Command("maximum_quantity", values.MASS, "The capacity.", math.inf),
        Command("initial_quantity", values.MASS, "What it starts with; by default it is full."),
        Command("consumption_rate", values.MASS_RATE, "How fast it burns.", 0.0),
        Command("bingo_quantity", values.MASS, "The level at which `on_bingo` runs."),
        Command("reserve_quantity", values.MASS, "The level at which `on_reserve` runs."),
    ],
    blocks=["fuel_hook"],
)
