# What a network of format 1 sees. It may never change, nor may the hand-written evaluation that it corrects.

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport gauge
from tilefish.engine.games.linkit.evaluation cimport lead_of
from tilefish.engine.games.linkit.state cimport ALL_TILES, State
from tilefish.engine.games.linkit.tally cimport Tally

cdef enum:
    FACT_PLANES = 2 * 3


cdef inline void write_side(const State* state, const Tally* own, int side, uint64_t* planes) noexcept nogil:
    cdef int left = ALL_TILES - state.tiles
    planes[side] = (
        gauge(lead_of(state, side), 24) | gauge(12 - left, 12) << 24 | gauge(left // 3 - 3, 13) << 36
        | gauge(left & 1, 1) << 49 | gauge(left & 1 and left < 8, 1) << 50 | gauge(left <= own.tempi + 1, 1) << 51
    )
    planes[2 + side] = (
        gauge(own.links, 7) | gauge(own.straight_turnits, 7) << 7 | gauge(own.slanted_turnits, 7) << 14
        | gauge(own.threes, 16) << 21 | gauge(own.linking_turnits, 3) << 37 | gauge(own.linking_threes, 4) << 40
        | gauge(own.tempi, 9) << 44 | gauge(own.contested_tempi, 4) << 53
    )
    planes[4 + side] = (
        gauge(own.threatened, 12) | gauge(own.open, 18) << 12 | gauge(own.flanked, 14) << 30
        | gauge(own.half_open, 19) << 44
    )
