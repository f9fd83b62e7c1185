# Version 1 of Sitrang's features. Units are placed by where the Kings stand, and terrain enters through what it lets
# them do, so any terrain will serve.

from libc.stdint cimport uint16_t
from libc.stdlib cimport abs
from libc.string cimport memset

from tilefish.engine.core.bits cimport Bitboard, has, pop_lowest, popcount
from tilefish.engine.core.inputs cimport SLOT_GROUP, Inputs, begin_inputs, digit
from tilefish.engine.core.sliders cimport queen_attacks, sliders
from tilefish.engine.games.sitrang.evaluation cimport escapes_of, king_of
from tilefish.engine.games.sitrang.geometry cimport geometry
from tilefish.engine.games.sitrang.moves cimport victims_of
from tilefish.engine.games.sitrang.state cimport KINDS, KING, MOST_UNITS, Ground, State

cdef enum:  # where each block of features starts
    ATTACK = 1
    GUARD = ATTACK + 2 * KINDS * 64
    STANDING = GUARD + 2 * KINDS * 64
    POWER = STANDING + 2 * KINDS * 5 * 2 * 2 * 2
    RING = POWER + 2 * KINDS * 6 * 5 * 2
    WALLS = RING + 2 * 6 * 6 * 3
    ZONE = WALLS + 2 * 6 * 4 * 3 * 5
    ARMY = ZONE + 2 * 5 * 6 * 5
    FIRE = ARMY + 2 * 17 * 5
    TACTICS = FIRE + 2 * 12 * 10

cdef enum:
    SIDE_SLOTS = 8  # a side's come first, and then four for each unit


cdef inline int offset(int square, int king) noexcept nogil:
    return 8 * abs((square >> 3) - (king >> 3)) + abs((square & 7) - (king & 7))


cdef inline Bitboard write_units(const State* state, const Ground* ground, int side, uint16_t* slots) noexcept nogil:
    """Returns those that can safely threaten the King."""
    cdef Bitboard own = state.units.occupied[side], enemy = state.units.occupied[side ^ 1], waiting = own
    cdef Bitboard safe = ~(own | enemy | state.survey.struck[side ^ 1]), attacked = victims_of(state, side ^ 1)
    cdef Bitboard wet_or_walled = ground.water | state.units.fortresses, checkers = 0, walks, strikes
    cdef Bitboard wooded_or_walled = ground.forests | state.units.fortresses
    cdef int king = king_of(state, side), enemy_king = king_of(state, side ^ 1), square, kind, unit, slot, tile, number
    cdef Bitboard lines_to_king = queen_attacks(enemy_king, own | enemy)
    cdef bint checks
    cdef uint16_t* four
    while waiting:
        square = pop_lowest(&waiting)
        kind, slot = state.units.kind_at[square], state.survey.slot_at[square]
        unit, four = side * KINDS + kind, slots + 8 * (slot & MOST_UNITS - 1) + 4 * side
        walks = state.survey.sight[slot] & ground.ranges[kind][square].walks & safe
        strikes = state.survey.strikes[slot]
        checks = walks & lines_to_king & ground.strikers[kind][enemy_king] != 0
        checkers |= <Bitboard>checks << square
        tile = has(wet_or_walled, square) + 2 * has(wooded_or_walled, square) + 3 * has(state.units.stuck, square)

        four[0] = ATTACK + 64 * unit + offset(square, enemy_king)
        four[1] = GUARD + 64 * unit + (square if kind == KING else offset(square, king))
        number = 2 * (2 * (5 * unit + tile) + has(attacked, square)) + has(state.survey.struck[side], square)
        four[2] = STANDING + 2 * number + checks
        number = digit(digit(unit, popcount(strikes & ~own) >> 1, 6), popcount(walks) + 1 >> 1, 5)
        four[3] = POWER + 2 * number + (strikes & sliders.ring[enemy_king] != 0)
    return checkers


cdef inline void write_side(const State* state, const Ground* ground, int side, uint16_t* slots) noexcept nogil:
    cdef Bitboard checkers = write_units(state, ground, side, slots + 2 * SIDE_SLOTS)
    cdef Bitboard own = state.units.occupied[side], enemy = state.units.occupied[side ^ 1]
    cdef Bitboard defended = state.survey.struck[side], struck = state.survey.struck[side ^ 1]
    cdef Bitboard attacked = victims_of(state, side ^ 1)
    cdef int king = king_of(state, side), number
    cdef Bitboard ring = sliders.ring[king], open_ring = ring & ~ground.mountains, zone = geometry.around[king][1]
    slots += SIDE_SLOTS * side

    number = digit(digit(side, popcount(escapes_of(state, ground, side)), 6), popcount(open_ring & struck), 6)
    slots[0] = RING + digit(number, popcount(open_ring & struck & ~state.survey.struck_twice[side]), 3)
    number = digit(digit(side, 8 - popcount(ring), 6), popcount(ring & ground.mountains), 4)
    slots[1] = WALLS + digit(digit(number, popcount(ring & ground.water), 3), popcount(ring & own), 5)
    number = digit(digit(side, popcount(zone & enemy), 5), popcount(zone & struck) >> 1, 6)
    slots[2] = ZONE + digit(number, popcount(zone & state.survey.shot[side ^ 1]) >> 1, 5)
    slots[3] = ARMY + digit(digit(side, popcount(own), 17), popcount(own & ~defended), 5)
    number = digit(side, popcount(state.survey.shot[side] & ~own) // 3, 12)
    slots[4] = FIRE + digit(number, popcount(defended & ~struck) >> 2, 10)
    number = digit(digit(side, popcount(attacked), 4), popcount(attacked & ~defended), 3)
    slots[5] = TACTICS + digit(number, popcount(checkers), 4)


cdef inline void write_version_1(const State* state, const Ground* ground, Inputs* inputs) noexcept nogil:
    cdef int units = popcount(state.units.occupied[0] | state.units.occupied[1])
    begin_inputs(inputs, (2 * SIDE_SLOTS + 8 * ground.slots.used + SLOT_GROUP - 1) & -SLOT_GROUP, min(units >> 3, 3))
    memset(inputs.slots, 0, inputs.count * sizeof(uint16_t))
    write_side(state, ground, 0, inputs.slots)
    write_side(state, ground, 1, inputs.slots)
