# What LinkIt's positions and moves are worth: tiles that can and cannot be taken, links, and the turns left.

from tilefish.engine.core.bits cimport Bitboard, has, popcount, store_lanes
from tilefish.engine.core.position cimport NOISY, Move
from tilefish.engine.games.linkit.folding cimport unfold_rows
from tilefish.engine.games.linkit.patterns cimport linking_any_way, taking_any_way, turning
from tilefish.engine.games.linkit.playing cimport links, run_length, take_length
from tilefish.engine.games.linkit.state cimport (
    ALL_TILES, MARGIN, PLACE, ROWS, TAKE, State, Table, action_of, direction_of, is_empty, step_x, step_y, tile_at,
    x_of, y_of,
)
from tilefish.engine.games.linkit.tally cimport Tally

cdef enum:
    TILE = 100  # in exchanges
    URGENCY_ROWS = ROWS + 8  # sixteen are unfolded at once, even at the table's north end

# See weights.py.
cdef struct Weights:
    int tile
    int tempo
    int last_tile
    int first_link[2]
    int further_links[2]
    int straight_turnits[2]
    int slanted_turnits[2]
    int threes[2]
    int threatened[2]
    int open[2]
    int flanked[2]

# The cells that make a placement urgent, by row.
cdef struct Urgency:
    Bitboard turnits[URGENCY_ROWS]
    Bitboard enemy_takes[URGENCY_ROWS]
    Bitboard enemy_links[URGENCY_ROWS]
    Bitboard enemy_turnits[URGENCY_ROWS]


cdef inline int lead_of(const State* state, int side) noexcept nogil:
    return (2 * popcount(state.black_tiles) - state.tiles) * (2 * side - 1)


cdef inline int chances_of(const Weights* weights, const Tally* tally, int waits) noexcept nogil:
    return (
        weights.first_link[waits] * (tally.links > 0)
        + weights.further_links[waits] * max(tally.links - 1, 0)
        + weights.straight_turnits[waits] * min(tally.straight_turnits, 3)
        + weights.slanted_turnits[waits] * min(tally.slanted_turnits, 3)
        + weights.threes[waits] * tally.threes
        + weights.threatened[waits] * tally.threatened
        + weights.open[waits] * tally.open
        + weights.flanked[waits] * tally.flanked
    )


cdef inline int score_position(const State* state, const Weights* weights, const Tally* tallies) noexcept nogil:
    """The margin that the mover may expect. Each link moves one more of the tiles left to its side."""
    cdef int left = ALL_TILES - state.tiles, side = state.head.side
    cdef int chances = chances_of(weights, &tallies[side], 0) - chances_of(weights, &tallies[side ^ 1], 1)
    cdef int turn = weights.tempo if left > 6 else weights.last_tile * (left & 1)
    return weights.tile * lead_of(state, side) + turn + chances * min(left, 4) // 4


cdef inline int exchange_gain(const State* state, const Table* table, Move move) noexcept nogil:
    cdef int side = state.head.side, x = x_of(move), y = y_of(move), direction = direction_of(move)
    if not move & NOISY:
        return 0
    if action_of(move) == TAKE:
        direction = table.direction[tile_at(table, x, y)]
    return 2 * TILE * take_length(table, side, x, y, direction) + TILE * links(table, side, x, y, direction)


cdef inline void find_urgency(
    Urgency* urgency, const State* state, const Table* table, const Table* folded
) noexcept nogil:
    cdef int side = state.head.side, y, first = state.south - 1 + MARGIN, west
    if folded != NULL:
        west = folded.left - table.left
        unfold_rows(turning(folded, 0, side), west, &urgency.turnits[first])
        unfold_rows(taking_any_way(folded, 0, side ^ 1), west, &urgency.enemy_takes[first])
        unfold_rows(linking_any_way(folded, 0, side ^ 1), west, &urgency.enemy_links[first])
        unfold_rows(turning(folded, 0, side ^ 1), west, &urgency.enemy_turnits[first])
        return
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
