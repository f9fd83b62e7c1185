# Listing and making Sitrang's moves. The functions that list need a surveyed state.

from tilefish.engine.core.bits cimport Bitboard, bit, copy_words, has, highest, lowest, pop_lowest
from tilefish.engine.core.position cimport NOISY, Move, fact_key, pass_turn, reset_clock
from tilefish.engine.core.sliders cimport sliders
from tilefish.engine.games.sitrang.state cimport (
    DRAGON, FORTRESS_FACT, KING, PASS, STUCK_FACT, Ground, Range, State, Survey, Units, origin_of, prey_of, range_at,
    shoots, sight_from, target_of,
)
from tilefish.engine.games.sitrang.survey cimport strikers_of


cdef inline Bitboard free_units(const State* state) noexcept nogil:
    return state.units.occupied[state.head.side] & ~state.units.stuck


cdef inline Bitboard victims_of(const State* state, int side) noexcept nogil:
    cdef Bitboard struck = state.survey.struck[side] & ~state.units.kinds[<int>DRAGON]
    return state.units.occupied[side ^ 1] & (struck | state.survey.dragons_struck[side])


cdef inline Bitboard targets_of(const State* state, const Ground* ground, int square, bint noisy) noexcept nogil:
    cdef const Units* units = &state.units
    cdef const Range* span = range_at(units, ground, square)
    if noisy:
        return sight_from(state, square) & prey_of(span, units.occupied[state.head.side ^ 1], units.kinds[<int>DRAGON])
    return sight_from(state, square) & span.walks & ~(units.occupied[0] | units.occupied[1])


cdef inline int list_moves_of(
    const State* state, const Ground* ground, Bitboard movers, Bitboard allowed, bint noisy, Move* moves
) noexcept nogil:
    cdef Bitboard targets
    cdef int count = 0, square
    while movers:
        square = pop_lowest(&movers)
        targets = targets_of(state, ground, square, noisy) & allowed
        while targets:
            moves[count] = square << 6 | pop_lowest(&targets) | (NOISY if noisy else 0)
            count += 1
    return count


cdef inline bint can_take_king(const State* state, int side) noexcept nogil:
    cdef Bitboard king = state.units.kinds[<int>KING] & state.units.occupied[side ^ 1]
    return state.survey.struck[side] & king & ~state.units.fortresses != 0


cdef inline Bitboard saving_squares(const State* state, const Ground* ground) noexcept nogil:
    """The targets that may save an attacked King without moving it. A charge on a fortress can end in the way."""
    cdef const Units* units = &state.units
    cdef int king = lowest(units.kinds[<int>KING] & units.occupied[state.head.side]), square
    cdef Bitboard enemies = strikers_of(state, ground, state.head.side ^ 1, bit(king)), squares = ~(<Bitboard>0)
    while enemies:
        square = pop_lowest(&enemies)
        squares &= sliders.between[king][square] | bit(square)
    return squares | units.fortresses


cdef inline void toggle_unit(State* state, const Ground* ground, int side, int kind, int square) noexcept nogil:
    state.units.occupied[side] ^= bit(square)
    state.units.kinds[kind] ^= bit(square)
    state.head.key ^= ground.keys[side][kind][square]


cdef inline void toggle_stuck(State* state, Bitboard unit) noexcept nogil:
    if unit:
        state.units.stuck ^= unit
        state.head.key ^= fact_key(STUCK_FACT + lowest(unit), 0)


cdef inline int attack(State* state, const Ground* ground, int side, int origin, int target) noexcept nogil:
    """Plays out an attack, and returns the square on which a charging unit ends."""
    cdef Bitboard path
    reset_clock(&state.head)
    if has(state.units.fortresses, target):
        state.units.fortresses ^= bit(target)
        state.head.key ^= fact_key(FORTRESS_FACT + target, 0)
        path = sliders.between[origin][target] | bit(origin)
        return highest(path) if target > origin else lowest(path)
    toggle_unit(state, ground, side ^ 1, state.units.kind_at[target], target)
    state.units.material[side ^ 1] -= ground.weights.values[state.units.kind_at[target]]
    toggle_stuck(state, state.units.stuck & bit(target))
    if state.units.kind_at[target] == KING:
        state.head.winner = side
    return target


cdef inline void make_move(const State* before, State* state, const Ground* ground, Move move) noexcept nogil:
    cdef size_t side = before.head.side, origin = origin_of(move), target = target_of(move)
    cdef size_t kind = before.units.kind_at[origin]
    copy_words(state, before, sizeof(State) - sizeof(Survey))
    state.surveyed = False
    pass_turn(&state.head)
    toggle_stuck(state, before.units.stuck & before.units.occupied[side])
    if move == PASS:
        return
    if move & NOISY:
        target = attack(state, ground, side, origin, target)
        if shoots(ground, kind) or target == origin:
            return
    state.units.occupied[side] ^= bit(origin) | bit(target)
    state.units.kinds[kind] ^= bit(origin) | bit(target)
    state.head.key ^= ground.keys[side][kind][origin] ^ ground.keys[side][kind][target]
    state.units.kind_at[target] = kind
    if kind != DRAGON:
        toggle_stuck(state, ground.water & bit(target))
