"""What a search reports."""

from typing import NamedTuple


class Score(NamedTuple):
    """For the player to move. Exactly one of the two is set; `mate` is negative when losing, and 0 when lost."""

    cp: int | None = None
    mate: int | None = None

    def __str__(self) -> str:
        return f"cp {self.cp}" if self.mate is None else f"mate {self.mate}"

    def as_json(self) -> dict[str, int | None]:
        return {"cp": self.cp} if self.mate is None else {"mate": self.mate}


class Line(NamedTuple):
    score: Score
    pv: list[str]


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
        return self.pv[0] if self.pv else None

    @property
    def score(self) -> Score:
        return self.lines[0].score

    @property
    def pv(self) -> list[str]:
        return self.lines[0].pv
