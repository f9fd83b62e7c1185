"""What the `Searcher` hands to either algorithm, and what it gets back."""

from collections.abc import Callable
from typing import NamedTuple

from tilefish.engine.core.control import Control
from tilefish.engine.core.position import Position


class RawLine(NamedTuple):
    score: int  # as in scores.pxd
    names: list[int]
    failed_high: bool = False  # the search ended before it knew how much higher the score is


class Findings(NamedTuple):
    lines: list[RawLine]
    depth: int
    seldepth: int
    hashfull: int


class Task(NamedTuple):
    position: Position  # only to be cloned
    names: set[int]  # the root's moves to choose from
    control: Control
    depth: int | None = None
    mate_plies: int | None = None  # a win within so many plies ends the search
    usual_seconds: float | None = None  # under a clock: what an ordinary move may take
    multipv: int = 1
    threads: int = 1
    seed: int = 0
    past: tuple[str, list[int]] | None = None  # the game's first FEN and its moves, if earlier work may be reused
    report: Callable[[Findings], None] | None = None
