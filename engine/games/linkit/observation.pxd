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
    SIDE = 64  # of a map that is wider than any table, and begins a row south of it
    CELLS = SIDE * SIDE
    GROUP = 8  # floats in a vector

# By the tiles' numbers.
cdef struct Looks:
    int own[ALL_TILES]
    int around[ALL_TILES]  # a byte for each side
    int place[ALL_TILES]   # its cell, from the south-west corner of the tiles

cdef struct Numbering:
    int count
    int origin  # of the map
    int16_t cell_of[64]  # by the order of play
    int16_t number_of[64]
    int16_t cells[ALL_TILES]


cdef inline int beside(int cell, int side) noexcept nogil:
    return cell + step_x(side) + SIDE * step_y(side)


cdef inline void number_tiles(const State* state, const Table* table, Numbering* order) noexcept nogil:
    """Tiles that it has numbered before, as a ply ago, keep their order."""
    cdef int16_t cell_of[64]
    cdef int16_t shift = order.origin, known = order.count, cell, number, differences = 0, tile, other
    order.origin = SIDE * (state.south - 1) + table.left
    shift -= order.origin
    memset(cell_of, 0, sizeof(cell_of))
    for tile in range(ALL_TILES):
        cell_of[tile] = SIDE * table.y[tile] + table.x[tile] - order.origin
    for tile in range(64):
        differences |= (cell_of[tile] - order.cell_of[tile] - shift) & -(tile < known)
    if differences or known > state.tiles:
        known = 0
    elif known == state.tiles and not shift:
        return
    for tile in range(64):
        order.cell_of[tile] = cell_of[tile]
    for tile in range(known, state.tiles):
        cell, number = cell_of[tile], 0
        for other in range(64):
            number += (other < tile) & (cell_of[other] < cell)
            order.number_of[other] += cell_of[other] > cell
        order.number_of[tile] = number
    order.count = state.tiles
    for tile in range(state.tiles):
        order.cells[order.number_of[tile]] = cell_of[tile]


cdef inline void number_by_tiles(
    const State* state, const Numbering* order, const Move* moves, int count, uint16_t* actions
) noexcept nogil:
    """A placement goes by the first tile that it touches."""
    cdef uint16_t first_action[CELLS]
    cdef int number, cell, side, i, action = state.action, origin = order.origin
    first_action[(SIDE * CENTRE + CENTRE - origin) & CELLS - 1] = 0
    for number in reversed(range(state.tiles)):
        cell = order.cells[number]
        if action != PLACE:
            first_action[cell] = ACTIONS_A_TILE * number + (TURNINGS if action == TURN else TAKING)
            continue
        for side in range(4):
            first_action[beside(cell, side)] = ACTIONS_A_TILE * number + 4 * side
    for i in range(count):
        actions[i] = (SIDE * y_of(moves[i]) + x_of(moves[i]) - origin) << 2 | direction_of(moves[i])
    for i in range(count):
        actions[i] = first_action[actions[i] >> 2] + (actions[i] & 3)


cdef inline void write_tiles(
    const State* state, const Table* table, const Numbering* order, float* planes
) noexcept nogil:
    cdef uint8_t look_at[CELLS]
    cdef Looks looks
    cdef int count = state.tiles, west = SIDE, number, tile, cell, side, around
    cdef uint64_t enemies = ~state.black_tiles if state.head.side else state.black_tiles
    cdef uint64_t choices = 0 if state.action == PLACE else state.choices
    memset(&looks, 0, sizeof(looks))
    memset(look_at, 0, SIDE * (state.north - state.south + 4))
    for tile in range(count):
        west = min(west, order.cell_of[tile] & SIDE - 1)
        look_at[order.cell_of[tile]] = (
            1 + has(enemies, tile) | 1 << POINTING << table.direction[tile] | has(choices, tile) << CHOSEN_BIT
            | 1 << FILLED_BIT
        )
    for number in range(count):
        cell, around = order.cells[number], 0
        for side in range(4):
            around |= look_at[beside(cell, side)] << 8 * side
        looks.own[number], looks.around[number], looks.place[number] = look_at[cell], around, cell - SIDE - west
    for number in range((count + GROUP - 1) // GROUP):
        write_group(state, &looks, min(GROUP * number, ALL_TILES - GROUP), planes)


cdef inline void write_group(const State* state, const Looks* looks, int first, float* planes) noexcept nogil:
    cdef const int* own = &looks.own[first]
    cdef const int* around = &looks.around[first]
    cdef int side
    planes += first
    for side in range(2):
        write_bits(planes, OWNER + side, own, OWNER + side, 1, 1)
    for side in range(4):
        write_bits(planes, POINTING + side, own, POINTING + side, 1, 1)
        write_bits(planes, NEIGHBOUR + 3 * side, around, 8 * side + OWNER, 1, 1)
        write_bits(planes, NEIGHBOUR + 3 * side + 1, around, 8 * side + OWNER + 1, 1, 1)
        write_bits(planes, NEIGHBOUR + 3 * side + 2, around, 8 * side + POINTING + (side ^ 2), 1, 1)
    write_bits(planes, EASTING, &looks.place[first], 0, SIDE - 1, 1 / <float>(ALL_TILES - 1))
    write_bits(planes, NORTHING, &looks.place[first], 6, SIDE - 1, 1 / <float>(ALL_TILES - 1))
    if state.action != PLACE:
        write_bits(planes, CHOICE + (state.action == TAKE), own, CHOSEN_BIT, 1, 1)
    if state.owed:
        write_bits(planes, OWED, own, FILLED_BIT, 1, 1)


cdef inline void write_bits(float* planes, int plane, const int* words, int shift, int mask, float unit) noexcept nogil:
    cdef int number
    for number in range(GROUP):
        planes[ALL_TILES * plane + number] = (words[number] >> shift & mask) * unit
