# Iro for learners; docs/learning.md describes the planes and the actions. Black sees the board turned round.

from libc.stdint cimport uint16_t

from tilefish.engine.core.bits cimport Bitboard, pop_lowest
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.iro.state cimport FILES, PIECES, Course, State, incoming_kind, is_swap, origin_of, target_of

cdef enum:
    CELLS = 8 * FILES
    COLOUR_PLANES = 2 * PIECES
    PAST_PLANES = COLOUR_PLANES + 4


cdef inline int cell_of(int square, int side) noexcept nogil:
    cdef int cell = square - 2 * (square >> 3)
    return CELLS - 1 - cell if side else cell


cdef inline uint16_t action_of(Move move, int side) noexcept nogil:
    cdef int origin = CELLS + incoming_kind(move) if is_swap(move) else cell_of(origin_of(move), side)
    return CELLS * origin + cell_of(target_of(move), side)


cdef inline void write_board(const State* state, const Course* course, float* planes) noexcept nogil:
    cdef int side = state.head.side, owner, colour, square
    cdef Bitboard waiting
    for owner in range(2):
        waiting = state.pieces.occupied[owner]
        while waiting:
            square = pop_lowest(&waiting)
            planes[CELLS * (PIECES * (owner ^ side) + state.pieces.kind_at[square]) + cell_of(square, side)] = 1
    for colour in range(4):
        waiting = course.colours[colour]
        while waiting:
            planes[CELLS * (COLOUR_PLANES + colour) + cell_of(pop_lowest(&waiting), side)] = 1
