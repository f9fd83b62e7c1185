cimport cython
from libc.stdint cimport int64_t, uint8_t

from tilefish.engine.core.control cimport Control
from tilefish.engine.core.position cimport MAX_PLY, Move, Position
from tilefish.engine.network.inference cimport Evaluator
from tilefish.engine.search.alphabeta.eval_cache cimport Evaluations
from tilefish.engine.search.alphabeta.move_picker cimport History, Picker
from tilefish.engine.search.alphabeta.transposition cimport Entries, Record, Table

# See tuning.py.
cdef struct Tuning:
    int win_scale
    int aspiration
    int futility
    int late_moves
    int reduction
    int rating_weight
    int quiescence_plies
    int quiescence_moves
    int exploration
    int prior_scale
    int leaf_window

# What the search knows of one ply on its present path.
cdef struct Frame:
    Move move
    Move excluded
    Move killers[2]
    int evaluation
    int pv_length
    Move pv[MAX_PLY]


@cython.final
cdef class AlphaBeta:
    cdef Position position
    cdef Control control
    cdef Table table
    cdef Evaluator evaluator
    cdef Entries entries
    cdef Tuning tuning
    cdef uint8_t reductions[64][64]
    cdef History history
    cdef Evaluations evaluations
    cdef Frame all_frames[MAX_PLY + 4]
    cdef Frame* frames  # begins two into `all_frames`, so that the root can look back

    cdef int root_depth
    cdef bint counts_nodes
    cdef int64_t next_poll
    cdef int64_t charged
    cdef public bint full_width  # neither prune nor reduce, so that no mate within the depth is missed
    cdef public bint met_the_past  # it has scored a draw that rests on the clock, or on the plies before the root
    cdef public int64_t node_budget
    cdef readonly int64_t nodes
    cdef readonly int seldepth
    cdef readonly bint aborted

    cdef int search(self, int alpha, int beta, int depth, int ply, bint expect_cut) noexcept nogil
    cdef int quiesce(self, int alpha, int beta, int ply, int plies_left) noexcept nogil
    cdef int search_move(
        self, Move move, int alpha, int beta, int depth, int reduction, int ply, bint first, bint expect_cut
    ) noexcept nogil
    cdef int search_child(self, int mover, int alpha, int beta, int depth, int ply, bint expect_cut) noexcept nogil
    cdef int try_passing(self, int beta, int depth, int ply, int estimate) noexcept nogil
    cdef int singular_extension(self, const Record* record, int beta, int depth, int ply) noexcept nogil
    cdef Record probe(self, int ply) noexcept nogil
    cdef int settle(self, int ply) noexcept nogil
    cdef int win_at_once(self, int ply, bint needs_pv) noexcept nogil
    cdef int evaluate(self) noexcept nogil
    cdef void prepare(self, Picker* picker, Move hint, bint forced, bint skip_quiet, int ply) noexcept nogil
    cdef void play(self, Move move, int ply) noexcept nogil
    cdef void fetch_entries(self) noexcept nogil
    cdef void poll(self) noexcept nogil
