"""A tuning's report.html: each option's path."""

from pathlib import Path

from tilefish.arena.game_record import GameRecord
from tilefish.arena.records import identity
from tilefish.arena.records.report import Axis, template
from tilefish.arena.records.report.conditions import conditions_of
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.spsa import Spsa
from tilefish.arena.statistics.standings import Standings
from tilefish.arena.tuning.options import as_setting
from tilefish.engine.files.writing import replace_file

SOURCE = Path(__file__).with_name("templates") / "report.html"


class TuningReport:
    """It has no games, since hardly two of them have the same players."""

    def __init__(self, path: str, settings: Settings, spsa: Spsa) -> None:
        self._path, self._spsa, self._title = path, spsa, settings.game.title
        self._page = template(SOURCE.read_text(encoding="utf-8"))
        described = identity.describe(settings)
        engines = [described["engines"][0] | {"name": "tuned"}]
        self._conditions = conditions_of(
            described | {"game": self._title, "format": None, "option": None, "engines": engines}
        )

    def add(self, record: GameRecord) -> None:
        """The SPSA has heard of it already."""

    def write(self, standings: Standings) -> None:
        """Replaces the file."""
        page = self._page.render(
            title=self._title,
            spsa=self._spsa,
            standings=standings,
            conditions=self._conditions,
            axis=Axis,
            as_setting=as_setting,
        )
        replace_file(self._path, [page])

    def close(self) -> None:
        """It holds nothing open."""
