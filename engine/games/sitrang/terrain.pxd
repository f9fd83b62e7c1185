from tilefish.engine.core.bits cimport Bitboard
from tilefish.engine.games.sitrang.state cimport Ground


cdef class Terrain:
    cdef Ground ground
    cdef dict tiles

    cdef Bitboard walk(self, int kind, int start, int file_step, int rank_step, int steps) noexcept
    cdef Bitboard fire(self, int kind, int start, int file_step, int rank_step, int steps) noexcept
