"""What a search reports."""

from typing import NamedTuple


class Score(NamedTuple):
    """For the player to move. Exactly one of the two is set; `mate` is negative when losing, and 0 at the end."""

    cp: int | None = None
    mate: int | None = None

    def __str__(self) -> str:
        return f"cp {self.cp}" if self.mate is None else f"mate {self.mate}"

    def as_json(self) -> dict[str, int | None]:
        """`{"cp": N}` or `{"mate": N}`."""
        return {"cp": self.cp} if self.mate is None else {"mate": self.mate}


class Line(NamedTuple):
    """A move's score, and the play that is expected from that move on. An exact mate's `pv` ends the game."""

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
    """`lines` runs from best to worst. With no legal move it holds one line, whose `pv` is empty."""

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
