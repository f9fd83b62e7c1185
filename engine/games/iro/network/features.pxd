# Version 1 of Iro's features. None names a colour or a piece, so what a network learns holds on any colouring.
# A launch is a square one move from the goal, and an entry a launch that a piece can get to, by a move or a swap.

from libc.stdint cimport uint16_t
from libc.string cimport memset

from tilefish.engine.core.bits cimport Bitboard, has, pop_lowest, popcount
from tilefish.engine.core.inputs cimport Inputs, begin_inputs, digit, load_units, store_units, units_of_bits, weighted
from tilefish.engine.games.iro.state cimport FILES, PIECES, Course, State

cdef enum:  # where each block of features starts
    SQUARES = 1
    PLACES = SQUARES + 3 * 3 * 3 * 4 * 64
    TASKS = PLACES + 2 * 64 * 4 * 4
    ARMY = TASKS + 2 * 4 * 3 * 4 * 3 * 3
    ENTRIES = ARMY + 2 * 12 * 5
    PRESSURE = ENTRIES + 2 * 4 * 4 * 6

cdef struct Entries:
    Bitboard once[2]
    Bitboard twice[2]


cdef inline void find_entries(const State* state, const Course* course, int side, Entries* entries) noexcept nogil:
    cdef Bitboard own = state.pieces.occupied[side], once = 0, twice = 0, found
    cdef int kind
    for kind in range(<int>PIECES):
        found = state.survey.reach[side][kind] & ~own | own & -<Bitboard>has(state.pieces.reserve[side], kind)
        found &= course.launch[side][kind]
        twice |= once & found
        once |= found
    entries.once[side] = once & course.any_launch[side]
    entries.twice[side] = twice & course.any_launch[side] & ~own


cdef inline void write_squares(
    const State* state, const Course* course, const Entries* entries, uint16_t* slots
) noexcept nogil:
    """Who stands on each, how often each side covers it, and whether it is a launch or an entry."""
    cdef Bitboard launches = course.any_launch[0] | course.any_launch[1]
    cdef uint16_t square
    cdef int first
    for square in range(64):
        slots[square] = SQUARES + square
    for first in range(0, 64, 16):
        store_units(slots + first, units_of_bits(0x3F3F) & (
            load_units(slots + first)
            + weighted(state.pieces.occupied[0], first, 36 * 64) + weighted(state.pieces.occupied[1], first, 72 * 64)
            + weighted(state.survey.once[0], first, 12 * 64) + weighted(state.survey.twice[0], first, 12 * 64)
            + weighted(state.survey.once[1], first, 4 * 64) + weighted(state.survey.twice[1], first, 4 * 64)
            + weighted(launches, first, 64) + weighted(entries.once[0] | entries.once[1], first, 64)
            + weighted(entries.twice[0] | entries.twice[1], first, 64)
        ))


cdef inline void write_side(
    const State* state, const Course* course, const Entries* entries, int side, uint16_t* slots
) noexcept nogil:
    cdef Bitboard own = state.pieces.occupied[side], enemy = state.pieces.occupied[side ^ 1], waiting = own, reach
    cdef Bitboard covered = state.survey.once[side], doubled = state.survey.twice[side]
    cdef Bitboard attacked = state.survey.once[side ^ 1], attacked_twice = state.survey.twice[side ^ 1]
    cdef Bitboard weak = ~covered | attacked_twice & ~doubled, safe = ~own & (~attacked | doubled & ~attacked_twice)
    cdef Bitboard duties = (entries.once[side ^ 1] | own & attacked) & ~doubled
    cdef const Bitboard* within
    cdef int square, kind, distance, advance, number
    while waiting:
        square = pop_lowest(&waiting)
        kind = state.pieces.kind_at[square]
        within = course.within[side][kind]
        reach = state.survey.reach[side][kind]
        distance = 3 - has(within[1], square) - has(within[2], square) - has(within[3], square)
        number = 4 * (64 * side + square) + distance
        slots[64 + 32 * side + kind] = PLACES + digit(number, max(popcount(reach) - 3, 0) >> 2, 4)

        advance = (reach & within[2] & safe != 0) | (reach & within[1] & ~own != 0) << 1
        advance = 3 if reach & within[1] & safe else min(advance, 2)
        number = 4 * (3 * (4 * side + distance) + has(attacked, square) + has(attacked & weak, square)) + advance
        number = digit(digit(number, popcount(reach & duties), 3), popcount(reach & enemy), 3)
        slots[80 + 32 * side + kind] = TASKS + number

    slots += FILES + 32 * side  # the spare files' slots
    slots[0] = ARMY + digit(digit(side, max(popcount(own) - 1, 0), 12), max(popcount(own) - popcount(enemy), 0), 5)
    number = digit(side, popcount(entries.once[side] & ~attacked), 4)
    number = digit(number, popcount(entries.once[side] & doubled & ~attacked_twice), 4)
    slots[1] = ENTRIES + digit(number, popcount(entries.once[side]), 6)
    number = digit(digit(side, popcount(own & attacked & ~covered), 3), popcount(own & attacked & weak), 3)
    slots[8] = PRESSURE + digit(number, popcount(duties & covered), 6)


cdef inline void write_version_1(const State* state, const Course* course, Inputs* inputs) noexcept nogil:
    cdef Entries entries
    cdef int pieces = popcount(state.pieces.occupied[0] | state.pieces.occupied[1])
    begin_inputs(inputs, 128, min(max(pieces - 9, 0) >> 2, 3))
    find_entries(state, course, 0, &entries)
    find_entries(state, course, 1, &entries)
    write_squares(state, course, &entries, inputs.slots)
    memset(inputs.slots + 64, 0, 64 * sizeof(uint16_t))
    write_side(state, course, &entries, 0, inputs.slots)
    write_side(state, course, &entries, 1, inputs.slots)
