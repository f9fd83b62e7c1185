from collections.abc import Sequence

from tilefish.engine.core.control import Control
from tilefish.engine.core.position import Position
from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.alphabeta.transposition import TranspositionTable
from tilefish.engine.search.tuning import Tuning

class QuickSearch:
    thread: AlphaBeta
    table: TranspositionTable
    control: Control
    def __init__(self, tuning: Tuning, evaluator: Evaluator, hash_mb: int = 1) -> None: ...
    def clear(self) -> None: ...
    def best(self, position: Position, nodes: int, exactly: bool = False) -> tuple[int, int]: ...

def play_game(
    players: Sequence[QuickSearch],
    position: Position,
    *,
    nodes: int,
    exactly: bool,
    most_plies: int,
    decisive: int,
    exploration: float = 0,
    seed: int = 0,
) -> tuple[list[int], list[int], list[int]]: ...
def share_of_point(score: int, win_scale: float) -> float: ...
def for_side(share: float, side: int) -> float: ...
