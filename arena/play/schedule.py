"""Which games a run plays. A game's number, colours and opening follow from the settings and earlier results."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple, Protocol

from tilefish.arena.books.book import Opening
from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import pair_of
from tilefish.arena.pairing.event import Event, Fixture
from tilefish.arena.settings import Settings

OpeningAt = Callable[[int], Opening | None]  # asked in order; None when the players bring their setups
Options = tuple[tuple[str, str], ...]


class ScheduledGame(NamedTuple):
    """A game that is yet to be played."""

    number: int  # from 1; games 2n - 1 and 2n make pair n
    round: int
    players: tuple[int, int]  # White's and Black's places in the settings
    opening: Opening | None
    options: tuple[Options, Options] = ((), ())  # White's and Black's, for this game


class Schedule(Protocol):
    """Hands out each pair's unplayed games."""

    def add(self, game: GameRecord) -> None:
        """Hears of each game that is recorded: first those of earlier invocations."""

    def next_pair(self, opening_at: OpeningAt, decided: bool) -> list[ScheduledGame] | None:
        """None if there is none to play until further games have been added."""


class FixedSchedule:
    """A round robin or gauntlet, round by round, so that a longer run begins like a shorter one.

    Games up to `amended_after` were numbered for another field. They keep their numbers, and the rest follow on.
    """

    def __init__(self, settings: Settings, amended_after: int) -> None:
        self._settings, self._amended_after = settings, amended_after
        self._played: set[int] = set()
        self._earlier_pairs: dict[tuple[int, frozenset[str]], tuple[int, str]] = {}  # the pair, and who began as White
        self._last_played = self._passed = 0
        self._pairs = self._all_pairs()

    def add(self, game: GameRecord) -> None:
        """A pair that was begun before the field was amended keeps its number and colours."""
        self._played.add(game.number)
        self._last_played = max(self._last_played, game.number)
        if game.number <= self._amended_after:
            first = game.white if game.number % 2 else game.black
            self._earlier_pairs[game.round, frozenset((game.white, game.black))] = pair_of(game.number), first

    def next_pair(self, opening_at: OpeningAt, decided: bool) -> list[ScheduledGame] | None:
        """Once the run is decided, only the gaps that an earlier, interrupted run left are filled."""
        while (not decided or self._passed < self._last_played) and (pair := next(self._pairs, None)):
            self._passed += 2
            if games := unplayed(pair, self._played, opening_at):
                return games
        return None

    def _all_pairs(self) -> Iterator[list[Fixture]]:
        settings, fresh_pairs = self._settings, count(pair_of(self._amended_after) + 1)
        names, pairings = [player.name for player in settings.players], settings.pairings
        for index in count() if settings.pairs is None else range(settings.pairs):
            for players in pairings:
                earlier = self._earlier_pairs.get((index + 1, frozenset(names[place] for place in players)))
                pair, first = earlier or (next(fresh_pairs), names[players[0]])
                yield pair_of_games(pair, index + 1, players if first == names[players[0]] else players[::-1], index)


class EventSchedule:
    """A Swiss or a knockout. The event hears of results from the standings."""

    def __init__(self, event: Event) -> None:
        self._event = event
        self._played: set[int] = set()
        self._next_number = 1

    def add(self, game: GameRecord) -> None:
        """So that it is not played again."""
        self._played.add(game.number)

    def next_pair(self, opening_at: OpeningAt, decided: bool) -> list[ScheduledGame] | None:
        """One of the present stage."""
        while (number := max(self._next_number, self._event.numbers.start)) in self._event.numbers:
            self._next_number = number + 2
            if games := unplayed(list(map(self._event.fixture, (number, number + 1))), self._played, opening_at):
                return games
        return None


def pair_of_games(pair: int, round: int, players: tuple[int, int], opening: int) -> list[Fixture]:
    return [Fixture(2 * pair - 1, round, players, opening), Fixture(2 * pair, round, players[::-1], opening)]


def unplayed(pair: list[Fixture], played: set[int], opening_at: OpeningAt) -> list[ScheduledGame]:
    return [ScheduledGame(*game[:3], opening_at(game.opening)) for game in pair if game.number not in played]
