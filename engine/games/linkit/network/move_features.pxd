# Version 1 of what LinkIt's policy sees of a move: the three cells each way from its own, and what it makes or spoils.

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from tilefish.engine.core.bits cimport has
from tilefish.engine.core.inputs cimport MoveInputs, digit
from tilefish.engine.core.position cimport NOISY, Move
from tilefish.engine.games.linkit.evaluation cimport Urgency, lead_of
from tilefish.engine.games.linkit.playing cimport links, take_length
from tilefish.engine.games.linkit.state cimport (
    ALL_TILES, MARGIN, PLACE, TAKE, State, Table, action_of, direction_of, step_x, step_y, tile_at, x_of, y_of,
)

cdef enum:  # where each block of features starts
    SITUATION = 0
    AHEAD = SITUATION + 2 * 2 * 14 * 5
    ALONG = AHEAD + 7 * 7 * 7 * 3
    BEHIND = ALONG + 27 * 27
    ACROSS = BEHIND + 7 * 7 * 7
    SLANTED = ACROSS + 63 * 64 // 2
    EFFECT = SLANTED + 27 * 28 // 2
    ALL_MOVE_FEATURES = EFFECT + 3 * 5 * 2 * 16

cdef enum:
    MOST_CELLS = 2 * ALL_TILES + 2

# What lies round a cell. A tile is 1 to 3 if it is the mover's and points across the ray, away and back; else 4 to 6.
cdef struct Surroundings:
    uint16_t rays[4]    # by direction: three such digits, the nearest first
    uint8_t owners[4]   # the same cells as 0, 1 for the mover's, and 2
    uint8_t flanks[4]   # the first of the one kind of digit, and the last two of the other
    uint16_t slanted[2]
    int urgency

# By y and x modulo 64.
cdef struct Grids:
    uint8_t tiles[64][64]   # 0, or 4 plus the direction, and 4 more for the enemy's
    uint8_t places[64][64]  # in `cells`, from 1
    int used
    Surroundings cells[MOST_CELLS + 1]


cdef inline int unordered(int first, int second) noexcept nogil:
    return max(first, second) * (max(first, second) + 1) // 2 + min(first, second)


cdef inline int owners_along(const Grids* grids, int x, int y, int dx, int dy) noexcept nogil:
    cdef int number = 0, steps
    for steps in range(1, 4):
        number = 3 * number + (grids.tiles[y + steps * dy & 63][x + steps * dx & 63] >> 2)
    return number


cdef inline void look_along(const Grids* grids, int x, int y, int direction, Surroundings* found) noexcept nogil:
    cdef int dx = step_x(direction), dy = step_y(direction), ray = 0, steps, tile
    for steps in range(1, 4):
        tile = grids.tiles[y + steps * dy & 63][x + steps * dx & 63]
        ray = 7 * ray + (3 * (tile >> 2) - 2 + (tile & 3 == direction) + 2 * (tile & 3 == direction ^ 2)) * (tile != 0)
    found.rays[direction], found.owners[direction] = ray, owners_along(grids, x, y, dx, dy)
    found.flanks[direction] = 9 * (ray // 49) + found.owners[direction] % 9


cdef inline const Surroundings* surroundings_of(
    Grids* grids, const Table* table, const Urgency* urgency, int x, int y
) noexcept nogil:
    cdef uint8_t* place = &grids.places[y & 63][x & 63]
    if place[0]:
        return &grids.cells[place[0]]
    grids.used += 1
    place[0] = grids.used
    cdef Surroundings* found = &grids.cells[grids.used]
    cdef int row = y + MARGIN, column = x - table.left, direction
    for direction in range(4):
        look_along(grids, x, y, direction, found)
    found.slanted[0] = SLANTED + unordered(owners_along(grids, x, y, 1, 1), owners_along(grids, x, y, -1, -1))
    found.slanted[1] = SLANTED + unordered(owners_along(grids, x, y, 1, -1), owners_along(grids, x, y, -1, 1))
    found.urgency = 0 if urgency == NULL else (
        has(urgency.turnits[row], column) | has(urgency.enemy_takes[row], column) << 1
        | has(urgency.enemy_links[row], column) << 2 | has(urgency.enemy_turnits[row], column) << 3
    )
    return found


cdef inline void describe_moves(
    const State* state, const Table* table, const Urgency* urgency, const Move* moves, int count, MoveInputs* inputs
) noexcept nogil:
    """`urgency` is NULL unless a tile is to be placed."""
    cdef int side = state.head.side, left = ALL_TILES - state.tiles, tile, i, x, y, direction, number
    cdef const Surroundings* cell
    cdef Grids grids
    memset(grids.tiles, 0, sizeof(grids.tiles))
    memset(grids.places, 0, sizeof(grids.places))
    grids.used = 0
    for tile in range(state.tiles):
        number = has(state.black_tiles, tile) ^ side
        grids.tiles[table.y[tile] & 63][table.x[tile] & 63] = 4 + 4 * number + table.direction[tile]

    number = digit(2 * (state.action != PLACE) + (state.owed != 0), left if left < 10 else 9 + left // 10, 14)
    cdef int situation = SITUATION + digit(number, max(lead_of(state, side) + 7, 0) // 3, 5)
    for i in range(count):
        x, y, direction = x_of(moves[i]), y_of(moves[i]), direction_of(moves[i])
        if action_of(moves[i]) == TAKE:
            direction = table.direction[tile_at(table, x, y)]
        cell = surroundings_of(&grids, table, urgency, x, y)
        inputs[i][0] = situation
        inputs[i][1] = AHEAD + 3 * cell.rays[direction] + cell.owners[direction ^ 2] // 9
        inputs[i][2] = ALONG + 27 * cell.owners[direction] + cell.owners[direction ^ 2]
        inputs[i][3] = BEHIND + cell.rays[direction ^ 2]
        inputs[i][4] = ACROSS + unordered(cell.flanks[direction ^ 1], cell.flanks[direction ^ 3])
        inputs[i][5], inputs[i][6] = cell.slanted[0], cell.slanted[1]
        number = 10 * state.action
        if moves[i] & NOISY:
            number += 2 * max(take_length(table, side, x, y, direction) - 1, 0) + links(table, side, x, y, direction)
        inputs[i][7] = EFFECT + 16 * number + cell.urgency
