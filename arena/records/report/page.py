"""A report's HTML, from the templates beside it."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tilefish.arena.pairing.knockout import MAX_EXTRA_PAIRS, Knockout
from tilefish.arena.records import figures
from tilefish.arena.records.report.axis import Axis
from tilefish.arena.records.report.bundle import MAIN, STATIC, bundle_for
from tilefish.arena.records.report.game_list import GameList
from tilefish.arena.statistics.ranking import USUAL_TIEBREAK
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.version import VERSION

if TYPE_CHECKING:
    from jinja2 import Environment, Template

WIDEST_CROSSTABLE = 64
WIDEST_IN_FULL = 10  # a wider crosstable has one figure in a cell
MOST_MEETINGS = 5000  # of a Swiss's rounds
MOST_RATING_TICKS = 5


class Heading(NamedTuple):
    """What a report is of."""

    text: str
    game: str  # its title, if it is known
    planned: int | None  # games, unless an event knows better

    def progress(self, standings: Standings) -> str:
        """Such as "Iro, round 2 of 5, 40 of 160 games"."""
        event = standings.event
        planned = max((event.total_games if event else self.planned) or 0, standings.games)
        played = f"{standings.games:,} of " if standings.games < planned else ""
        stage = f"round {len(event.rounds):,} of {event.total_rounds:,}" if event and event.numbers else ""
        return ", ".join(filter(None, (self.game, stage, f"{played}{planned:,} game{'s' * (planned != 1)}")))


def heading_of(names: Sequence[str], game: str, form: str = "", planned: int | None = None) -> Heading:
    field = f"{form.replace('-', ' ').capitalize() or 'Ratings'} of {len(names):,} {'engines' if form else 'players'}"
    return Heading(" against ".join(names) if len(names) == 2 else field, game, planned)


def render_standings(standings: Standings, notes: Sequence[str] = ()) -> str:
    """The part of a report that a live page shows too."""
    reach = [elo + sign * (error or 0) for elo, error in standings.ratings() if elo is not None for sign in (-1, 1)]
    rating_axis = Axis.around(reach or [0])
    path = standings.llr_path() if standings.sprt else []
    page = _environment().get_template("standings.html")
    return page.render(
        standings=standings,
        is_match=len(standings.names) == 2,
        rankings=standings.rankings(),
        notes=notes,
        is_knockout=isinstance(standings.event, Knockout),
        rating_axis=rating_axis,
        rating_ticks=rating_axis.ticks((rating_axis.high - rating_axis.low) / MOST_RATING_TICKS),
        path=path,
        games_axis=Axis(0, max(standings.games, 1)),
        llr_axis=standings.sprt and Axis.around([*standings.sprt.bounds, *(llr for _, llr in path)]),
        widest_crosstable=WIDEST_CROSSTABLE,
        widest_in_full=WIDEST_IN_FULL,
        most_meetings=MOST_MEETINGS,
        extra_pairs=MAX_EXTRA_PAIRS,
        last_tiebreak=USUAL_TIEBREAK,
    )


def render_report(
    heading: Heading, standings: Standings, listed: GameList, conditions: Mapping[str, str], notes: Sequence[str]
) -> str:
    """All but the replays, which follow it."""
    page = _environment().get_template("report.html")
    return page.render(
        heading=heading,
        standings=standings,
        tables=render_standings(standings, notes),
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
