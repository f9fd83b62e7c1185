# LinkIt for learners; docs/learning.md describes the planes and the actions. No window holds every table, so both go by
# the tiles, numbered by their cells and not by the order of play. The loops have forms that compilers vectorise.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memset

from tilefish.engine.core.bits cimport has
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.linkit.state cimport (
    ALL_TILES, CENTRE, PLACE, TAKE, TURN, State, Table, direction_of, step_x, step_y, x_of, y_of,
)

cdef enum:  # a tile's actions: 16 placements beside it, and then these
    TURNINGS = 16
    TAKING = 20
    ACTIONS_A_TILE = 21

cdef enum:  # the planes
    OWNER = 0
    POINTING = 2
    EASTING = 6
    NORTHING = 7
    CHOICE = 8
    OWED = 10
    NEIGHBOUR = 11  # for each side of the tile: the mover's, the other player's, and pointing back

cdef enum:  # a tile's look: a bit for each of the planes OWNER and POINTING, and then these
    CHOSEN_BIT = 6
    FILLED_BIT = 7

cdef enum:
    SIDE = 64  # of a map that wraps round, and is wider than any table
    CELLS = SIDE * SIDE


cdef inline int cell_at(int x, int y) noexcept nogil:
    return (SIDE * y + x) & CELLS - 1


cdef inline int beside(int cell, int side) noexcept nogil:
    return cell_at(cell + step_x(side), step_y(side))


cdef inline void sort_tiles(const State* state, const Table* table, uint8_t* tiles, int* cells) noexcept nogil:
    cdef int16_t keys[64]
    cdef int16_t number
    cdef int tile, other, count = state.tiles
    memset(keys, 0x7F, sizeof(keys))
    for tile in range(count):
        keys[tile] = table.y[tile] << 7 | table.x[tile]
    for tile in range(count):
        number = 0
        for other in range(64):
            number += keys[other] < keys[tile]
        tiles[number], cells[number] = tile, cell_at(table.x[tile], table.y[tile])


cdef inline void number_by_tiles(
    const State* state, const Table* table, const Move* moves, int count, uint16_t* actions
) noexcept nogil:
    """A placement goes by the first tile that it touches."""
    cdef uint16_t first_action[CELLS]
    cdef uint8_t tiles[ALL_TILES]
    cdef int cells[ALL_TILES]
    cdef int number, side, i, action = state.action
    first_action[cell_at(CENTRE, CENTRE)] = 0
    sort_tiles(state, table, tiles, cells)
    for number in reversed(range(state.tiles)):
        if action != PLACE:
            first_action[cells[number]] = ACTIONS_A_TILE * number + (TURNINGS if action == TURN else TAKING)
            continue
        for side in range(4):
            first_action[beside(cells[number], side)] = ACTIONS_A_TILE * number + 4 * side
    for i in range(count):
        actions[i] = cell_at(x_of(moves[i]), y_of(moves[i])) << 2 | direction_of(moves[i])
    for i in range(count):
        actions[i] = first_action[actions[i] >> 2] + (actions[i] & 3)


cdef inline void write_tiles(const State* state, const Table* table, float* planes) noexcept nogil:
    cdef uint8_t look_at[CELLS]
    cdef uint8_t tiles[ALL_TILES]
    cdef int cells[ALL_TILES]
    cdef int looks[5][ALL_TILES]  # of each tile's four neighbours, and its own
    cdef int count = state.tiles, west = 255, south = state.south, number, tile, side, plane
    cdef float step = 1 / <float>(ALL_TILES - 1)
    cdef uint64_t enemies = ~state.black_tiles if state.head.side else state.black_tiles
    cdef uint64_t choices = 0 if state.action == PLACE else state.choices
    sort_tiles(state, table, tiles, cells)
    for side in range(5):
        memset(&looks[side][count], 0, (ALL_TILES - count) * sizeof(int))
    for number in range(count):
        for side in range(4):
            look_at[beside(cells[number], side)] = 0
    for number in range(count):
        tile = tiles[number]
        west = min(west, table.x[tile])
        looks[4][number] = look_at[cells[number]] = (
            1 << has(enemies, tile) | 1 << POINTING + table.direction[tile] | has(choices, tile) << CHOSEN_BIT
            | 1 << FILLED_BIT
        )
    for number in range(count):
        planes[ALL_TILES * EASTING + number] = (table.x[tiles[number]] - west) * step
        planes[ALL_TILES * NORTHING + number] = (table.y[tiles[number]] - south) * step
        for side in range(4):
            looks[side][number] = look_at[beside(cells[number], side)]
    for plane in range(EASTING):
        write_bit(planes, plane, looks[4], plane)
    write_bit(planes, CHOICE + (state.action == TAKE), looks[4], CHOSEN_BIT)
    if state.owed:
        write_bit(planes, OWED, looks[4], FILLED_BIT)
    for side in range(4):
        write_bit(planes, NEIGHBOUR + 3 * side, looks[side], OWNER)
        write_bit(planes, NEIGHBOUR + 3 * side + 1, looks[side], OWNER + 1)
        write_bit(planes, NEIGHBOUR + 3 * side + 2, looks[side], POINTING + (side ^ 2))


cdef inline void write_bit(float* planes, int plane, const int* looks, int bit) noexcept nogil:
    cdef int number
    for number in range(ALL_TILES):
        planes[ALL_TILES * plane + number] = looks[number] >> bit & 1
