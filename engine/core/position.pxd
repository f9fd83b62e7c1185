# The contract between a game and everything that searches or counts it. Compiled code trusts what it is given.

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t

from tilefish.engine.core.bits cimport scramble
from tilefish.engine.core.inputs cimport Inputs, MoveInputs

# Bits 0-17 are the move's code: its text alone decides them, and they are never all zero.
# Bits 0-11 double as its index in the history tables. Bits 18 and 19 are flags, and the rest stay clear.
ctypedef uint32_t Move

cdef enum:
    NO_MOVE = 0
    HISTORY_SLOTS = 1 << 12
    CODE_MASK = (1 << 18) - 1
    NAME_MASK = CODE_MASK  # games outside this tree may know it by this name
    MINOR = 1 << 18  # seldom best: ordered late and reduced
    NOISY = 1 << 19  # listed by `list_noisy`

    MAX_MOVES = 512
    MAX_PLY = 128
    MAX_PLANES = 64
    DRAW_CLOCK = 100
    STRUCTURES = 3
    UNKNOWN_ENDING = 1 << 30
    BLACK_FACT = 0xFFFFFF  # the `fact_key` of Black to move; games number their own facts below it

cdef enum:
    WHITE = 0
    BLACK = 1
    DRAWN = 2
    UNDECIDED = 3

cdef enum Threat:
    CALM       # the mover may stand pat
    FORCED     # the mover must act: check, a threatened goal, a choice to make, the last tile
    WINS_NEXT  # the mover has a move that wins at once

# Every game's state is a plain struct that begins with this.
cdef struct Header:
    uint64_t key
    int32_t clock
    int32_t move_number
    uint8_t side
    uint8_t winner   # UNDECIDED, or the player whose win `make` saw; the position then has no moves
    uint8_t margin   # how clearly the winner won, from 0 to `max_margin`
    uint8_t dead     # drawn by the game's own rule, though moves remain
    int32_t history  # how many states back a repetition may lie


cdef inline uint64_t fact_key(uint64_t fact, uint64_t salt) noexcept nogil:
    """The Zobrist key of one numbered fact, such as a piece on a square. `Header.key` uses salt 0."""
    return scramble((fact + 1) ^ salt)


cdef inline void pass_turn(Header* head) noexcept nogil:
    head.move_number += head.side
    head.side ^= 1
    head.key ^= fact_key(BLACK_FACT, 0)
    head.clock += 1
    head.history += 1


cdef inline void reset_clock(Header* head) noexcept nogil:
    head.clock = 0
    head.history = 0


