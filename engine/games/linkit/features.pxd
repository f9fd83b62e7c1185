# The network's inputs: counts of patterns, since a table with no edge has no fixed squares.

from tilefish.engine.core.bits cimport Bitboard, gauge
from tilefish.engine.games.linkit.evaluation cimport Tally

cdef enum:
    FACT_PLANES = 2 * 3


cdef inline void write_side(const Tally* own, const Tally* enemy, int left, Bitboard* planes) noexcept nogil:
    planes[0] = (
        gauge(own.tiles - enemy.tiles, 24) | gauge(12 - left, 12) << 24 | gauge(left // 3 - 3, 13) << 36
        | gauge(left & 1, 1) << 49 | gauge(left & 1 and left < 8, 1) << 50
    )
    planes[2] = (
        gauge(own.links, 8) | gauge(own.turnits, 10) << 8 | gauge(own.threatened, 12) << 18 | gauge(own.open, 20) << 30
        | gauge(own.double_chances, 4) << 50 | gauge(own.contested_links, 4) << 54
    )
    planes[4] = gauge(own.flanked, 16) | gauge(own.half_open, 20) << 16
