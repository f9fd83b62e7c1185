# What Sitrang's positions and moves are worth: material, lines of fire and the King's safety.

from tilefish.engine.core.bits cimport Bitboard, has, lowest, pop_lowest, popcount
from tilefish.engine.core.position cimport NOISY, Move
from tilefish.engine.core.sliders cimport sliders
from tilefish.engine.games.sitrang.geometry cimport geometry
from tilefish.engine.games.sitrang.moves cimport victims_of
from tilefish.engine.games.sitrang.state cimport DRAGON, KING, Ground, State, Weights, origin_of, shoots, target_of

cdef enum:
    RUINED_FORTRESS = 40
    CHEAP_RECAPTURE = 150   # what the enemy is taken to lose when its charge is answered


cdef inline int king_of(const State* state, int side) noexcept nogil:
    return lowest(state.units.kinds[<int>KING] & state.units.occupied[side])


cdef inline Bitboard escapes_of(const State* state, const Ground* ground, int side) noexcept nogil:
    cdef Bitboard barred = state.units.occupied[side] | ground.mountains | state.survey.struck[side ^ 1]
    return sliders.ring[king_of(state, side)] & ~barred


cdef inline int side_score(const State* state, const Ground* ground, int side) noexcept nogil:
    cdef const Weights* weights = &ground.weights
    cdef Bitboard own = state.units.occupied[side], kings = state.units.kinds[<int>KING]
    cdef Bitboard troops = own & ~kings, victims = victims_of(state, side) & ~kings & ~state.units.fortresses
    cdef Bitboard struck = state.survey.struck[side]
    cdef int enemy_king = king_of(state, side ^ 1), attacked = 0, steps = 0, radius
    while victims:
        attacked += weights.values[state.units.kind_at[pop_lowest(&victims)]]
    for radius in range(6):
        steps += popcount(troops & geometry.around[enemy_king][radius])
    return (
        state.units.material[side]
        + weights.attacked_percent * attacked // 100
        + weights.step_to_king * steps
        + weights.struck_square * popcount(struck)
        + weights.shot_square * popcount(state.survey.shot[side])
        + weights.struck_beside_king * popcount(struck & sliders.ring[enemy_king] & ~ground.mountains)
        + weights.king_has_no_escape * (escapes_of(state, ground, side ^ 1) == 0)
        + weights.king_in_fortress * (own & kings & state.units.fortresses != 0)
        + weights.unit_in_fortress * popcount(troops & state.units.fortresses)
        + weights.stuck_unit * (own & state.units.stuck != 0)
    )


cdef inline int score_position(const State* state, const Ground* ground) noexcept nogil:
    cdef int side = state.head.side
    return ground.weights.tempo + side_score(state, ground, side) - side_score(state, ground, side ^ 1)


cdef inline int loss_on(const State* state, const Ground* ground, int kind, int square, bint defended) noexcept nogil:
    """What the mover stands to lose by having a unit of this kind on the square."""
    cdef int enemy = state.head.side ^ 1, value = ground.weights.values[kind]
    cdef Bitboard struck = state.survey.dragons_struck[enemy] if kind == DRAGON else state.survey.struck[enemy]
    cdef int recaptured = CHEAP_RECAPTURE * (defended & ~has(state.survey.shot[enemy], square))
    return max(value - recaptured, 0) * has(struck & ~state.units.fortresses, square)


cdef inline int exchange_gain(const State* state, const Ground* ground, Move move) noexcept nogil:
    cdef int side = state.head.side, target = target_of(move), kind = state.units.kind_at[origin_of(move)], gain = 0
    if move & NOISY:
        if has(state.units.fortresses, target):
            return RUINED_FORTRESS
        gain = ground.weights.values[state.units.kind_at[target]]
        if shoots(ground, kind) or state.units.kind_at[target] == KING:
            return gain
    return gain - loss_on(state, ground, kind, target, has(state.survey.struck_twice[side], target))


cdef inline int rate_move(const State* state, const Ground* ground, Move move, int enemy_king) noexcept nogil:
    cdef int side = state.head.side, origin = origin_of(move), target = target_of(move)
    cdef int kind = state.units.kind_at[origin]
    if move & NOISY:
        return exchange_gain(state, ground, move)
    cdef Bitboard strikes = ground.ranges[kind][target].strikes
    cdef int rescued = loss_on(state, ground, kind, origin, has(state.survey.struck[side], origin))
    cdef int exposed = loss_on(state, ground, kind, target, has(state.survey.struck_twice[side], target))
    return (
        (min(rescued, 600) - min(exposed, 600)) // 3
        + 4 * (popcount(strikes) - popcount(ground.ranges[kind][origin].strikes))
        + 12 * popcount(strikes & state.units.occupied[side ^ 1])
        + 40 * has(strikes, enemy_king)
    )
