# Making and unmaking a ply, with the constructs that it sets off.

from libc.stdint cimport uint64_t
from libc.stdlib cimport abs

from tilefish.engine.core.bits cimport (
    Bitboard, Lanes, any_lane, bit, copy_words, has, keep_low_bits, lane, lanes_of, load_lanes, lowest, pop_lowest,
    popcount, unite,
)
from tilefish.engine.core.position cimport BLACK, BLACK_FACT, WHITE, Move, fact_key
from tilefish.engine.games.linkit.patterns cimport turning
from tilefish.engine.games.linkit.state cimport (
    ALL_TILES, EAST, MARGIN, NORTH, OWED_FACT, PLACE, TAKE, TURN, State, Table, action_of, cell_fact, choice_fact,
    direction_of, filled_row, is_set, step_x, step_y, tile_at, tile_fact, x_of, y_of,
)


cdef inline void toggle_rows(Table* table, int tile, int side) noexcept nogil:
    cdef Bitboard column = bit(table.x[tile] - table.left)
    cdef int row = table.y[tile] + MARGIN
    table.pointing[side][table.direction[tile]][row] ^= column
    table.owned[side][row] ^= column
    table.filled[row] ^= column


cdef inline void toggle_tile(State* state, Table* table, int tile, int side) noexcept nogil:
    toggle_rows(table, tile, side)
    state.black_tiles ^= (<uint64_t>side) << tile
    state.head.key ^= fact_key(tile_fact(table, tile, side), 0)


cdef inline bint has_room(const Table* table, int x) noexcept nogil:
    return 7 <= x - table.left <= 56


cdef inline void make_room(const State* state, Table* table, int x) noexcept nogil:
    """Keeps the tiles and the column x 7 bits from the words' ends. Being at most 49 wide, they fit when centred."""
    cdef int west = x, east = x, tile
    if has_room(table, x):
        return
    for tile in range(state.tiles):
        toggle_rows(table, tile, has(state.black_tiles, tile))
        west = min(west, table.x[tile])
        east = max(east, table.x[tile])
    table.left = (west + east + 1) // 2 - 32
    for tile in range(state.tiles):
        toggle_rows(table, tile, has(state.black_tiles, tile))


cdef inline Bitboard claimed_row(const Table* table, int y) noexcept nogil:
    """The tiles and the frontier."""
    cdef Bitboard row = filled_row(table, y)
    return row | row << 1 | row >> 1 | filled_row(table, y - 1) | filled_row(table, y + 1)


cdef inline int place_tile(State* state, Table* table, int x, int y, int direction, int side) noexcept nogil:
    cdef int tile = state.tiles
    cdef Bitboard column = bit(x - table.left)
    state.south = min(state.south, y)
    state.north = max(state.north, y)
    state.tiles += 1
    table.x[tile] = x
    table.y[tile] = y
    table.direction[tile] = direction
    table.tile_at[y & 63][x & 63] = tile
    table.pointing[side][direction][y + MARGIN] |= column
    table.owned[side][y + MARGIN] |= column
    table.filled[y + MARGIN] |= column
    state.black_tiles |= (<uint64_t>side) << tile
    state.head.key ^= fact_key(cell_fact(x, y, direction, side), 0)
    return tile


cdef inline int run_length(const Table* table, int side, int x, int y, int dx, int dy) noexcept nogil:
    """How many of a side's tiles follow the cell, up to six."""
    cdef int length = 0
    while length < 6 and is_set(table, table.owned[side], x + (length + 1) * dx, y + (length + 1) * dy):
        length += 1
    return length


cdef inline bint links(const Table* table, int side, int x, int y, int direction) noexcept nogil:
    return is_set(table, table.pointing[side][direction ^ 2], x + step_x(direction), y + step_y(direction))


