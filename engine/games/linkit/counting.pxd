# Perft's last plies. A placement that neither takes nor makes a TurnIt only moves the frontier.

from libc.stdint cimport int64_t

from tilefish.engine.core.bits cimport (
    Bitboard, Lanes, any_lane, bit, count_lanes, has, load_lanes, pop_lowest, popcount, popcount_lanes, spread,
    store_lanes, sum_lanes,
)
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.linkit.moves cimport idle_cells, list_cells
from tilefish.engine.games.linkit.patterns cimport filled_at, frontier, taking_any_way, touching, turning
from tilefish.engine.games.linkit.playing cimport claimed_row, make_move, take_length, turnit_partners, unmake_move
from tilefish.engine.games.linkit.state cimport (
    ALL_TILES, PLACE, TAKE, State, Table, action_of, direction_of, move_at, x_of, y_of,
)


cdef inline int count_frontier(const State* state, const Table* table) noexcept nogil:
    cdef int count = state.tiles == 0, y
    for y in range(state.south - 1, state.north + 2, 4):
        count += popcount_lanes(frontier(table, y))
    return count


cdef inline int frontier_change(const Table* table, Move move) noexcept nogil:
    cdef int y = y_of(move)
    if action_of(move) != PLACE:
        return 0
    cdef Bitboard cell = bit(x_of(move) - table.left)
    return (
        popcount((cell << 1 | cell >> 1) & ~claimed_row(table, y))
        + (cell & claimed_row(table, y - 1) == 0) + (cell & claimed_row(table, y + 1) == 0) - 1
    )


cdef inline int number_of_moves(const State* state) noexcept nogil:
    if state.action == PLACE:
        return 4 * state.frontier if state.tiles < ALL_TILES else 0
    return popcount(state.choices) * (1 if state.action == TAKE else 3)


cdef inline Lanes unclaimed_at(const Table* table, int y, int dx, int dy) noexcept nogil:
    return ~(filled_at(table, y, dx, dy) | touching(table, y, dx, dy))


cdef inline Lanes cells_opened(const Table* table, int y, Lanes cells) noexcept nogil:
    """How many cells join the frontier, summed over a tile on each of these cells. Each opens at most three."""
    cdef Lanes north = cells & unclaimed_at(table, y, 0, 1), south = cells & unclaimed_at(table, y, 0, -1)
    cdef Lanes east = cells & unclaimed_at(table, y, 1, 0), west = cells & unclaimed_at(table, y, -1, 0)
    cdef Lanes upright = north ^ south, level = east ^ west
    return count_lanes(upright ^ level) + (count_lanes(north & south | east & west | upright & level) << 1)


cdef inline int replies_on_taking_cell(const State* state, Table* table, int x, int y) noexcept nogil:
    cdef int total = 0, plain = -1, direction, replies, change = frontier_change(table, move_at(x, y, 0, PLACE))
    cdef bint takes
    cdef State after
    for direction in range(4):
        takes = take_length(table, state.head.side, x, y, direction) != 0
        replies = plain
        if takes or plain < 0:
            make_move(state, &after, table, move_at(x, y, direction, PLACE))
            unmake_move(state, &after, table)
            after.frontier += change
            replies = number_of_moves(&after)
        plain = plain if takes else replies
        total += replies
    return total


cdef inline int replies_on_special_cells(
    const State* state, Table* table, int y, Lanes cells, Lanes takes
) noexcept nogil:
    cdef Bitboard rows[4]
    cdef Bitboard take_rows[4]
    cdef int left = table.left, total = 0, column, i  # a move may shift the table
    store_lanes(rows, cells)
    store_lanes(take_rows, takes)
    for i in range(4):
        while rows[i]:
            column = pop_lowest(&rows[i])
            if has(take_rows[i], column):
                total += replies_on_taking_cell(state, table, left + column, y + i)
            else:
                total += 4 * 3 * (1 + popcount(turnit_partners(table, state.head.side, left + column, y + i)))
    return total


cdef inline int64_t count_after_placements(const State* state, Table* table) noexcept nogil:
    cdef int side = state.head.side, y
    cdef int64_t total = 0, plain = state.frontier
    cdef Lanes opened = spread(0), cells, takes, special
    for y in range(state.south - 1, state.north + 2, 4):
        cells = frontier(table, y)
        takes = taking_any_way(table, y, side)
        special = cells & (takes | turning(table, y, side))
        opened += cells_opened(table, y, cells ^ special)
        if any_lane(special):
            plain -= popcount_lanes(special)
            total += replies_on_special_cells(state, table, y, special, takes)
    if state.tiles + 1 < ALL_TILES:
        total += 4 * 4 * (plain * (state.frontier - 1) + sum_lanes(opened))
    return total


cdef inline int list_with_copies(const State* state, const Table* table, Move* moves, int* copies) noexcept nogil:
    """The placements, of which one stands for all the idle ones on its cell; `copies` says for how many."""
    cdef Bitboard idle[4][4]
    cdef int side = state.head.side, count = 0, first, y, direction, row, column, i
    cdef Lanes cells, plain, listed_idle
    for y in range(state.south - 1, state.north + 2, 4):
        cells = frontier(table, y)
        plain = cells & ~turning(table, y, side)
        listed_idle = spread(0)
        first = count
        for direction in range(4):
            store_lanes(idle[direction], idle_cells(table, y, side, direction, plain))
            count += list_cells(
                table, y, direction, cells & ~(load_lanes(idle[direction]) & listed_idle), 0, moves + count
            )
            listed_idle |= load_lanes(idle[direction])
        for i in range(first, count):
            row, column = y_of(moves[i]) - y, x_of(moves[i]) - table.left
            copies[i] = 0
            for direction in range(4):
                copies[i] += has(idle[direction][row], column)
            copies[i] = copies[i] if has(idle[direction_of(moves[i])][row], column) else 1
    return count
