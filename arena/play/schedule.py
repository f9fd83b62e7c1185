"""Which games a run plays. A game's number, colours and opening follow from the settings alone."""

from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

from tilefish.arena.books.book import Opening
from tilefish.arena.settings import Settings


class ScheduledGame(NamedTuple):
    """A game that is yet to be played."""

    number: int  # from 1; games 2n - 1 and 2n make pair n
    players: tuple[int, int]  # White's and Black's places in the settings
    opening: Opening | None  # None when the players bring their setups


class Schedule:
    """Hands out each pair's unplayed games, round by round, so that a longer run begins like a shorter one."""

    def __init__(self, settings: Settings, openings: Iterator[Opening | None], played: Collection[int]) -> None:
        self._pairs = self._unplayed_pairs(settings, openings, played)
        self._last_played = max(played, default=0)
        self._passed = 0

    def next_pair(self, decided: bool) -> list[ScheduledGame] | None:
        """Once the run is decided, only the gaps that an earlier, interrupted run left are filled."""
        while not decided or self._passed < self._last_played:
            pair = next(self._pairs, None)
            self._passed += 2
            if pair != []:
                return pair
        return None

    @staticmethod
    def _unplayed_pairs(
        settings: Settings, openings: Iterator[Opening | None], played: Collection[int]
    ) -> Iterator[list[ScheduledGame]]:
        numbers = count(1)
        for _, opening in zip(count() if settings.rounds is None else range(settings.rounds), openings, strict=False):
            for first, second in settings.pairings:
                pair = [
                    ScheduledGame(next(numbers), players, opening) for players in ((first, second), (second, first))
                ]
                yield [scheduled for scheduled in pair if scheduled.number not in played]
