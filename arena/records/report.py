"""report.html, which needs no other file and no script."""

import math
import os
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from tilefish.arena.records import figures
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.version import VERSION

if TYPE_CHECKING:
    from jinja2 import Template


class Axis(NamedTuple):
    """The range of values that a chart shows."""

    low: float
    high: float

    def share(self, value: float) -> float:
        """How far along the axis a value lies, in percent."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def ticks(self, least_step: float = 0) -> list[float]:
        """At most eight round values, 1, 2 or 5 times a power of ten apart."""
        rough = max((self.high - self.low) / 7, least_step)
        unit = math.pow(10, math.floor(math.log10(rough)))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        return [step * index for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]

    @classmethod
    def around(cls, values: list[float]) -> "Axis":
        """One that holds the values with a margin, and is never empty."""
        margin = (max(values) - min(values)) / 12 or 1
        return cls(min(values) - margin, max(values) + margin)


def render_report(settings: Settings, standings: Standings) -> str:
    rankings = [[(row.place, row.rating) for row in ranking] for ranking in standings.rankings()]
    reach = [(rating.elo or 0) + sign * (rating.error or 0) for rating in standings.ratings() for sign in (-1, 1)]
    path = standings.llr_path() if settings.sprt else []
    return _template().render(
        settings=settings,
        standings=standings,
        figures=figures,
        is_match=len(settings.players) == 2,
        rankings=rankings,
        rating_axis=Axis.around(reach),
        path=path,
        games_axis=Axis(0, max(standings.games, 1)),
        llr_axis=settings.sprt and Axis.around([*settings.sprt.bounds, *(llr for _, llr in path)]),
        version=VERSION,
    )


@cache
def _template() -> "Template":
    import jinja2  # slow to import, and only runs with a folder need it

    folder = os.path.join(os.path.dirname(__file__), "templates")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html")
