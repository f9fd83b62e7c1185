"""A report's HTML, from the templates beside it."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tilefish.arena.records import figures
from tilefish.arena.records.report.axis import Axis
from tilefish.arena.records.report.bundle import MAIN, STATIC, bundle_for
from tilefish.arena.records.report.game_list import GameList
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.version import VERSION

if TYPE_CHECKING:
    from jinja2 import Environment, Template

WIDEST_CROSSTABLE = 64


class Heading(NamedTuple):
    """What a report is of."""

    text: str
    game: str  # its title, if it is known
    planned: int | None  # games


def heading_of(names: Sequence[str], game: str, form: str = "", planned: int | None = None) -> Heading:
    field = f"{form.replace('-', ' ').capitalize() or 'Ratings'} of {len(names):,} {'engines' if form else 'players'}"
    return Heading(" against ".join(names) if len(names) == 2 else field, game, planned)


def render_standings(standings: Standings) -> str:
    """The part of a report that a live page shows too."""
    reach = [(rating.elo or 0) + sign * (rating.error or 0) for rating in standings.ratings() for sign in (-1, 1)]
    path = standings.llr_path() if standings.sprt else []
    page = _environment().get_template("standings.html")
    return page.render(
        standings=standings,
        is_match=len(standings.names) == 2,
        rankings=standings.rankings(),
        rating_axis=Axis.around(reach),
        path=path,
        games_axis=Axis(0, max(standings.games, 1)),
        llr_axis=standings.sprt and Axis.around([*standings.sprt.bounds, *(llr for _, llr in path)]),
        widest_crosstable=WIDEST_CROSSTABLE,
    )


def render_report(heading: Heading, standings: Standings, listed: GameList, conditions: Mapping[str, str]) -> str:
    """All but the replays, which follow it."""
    page = _environment().get_template("report.html")
    return page.render(
        heading=heading,
        standings=standings,
        tables=render_standings(standings),
        listed=listed,
        conditions=conditions,
        bundle=bundle_for(tuple(sorted(listed.games))) if listed.count else None,
        main=MAIN,
    )


def template(source: str) -> "Template":
    """For another kind of report. It may extend "page.html", whose blocks are `title`, `style` and `main`."""
    return _environment().from_string(source)


@cache
def _environment() -> "Environment":
    import jinja2  # slow to import, and only runs with a folder need it

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).with_name("templates"), STATIC / "css"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(figures=figures, version=VERSION)
    return environment
