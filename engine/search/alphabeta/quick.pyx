"""Short searches and whole games of them, for self-play, tuning and setups. They go without clock, threads and text."""

from libc.math cimport exp
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport abs

from tilefish.engine.core.bits cimport high_product, scramble
from tilefish.engine.core.position cimport CODE_MASK, MAX_MOVES, MAX_PLY, UNDECIDED, Move, Position
from tilefish.engine.search.alphabeta.pvs cimport AlphaBeta
from tilefish.engine.search.scores cimport is_proven

from tilefish.engine.core.control import Control
from tilefish.engine.core.memory import Block
from tilefish.engine.search.alphabeta.root import Root
from tilefish.engine.search.alphabeta.transposition import TranspositionTable

cdef enum:
    MOST_OVERRUN = 8  # times the nodes


cdef class QuickSearch:
    """One thread with a small table of its own."""

    cdef readonly AlphaBeta thread
    cdef readonly object table, control

    def __cinit__(self, tuning, evaluator, int hash_mb=1):
        self.thread = AlphaBeta(tuning, evaluator)
        self.table = TranspositionTable(Block(hash_mb))
        self.control = Control()

    def clear(self):
        """Forgets what earlier searches learnt."""
        self.thread.clear()
        self.table.clear()

    cpdef tuple best(self, Position position, int64_t nodes, bint exactly=False):
        """The mover's score, and the best move's code. Unless `exactly`, the last iteration may overrun."""
        cdef int score = 0, depth
        self.table.begin_search()
        self.thread.begin(position, self.table, self.control, False)
        self.thread.node_budget = nodes if exactly else MOST_OVERRUN * nodes
        root = Root(self.thread, None, 0)
        for depth in range(1, MAX_PLY):
            line = root.find_line(depth, 0, score)
            score = line[0] if line else score
            if self.thread.nodes >= nodes or is_proven(score):
                break
        return score, root.first_move()


def play_game(
    players, Position position not None, *, int64_t nodes, bint exactly, int most_plies, int decisive,
    double exploration=0, uint64_t seed=0,
):
    """Plays on with White's and Black's search, until the end or a `decisive` score.

    Returns the moves' codes, the mover's scores before them, and the plies whose move was random.
    """
    cdef Move moves[MAX_MOVES]
    cdef int ply, score
    cdef list codes = [], scores = [], explored = []
    for ply in range(most_plies):
        if position.outcome() != UNDECIDED:
            break
        score, code = (<QuickSearch?>players[position.top.side]).best(position, nodes, exactly)
        seed = scramble(seed + 1)
        if abs(score) < decisive and seed < exploration * 2.0**64:
            code = moves[high_product(scramble(seed), position.list_moves(moves))] & CODE_MASK
            explored.append(ply)
        codes.append(code)
        scores.append(score)
        position.play(code)
        if abs(score) >= decisive:
            break
    return codes, scores, explored


def share_of_point(int score, double win_scale):
    """What a player with this score may expect, from 0 to 1."""
    return float(score > 0) if is_proven(score) else 1 / (1 + exp(-score / win_scale))


def for_side(double share, int side):
    """White's share of the point as this side's, or the other way round."""
    return 1 - share if side else share
