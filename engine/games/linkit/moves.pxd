# Listing LinkIt's moves. A placement is noisy if it takes or links; so is a turning; so is every choice of a take.

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport (
    Bitboard, Lanes, any_lane, empty_lanes, has, pop_lowest, spread, store_lanes, transpose_quarters,
)
from tilefish.engine.core.position cimport NOISY, Move
from tilefish.engine.games.linkit.patterns cimport ahead, frontier, linking, taking, turning
from tilefish.engine.games.linkit.playing cimport claimed_row, links, take_length
from tilefish.engine.games.linkit.state cimport (
    CENTRE, EAST, NORTH, PLACE, SOUTH, TAKE, TURN, WEST, State, Table, action_of, direction_of, filled_row, is_empty,
    move_at, tile_at, x_of, y_of,
)


cdef inline Move flag_of(const State* state, const Table* table, int x, int y, int direction) noexcept nogil:
    cdef int side = state.head.side
    return NOISY if links(table, side, x, y, direction) or take_length(table, side, x, y, direction) else 0


cdef inline int list_cells(
    const Table* table, int y, int direction, Lanes cells, Move flag, Move* moves
) noexcept nogil:
    cdef Bitboard rows[4]
    cdef int count = 0, i
    if not any_lane(cells):
        return 0
    store_lanes(rows, cells)
    for i in range(4):
        while rows[i]:
            moves[count] = move_at(table.left + pop_lowest(&rows[i]), y + i, direction, PLACE) | flag
            count += 1
    return count


cdef inline Lanes loud_cells(const Table* table, int y, int side, int direction) noexcept nogil:
    return linking(table, y, side, direction) | taking(table, y, side, direction)


cdef inline int list_facing(
    const Table* table, int y, int side, int direction, Lanes cells, bint noisy, Move* moves
) noexcept nogil:
    cdef Lanes loud = loud_cells(table, y, side, direction)
    if noisy:
        return list_cells(table, y, direction, cells & loud, NOISY, moves)
    return list_cells(table, y, direction, cells & ~loud, 0, moves)


cdef inline int list_placements(const State* state, const Table* table, bint noisy, Move* moves) noexcept nogil:
    cdef int side = state.head.side, count = 0, y
    cdef Lanes cells
    if state.tiles == 0:
        for count in range(0 if noisy else 4):
            moves[count] = move_at(CENTRE, CENTRE, count, PLACE)
        return 0 if noisy else 4
    for y in range(state.south - 1, state.north + 2, 4):
        cells = frontier(table, y)
        count += list_facing(table, y, side, NORTH, cells, noisy, moves + count)
        count += list_facing(table, y, side, EAST, cells, noisy, moves + count)
        count += list_facing(table, y, side, SOUTH, cells, noisy, moves + count)
        count += list_facing(table, y, side, WEST, cells, noisy, moves + count)
    return count


cdef inline int list_folded_placements(const State* state, const Table* folded, bint noisy, Move* moves) noexcept nogil:
    """The same moves in the same order, from one look at a folded table."""
    cdef Bitboard cells[4][4]  # by direction and by quarter; a word is four rows of 16
    cdef Lanes free = frontier(folded, 0), found
    cdef Bitboard waiting = 0, word
    cdef size_t direction, quarter, cell
    cdef int left = folded.left, south = state.south - 1, step
    cdef Move columns[16]
    cdef Move rows[16]
    cdef Move facing
    cdef Move* end = moves
    for direction in range(4):
        found = loud_cells(folded, 0, state.head.side, direction)
        found = transpose_quarters(free & (found if noisy else ~found))
        store_lanes(cells[direction], found)
        # The product sets the quarters' bits eight apart.
        waiting |= ((empty_lanes(found) ^ 15) * 0x204081U & 0x01010101U) << direction
    if not waiting:
        return 0
    for step in range(16):
        columns[step], rows[step] = move_at(left + step, 0, 0, 0), move_at(0, south + step, 0, 0)
    while waiting:
        quarter = pop_lowest(&waiting)
        quarter, direction = quarter >> 3, quarter & 3
        word, facing = cells[direction][quarter], move_at(0, 0, direction, PLACE) | noisy * NOISY
        while word:
            cell = pop_lowest(&word)
            end[0] = facing | columns[cell & 15] | rows[4 * quarter + (cell >> 4)]
            end += 1
    return end - moves


