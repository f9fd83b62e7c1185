cimport cython
from libc.stdint cimport int16_t

from tilefish.engine.core.position cimport Move, Position

cdef enum:
    UNITS = 16


@cython.final
cdef class Policy:
    cdef readonly int version
    cdef readonly int features
    cdef readonly bytes arrays
    cdef char* memory
    cdef const int16_t* output_weights
    cdef const int16_t* rows

    cdef void rate(self, Position position, const Move* moves, int count, int* ratings) noexcept nogil
