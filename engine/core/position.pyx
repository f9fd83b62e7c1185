"""The stack of states, the draw rules, defaults for the optional parts of the contract, and Python's way in."""

from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from tilefish.engine.core.bits cimport CACHE_LINE
from tilefish.engine.core.inputs cimport SLOT_GROUP, begin_inputs


cdef class Position:
    """The base of every game's compiled rules. position.pxd has the contract."""

    def __dealloc__(self):
        free(self.memory)

    cdef int allocate(self, size_t state_size) except -1:
        """Starts the stack with one undecided state, otherwise zero."""
        self.state_size = state_size
        self.overrides_unmake = True
        self.reserve(4)
        memset(self.top, 0, state_size)
        self.top.winner = UNDECIDED
        return 0

    cdef int reserve(self, size_t plies) except -1:
        cdef size_t height = (<char*>self.top - self.stack) // self.state_size
        cdef size_t capacity = 2 * height + plies + 1
        if height + plies < self.capacity:
            return 0
        cdef char* memory = <char*>malloc(capacity * self.state_size + CACHE_LINE)
        if memory == NULL:
            raise MemoryError()
        cdef char* stack = memory + -<size_t>memory % CACHE_LINE
        if self.memory != NULL:
            memcpy(stack, self.stack, (height + 1) * self.state_size)
        free(self.memory)
        self.memory, self.stack = memory, stack
        self.capacity = capacity
        self.top = <Header*>(stack + height * self.state_size)
        return 0

    cpdef Position clone(self):
        """A position for another thread: it knows the repetitions, has room for a search, and cannot go back."""
        cdef Position twin = self.duplicate(min(self.top.history, DRAW_CLOCK), 2 * MAX_PLY)
        twin.top.history = min(self.top.history, DRAW_CLOCK)
        return twin

    def copy(self):
        """An independent position that can take back every move that this one can."""
        return self.duplicate((<char*>self.top - self.stack) // self.state_size, 4)

    cdef Position duplicate(self, size_t plies_back, size_t plies_ahead):
        cdef Position twin = type(self).__new__(type(self))
        twin.allocate(self.state_size)
        twin.reserve(plies_back + plies_ahead)
        memcpy(twin.stack, <char*>self.top - plies_back * self.state_size, (plies_back + 1) * self.state_size)
        twin.top = <Header*>(twin.stack + plies_back * self.state_size)
        twin.overrides_unmake = self.overrides_unmake
        twin.max_margin = self.max_margin
        twin.board_planes = self.board_planes
        twin.fact_planes = self.fact_planes
        self.share_with(twin)
        return twin

    cdef int become(self, Position start) except -1:
        """Begins again from a position of the same game, without that one's past."""
        self.top = <Header*>memcpy(self.stack, start.top, self.state_size)
        self.top.history = 0
        return start.share_with(self)

    cdef void drop_past(self) noexcept nogil:
        """For a game that is never taken back, and whose repetitions the caller counts: it needs room for one move."""
        if <char*>self.top != self.stack:
            self.top = <Header*>memcpy(self.stack, self.top, self.state_size)
        self.top.history = 0

    cdef int outcome(self) noexcept nogil:
        cdef int nearest
        return self.outcome_given(self.top.winner == UNDECIDED and self.count_moves() != 0, self.repetitions(&nearest))

    cdef int outcome_given(self, bint has_moves, int repetitions) noexcept nogil:
        if self.top.winner != UNDECIDED:
            return self.top.winner
        if not has_moves:
            return self.outcome_without_moves()
        if self.top.dead or self.top.clock >= DRAW_CLOCK or repetitions >= 2:
            return DRAWN
        return UNDECIDED

    cdef int repetitions(self, int* nearest) noexcept nogil:
        """How often this position stood before, and how many plies ago it last did."""
        cdef int found = 0
        cdef int back = min(self.top.history, DRAW_CLOCK) & ~1
        while back >= 2:
            if (<Header*>(<char*>self.top - back * self.state_size)).key == self.top.key:
                found += 1
                nearest[0] = back
            back -= 2
        return found

    cdef int list_moves(self, Move* moves) noexcept nogil:
        if self.top.winner != UNDECIDED:
            return 0
        cdef int count = self.list_noisy(moves)
        return count + self.list_quiet(moves + count)

    cdef uint64_t count_two_plies_after(self, Move move) noexcept nogil:
        self.make(move)
        cdef uint64_t count = self.count_two_plies() if self.top.winner == UNDECIDED else 0
        self.retract()
        return count

    cdef int list_noisy(self, Move* moves) noexcept nogil:
        return 0

    cdef int list_quiet(self, Move* moves) noexcept nogil:
        return 0

    cdef void make(self, Move move) noexcept nogil:
        self.make_null()

    cdef int evaluate(self) noexcept nogil:
        return 0

    cdef uint64_t compute_key(self, uint64_t salt) noexcept nogil:
        return 0

    cdef int share_with(self, Position twin) except -1:
        return 0

    cdef void unmake(self) noexcept nogil:
        self.top = <Header*>(<char*>self.top - self.state_size)

    cdef int outcome_without_moves(self) noexcept nogil:
        return DRAWN

    cdef bint is_legal(self, Move move) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef int i
        for i in range(self.list_moves(moves)):
            if moves[i] == move:
                return True
        return False

    cdef int list_playable(self, Move* moves) noexcept nogil:
        return self.list_moves(moves)

    cdef int count_moves(self) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        return self.list_moves(moves)

    cdef uint64_t count_two_plies(self) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef uint64_t total = 0
        cdef int i
        for i in range(self.list_moves(moves)):
            self.make(moves[i])
            if self.top.winner == UNDECIDED:
                total += self.count_moves()
            self.unmake()
        return total

    cdef uint64_t count_three_plies(self) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef uint64_t total = 0
        cdef int i
        for i in range(self.list_moves(moves)):
            total += self.count_two_plies_after(moves[i])
        return total

    cdef uint64_t quick_key(self) noexcept nogil:
        return 0

    cdef Threat threat(self) noexcept nogil:
        return CALM

    cdef int list_defences(self, Move* moves) noexcept nogil:
        return self.list_moves(moves)

    cdef int list_distinct(self, Move* moves) noexcept nogil:
        return self.list_quiet(moves)

    cdef void rate_moves(self, const Move* moves, int count, int* ratings) noexcept nogil:
        cdef int i
        for i in range(count):
            ratings[i] = 0

    cdef int exchange(self, Move move) noexcept nogil:
        return 0

    cdef bint exchange_at_least(self, Move move, int least) noexcept nogil:
        return self.exchange(move) >= least

    cdef bint may_pass(self) noexcept nogil:
        return False

    cdef void make_null(self) noexcept nogil:
        memcpy(self.above(), self.top, self.state_size)
        self.top = self.above()
        pass_turn(self.top)
        self.top.history = 0

    cdef void classify_moves(self, const Move* moves, int count, uint16_t* classes) noexcept nogil:
        cdef int i
        for i in range(count):
            classes[i] = moves[i] % HISTORY_SLOTS

    cdef void write_structures(self, uint64_t* words) noexcept nogil:
        memset(words, 0, STRUCTURES * sizeof(uint64_t))

    cdef void write_inputs(self, int version, Inputs* inputs) noexcept nogil:
        """A slot for each four bits of the planes."""
        cdef uint64_t planes[MAX_PLANES]
        cdef int used = 16 * (self.board_planes + self.fact_planes), slot, bits
        self.write_features(planes)
        begin_inputs(inputs, (used + SLOT_GROUP - 1) & -SLOT_GROUP, 0)
        for slot in range(inputs.count):
            bits = planes[slot >> 4] >> 4 * (slot & 15) & 15 if slot < used else 0
            inputs.slots[slot] = 1 + 16 * slot + bits if bits else 0

    cdef int ending_score(self) noexcept nogil:
        return UNKNOWN_ENDING

    cdef void write_move_inputs(self, int version, const Move* moves, int count, MoveInputs* inputs) noexcept nogil:
        pass

    cdef void write_features(self, uint64_t* planes) noexcept nogil:
        pass

    cdef void number_moves(self, const Move* moves, int count, uint16_t* actions) noexcept nogil:
        pass

    cdef void write_observation(self, float* planes, int repetitions) noexcept nogil:
        pass

    cdef void prefetch_tables(self, Move move) noexcept nogil:
        pass

    @property
    def side(self):
        """The player to move: 0 for White, 1 for Black."""
        return self.top.side

    @property
    def clock(self):
        """The plies since the draw clock was last reset."""
        return self.top.clock

    @property
    def key(self):
        """The Zobrist key."""
        return self.top.key

    def move_codes(self):
        """The legal moves."""
        cdef Move moves[MAX_MOVES]
        cdef int i
        return [moves[i] & CODE_MASK for i in range(self.list_moves(moves))]

    def play(self, Move code):
        """Makes the legal move of this code. False if there is none."""
        cdef Move moves[MAX_MOVES]
        cdef int i
        self.reserve(4)
        for i in range(self.list_moves(moves)):
            if moves[i] & CODE_MASK == code:
                self.make(moves[i])
                return True
        return False

    def play_null(self):
        """Passes the turn. The caller checks that the position which this makes is legal."""
        self.reserve(4)
        self.make_null()

    def take_back(self):
        """Undoes the last move. Raises IndexError if there is none."""
        if <char*>self.top == self.stack:
            raise IndexError("there is no move to take back")
        self.unmake()

    def result(self):
        """"1-0", "0-1", "1/2-1/2" or "*", the draw rules included."""
        return ("1-0", "0-1", "1/2-1/2", "*")[self.outcome()]

    def times_repeated(self):
        """How often this position stood before."""
        cdef int nearest
        return self.repetitions(&nearest)

    def static_score(self):
        """The mover's hand-written evaluation."""
        return self.evaluate()