cdef inline int list_all_placements(const State* state, const Table* table, Move* moves) noexcept nogil:
    """Without flags, on a table that has a tile."""
    cdef Move* end = moves
    cdef Bitboard cells
    cdef Move placement
    cdef int y, direction
    for y in range(state.south - 1, state.north + 2):
        cells = claimed_row(table, y) ^ filled_row(table, y)
        while cells:
            placement = move_at(table.left + pop_lowest(&cells), y, 0, PLACE)
            for direction in range(4):
                end[direction] = placement | move_at(0, 0, direction, PLACE)
            end += 4
    return end - moves


cdef inline int list_last_placements(const State* state, const Table* table, Move* moves) noexcept nogil:
    """Those that take, or that make a TurnIt, whose turning may take."""
    cdef int side = state.head.side, count = 0, y, direction
    cdef Lanes cells, turnits, loud, takes
    for y in range(state.south - 1, state.north + 2, 4):
        cells = frontier(table, y)
        turnits = cells & turning(table, y, side)
        for direction in range(4):
            loud, takes = loud_cells(table, y, side, direction), cells & taking(table, y, side, direction)
            count += list_cells(table, y, direction, takes | turnits & loud, NOISY, moves + count)
            count += list_cells(table, y, direction, turnits & ~loud, 0, moves + count)
    return count


cdef inline Lanes idle_cells(const Table* table, int y, int side, int direction, Lanes plain) noexcept nogil:
    """Those of the `plain` cells, which make no TurnIt, on which a tile pointing this way links nothing, and can be
    the end of no take before two more tiles have landed. Until then, all the idle ways on one cell come to the same.
    """
    cdef Lanes along_two = ahead(table.filled, y, direction, 1) & ahead(table.filled, y, direction, 2)
    return plain & ~(along_two | linking(table, y, side, direction))


cdef inline int list_distinct_placements(const State* state, const Table* table, Move* moves) noexcept nogil:
    """The quiet ones of the last tile but one."""
    cdef int side = state.head.side, count = 0, y, direction
    cdef Lanes cells, plain, quiet, idle, listed_idle
    for y in range(state.south - 1, state.north + 2, 4):
        cells = frontier(table, y)
        plain = cells & ~turning(table, y, side)
        listed_idle = spread(0)
        for direction in range(4):
            quiet = cells & ~loud_cells(table, y, side, direction)
            idle = idle_cells(table, y, side, direction, plain)
            count += list_cells(table, y, direction, quiet & ~(idle & listed_idle), 0, moves + count)
            listed_idle |= idle
    return count


cdef inline int list_choices(const State* state, const Table* table, bint noisy, Move* moves) noexcept nogil:
    cdef uint64_t choices = state.choices
    cdef int count = 0, tile, direction
    cdef Move flag
    while choices:
        tile = pop_lowest(&choices)
        if state.action == TAKE:
            moves[count] = move_at(table.x[tile], table.y[tile], NORTH, TAKE) | NOISY
            count += noisy
            continue
        for direction in range(4):
            flag = flag_of(state, table, table.x[tile], table.y[tile], direction)
            moves[count] = move_at(table.x[tile], table.y[tile], direction, TURN) | flag
            count += direction != table.direction[tile] and (flag != 0) == noisy
    return count


cdef inline bint is_listed(const State* state, const Table* table, Move move) noexcept nogil:
    cdef int x = x_of(move), y = y_of(move), tile = tile_at(table, x, y)
    if action_of(move) != state.action or not 0 <= x - table.left < 64:
        return False
    if state.tiles == 0:
        return x == y == CENTRE and not move & NOISY
    if state.action == PLACE:
        if not (is_empty(table, x, y) and has(claimed_row(table, y), x - table.left)):
            return False
    elif is_empty(table, x, y) or not has(state.choices, tile):
        return False
    elif state.action == TAKE:
        return True
    elif direction_of(move) == table.direction[tile]:
        return False
    return move & NOISY == flag_of(state, table, x, y, direction_of(move))
