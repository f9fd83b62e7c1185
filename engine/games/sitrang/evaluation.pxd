# What Sitrang's positions and moves are worth: material, lines of fire and the King's safety.

from libc.stdlib cimport abs

from tilefish.engine.core.bits cimport Bitboard, has, lowest, pop_lowest, popcount
from tilefish.engine.core.position cimport NOISY, Move
from tilefish.engine.core.sliders cimport sliders
from tilefish.engine.games.sitrang.moves cimport victims_of
from tilefish.engine.games.sitrang.state cimport (
    DRAGON, KINDS, KING, Ground, State, origin_of, shoots, target_of,
)

cdef enum:
    TEMPO = 20
    STRUCK_SQUARE = 3
    SHOT_SQUARE = 4
    STEP_TO_KING = 3        # for each unit, and each step by which it is nearer the enemy King
    STRUCK_BESIDE_KING = 14
    KING_HAS_NO_ESCAPE = 30
    KING_IN_FORTRESS = 90
    UNIT_IN_FORTRESS = 25
    STUCK_UNIT = 15
    RUINED_FORTRESS = 40
    CHEAP_RECAPTURE = 150   # what the enemy is taken to lose when its charge is answered


cdef inline int value_of(int kind) noexcept nogil:
    cdef short[KINDS] values = [70, 110, 160, 190, 330, 300, 420, 600, 620, 5000]
    return values[kind]


cdef inline int distance(int first, int second) noexcept nogil:
    return max(abs((first & 7) - (second & 7)), abs((first >> 3) - (second >> 3)))


cdef inline int king_of(const State* state, int side) noexcept nogil:
    return lowest(state.units.kinds[<int>KING] & state.units.occupied[side])


cdef inline Bitboard escapes_of(const State* state, const Ground* ground, int side) noexcept nogil:
    cdef Bitboard barred = state.units.occupied[side] | ground.mountains | state.survey.struck[side ^ 1]
    return sliders.ring[king_of(state, side)] & ~barred


cdef inline int side_score(const State* state, const Ground* ground, int side) noexcept nogil:
    cdef Bitboard own = state.units.occupied[side], kings = state.units.kinds[<int>KING]
    cdef Bitboard waiting = own & ~kings, victims = victims_of(state, side) & ~kings & ~state.units.fortresses
    cdef int enemy_king = king_of(state, side ^ 1), score = 0, square
    while waiting:
        square = pop_lowest(&waiting)
        score += value_of(state.units.kind_at[square]) + STEP_TO_KING * (7 - distance(square, enemy_king))
    while victims:
        score += value_of(state.units.kind_at[pop_lowest(&victims)]) // 12
    return (
        score
        + STRUCK_SQUARE * popcount(state.survey.struck[side])
        + SHOT_SQUARE * popcount(state.survey.shot[side])
        + STRUCK_BESIDE_KING * popcount(state.survey.struck[side] & sliders.ring[enemy_king] & ~ground.mountains)
        + KING_HAS_NO_ESCAPE * (escapes_of(state, ground, side ^ 1) == 0)
        + KING_IN_FORTRESS * (own & kings & state.units.fortresses != 0)
        + UNIT_IN_FORTRESS * popcount(own & ~kings & state.units.fortresses)
        - STUCK_UNIT * (own & state.units.stuck != 0)
    )


cdef inline int score_position(const State* state, const Ground* ground) noexcept nogil:
    return TEMPO + side_score(state, ground, state.head.side) - side_score(state, ground, state.head.side ^ 1)


cdef inline int loss_on(const State* state, int kind, int square, bint defended) noexcept nogil:
    """What the mover stands to lose by having a unit of this kind on the square."""
    cdef int enemy = state.head.side ^ 1
    cdef Bitboard struck = state.survey.dragons_struck[enemy] if kind == DRAGON else state.survey.struck[enemy]
    if not has(struck & ~state.units.fortresses, square):
        return 0
    if defended and not has(state.survey.shot[enemy], square):
        return max(value_of(kind) - CHEAP_RECAPTURE, 0)
    return value_of(kind)


cdef inline int exchange_gain(const State* state, Move move) noexcept nogil:
    cdef int side = state.head.side, target = target_of(move), kind = state.units.kind_at[origin_of(move)], gain = 0
    if move & NOISY:
        if has(state.units.fortresses, target):
            return RUINED_FORTRESS
        gain = value_of(state.units.kind_at[target])
        if shoots(kind) or state.units.kind_at[target] == KING:
            return gain
    return gain - loss_on(state, kind, target, has(state.survey.struck_twice[side], target))


cdef inline int rate_move(const State* state, const Ground* ground, Move move, int enemy_king) noexcept nogil:
    cdef int side = state.head.side, origin = origin_of(move), target = target_of(move)
    cdef int kind = state.units.kind_at[origin]
    if move & NOISY:
        return exchange_gain(state, move)
    cdef Bitboard strikes = ground.ranges[kind][target].strikes
    cdef int rescued = loss_on(state, kind, origin, has(state.survey.struck[side], origin))
    cdef int exposed = loss_on(state, kind, target, has(state.survey.struck_twice[side], target))
    return (
        (min(rescued, 600) - min(exposed, 600)) // 3
        + 4 * (popcount(strikes) - popcount(ground.ranges[kind][origin].strikes))
        + 12 * popcount(strikes & state.units.occupied[side ^ 1])
        + 40 * has(strikes, enemy_king)
    )
