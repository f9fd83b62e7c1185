"""Searches of a few hundred nodes, for self-play and setups. They go without clock, threads and text."""

from math import exp

from tilefish.engine.core.control import Control
from tilefish.engine.core.memory import Block
from tilefish.engine.core.position import Position
from tilefish.engine.network.inference import Evaluator, Network
from tilefish.engine.search.alphabeta.deepening import MAX_DEPTH
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.alphabeta.root import PROVEN, Root
from tilefish.engine.search.alphabeta.transposition import TranspositionTable
from tilefish.engine.search.tuning import Tuning

MOST_OVERRUN = 8  # times the nodes


class QuickSearch:
    """One thread with a small table of its own."""

    def __init__(self, tuning: Tuning, network: Network | None) -> None:
        self._thread = AlphaBeta(tuning, Evaluator(network))
        self._table = TranspositionTable(Block(1))
        self._control = Control()

    def clear(self) -> None:
        """Forgets what earlier searches learnt."""
        self._thread.clear()
        self._table.clear()

    def best(self, position: Position, nodes: int, exactly: bool = False) -> tuple[int, int]:
        """The mover's score, and the best move's code. Unless `exactly`, the last iteration may overrun."""
        thread = self._thread
        self._table.begin_search()
        thread.begin(position, self._table, self._control, False)
        thread.node_budget = nodes if exactly else MOST_OVERRUN * nodes
        root = Root(thread, None, 0)
        score = 0
        for depth in range(1, MAX_DEPTH):
            if line := root.find_line(depth, 0, score):
                score = line[0]
            if thread.nodes >= nodes or abs(score) >= PROVEN:
                break
        return score, root.first_move()


def share_of_point(score: int, win_scale: int) -> float:
    """What a player with this score may expect, from 0 to 1."""
    return float(score > 0) if abs(score) >= PROVEN else 1 / (1 + exp(-score / win_scale))


def for_side(share: float, side: int) -> float:
    """White's share of the point as this side's, or the other way round."""
    return 1 - share if side else share
