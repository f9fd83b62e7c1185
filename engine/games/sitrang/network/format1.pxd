# What a network of format 1 sees. It may never change, nor may the hand-written evaluation that it corrects.

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport Bitboard, bit, count_gauge, gauge, has, pop_lowest, popcount
from tilefish.engine.core.sliders cimport queen_attacks, sliders
from tilefish.engine.games.sitrang.evaluation cimport escapes_of, king_of
from tilefish.engine.games.sitrang.geometry cimport geometry
from tilefish.engine.games.sitrang.moves cimport victims_of
from tilefish.engine.games.sitrang.state cimport KINDS, KING, Ground, Range, State, sight_from

cdef enum:
    FACT_PLANES = 2 * 6
    FIELD = 6  # a fact plane has so many bits for each kind of unit


cdef inline Bitboard write_powers(const State* state, const Ground* ground, int side, uint64_t* facts) noexcept nogil:
    """How much each kind can strike, and how freely it moves. Returns the units that can safely threaten the King."""
    cdef Bitboard own = state.units.occupied[side], occupied = own | state.units.occupied[side ^ 1]
    cdef Bitboard waiting = own & ~state.units.stuck, safe = ~(occupied | state.survey.struck[side ^ 1])
    cdef Bitboard firepower = 0, freedom = 0, checkers = 0, sight, walks
    cdef int enemy_king = king_of(state, side ^ 1), kind, square
    cdef Bitboard lines_to_king = queen_attacks(enemy_king, occupied)
    cdef const Range* span
    while waiting:
        square = pop_lowest(&waiting)
        kind = state.units.kind_at[square]
        span = &ground.ranges[kind][square]
        sight = sight_from(state, square)
        walks = sight & span.walks & safe
        checkers |= (<Bitboard>(walks & lines_to_king & ground.strikers[kind][enemy_king] != 0)) << square
        firepower |= bit(min(popcount(sight & span.strikes & ~own) >> 1, FIELD - 1) + FIELD * kind)
        freedom |= bit(min(popcount(walks) + 1 >> 1, FIELD - 1) + FIELD * kind)
    facts[0], facts[2] = firepower, freedom
    return checkers


cdef inline uint64_t any_of(Bitboard units, int place) noexcept nogil:
    return (<uint64_t>(units != 0)) << place


cdef inline void write_side(const State* state, const Ground* ground, int side, uint64_t* planes) noexcept nogil:
    cdef Bitboard own = state.units.occupied[side], enemy = state.units.occupied[side ^ 1], units
    cdef Bitboard attacked = victims_of(state, side ^ 1), defended = state.survey.struck[side]
    cdef uint64_t* facts = planes + side
    cdef uint64_t nearness = 0, threats = 0
    cdef int enemy_king = king_of(state, side ^ 1), kind
    cdef const Bitboard* around = geometry.around[enemy_king]
    cdef Bitboard checkers = write_powers(state, ground, side, facts)
    for kind in range(<int>KINDS):
        units = own & state.units.kinds[kind]
        nearness |= (
            any_of(units & around[1], 0) | any_of(units & around[2], 1) | any_of(units & around[3], 2)
            | any_of(units, 3) | any_of(units & units - 1, 4) | any_of(units & ground.forests, 5)
        ) << FIELD * kind
        threats |= (
            any_of(units & attacked, 0) | any_of(units & attacked & ~defended, 1) | any_of(units & ground.water, 2)
            | any_of(units & state.units.fortresses, 3) | any_of(units & checkers, 4) | any_of(units & ~defended, 5)
        ) << FIELD * kind
    facts[4], facts[6] = nearness, threats
    facts[8] = (
        count_gauge(own, 17)
        | count_gauge(escapes_of(state, ground, side), 6) << 17
        | count_gauge(sliders.ring[enemy_king] & defended & ~ground.mountains, 6) << 23
        | count_gauge(sliders.ring[enemy_king] & enemy, 5) << 29
        | count_gauge(sliders.ring[enemy_king] & ground.mountains, 4) << 34
        | count_gauge(sliders.ring[enemy_king] & ground.water, 3) << 38
        | count_gauge(attacked, 4) << 41
        | count_gauge(checkers, 3) << 45
        | count_gauge(own & state.units.stuck, 1) << 48
        | count_gauge(own & state.units.stuck & (attacked | state.units.kinds[<int>KING]), 1) << 49
        | gauge(8 - popcount(sliders.ring[enemy_king]), 5) << 50
        | count_gauge(own & ground.water, 4) << 55
        | count_gauge(own & ~defended, 5) << 59
    )
    facts[10] = (
        count_gauge(own & around[2], 6)
        | count_gauge(enemy & around[1], 8) << 6
        | gauge(popcount(defended & around[1]) >> 1, 8) << 14
        | gauge(popcount(state.survey.shot[side] & around[1]) >> 1, 6) << 22
        | gauge(popcount(state.survey.shot[side] & ~own) >> 1, 16) << 28
        | gauge(popcount(defended & ~state.survey.struck[side ^ 1]) >> 2, 12) << 44
    )
