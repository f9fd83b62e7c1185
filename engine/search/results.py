"""What a search reports."""

from typing import NamedTuple


class Score(NamedTuple):
    """For the player to move. Exactly one of the two is set; `mate` is negative when losing, and 0 at the end.

    >>> str(Score(cp=31)), str(Score(mate=-2))
    ('cp 31', 'mate -2')
    """

    cp: int | None = None
    mate: int | None = None

    def __str__(self) -> str:
        return f"cp {self.cp}" if self.mate is None else f"mate {self.mate}"

    def as_json(self) -> dict[str, int | None]:
        """`{"cp": N}` or `{"mate": N}`."""
        return {"cp": self.cp} if self.mate is None else {"mate": self.mate}


class Line(NamedTuple):
    """A move's score, and the play that is expected from that move on. An exact mate's `pv` ends the game.

    >>> score, pv = search(Board("chess"), depth=2, multipv=3).lines[2]
    """

    score: Score
    pv: list[str]

    @property
    def bound(self) -> str | None:
        """None for an exact score, "lower" if the true one may be higher, and "upper" if it may be lower."""
        return None


# The bound is a line's type rather than a field, so that every line unpacks as `score, pv`.
class LowerBound(Line):
    """A line that is worth at least its score."""

    __slots__ = ()
    bound = "lower"


class UpperBound(Line):
    """A line that is worth at most its score."""

    __slots__ = ()
    bound = "upper"


class SearchResult(NamedTuple):
    """`lines` runs from best to worst. With no legal move it holds one line, whose `pv` is empty.

    >>> found = search(Board("iro"), algorithm="mcts", nodes=1000)
    >>> found.visits[found.best_move] > 0
    True
    """

    lines: list[Line]
    depth: int
    seldepth: int
    nodes: int
    seconds: float
    hashfull: int  # thousandths

    @property
    def best_move(self) -> str | None:
        """The move to play, or None if there is no legal one."""
        return self.pv[0] if self.pv else None

    @property
    def score(self) -> Score:
        """The best line's score."""
        return self.lines[0].score

    @property
    def pv(self) -> list[str]:
        """The best line's moves."""
        return self.lines[0].pv

    @property
    def visits(self) -> dict[str, int]:
        """How many of MCTS's simulations began with each move. Empty after alpha-beta."""
        return getattr(self, "_visits", {})


class MoveStats(NamedTuple):
    """What MCTS knows of a move of the root. Its value is the mover's, from -1 to 1, once it has one."""

    move: str
    visits: int
    prior: float
    value: float | None


# A type rather than a field, so that every result unpacks alike.
class MctsResult(SearchResult):
    """A result that has `visits`."""

    _visits: dict[str, int]
    move_stats: list[MoveStats]  # the most visited first; empty unless they were asked for

    @classmethod
    def of(cls, result: SearchResult, visits: dict[str, int], move_stats: list[MoveStats]) -> "MctsResult":
        """The most visited move comes first."""
        counted = cls(*result)
        counted._visits = dict(sorted(visits.items(), key=lambda item: (-item[1], item[0])))
        counted.move_stats = sorted(move_stats, key=lambda stats: (-stats.visits, -stats.prior))
        return counted
