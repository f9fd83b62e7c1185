"""Who has left a run, or failed to turn up for its games."""

from collections import Counter
from collections.abc import Iterable

from tilefish.arena.game_record import GameRecord


class Attendance:
    """It hears of all the journal's games."""

    def __init__(self, field: Iterable[str]) -> None:
        self._field = set(field)
        self._withdrawn: Counter[str] = Counter()
        self._absent: Counter[str] = Counter()

    def admits(self, game: GameRecord) -> bool:
        """Notes the game, and says whether it counts: that of an engine which has been withdrawn does not."""
        withdrawn = [name for name in (game.white, game.black) if name not in self._field]
        self._withdrawn.update(withdrawn)
        self._absent.update(() if withdrawn else game.absent)
        return not withdrawn

    def notes(self) -> list[str]:
        """A sentence for each such engine."""
        return [
            *(f"{name} was withdrawn, which leaves out {_games(count)}" for name, count in self._withdrawn.items()),
            *(f"{name} could not be started, and forfeited {_games(count)}" for name, count in self._absent.items()),
        ]


def _games(count: int) -> str:
    return f"{count:,} game{'s' * (count != 1)}"
