# The pattern round each tile: along its row, its column and its diagonals, the five cells of which it is the middle.
# A pattern is a number with a digit for each cell, so a tile that comes, goes or changes adds to its neighbours'.

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from tilefish.engine.core.bits cimport bit, differing_bytes, has, pop_lowest
from tilefish.engine.games.linkit.state cimport ALL_TILES, EAST, NORTH, State, Table

cdef enum:
    STRAIGHT = 1  # where each block of features starts
    SLANTED = STRAIGHT + 7 * 7 * 7 * 7 * 7
    AFTER_LINES = SLANTED + 3 * 3 * 3 * 3 * 3
    LINE_SLOTS = 4 * ALL_TILES

# The tiles as they last were. Tile n has place n + 1 in `digits` and `patterns`; place 0 stands for an empty cell.
cdef struct Lines:
    uint64_t tiles
    uint64_t black_tiles
    uint8_t x[64]
    uint8_t y[64]
    uint8_t direction[64]
    uint8_t digits[ALL_TILES + 1][4]
    uint16_t patterns[ALL_TILES + 1][4]
    uint8_t place_at[64][64]


cdef inline int straight_digit(int side, int direction, int forwards) noexcept nogil:
    """1, 2 and 3 for a tile of White's that points across the line, along it and back; 4, 5 and 6 for Black's."""
    return 1 + 3 * side + (direction == forwards) + 2 * (direction == forwards ^ 2)


cdef inline void count_along(Lines* lines, int tile, int line, int dx, int dy, int sign) noexcept nogil:
    """Adds a tile to its neighbours' patterns and finds its own (sign 1), or takes it out of theirs (-1)."""
    cdef int base = 7 if line < 2 else 3, own = sign * lines.digits[tile + 1][line], cell, place
    cdef int[5] weights = [base * base * base * base, base * base * base, base * base, base, 1]
    cdef int pattern = (STRAIGHT if line < 2 else SLANTED) + own * weights[2]
    for cell in range(5):
        if cell != 2:
            place = lines.place_at[lines.y[tile] + (cell - 2) * dy & 63][lines.x[tile] + (cell - 2) * dx & 63]
            lines.patterns[place][line] += own * weights[4 - cell]
            pattern += lines.digits[place][line] * weights[cell]
    lines.patterns[tile + 1][line] = pattern if sign > 0 else 0


cdef inline void count_tile(Lines* lines, int tile, int sign) noexcept nogil:
    count_along(lines, tile, 0, 1, 0, sign)
    count_along(lines, tile, 1, 0, 1, sign)
    count_along(lines, tile, 2, 1, 1, sign)
    count_along(lines, tile, 3, 1, -1, sign)
    lines.place_at[lines.y[tile] & 63][lines.x[tile] & 63] = tile + 1 if sign > 0 else 0


cdef inline void follow_table(Lines* lines, const State* state, const Table* table) noexcept nogil:
    cdef uint64_t tiles = bit(state.tiles) - 1, changed = tiles ^ lines.tiles | state.black_tiles ^ lines.black_tiles
    cdef int tile, side
    for tile in range(0, ALL_TILES - 1, 16):
        changed |= <uint64_t>(
            differing_bytes(lines.x + tile, table.x + tile) | differing_bytes(lines.y + tile, table.y + tile)
            | differing_bytes(lines.direction + tile, table.direction + tile)
        ) << tile
    changed |= bit(ALL_TILES - 1)  # the one tile that those do not cover

    cdef uint64_t waiting = changed & lines.tiles
    while waiting:
        count_tile(lines, pop_lowest(&waiting), -1)
    waiting = changed & tiles
    while waiting:
        tile = pop_lowest(&waiting)
        side = has(state.black_tiles, tile)
        lines.x[tile], lines.y[tile], lines.direction[tile] = table.x[tile], table.y[tile], table.direction[tile]
        lines.digits[tile + 1][0] = straight_digit(side, table.direction[tile], EAST)
        lines.digits[tile + 1][1] = straight_digit(side, table.direction[tile], NORTH)
        lines.digits[tile + 1][2] = lines.digits[tile + 1][3] = 1 + side
        count_tile(lines, tile, 1)
    lines.tiles, lines.black_tiles = tiles, state.black_tiles
