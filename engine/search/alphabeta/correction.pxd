# Correction history: how searches have differed from the evaluation in positions that share a structure (see
# `Position.write_structures`), or the last two moves, with this one.

from libc.stdint cimport int16_t, uint64_t

from tilefish.engine.core.position cimport STRUCTURES, Position
from tilefish.engine.search.alphabeta.history cimport add_with_gravity

cdef enum:
    CORRECTION_BITS = 13
    MAX_CORRECTION = 1024
    CORRECTION_PER_WIN_SCALE = 2560

cdef struct Corrections:
    int16_t entries[STRUCTURES + 1][1 << CORRECTION_BITS]

# The entries that serve one node.
cdef struct CorrectionSlots:
    int16_t* entries[STRUCTURES + 1]


cdef inline int find_correction(
    CorrectionSlots* slots, Corrections* corrections, Position position, uint64_t last_moves
) noexcept nogil:
    """In parts of CORRECTION_PER_WIN_SCALE."""
    cdef uint64_t words[STRUCTURES + 1]
    cdef uint64_t word
    cdef int total = 0, i
    position.write_structures(words)
    words[<int>STRUCTURES] = last_moves
    for i in range(STRUCTURES + 1):
        word = (words[i] ^ words[i] >> 29) * 0xD6E8FEB86659FD93ULL >> 64 - CORRECTION_BITS
        slots.entries[i] = &corrections.entries[i][word ^ position.top.side]
        total += slots.entries[i][0]
    return total


cdef inline void update_correction(const CorrectionSlots* slots, int error, int depth, int win_scale) noexcept nogil:
    cdef int bonus = max(min(25 * error * depth // win_scale, MAX_CORRECTION // 4), -MAX_CORRECTION // 4), i
    for i in range(STRUCTURES + 1):
        add_with_gravity(slots.entries[i], bonus, MAX_CORRECTION)