cdef inline int take_length(const Table* table, int side, int x, int y, int direction) noexcept nogil:
    """How many tiles the TakeIt with this end encloses, or 0 if there is none."""
    cdef int dx = step_x(direction), dy = step_y(direction)
    cdef const Bitboard* enemy = table.owned[side ^ 1]
    if not is_set(table, enemy, x + dx, y + dy) & is_set(table, enemy, x + 2 * dx, y + 2 * dy):
        return 0
    cdef int length = run_length(table, side ^ 1, x, y, dx, dy)
    return length if length <= 5 and links(table, side, x + length * dx, y + length * dy, direction) else 0


cdef inline uint64_t turnit_partners(const Table* table, int side, int x, int y) noexcept nogil:
    """The other tiles of the TurnIts that a tile on this cell is part of."""
    cdef uint64_t partners = 0
    cdef int axis, dx, dy, back, i
    for axis in range(4):
        dx = axis != 0
        dy = axis - 2 if dx else 1
        back = run_length(table, side, x, y, -dx, -dy)
        if back + run_length(table, side, x, y, dx, dy) == 3:
            for i in range(-back, 4 - back):
                if i:
                    partners |= bit(tile_at(table, x + i * dx, y + i * dy))
    return partners


cdef inline bint lies_in_four(const Table* table, int side, int x, int y) noexcept nogil:
    """Whether a side's tile on this cell is one of four or more in a line, as it must be for a TurnIt."""
    cdef const Bitboard* rows = &table.owned[side][y + MARGIN - 3]
    cdef int west = x - table.left - 3
    cdef Bitboard window = bit(8 * 3 + 3) | unite(  # seven cells square, round this one
        (load_lanes(rows) >> west & 0x7F) << lanes_of(0, 8, 16, 24)
        | (load_lanes(rows + 3) >> west & 0x7F) << lanes_of(24, 32, 40, 48)
    )
    cdef Lanes steps = lanes_of(1, 7, 8, 9)
    cdef Lanes lines = window & lanes_of(0x7F000000, 0x01020408102040ULL, 0x08080808080808ULL, 0x40201008040201ULL)
    lines &= lines >> steps
    return any_lane(lines & lines >> 2 * steps)


cdef inline uint64_t turnits_through(const Table* table, int side, uint64_t tiles) noexcept nogil:
    cdef uint64_t found = 0
    cdef int tile, x, y
    while tiles:
        tile = pop_lowest(&tiles)
        x, y = table.x[tile], table.y[tile]
        if lies_in_four(table, side, x, y) and has(lane(turning(table, y, side), 0), x - table.left):
            found |= bit(tile) | turnit_partners(table, side, x, y)
    return found


cdef inline uint64_t take(State* state, Table* table, int end) noexcept nogil:
    cdef int side = state.head.side, direction = table.direction[end], tile, i
    cdef uint64_t taken = 0
    for i in range(1, 1 + take_length(table, side, table.x[end], table.y[end], direction)):
        tile = tile_at(table, table.x[end] + i * step_x(direction), table.y[end] + i * step_y(direction))
        toggle_tile(state, table, tile, side ^ 1)
        toggle_tile(state, table, tile, side)
        taken |= bit(tile)
    return taken


cdef inline uint64_t judge_step(State* state, const Table* table, uint64_t changed) noexcept nogil:
    """Notes a new LinkIt, and returns the west or south ends of the new TakeIts. Each has a changed tile at an end."""
    cdef uint64_t waiting = changed, ends = 0
    cdef int side = state.head.side, tile, x, y, direction, length
    while waiting:
        tile = pop_lowest(&waiting)
        x, y, direction = table.x[tile], table.y[tile], table.direction[tile]
        if links(table, side, x, y, direction):
            state.owed |= not has(changed, tile_at(table, x + step_x(direction), y + step_y(direction)))
        length = take_length(table, side, x, y, direction)
        if length and direction != NORTH and direction != EAST:
            tile = tile_at(table, x + (length + 1) * step_x(direction), y + (length + 1) * step_y(direction))
        if length:
            ends |= bit(tile)
    return ends


