"""Fills the tables of geometry.pxd."""

from libc.stdlib cimport abs

from tilefish.engine.core.bits cimport bit, has
from tilefish.engine.core.sliders cimport sliders


cdef void fill_tables() noexcept:
    cdef int square, other, third, radius
    for square in range(64):
        for other in range(64):
            for radius in range(6):
                if max(abs(square % 8 - other % 8), abs(square // 8 - other // 8)) <= radius + 1:
                    geometry.around[square][radius] |= bit(other)
            for third in range(64):
                if third == other or has(sliders.between[square][other], third):
                    geometry.onward[square][third] |= bit(other)


fill_tables()
