# What LinkIt's positions and moves are worth: tiles that can and cannot be taken, links, and the turns left.

from libc.string cimport memset

from tilefish.engine.core.bits cimport Bitboard, Lanes, has, popcount, popcount_lanes, spread, store_lanes
from tilefish.engine.core.position cimport NOISY, Move
from tilefish.engine.games.linkit.patterns cimport (
    ahead, filled_at, linking_any_way, seen_at, taking_any_way, turning,
)
from tilefish.engine.games.linkit.playing cimport links, run_length, take_length
from tilefish.engine.games.linkit.state cimport (
    ALL_TILES, EAST, MARGIN, NORTH, PLACE, ROWS, TAKE, State, Table, action_of, direction_of, is_empty, step_x, step_y,
    tile_at, x_of, y_of,
)

cdef enum:
    TILE = 100
    FIRST_LINK = 25     # of the player who is not to move, and so can be blocked
    FURTHER_LINK = 70
    MOVERS_LINK = 90
    MOVERS_TURNIT = 70
    TURNIT = 25
    MOVERS_THREATENED_TILE = 45
    THREATENED_TILE = 120
    OPEN_TILE = 14

# One side's chances and weaknesses.
cdef struct Tally:
    int tiles
    int links            # empty cells on which it could make a LinkIt
    int turnits          # or a TurnIt
    int double_chances   # or both
    int contested_links  # where the enemy could make one of them too
    int threatened       # these four count the tiles of `Weakness`
    int open
    int flanked
    int half_open

# Tiles in a row of two or more, by what lies at its ends.
cdef struct Weakness:
    Lanes threatened  # an empty cell, and an enemy tile that points at them: one placement takes them
    Lanes open        # two empty cells
    Lanes flanked     # two enemy tiles, of which one points at them: one turning takes them
    Lanes half_open   # one empty cell

# The cells that make a placement urgent, by row.
cdef struct Urgency:
    Bitboard turnits[ROWS]
    Bitboard enemy_takes[ROWS]
    Bitboard enemy_links[ROWS]
    Bitboard enemy_turnits[ROWS]


cdef inline void find_run_ends(
    const Table* table, int y, int side, int direction, Lanes* empty, Lanes* facing
) noexcept nogil:
    """The tiles from which this side's tiles lead on to an empty cell, and to an enemy tile that points back."""
    cdef Lanes run = seen_at(table.owned[side], y, 0, 0)
    cdef int steps
    empty[0] = facing[0] = spread(0)
    for steps in range(1, 5):
        empty[0] |= run & ~filled_at(table, y, steps * step_x(direction), steps * step_y(direction))
        facing[0] |= run & ahead(table.pointing[side ^ 1][direction ^ 2], y, direction, steps)
        run &= ahead(table.owned[side], y, direction, steps)


cdef inline void add_weak_tiles(Weakness* weak, const Table* table, int y, int side, int direction) noexcept nogil:
    cdef const Bitboard* own = table.owned[side]
    cdef Lanes paired = seen_at(own, y, 0, 0) & (ahead(own, y, direction, 1) | ahead(own, y, direction, -1))
    cdef Lanes empty_on, facing_on, empty_back, facing_back
    find_run_ends(table, y, side, direction, &empty_on, &facing_on)
    find_run_ends(table, y, side, direction ^ 2, &empty_back, &facing_back)
    weak.threatened |= paired & (empty_on & facing_back | facing_on & empty_back)
    weak.open |= paired & empty_on & empty_back
    weak.flanked |= paired & (facing_on ^ facing_back) & ~(empty_on | empty_back)
    weak.half_open |= paired & (empty_on ^ empty_back)