cdef inline uint64_t turn_tile(State* state, Table* table, int tile, int direction) noexcept nogil:
    """Returns what `judge_step` does."""
    state.turned = tile
    state.turned_from = table.direction[tile]
    toggle_tile(state, table, tile, state.head.side)
    table.direction[tile] = direction
    toggle_tile(state, table, tile, state.head.side)
    return judge_step(state, table, bit(tile))


cdef inline uint64_t pending_key(const State* state, const Table* table, uint64_t salt) noexcept nogil:
    cdef uint64_t key = fact_key(OWED_FACT, salt) if state.owed else 0, choices = state.choices
    while choices:
        key ^= fact_key(choice_fact(table, pop_lowest(&choices), state.action), salt)
    return key


cdef inline void judge_end(State* state) noexcept nogil:
    cdef int black_lead = 2 * popcount(state.black_tiles) - ALL_TILES
    if state.tiles == ALL_TILES and state.action == PLACE:
        state.head.winner = BLACK if black_lead > 0 else WHITE
        state.head.margin = abs(black_lead) // 2


cdef inline void end_turn(State* state) noexcept nogil:
    if not state.owed or state.tiles == ALL_TILES:
        state.head.side ^= 1
        state.head.key ^= fact_key(BLACK_FACT, 0)
    state.owed = False
    state.action = PLACE
    judge_end(state)


cdef inline bint is_uneventful(const Table* table, int side, Move move) noexcept nogil:
    """Whether it is a placement that is sure to set off no TakeIt or TurnIt, and needs no more room."""
    cdef int x = x_of(move), y = y_of(move)
    return action_of(move) == PLACE and has_room(table, x) and not (
        lies_in_four(table, side, x, y) or take_length(table, side, x, y, direction_of(move)))


cdef inline void make_uneventful_move(const State* before, State* state, Table* table, Move move) noexcept nogil:
    cdef int side = before.head.side, x = x_of(move), y = y_of(move), direction = direction_of(move)
    copy_words(state, before, sizeof(State))
    state.turned = ALL_TILES
    state.owed = links(table, side, x, y, direction)
    place_tile(state, table, x, y, direction, side)
    end_turn(state)


cdef inline void make_move(const State* before, State* state, Table* table, Move move) noexcept nogil:
    cdef int side = before.head.side, x = x_of(move), y = y_of(move), direction = direction_of(move), tile
    cdef uint64_t gained = 0, ends
    copy_words(state, before, sizeof(State))
    state.turned = ALL_TILES
    if action_of(move) == PLACE:
        make_room(state, table, x)
        gained = bit(place_tile(state, table, x, y, direction, side))
        ends = judge_step(state, table, gained)
    else:
        tile = tile_at(table, x, y)
        state.head.key ^= pending_key(before, table, 0)
        ends = turn_tile(state, table, tile, direction) if action_of(move) == TURN else bit(tile)

    while popcount(ends) == 1:
        gained = take(state, table, lowest(ends))
        ends = judge_step(state, table, gained)
    state.action = TAKE if ends else TURN
    state.choices = ends or turnits_through(table, side, gained)
    if state.choices:
        state.head.key ^= pending_key(state, table, 0)
    else:
        end_turn(state)


cdef inline void unmake_move(const State* before, const State* state, Table* table) noexcept nogil:
    cdef uint64_t taken = keep_low_bits(before.black_tiles ^ state.black_tiles, before.tiles)
    cdef int side = before.head.side, tile
    while taken:
        tile = pop_lowest(&taken)
        toggle_rows(table, tile, side)
        toggle_rows(table, tile, side ^ 1)
    if state.tiles != before.tiles:
        toggle_rows(table, before.tiles, side)
    elif state.turned != ALL_TILES:
        toggle_rows(table, state.turned, side)
        table.direction[state.turned] = state.turned_from
        toggle_rows(table, state.turned, side)
