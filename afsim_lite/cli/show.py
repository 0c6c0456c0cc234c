"""`afsim-lite show`."""

from collections.abc import Sequence

import click

from afsim_lite.builder.loading import Options, check
from afsim_lite.builder.scenario import Drafts, Scenario
from afsim_lite.builder.wiring import Wiring
from afsim_lite.cli.options import scenario_inputs
from afsim_lite.text.codes import ERROR, Code
from afsim_lite.text.render import as_text, tally
from afsim_lite.text.safety import on_one_line
from afsim_lite.text.spelling import listed, suggestion
from afsim_lite.views.graph import graph_lines
from afsim_lite.views.listing import Listing
from afsim_lite.views.platforms import fleets_of, platform_text
from afsim_lite.views.routes import with_one_route
from afsim_lite.views.wording import Wording, texts_of


@click.command()
@scenario_inputs
@click.option("--platform", metavar="NAME", help="Only this platform, or this `count` fleet.")
@click.option("--graph", is_flag=True, help="Print the links instead, as Graphviz text.")
def show(files: tuple[str, ...], options: Options, platform: str | None, graph: bool) -> None:
    """Show what platforms end up as after inheritance and edits."""
    scenario, drafts = _load(files, options._replace(lint=False))
    fleets = fleets_of(drafts.platforms, platform)
    if platform is not None and not fleets:
        raise click.BadParameter(on_one_line(_no_such(platform, drafts)), param_hint="--platform")
    wording = Wording(files, options, scenario)
    wiring = Wiring(scenario, drafts, by_declaration=graph)
    if graph:
        only = None if platform is None else {name for each in fleets.values() for name in each}
        click.echo("\n".join(graph_lines(wiring, wording, only)))
    elif not fleets:
        click.echo("The scenario has no platforms.", err=True)
    else:
        listing = Listing(wiring, wording)
        routes = {each.name: each.route for each in scenario.world.platforms}
        for position, (draft, names) in enumerate(fleets.items()):
            shown = with_one_route(draft, routes[names[0]], scenario.world.routes)
            click.echo("\n" * (position > 0) + platform_text(shown, names, listing), nl=False)


def _load(files: Sequence[str], options: Options) -> tuple[Scenario, Drafts]:
    """What is not simulated does not stand in the way, since nothing is run."""
    checked = check(files, options._replace(skip_unsupported=True))
    diagnostics = checked.diagnostics
    if not options.skip_unsupported and any(each.code is Code.LEFT_OUT for each in diagnostics):
        # An unknown word is still an error. The texts are reused, since a pipe reads only once.
        diagnostics = check(files, options._replace(overlay=texts_of(checked.scenario))).diagnostics
    errors = [each for each in diagnostics if each.severity == ERROR]
    for each in errors or (each for each in checked.diagnostics if each.code is Code.LEFT_OUT):
        click.echo(as_text(each), err=True)
    if errors or checked.scenario is None or checked.drafts is None:
        click.echo(f"Not shown: {tally(errors)}.", err=True)
        raise click.exceptions.Exit(1)
    return checked.scenario, checked.drafts


def _no_such(name: str, drafts: Drafts) -> str:
    declared = dict.fromkeys(draft.name for draft in drafts.platforms.values())
    if ("platform", name) in drafts.types:
        users = [draft.name for draft in drafts.platforms.values() if draft.type_name == name]
        example = f", such as {listed(users[:1])}" if users else ""
        return f"`{name}` is a type; name a platform{example}"
    known = {**declared, **drafts.platforms}
    return f"there is no platform `{name}`; {suggestion(name, known, 'platforms')}"
