# Each side's chances and weaknesses, counted for the evaluation and the network.

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from tilefish.engine.core.bits cimport Bitboard, Lanes, count_lanes, spread, sum_lanes
from tilefish.engine.games.linkit.patterns cimport (
    ahead, filled_at, linking_any_way, seen_at, three_along, turning_slanted, turning_straight,
)
from tilefish.engine.games.linkit.state cimport EAST, NORTH, State, Table, step_x, step_y

# Counts are bytes, so that eight of them add up in one word.
cdef struct Tally:
    uint8_t links             # empty cells on which the side could make a LinkIt,
    uint8_t straight_turnits  # a TurnIt in a row or column, whose turning can always make a LinkIt,
    uint8_t slanted_turnits
    uint8_t threes            # or three tiles in a row or column
    uint8_t linking_turnits   # those on which it could do two of these at once
    uint8_t linking_threes
    uint8_t tempi             # those that give it another turn
    uint8_t contested_tempi   # and would give the enemy one too

    uint8_t threatened        # these four count the tiles of `Weakness`
    uint8_t open
    uint8_t flanked
    uint8_t half_open

# Tiles in a row of two or more, by what lies at its ends.
cdef struct Weakness:
    Lanes threatened  # an empty cell, and an enemy tile that points at them: one placement takes them
    Lanes open        # two empty cells
    Lanes flanked     # two enemy tiles, of which one points at them: one turning takes them
    Lanes half_open   # one empty cell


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


cdef inline Lanes count_four(Lanes a, Lanes b, Lanes c, Lanes d) noexcept nogil:
    return count_lanes(a) | count_lanes(b) << 8 | count_lanes(c) << 16 | count_lanes(d) << 24


cdef inline Lanes count_chances(const Table* table, int y, int side, bint for_network) noexcept nogil:
    cdef Lanes empty = ~filled_at(table, y, 0, 0), links = empty & linking_any_way(table, y, side)
    cdef Lanes straight = empty & turning_straight(table, y, side), slanted = empty & turning_slanted(table, y, side)
    cdef Lanes threes = empty & (three_along(table.owned[side], y, 1, 0) | three_along(table.owned[side], y, 0, 1))
    if not for_network:
        return count_four(links, straight, slanted, threes)
    cdef Lanes tempi = links | straight
    cdef Lanes contested = tempi & (linking_any_way(table, y, side ^ 1) | turning_straight(table, y, side ^ 1))
    return (
        count_four(links, straight, slanted, threes)
        | count_four(links & (straight | slanted), links & threes, tempi, contested) << 32
    )


cdef inline Lanes count_weaknesses(const Table* table, int y, int side, bint for_network) noexcept nogil:
    cdef Weakness weak
    memset(&weak, 0, sizeof(weak))
    add_weak_tiles(&weak, table, y, side, NORTH)
    add_weak_tiles(&weak, table, y, side, EAST)
    return count_four(weak.threatened, weak.open, weak.flanked, weak.half_open if for_network else spread(0))


cdef inline void add_rows(Tally* tallies, const Table* table, int y, bint for_network) noexcept nogil:
    cdef uint64_t counts[2]
    cdef int side
    for side in range(2):
        memcpy(counts, &tallies[side], sizeof(Tally))
        counts[0] += sum_lanes(count_chances(table, y, side, for_network))
        counts[1] += sum_lanes(count_weaknesses(table, y, side, for_network))
        memcpy(&tallies[side], counts, sizeof(Tally))


cdef inline void take_tallies(
    Tally* tallies, const State* state, const Table* table, const Table* folded, bint for_network
) noexcept nogil:
    """The hand-written evaluation needs only some of the counts."""
    cdef int y
    memset(tallies, 0, 2 * sizeof(Tally))
    if folded != NULL:
        add_rows(tallies, folded, 0, for_network)
        return
    for y in range(state.south - 1, state.north + 2, 4):
        add_rows(tallies, table, y, for_network)
