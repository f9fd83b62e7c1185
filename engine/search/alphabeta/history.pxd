# The history heuristic: how often a move has caused a cutoff. A quiet one is known by its squares, and by its class
# (see `Position.classify_moves`) after particular moves; a noisy one by its class alone.

from libc.stdint cimport int16_t, uint16_t, uint32_t
from libc.stdlib cimport abs

from tilefish.engine.core.position cimport HISTORY_SLOTS, NOISY, Move

cdef enum:
    MAX_HISTORY = 8192
    CONTINUATION_BITS = 17

cdef struct History:
    int16_t butterfly[2][HISTORY_SLOTS]  # by side
    int16_t continuation[1 << CONTINUATION_BITS]  # after the last ply and the one before; by a hash of both classes
    int16_t captures[1 << 16]

# The tables that serve one node.
cdef struct HistoryTables:
    History* history
    int16_t* butterfly
    uint32_t context[2]


cdef inline HistoryTables history_tables(History* history, int side, uint32_t last, uint32_t before) noexcept nogil:
    """`last` and `before` are the classes of the last two moves."""
    cdef HistoryTables tables
    tables.history = history
    tables.butterfly = history.butterfly[side]
    tables.context[0] = (4 * (last % HISTORY_SLOTS) + side) * 0x9E3779B1U >> 32 - CONTINUATION_BITS
    tables.context[1] = (4 * (before % HISTORY_SLOTS) + 2 + side) * 0x9E3779B1U >> 32 - CONTINUATION_BITS
    return tables


cdef inline int history_of(const HistoryTables* tables, Move move, uint16_t move_class) noexcept nogil:
    if move & NOISY:
        return tables.history.captures[move_class]
    return (
        tables.butterfly[move % HISTORY_SLOTS]
        + tables.history.continuation[move_class ^ tables.context[0]]
        + tables.history.continuation[move_class ^ tables.context[1]]
    )


cdef inline int depth_bonus(int per_ply, int depth) noexcept nogil:
    return min(per_ply * (2 * min(depth, 8) - 1) // 2, MAX_HISTORY // 2)


cdef inline void add_with_gravity(int16_t* entry, int bonus, int limit) noexcept nogil:
    entry[0] += bonus - entry[0] * abs(bonus) // limit


cdef inline void update_history(const HistoryTables* tables, Move move, uint16_t move_class, int bonus) noexcept nogil:
    if move & NOISY:
        add_with_gravity(&tables.history.captures[move_class], bonus, MAX_HISTORY)
        return
    add_with_gravity(&tables.butterfly[move % HISTORY_SLOTS], bonus, MAX_HISTORY)
    add_with_gravity(&tables.history.continuation[move_class ^ tables.context[0]], bonus, MAX_HISTORY)
    add_with_gravity(&tables.history.continuation[move_class ^ tables.context[1]], bonus, MAX_HISTORY)