cdef inline void take_tallies(Tally* tallies, const State* state, const Table* table) noexcept nogil:
    cdef Lanes linkits[2]
    cdef Lanes turnits[2]
    cdef Lanes empty
    cdef Weakness weak
    cdef Tally* tally
    cdef int side, y
    memset(tallies, 0, 2 * sizeof(Tally))
    tallies[1].tiles = popcount(state.black_tiles)
    tallies[0].tiles = state.tiles - tallies[1].tiles
    for y in range(state.south - 1, state.north + 2, 4):
        empty = ~filled_at(table, y, 0, 0)
        for side in range(2):
            linkits[side] = empty & linking_any_way(table, y, side)
            turnits[side] = empty & turning(table, y, side)
        for side in range(2):
            tally = &tallies[side]
            memset(&weak, 0, sizeof(weak))
            add_weak_tiles(&weak, table, y, side, NORTH)
            add_weak_tiles(&weak, table, y, side, EAST)
            tally.links += popcount_lanes(linkits[side])
            tally.turnits += popcount_lanes(turnits[side])
            tally.double_chances += popcount_lanes(linkits[side] & turnits[side])
            tally.contested_links += popcount_lanes(linkits[side] & (linkits[side ^ 1] | turnits[side ^ 1]))
            tally.threatened += popcount_lanes(weak.threatened)
            tally.open += popcount_lanes(weak.open)
            tally.flanked += popcount_lanes(weak.flanked)
            tally.half_open += popcount_lanes(weak.half_open)


cdef inline int score_position(const State* state, const Tally* own, const Tally* enemy) noexcept nogil:
    """The margin that the mover may expect. Each link moves one more of the tiles left to its side."""
    cdef int left = ALL_TILES - state.tiles
    cdef int chances = (
        MOVERS_LINK * own.links
        - FIRST_LINK * (enemy.links > 0) - FURTHER_LINK * max(enemy.links - 1, 0)
        + MOVERS_TURNIT * min(own.turnits, 3) - TURNIT * min(enemy.turnits, 3)
        + THREATENED_TILE * enemy.threatened - MOVERS_THREATENED_TILE * own.threatened
        + OPEN_TILE * (enemy.open - own.open)
    )
    cdef int last_tile = TILE // 2 if left > 6 else TILE * (left & 1)
    return TILE * (own.tiles - enemy.tiles) + last_tile + chances * min(left, 4) // 4


cdef inline int exchange_gain(const State* state, const Table* table, Move move) noexcept nogil:
    cdef int side = state.head.side, x = x_of(move), y = y_of(move), direction = direction_of(move)
    if not move & NOISY:
        return 0
    if action_of(move) == TAKE:
        direction = table.direction[tile_at(table, x, y)]
    return 2 * TILE * take_length(table, side, x, y, direction) + TILE * links(table, side, x, y, direction)


cdef inline void find_urgency(Urgency* urgency, const State* state, const Table* table) noexcept nogil:
    cdef int side = state.head.side, y
    for y in range(state.south - 1, state.north + 2, 4):
        store_lanes(&urgency.turnits[y + MARGIN], turning(table, y, side))
        store_lanes(&urgency.enemy_takes[y + MARGIN], taking_any_way(table, y, side ^ 1))
        store_lanes(&urgency.enemy_links[y + MARGIN], linking_any_way(table, y, side ^ 1))
        store_lanes(&urgency.enemy_turnits[y + MARGIN], turning(table, y, side ^ 1))


cdef inline int rate_quiet(const State* state, const Table* table, const Urgency* urgency, Move move) noexcept nogil:
    cdef int x = x_of(move), y = y_of(move), dx = step_x(direction_of(move)), dy = step_y(direction_of(move))
    cdef int enemies = run_length(table, state.head.side ^ 1, x, y, dx, dy), rating = -40
    if is_empty(table, x + (enemies + 1) * dx, y + (enemies + 1) * dy):
        rating = 20 if enemies == 0 else 40 * enemies if 2 <= enemies <= 5 else -10
    if action_of(move) != PLACE:
        return rating
    return (
        rating
        + 130 * has(urgency.turnits[y + MARGIN], x - table.left)
        + 200 * has(urgency.enemy_takes[y + MARGIN], x - table.left)
        + 90 * has(urgency.enemy_links[y + MARGIN], x - table.left)
        + 70 * has(urgency.enemy_turnits[y + MARGIN], x - table.left)
    )
