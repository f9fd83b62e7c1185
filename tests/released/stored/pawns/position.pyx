"""The rules behind the `Position` contract. A square's number is 8 * rank + file."""

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport Bitboard, bit, has, pop_lowest, popcount
from tilefish.engine.core.position cimport BLACK_FACT, NOISY, Header, Move, Position, fact_key, pass_turn, reset_clock

cdef enum:
    SIZE = 6
    PAWN_VALUE = 100
    STEP_VALUE = 10

cdef struct State:
    Header head
    Bitboard pawns[2]


cdef inline int progress(int side, int square) noexcept nogil:
    return SIZE - 1 - square // 8 if side else square // 8


cdef inline uint64_t pawn_key(int side, int square, uint64_t salt) noexcept nogil:
    return fact_key(64 * side + square, salt)


cdef inline void toggle(State* state, int side, int square) noexcept nogil:
    state.pawns[side] ^= bit(square)
    state.head.key ^= pawn_key(side, square, 0)


cdef class PawnsPosition(Position):
    def __init__(self, dict pawns, int side, int move_number):
        self.allocate(sizeof(State))
        for square, letter in pawns.items():
            toggle(self.state(), letter.islower(), square)
            if progress(letter.islower(), square) == SIZE - 1:
                self.top.winner = letter.islower()
        self.top.side = side
        self.top.move_number = move_number
        self.top.key = self.compute_key(0)

    def layout(self):
        cdef int side, square
        cdef State* state = self.state()
        pawns = {square: "Pp"[side] for side in range(2) for square in range(64) if has(state.pawns[side], square)}
        return pawns, self.top.side, self.top.move_number

    cdef inline State* state(self) noexcept nogil:
        return <State*>self.top

    cdef int list_steps(self, Move* moves, int sideways, Bitboard targets, Move flags) noexcept nogil:
        cdef Bitboard pawns = self.state().pawns[self.top.side]
        cdef int origin, target, count = 0
        while pawns:
            origin = pop_lowest(&pawns)
            target = origin + sideways + (-8 if self.top.side else 8)
            if 0 <= origin % 8 + sideways < SIZE and has(targets, target):
                moves[count] = origin << 6 | target | flags
                count += 1
        return count

    cdef int list_noisy(self, Move* moves) noexcept nogil:
        cdef Bitboard enemies = self.state().pawns[self.top.side ^ 1]
        cdef int count = self.list_steps(moves, -1, enemies, NOISY)
        return count + self.list_steps(moves + count, 1, enemies, NOISY)

    cdef int list_quiet(self, Move* moves) noexcept nogil:
        return self.list_steps(moves, 0, ~(self.state().pawns[0] | self.state().pawns[1]), 0)

    cdef void make(self, Move move) noexcept nogil:
        cdef State* state = <State*>self.above()
        cdef int side = self.top.side, origin = move >> 6 & 63, target = move & 63
        state[0] = self.state()[0]
        self.top = &state.head
        toggle(state, side, origin)
        toggle(state, side, target)
        if move & NOISY:
            toggle(state, side ^ 1, target)
        if progress(side, target) == SIZE - 1:
            state.head.winner = side
        pass_turn(&state.head)
        reset_clock(&state.head)

    cdef int outcome_without_moves(self) noexcept nogil:
        return self.top.side ^ 1

    cdef int evaluate(self) noexcept nogil:
        return self.worth(self.top.side) - self.worth(self.top.side ^ 1)

    cdef int worth(self, int side) noexcept nogil:
        cdef Bitboard pawns = self.state().pawns[side]
        cdef int total = PAWN_VALUE * popcount(pawns)
        while pawns:
            total += STEP_VALUE * progress(side, pop_lowest(&pawns))
        return total

    cdef uint64_t compute_key(self, uint64_t salt) noexcept nogil:
        cdef uint64_t key = fact_key(BLACK_FACT, salt) if self.top.side else 0
        cdef Bitboard pawns
        cdef int side
        for side in range(2):
            pawns = self.state().pawns[side]
            while pawns:
                key ^= pawn_key(side, pop_lowest(&pawns), salt)
        return key
