"""A single-elimination bracket, seeded in the order given."""

from collections.abc import Iterator

from tilefish.arena.pairing.event import Event, Meeting, Stage

MAX_EXTRA_PAIRS = 8  # of a tied meeting, after which the higher seed goes on


class Knockout(Event):
    """A meeting's first player is its higher seed. A bye earns no points."""

    tiebreak_name = "Sonneborn-Berger"

    def __init__(self, players: int, pairs: int) -> None:
        self._extra_games = 0
        super().__init__(players, pairs, (players - 1).bit_length())

    @property
    def total_games(self) -> int:
        """With the tie-breaks so far."""
        return 2 * self.pairs * (self.players - 1) + self._extra_games

    def progress(self, place: int) -> int:
        """The rounds that the player has come through."""
        return sum(meeting.winner == place for meeting in self.meetings_of(place))

    def _draw_up(self) -> Iterator[Stage]:
        field, opening = bracket_order(self.total_rounds), 0
        while len(field) > 1:
            tables = map(sorted, zip(field[::2], field[1::2], strict=True))
            meetings = [Meeting(high, low if low < self.players else None) for high, low in tables]
            self.rounds.append(meetings)
            undecided, pairs = _settle(meetings), self.pairs
            for attempt in range(1 + MAX_EXTRA_PAIRS):
                self._extra_games += 2 * len(undecided) * bool(attempt)
                yield Stage(undecided, range(opening, opening + pairs))
                undecided, opening, pairs = _settle(undecided), opening + pairs, 1
                if not undecided:
                    break
            for meeting in undecided:
                meeting.winner = meeting.first
            field = [meeting.winner for meeting in meetings if meeting.winner is not None]


def bracket_order(rounds: int) -> list[int]:
    """The seeds from the top of the bracket down, such that the best meet as late as they can: 0, 3, 1, 2."""
    order = [0]
    for _ in range(rounds):
        order = [seed for high in order for seed in (high, 2 * len(order) - 1 - high)]
    return order


def _settle(meetings: list[Meeting]) -> list[Meeting]:
    """Names the winners, and returns the meetings that have none."""
    for meeting in meetings:
        meeting.winner = meeting.first if meeting.second is None else meeting.leader
    return [meeting for meeting in meetings if meeting.winner is None]
