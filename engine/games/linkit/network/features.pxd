# Version 1 of LinkIt's features: the patterns round each tile, what each free cell offers, and the score so far.

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcpy, memset

from tilefish.engine.core.bits cimport Bitboard, Lanes, has, pop_lowest, store_lanes, sum_lanes
from tilefish.engine.core.inputs cimport Inputs, begin_inputs, digit
from tilefish.engine.games.linkit.evaluation cimport lead_of
from tilefish.engine.games.linkit.network.lines cimport AFTER_LINES, LINE_SLOTS, Lines, follow_table
from tilefish.engine.games.linkit.patterns cimport (
    filled_at, linking_any_way, taking_any_way, turning_slanted, turning_straight,
)
from tilefish.engine.games.linkit.state cimport ALL_TILES, State, Table
from tilefish.engine.games.linkit.tally cimport count_four, count_weaknesses

cdef enum:  # where each block of features starts
    CELLS = AFTER_LINES
    CHANCES = CELLS + 256
    WEAKNESS = CHANCES + 2 * 5 * 5 * 4 * 4
    LEAD = WEAKNESS + 2 * 8 * 8 * 6

cdef enum:
    SLOTS = 256
    FIRST_CELL_SLOT = LINE_SLOTS + 2 * 3
    CELL_SLOTS = SLOTS - FIRST_CELL_SLOT  # a table that offers more than so many cells is seen in part
    LAST_TILES = 10  # from here on, each number of tiles left has its own bucket

cdef struct Prospects:
    int cells
    uint64_t chances[2]     # in a byte each: the cells that take, link, and make a straight and a slanted TurnIt
    uint64_t weaknesses[2]  # as in `Tally`


cdef inline void survey_rows(const Table* table, int y, Prospects* prospects, uint16_t* slots) noexcept nogil:
    cdef Bitboard offers[2][4][4]  # by side, construct and row
    cdef Bitboard offering[4]
    cdef Lanes empty = ~filled_at(table, y, 0, 0), takes, links, straight, slanted, any_offer = empty ^ empty
    cdef int side, row, cell, construct, number
    for side in range(2):
        takes, links = empty & taking_any_way(table, y, side), empty & linking_any_way(table, y, side)
        straight, slanted = empty & turning_straight(table, y, side), empty & turning_slanted(table, y, side)
        store_lanes(offers[side][0], takes)
        store_lanes(offers[side][1], links)
        store_lanes(offers[side][2], straight)
        store_lanes(offers[side][3], slanted)
        any_offer |= takes | links | straight | slanted
        prospects.chances[side] += sum_lanes(count_four(takes, links, straight, slanted))
        prospects.weaknesses[side] += sum_lanes(count_weaknesses(table, y, side, False))
    store_lanes(offering, any_offer)
    for row in range(4):
        while offering[row] and prospects.cells < CELL_SLOTS:
            cell, number = pop_lowest(&offering[row]), 0
            for side in range(2):
                for construct in range(4):
                    number = 2 * number + has(offers[side][construct][row], cell)
            slots[prospects.cells] = CELLS + number
            prospects.cells += 1


cdef inline void write_side(const State* state, const Prospects* prospects, int side, uint16_t* slots) noexcept nogil:
    cdef uint64_t chances = prospects.chances[side], weak = prospects.weaknesses[side]
    cdef int number = digit(digit(side, chances & 255, 5), chances >> 8 & 255, 5)
    slots[0] = CHANCES + digit(digit(number, chances >> 16 & 255, 4), chances >> 24, 4)
    number = digit(digit(side, weak & 255, 8), (weak >> 8 & 255) >> 1, 8)
    slots[1] = WEAKNESS + digit(number, (weak >> 16 & 255) >> 1, 6)
    slots[2] = LEAD + digit(digit(side, (ALL_TILES - state.tiles) // 6, 8), max(lead_of(state, side), 0), 24)


cdef inline void write_version_1(
    const State* state, const Table* table, const Table* folded, Lines* lines, Inputs* inputs
) noexcept nogil:
    cdef Prospects prospects
    cdef int left = ALL_TILES - state.tiles, y
    begin_inputs(inputs, SLOTS, left if left < LAST_TILES else LAST_TILES + (left - LAST_TILES) // 8 * 2 + left % 2)
    follow_table(lines, state, table)
    memset(&prospects, 0, sizeof(prospects))
    memset(inputs.slots + FIRST_CELL_SLOT, 0, CELL_SLOTS * sizeof(uint16_t))
    if folded != NULL:
        survey_rows(folded, 0, &prospects, inputs.slots + FIRST_CELL_SLOT)
    else:
        for y in range(state.south - 1, state.north + 2, 4):
            survey_rows(table, y, &prospects, inputs.slots + FIRST_CELL_SLOT)
    write_side(state, &prospects, 0, inputs.slots + LINE_SLOTS)
    write_side(state, &prospects, 1, inputs.slots + LINE_SLOTS + 3)
    memcpy(inputs.slots, lines.patterns[1], LINE_SLOTS * sizeof(uint16_t))
