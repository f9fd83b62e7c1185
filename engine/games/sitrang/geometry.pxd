# The board's shapes, whatever the terrain.

from tilefish.engine.core.bits cimport Bitboard

cdef struct Geometry:
    Bitboard around[64][6]   # the squares at most 1 to 6 King's steps from a square
    Bitboard onward[64][64]  # [from][to]: the second square, and those behind it on their line

cdef Geometry geometry


cdef inline int step_from(int square, int file_step, int rank_step) noexcept:
    """-1 off the board."""
    cdef int file = square % 8 + file_step, rank = square // 8 + rank_step
    return 8 * rank + file if 0 <= file < 8 and 0 <= rank < 8 else -1
