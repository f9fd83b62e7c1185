"""What the `SearchManager` hands to either algorithm, and what it gets back."""

from collections.abc import Callable
from typing import NamedTuple

from tilefish.engine.core.control import Control
from tilefish.engine.core.position import Position


class RawLine(NamedTuple):
    """A line as the searches have it."""

    score: int  # as in scores.pxd
    pv: list[int]  # the moves' codes
    failed_high: bool = False  # the search ended before it knew how much higher the score is
    failed_low: bool = False


class RawResult(NamedTuple):
    """What a search has found so far, best line first."""

    lines: list[RawLine]
    depth: int
    seldepth: int
    hashfull: int
    visits: dict[int, int] | None = None  # of MCTS, by the code of each move of the root
    beliefs: dict[int, tuple[float, float | None]] | None = None  # their priors and values, if the plan asks


class SearchPlan(NamedTuple):
    """A request and the settings, worked out for one position."""

    position: Position  # only to be cloned
    root_moves: set[int]  # the codes of those to choose from
    control: Control
    depth: int | None = None
    mate_plies: int | None = None  # a win within so many plies ends the search
    soft_limit: float | None = None  # under a clock: what an ordinary move may take
    multipv: int = 1
    threads: int = 1
    seed: int = 0
    past: tuple[str, list[int]] | None = None  # the game's first FEN and its moves, if earlier work may be reused
    move_stats: bool = False
    report: Callable[[RawResult], None] | None = None
    # In a long iteration of alpha-beta: the depth, and the next move's code and place. `report` then hears bounds too.
    report_move: Callable[[int, int, int], None] | None = None
