"""What a Swiss and a knockout share. Their games follow from the settings and the results alone.

So nothing is stored but the journal, and a change to the pairing rules would need a new format of the run's folder.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tilefish.engine.errors import InputError


@dataclass
class Meeting:
    """Two players' games in one round, or a bye. A player is known by its place in the order given."""

    first: int
    second: int | None  # None for a bye
    points: list[float] = field(default_factory=lambda: [0.0, 0.0])
    games: int = 0
    winner: int | None = None  # once it is over; a Swiss meeting that is tied has none

    @property
    def leader(self) -> int | None:
        """None while the points are level."""
        return None if self.points[0] == self.points[1] else (self.first, self.second)[self.points[1] > self.points[0]]


class Fixture(NamedTuple):
    """A game that a format calls for."""

    number: int  # from 1; games 2n - 1 and 2n make pair n
    round: int  # from 1
    players: tuple[int, int]  # White's and Black's places
    opening: int  # which of the run's, from 0


class Stage(NamedTuple):
    """Games that can be played at once: a pair for each meeting and opening."""

    meetings: list[Meeting]
    openings: range


class Event(ABC):
    """Each stage is drawn up when the one before it has all its results."""

    tiebreak_name: str

    def __init__(self, players: int, pairs: int, total_rounds: int) -> None:
        self.players, self.pairs, self.total_rounds = players, pairs, total_rounds
        self.rounds: list[list[Meeting]] = []  # those that have been paired
        self.numbers = range(1, 1)  # of the present stage's games; empty once the event is over
        self._results: dict[int, tuple[int, int, float]] = {}  # that have come before their stage
        self._stages = self._draw_up()
        self._open_stage()

    @property
    @abstractmethod
    def total_games(self) -> int:
        """As far as is known: ties may add to them."""

    @abstractmethod
    def _draw_up(self) -> Iterator[Stage]:
        """Adds to `rounds` as it goes."""

    def progress(self, place: int) -> int:
        """What outranks points."""
        return 0

    def bye_points(self, place: int) -> float:
        """Those that the player has without a game."""
        return sum(meeting.points[0] for meeting in self.meetings_of(place) if meeting.second is None)

    def meetings_of(self, place: int) -> list[Meeting]:
        """The player's so far, byes included."""
        return [meeting for meetings in self.rounds for meeting in meetings if place in (meeting.first, meeting.second)]

    def fixture(self, number: int) -> Fixture:
        """One of `numbers`."""
        meeting, opening, is_return = self._locate(number)
        assert meeting.second is not None
        players = (meeting.second, meeting.first) if is_return else (meeting.first, meeting.second)
        return Fixture(number, len(self.rounds), players, opening)

    def add(self, number: int, white: int, black: int, white_points: float) -> None:
        """Raises InputError for a game that the results before it do not call for."""
        self._results[number] = white, black, white_points
        due = [number] if number in self.numbers else []
        while due:
            self._count(due.pop())
            if not self._unplayed:
                self._open_stage()
                due = [number for number in self._results if number in self.numbers]
        if self._results and not self.numbers:
            raise InputError(f"game {min(self._results)} comes after the end of the event")

    def _open_stage(self) -> None:
        self._stage = next(self._stages, Stage([], range(0)))
        self._unplayed = 2 * len(self._stage.meetings) * len(self._stage.openings)
        self.numbers = range(self.numbers.stop, self.numbers.stop + self._unplayed)

    def _locate(self, number: int) -> tuple[Meeting, int, int]:
        pair, is_return = divmod(number - self.numbers.start, 2)
        opening, table = divmod(pair, len(self._stage.meetings))
        return self._stage.meetings[table], self._stage.openings[opening], is_return

    def _count(self, number: int) -> None:
        white, black, white_points = self._results.pop(number)
        if (white, black) != self.fixture(number).players:
            raise InputError(f"the results before game {number} pair other players for it")
        meeting, _, is_return = self._locate(number)
        meeting.points[is_return] += white_points
        meeting.points[1 - is_return] += 1 - white_points
        meeting.games += 1
        self._unplayed -= 1