cdef class Position:
    # A stack of states. `make` writes the next one and raises `top`; whoever makes moves reserves room first.
    # Python packs small objects side by side; the padding keeps two threads' `top` out of one pair of cache lines.
    cdef char padding_before[128]
    cdef Header* top
    cdef char* stack  # starts on a cache line of `memory`
    cdef char* memory
    cdef size_t state_size
    cdef size_t capacity
    cdef char padding_after[128]

    cdef bint overrides_unmake  # a game that does not may clear this, to spare the call
    cdef readonly int max_margin    # 0 unless wins differ in worth; at most 24
    cdef readonly int board_planes  # see `write_features`
    cdef readonly int fact_planes

    cdef int allocate(self, size_t state_size) except -1
    cdef int reserve(self, size_t plies) except -1
    cdef int outcome(self) noexcept nogil
    cdef int outcome_given(self, bint has_moves, int repetitions) noexcept nogil
    cdef int repetitions(self, int* nearest) noexcept nogil
    cdef int list_moves(self, Move* moves) noexcept nogil
    cdef uint64_t count_two_plies_after(self, Move move) noexcept nogil
    cpdef Position clone(self)
    cdef Position duplicate(self, size_t plies_back, size_t plies_ahead)
    cdef int become(self, Position start) except -1
    cdef void drop_past(self) noexcept nogil

    # What a game must supply. The two lists are legal, disjoint and together complete.
    # Of the methods from here on, only the keys, `unmake` and the observation are asked for once `top.winner` is set.
    cdef int list_noisy(self, Move* moves) noexcept nogil
    cdef int list_quiet(self, Move* moves) noexcept nogil
    cdef void make(self, Move move) noexcept nogil
    cdef int evaluate(self) noexcept nogil  # for the mover, in hundredths of a pawn or the like
    cdef uint64_t compute_key(self, uint64_t salt) noexcept nogil  # from scratch; perft's table uses a second salt

    # What a game supplies if it has more than its stack of states. A twin gets all that `make` and `unmake` need.
    cdef int share_with(self, Position twin) except -1
    cdef void unmake(self) noexcept nogil

    # Rules with a default.
    cdef int outcome_without_moves(self) noexcept nogil

    # Faster ways to what the lists say.
    cdef bint is_legal(self, Move move) noexcept nogil  # asked of any move that was listed anywhere, flags included
    cdef int list_playable(self, Move* moves) noexcept nogil  # all, in any order, with only the flags that `make` needs
    cdef int count_moves(self) noexcept nogil
    cdef uint64_t count_two_plies(self) noexcept nogil
    cdef uint64_t count_three_plies(self) noexcept nogil
    cdef uint64_t quick_key(self) noexcept nogil  # or 0. With a second key this cheap, perft's table holds two plies

    # Hints for the searches.
    cdef Threat threat(self) noexcept nogil
    cdef int list_defences(self, Move* moves) noexcept nogil  # if FORCED: moves among which a best one is sure to be
    cdef int list_distinct(self, Move* moves) noexcept nogil  # the quiet moves; of several that come to the same, one
    cdef void rate_moves(self, const Move* moves, int count, int* ratings) noexcept nogil  # orders moves; MCTS priors
    cdef int exchange(self, Move move) noexcept nogil  # what a move wins or loses once the recaptures are over
    cdef bint exchange_at_least(self, Move move, int least) noexcept nogil
    cdef bint may_pass(self) noexcept nogil  # whether null-move pruning is sound here
    cdef void make_null(self) noexcept nogil
    # For the history tables: in 12 bits, which piece goes where; in the next 4, what a noisy move takes.
    cdef void classify_moves(self, const Move* moves, int count, uint16_t* classes) noexcept nogil
    # STRUCTURES words, each for a part of the position that changes slowly. The search learns how its evaluation errs
    # where such a part recurs.
    cdef void write_structures(self, uint64_t* words) noexcept nogil

    # What a network sees, by one of the versions in `Game.feature_sets`. The default goes by `write_features`.
    cdef void write_inputs(self, int version, Inputs* inputs) noexcept nogil
    cdef int ending_score(self) noexcept nogil  # serves in the network's place, unless it is UNKNOWN_ENDING
    # What a policy sees of two or more legal moves, by one of the versions in `Game.move_features`.
    cdef void write_move_inputs(self, int version, const Move* moves, int count, MoveInputs* inputs) noexcept nogil

    # The simple way to a network, and all that one of format 1 sees: words of 64 bits in pairs, White's word first.
    # The first `board_planes` words are boards of 8x8, whose ranks are flipped for Black's view and whose files
    # training mirrors; the `fact_planes` after them are neither.
    cdef void write_features(self, uint64_t* planes) noexcept nogil

    # For learners, in the sizes of `Game.spaces` and from the mover's side. The planes come cleared.
    cdef void number_moves(self, const Move* moves, int count, uint16_t* actions) noexcept nogil
    cdef void write_observation(self, float* planes, int repetitions) noexcept nogil
    cdef void prefetch_tables(self, Move move) noexcept nogil  # what it and its replies will read

    cdef inline Header* above(self) noexcept nogil:
        return <Header*>(<char*>self.top + self.state_size)

    cdef inline void retract(self) noexcept nogil:
        """`unmake`, for loops that it would slow."""
        if self.overrides_unmake:
            self.unmake()
        else:
            self.top = <Header*>(<char*>self.top - self.state_size)
