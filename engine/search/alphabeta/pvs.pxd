cimport cython
from libc.stdint cimport int16_t, int64_t, uint16_t

from tilefish.engine.core.control cimport Control
from tilefish.engine.core.position cimport MAX_PLY, Move, Position
from tilefish.engine.network.evaluator cimport Evaluator
from tilefish.engine.search.alphabeta.correction cimport Corrections, CorrectionSlots
from tilefish.engine.search.alphabeta.eval_cache cimport EvalCache
from tilefish.engine.search.alphabeta.history cimport History, HistoryTables
from tilefish.engine.search.alphabeta.move_picker cimport MovePicker
from tilefish.engine.search.alphabeta.transposition cimport TT, TranspositionTable, TTData
from tilefish.engine.search.alphabeta.tuning cimport Tuning

# The search stack has one for each ply of the present path.
cdef struct Frame:
    Move move
    uint16_t move_class
    uint16_t side
    Move excluded  # left out by a singular search
    Move killers[2]
    int static_eval
    int cutoffs  # at this ply, since the node two plies up began
    int double_extensions  # on the path so far
    int pv_length
    Move pv[MAX_PLY]

cdef enum:
    MAX_TRIED = 48

# The moves that a node has searched in vain, which the history holds against them if a later one cuts off.
cdef struct Tried:
    int count
    Move moves[MAX_TRIED]
    uint16_t classes[MAX_TRIED]


@cython.final
cdef class AlphaBeta:
    cdef Position position
    cdef Control control
    cdef TranspositionTable table  # owns the memory of `tt`
    cdef Evaluator evaluator
    cdef TT tt
    cdef Tuning tuning
    cdef int16_t reductions[64][64]  # by depth and move count, in hundredths of a ply
    cdef History history
    cdef Corrections corrections
    cdef EvalCache eval_cache
    cdef Frame all_frames[MAX_PLY + 4]
    cdef Frame* frames  # begins two into `all_frames`, so that the root can look back

    cdef int root_depth
    cdef bint counts_nodes
    cdef int64_t next_poll
    cdef int64_t charged
    cdef public bint full_width  # neither prune nor reduce, so that no mate within the depth is missed
    cdef public bint path_dependent  # it has scored a draw that rests on the clock, or on the plies before the root
    cdef public int64_t node_budget
    cdef readonly int64_t nodes
    cdef readonly int seldepth
    cdef readonly bint aborted

    cdef int search(self, int alpha, int beta, int depth, int ply, bint cut_node) noexcept nogil
    cdef int quiesce(self, int alpha, int beta, int ply, int plies_left) noexcept nogil
    cdef int search_move(
        self, Move move, int alpha, int beta, int depth, int reduction, int ply, int best, bint cut_node
    ) noexcept nogil
    cdef int search_child(self, int mover, int alpha, int beta, int depth, int ply, bint cut_node) noexcept nogil
    cdef int null_move_search(self, int beta, int depth, int ply, int estimate) noexcept nogil
    cdef int probcut(self, const TTData* stored, int beta, int depth, int ply, bint cut_node) noexcept nogil
    cdef int singular_extension(
        self, const TTData* stored, int beta, int depth, int ply, bint pv_node, bint cut_node
    ) noexcept nogil
    cdef void reward_cutoff(self, const HistoryTables* tables, const Tried* tried, int depth, int ply) noexcept nogil
    cdef void reward_last_move(self, int bonus, int ply) noexcept nogil
    cdef int terminal_score(self, int ply) noexcept nogil
    cdef int immediate_win(self, int ply, bint needs_pv) noexcept nogil
    cdef TTData probe_tt(self, int ply) noexcept nogil
    cdef int evaluate(self, int ply) noexcept nogil
    cdef int corrected_evaluation(self, CorrectionSlots* slots, int ply) noexcept nogil
    cdef HistoryTables tables_at(self, int ply) noexcept nogil
    cdef void init_picker(self, MovePicker* picker, Move tt_move, bint forced, bint skip_quiet, int ply) noexcept nogil
    cdef void make_move(self, Move move, int ply) noexcept nogil
    cdef void follow(self, Move move, int ply, bint nears_leaf) noexcept nogil
    cdef void poll(self) noexcept nogil
