# The table is too large to copy, so moves change it in place, and each state holds enough to change it back.
# Tiles are numbered as they land; a set of tiles is a word with a bit for each number.

from libc.stdint cimport uint8_t, uint64_t

from tilefish.engine.core.bits cimport Bitboard, has, prefetch_between
from tilefish.engine.core.position cimport Header, Move

cdef enum Direction:
    NORTH, EAST, SOUTH, WEST

cdef enum Action:
    PLACE, TURN, TAKE

cdef enum:
    ALL_TILES = 49
    CENTRE = 50
    MARGIN = 8  # rows kept beyond y = 0 and y = 100, so that looking along a line needs no bounds
    ROWS = 101 + 2 * MARGIN
    CHOICE_FACT = 1 << 20
    OWED_FACT = 1 << 21

# Row y is the word at `y + MARGIN`, and in it column x is the bit `x - left`.
cdef struct Table:
    Bitboard filled[ROWS]
    Bitboard owned[2][ROWS]
    Bitboard pointing[2][4][ROWS]
    int left
    uint8_t x[ALL_TILES]
    uint8_t y[ALL_TILES]
    uint8_t direction[ALL_TILES]
    uint8_t tile_at[64][64]  # by y and x modulo 64; valid only where a tile lies

cdef struct State:
    Header head
    uint64_t black_tiles
    uint64_t choices
    uint8_t tiles
    uint8_t frontier  # how many cells a tile may go on; only perft's last plies keep it
    uint8_t south     # the lowest row and the highest that hold a tile
    uint8_t north
    uint8_t action
    uint8_t owed
    uint8_t turned    # the tile that the last ply turned, or ALL_TILES
    uint8_t turned_from
    uint64_t padding[2]  # to a whole cache line


cdef inline int step_x(int direction) noexcept nogil:
    return (direction & 1) * (2 - direction)


cdef inline int step_y(int direction) noexcept nogil:
    return (~direction & 1) * (1 - direction)


cdef inline Move move_at(int x, int y, int direction, int action) noexcept nogil:
    """The low bits of x and y come first, so that cells less than 16 apart have different history slots."""
    return x & 15 | (y & 15) << 4 | direction << 8 | action << 10 | (x >> 4) << 12 | (y >> 4) << 15


cdef inline int x_of(Move move) noexcept nogil:
    return move & 15 | (move >> 8) & 0x70


cdef inline int y_of(Move move) noexcept nogil:
    return (move >> 4) & 15 | (move >> 11) & 0x70


cdef inline int direction_of(Move move) noexcept nogil:
    return (move >> 8) & 3


cdef inline int action_of(Move move) noexcept nogil:
    return (move >> 10) & 3


cdef inline bint is_set(const Table* table, const Bitboard* rows, int x, int y) noexcept nogil:
    return has(rows[y + MARGIN], (x - table.left) & 63)


cdef inline Bitboard filled_row(const Table* table, int y) noexcept nogil:
    return table.filled[y + MARGIN]


cdef inline bint is_empty(const Table* table, int x, int y) noexcept nogil:
    return not has(filled_row(table, y), (x - table.left) & 63)


cdef inline int tile_at(const Table* table, int x, int y) noexcept nogil:
    return table.tile_at[y & 63][x & 63]


cdef inline void prefetch_rows(const Table* table, int first, int end) noexcept nogil:
    cdef const Bitboard* rows = table.filled + MARGIN
    while <void*>rows < <void*>&table.left:
        prefetch_between(rows + first, rows + end)
        rows += ROWS


cdef inline int cell_fact(int x, int y, int direction, int side) noexcept nogil:
    return x | y << 7 | direction << 14 | side << 16


cdef inline int tile_fact(const Table* table, int tile, int side) noexcept nogil:
    return cell_fact(table.x[tile], table.y[tile], table.direction[tile], side)


cdef inline int choice_fact(const Table* table, int tile, int action) noexcept nogil:
    return CHOICE_FACT | table.x[tile] | table.y[tile] << 7 | action << 14
