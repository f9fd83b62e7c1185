from tilefish.engine.core.control import Control
from tilefish.engine.core.position import Position
from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.search.alphabeta.transposition import TranspositionTable
from tilefish.engine.search.tuning import Tuning

class AlphaBeta:
    full_width: bool
    path_dependent: bool
    node_budget: int
    nodes: int
    seldepth: int
    aborted: bool
    def __init__(self, tuning: Tuning, evaluator: Evaluator) -> None: ...
    def clear(self) -> None: ...
    def static_score(self) -> int: ...
    def begin(self, position: Position, table: TranspositionTable, control: Control, counts_nodes: bool) -> None: ...
