# Patterns of cells, found for the four rows from y upwards at once. Directions must be constants where these are used.

from tilefish.engine.core.bits cimport Bitboard, Lanes, load_lanes
from tilefish.engine.games.linkit.state cimport EAST, MARGIN, NORTH, SOUTH, WEST, Table, step_x, step_y


cdef inline Lanes seen_at(const Bitboard* rows, int y, int dx, int dy) noexcept nogil:
    """Each cell gets the bit of the cell that lies (dx, dy) from it."""
    cdef Lanes bits = load_lanes(&rows[y + MARGIN + dy])
    if dx < 0:
        return bits << -dx
    return bits >> dx


cdef inline Lanes ahead(const Bitboard* rows, int y, int direction, int steps) noexcept nogil:
    return seen_at(rows, y, steps * step_x(direction), steps * step_y(direction))


cdef inline Lanes filled_at(const Table* table, int y, int dx, int dy) noexcept nogil:
    return seen_at(table.filled, y, dx, dy)


cdef inline Lanes touching(const Table* table, int y, int dx, int dy) noexcept nogil:
    """Whether the cell at (dx, dy) shares an edge with a tile."""
    return (
        filled_at(table, y, dx + 1, dy) | filled_at(table, y, dx - 1, dy)
        | filled_at(table, y, dx, dy + 1) | filled_at(table, y, dx, dy - 1)
    )


cdef inline Lanes frontier(const Table* table, int y) noexcept nogil:
    return touching(table, y, 0, 0) & ~filled_at(table, y, 0, 0)


cdef inline Lanes linking(const Table* table, int y, int side, int direction) noexcept nogil:
    """The cells on which a tile that points this way is part of a LinkIt."""
    return ahead(table.pointing[side][direction ^ 2], y, direction, 1)


cdef inline Lanes taking(const Table* table, int y, int side, int direction) noexcept nogil:
    """The cells on which a tile that points this way is the end of a TakeIt."""
    cdef const Bitboard* enemy = table.owned[side ^ 1]
    cdef const Bitboard* ends = table.pointing[side][direction ^ 2]
    cdef Lanes closed = ahead(ends, y, direction, 5) | ahead(enemy, y, direction, 5) & ahead(ends, y, direction, 6)
    closed = ahead(ends, y, direction, 4) | ahead(enemy, y, direction, 4) & closed
    closed = ahead(ends, y, direction, 3) | ahead(enemy, y, direction, 3) & closed
    return ahead(enemy, y, direction, 1) & ahead(enemy, y, direction, 2) & closed


cdef inline Lanes linking_any_way(const Table* table, int y, int side) noexcept nogil:
    return (
        linking(table, y, side, NORTH) | linking(table, y, side, EAST)
        | linking(table, y, side, SOUTH) | linking(table, y, side, WEST)
    )


cdef inline Lanes taking_any_way(const Table* table, int y, int side) noexcept nogil:
    return (
        taking(table, y, side, NORTH) | taking(table, y, side, EAST)
        | taking(table, y, side, SOUTH) | taking(table, y, side, WEST)
    )


cdef inline Lanes four_along(const Bitboard* own, int y, int dx, int dy) noexcept nogil:
    """The cells with exactly three own tiles in a row beside them, on both sides together."""
    cdef Lanes on1 = seen_at(own, y, dx, dy), back1 = seen_at(own, y, -dx, -dy)
    cdef Lanes on2 = on1 & seen_at(own, y, 2 * dx, 2 * dy), back2 = back1 & seen_at(own, y, -2 * dx, -2 * dy)
    cdef Lanes on3 = on2 & seen_at(own, y, 3 * dx, 3 * dy), back3 = back2 & seen_at(own, y, -3 * dx, -3 * dy)
    return (
        on3 & ~(seen_at(own, y, 4 * dx, 4 * dy) | back1) | back3 & ~(seen_at(own, y, -4 * dx, -4 * dy) | on1)
        | (on2 ^ on3) & (back1 ^ back2) | (back2 ^ back3) & (on1 ^ on2)
    )


cdef inline Lanes three_along(const Bitboard* own, int y, int dx, int dy) noexcept nogil:
    """The cells with exactly two."""
    cdef Lanes on1 = seen_at(own, y, dx, dy), back1 = seen_at(own, y, -dx, -dy)
    cdef Lanes on2 = on1 & seen_at(own, y, 2 * dx, 2 * dy), back2 = back1 & seen_at(own, y, -2 * dx, -2 * dy)
    return (
        on2 & ~(seen_at(own, y, 3 * dx, 3 * dy) | back1) | back2 & ~(seen_at(own, y, -3 * dx, -3 * dy) | on1)
        | (on1 ^ on2) & (back1 ^ back2)
    )


cdef inline Lanes turning_straight(const Table* table, int y, int side) noexcept nogil:
    return four_along(table.owned[side], y, 1, 0) | four_along(table.owned[side], y, 0, 1)


cdef inline Lanes turning_slanted(const Table* table, int y, int side) noexcept nogil:
    return four_along(table.owned[side], y, 1, 1) | four_along(table.owned[side], y, 1, -1)


cdef inline Lanes turning(const Table* table, int y, int side) noexcept nogil:
    """The cells on which a tile is part of a TurnIt."""
    return turning_straight(table, y, side) | turning_slanted(table, y, side)
