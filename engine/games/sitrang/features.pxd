# The network's inputs. The terrain enters only through what it lets each unit do, so it may be any terrain.

from tilefish.engine.core.bits cimport Bitboard, bit, gauge, has, pop_lowest, popcount
from tilefish.engine.core.sliders cimport queen_attacks, sliders
from tilefish.engine.games.sitrang.evaluation cimport distance, escapes_of, king_of
from tilefish.engine.games.sitrang.moves cimport victims_of
from tilefish.engine.games.sitrang.state cimport KINDS, Ground, Range, State

cdef enum:
    BOARD_PLANES = 2 * KINDS
    FACT_PLANES = 2 * 5
    FIELD = 6  # a fact plane has so many bits for each kind of unit


cdef inline void write_side(const State* state, const Ground* ground, int side, Bitboard* planes) noexcept nogil:
    cdef Bitboard own = state.units.occupied[side], enemy = state.units.occupied[side ^ 1], waiting = own
    cdef Bitboard attacked = victims_of(state, side ^ 1), defended = state.survey.struck[side]
    cdef Bitboard nearness = 0, firepower = 0, freedom = 0, plight = 0, sight, walks, threats
    cdef int enemy_king = king_of(state, side ^ 1), kind, square
    cdef Bitboard lines_to_king = queen_attacks(enemy_king, own | enemy) & ~state.survey.struck[side ^ 1]
    cdef const Range* span
    for kind in range(<int>KINDS):
        planes[2 * kind + side] = own & state.units.kinds[kind]
    while waiting:
        square = pop_lowest(&waiting)
        kind = state.units.kind_at[square]
        span = &ground.ranges[kind][square]
        sight = 0 if has(state.units.stuck, square) else state.survey.sight[square]
        walks = sight & span.walks & ~(own | enemy)
        threats = walks & lines_to_king & ground.strikers[kind][enemy_king]
        nearness |= bit(min(distance(square, enemy_king), <int>FIELD) - 1 + FIELD * kind)
        firepower |= bit(min(popcount(sight & span.strikes & ~own) // 2, FIELD - 1) + FIELD * kind)
        freedom |= bit(min((popcount(walks & ~state.survey.struck[side ^ 1]) + 1) // 2, FIELD - 1) + FIELD * kind)
        plight |= <Bitboard>(
            has(attacked, square) | has(~defended, square) << 1 | has(ground.water, square) << 2
            | has(state.units.fortresses, square) << 3 | (threats != 0) << 4 | (span.strikes & enemy != 0) << 5
        ) << FIELD * kind

    planes += BOARD_PLANES + side
    planes[0], planes[2], planes[4], planes[6] = nearness, firepower, freedom, plight
    planes[8] = (
        gauge(popcount(own), 16)
        | gauge(popcount(escapes_of(state, ground, side)), 6) << 16
        | gauge(popcount(sliders.ring[enemy_king] & defended & ~ground.mountains), 6) << 22
        | gauge(popcount(sliders.ring[enemy_king] & (enemy | ground.mountains)), 6) << 28
        | gauge(popcount(attacked), 4) << 34
        | gauge(popcount(own & state.units.stuck), 1) << 38
    )
