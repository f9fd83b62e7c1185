# Sitrang for learners; docs/learning.md describes the planes and the actions. Black sees the board turned round.

from libc.stdint cimport uint16_t

from tilefish.engine.core.bits cimport Bitboard
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.sitrang.state cimport KINDS, PASS, Ground, State
from tilefish.engine.learning.planes cimport mark

cdef enum:
    OTHER_PLANES = 2 * KINDS
    PAST_PLANES = OTHER_PLANES + 5


cdef inline uint16_t action_of(Move move, int side) noexcept nogil:
    return PASS if move == PASS else move % PASS ^ side * (PASS - 1)


cdef inline void write_board(const State* state, const Ground* ground, float* planes) noexcept nogil:
    cdef Bitboard[5] others = [
        ground.mountains, ground.water, ground.forests, state.units.fortresses, state.units.stuck
    ]
    cdef int side = state.head.side, i
    for i in range(KINDS):
        mark(planes + 64 * i, state.units.kinds[i] & state.units.occupied[side], 63 * side)
        mark(planes + 64 * (KINDS + i), state.units.kinds[i] & state.units.occupied[side ^ 1], 63 * side)
    for i in range(5):
        mark(planes + 64 * (OTHER_PLANES + i), others[i], 63 * side)
