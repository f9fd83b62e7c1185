# The history heuristic: how often a quiet move has caused a cutoff, in any position and after particular moves.

from libc.stdint cimport int16_t
from libc.stdlib cimport abs

from tilefish.engine.core.position cimport HISTORY_SLOTS, Move

cdef enum:
    MAX_HISTORY = 8192
    CONTINUATION_SLOTS = 1 << 16

cdef struct History:
    int16_t butterfly[2][HISTORY_SLOTS]  # by side
    int16_t continuation[2][CONTINUATION_SLOTS]  # after the last ply, and after the one before; by a hash of both moves

# The tables that serve one node.
cdef struct HistoryTables:
    int16_t* butterfly
    int16_t* continuation[2]
    Move context[2]


cdef inline HistoryTables history_tables(History* history, int side, Move last, Move before_last) noexcept nogil:
    cdef HistoryTables tables
    tables.butterfly = history.butterfly[side]
    tables.continuation[0] = history.continuation[0]
    tables.continuation[1] = history.continuation[1]
    tables.context[0] = (2 * last + side) * 0x9E3779B1U >> 16
    tables.context[1] = (2 * before_last + side) * 0x9E3779B1U >> 16
    return tables


cdef inline int history_of(const HistoryTables* tables, Move move) noexcept nogil:
    cdef Move slot = move % HISTORY_SLOTS
    return (
        tables.butterfly[slot]
        + tables.continuation[0][slot ^ tables.context[0]]
        + tables.continuation[1][slot ^ tables.context[1]]
    )


cdef inline int history_bonus(int depth) noexcept nogil:
    return min(200 * depth - 100, 1600)


cdef inline void add_with_gravity(int16_t* entry, int bonus) noexcept nogil:
    entry[0] += bonus - entry[0] * abs(bonus) // MAX_HISTORY


cdef inline void update_history(const HistoryTables* tables, Move move, int bonus) noexcept nogil:
    cdef Move slot = move % HISTORY_SLOTS
    add_with_gravity(&tables.butterfly[slot], bonus)
    add_with_gravity(&tables.continuation[0][slot ^ tables.context[0]], bonus)
    add_with_gravity(&tables.continuation[1][slot ^ tables.context[1]], bonus)
