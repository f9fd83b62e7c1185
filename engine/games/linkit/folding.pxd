# Tiles that fit 14 by 14 cells, as they nearly always do, can be folded so that one look at four rows sees them all.
# Row r of a folded table holds the rows r, r + 4, r + 8 and r + 12 side by side. No pattern crosses the empty cells
# between them, so every count is the same.

from tilefish.engine.core.bits cimport Bitboard, Lanes, highest, load_lanes, lowest, store_lanes, unite
from tilefish.engine.games.linkit.state cimport MARGIN, State, Table

cdef enum:
    SPAN = 14


cdef inline void fold_rows(const Bitboard* rows, int west, Bitboard* folded) noexcept nogil:
    """Patterns may look eight rows up and down from the folded ones."""
    cdef Lanes all_rows = (
        load_lanes(rows) >> west | load_lanes(rows + 4) >> west << 16
        | load_lanes(rows + 8) >> west << 32 | load_lanes(rows + 12) >> west << 48
    )
    store_lanes(folded + MARGIN - 8, all_rows << 32)
    store_lanes(folded + MARGIN - 4, all_rows << 16)
    store_lanes(folded + MARGIN, all_rows)
    store_lanes(folded + MARGIN + 4, all_rows >> 16)
    store_lanes(folded + MARGIN + 8, all_rows >> 32)


cdef inline void unfold_rows(Lanes cells, int west, Bitboard* rows) noexcept nogil:
    cdef int quarter
    for quarter in range(4):
        store_lanes(rows + 4 * quarter, (cells >> 16 * quarter & 0xFFFF) << west)


cdef inline bint fold(const State* state, const Table* table, Table* folded) noexcept nogil:
    """Fills the rows round y = 0, if the tiles fit. Its row 0 is the one south of the tiles."""
    cdef int first = state.south - 1 + MARGIN, side, direction
    cdef const Bitboard* rows = table.filled + first
    cdef Lanes filled = load_lanes(rows) | load_lanes(rows + 4) | load_lanes(rows + 8) | load_lanes(rows + 12)
    cdef Bitboard columns = unite(filled)
    if not columns or state.north - state.south >= SPAN or highest(columns) - lowest(columns) >= SPAN:
        return False
    cdef int west = lowest(columns) - 1
    folded.left = table.left + west
    fold_rows(rows, west, folded.filled)
    for side in range(2):
        fold_rows(table.owned[side] + first, west, folded.owned[side])
        for direction in range(4):
            fold_rows(table.pointing[side][direction] + first, west, folded.pointing[side][direction])
    return True
