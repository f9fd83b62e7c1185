# What each unit bears on. After a move, only the units that saw one of its squares look again.

from libc.stdint cimport uint64_t
from libc.string cimport memset

from tilefish.engine.core.bits cimport (
    Bitboard, Lanes, bit, bits_of_squares, copy_words, empty_lanes, filled_lanes, has, load_lanes, lowest, pop_lowest,
    shared_by_lanes, spread, store_lanes, unite,
)
from tilefish.engine.games.sitrang.state cimport (
    KINDS, MOST_UNITS, Ground, Range, State, Survey, range_at, shoots, sight_of,
)


cdef inline void allot_slots(Ground* ground, const State* state) noexcept nogil:
    """Units only ever leave the board, so the slots of a game's first position serve all that follow."""
    cdef Bitboard units
    cdef int side, kind, slot
    for side in range(2):
        slot = side * MOST_UNITS
        for kind in range(<int>KINDS):
            ground.slots.first[side][kind] = slot
            units = state.units.occupied[side] & state.units.kinds[kind]
            while units:
                pop_lowest(&units)
                ground.slots.shooters[slot] = -<Bitboard>shoots(ground, kind)
                ground.slots.dragon_slayers[slot] = -<Bitboard>has(ground.dragon_slayers, kind)
                slot += 1
        ground.slots.used = max(ground.slots.used, slot - side * MOST_UNITS)


cdef inline uint64_t start_survey(State* state, const Ground* ground) noexcept nogil:
    """Returns the slots whose sight is to be found."""
    cdef uint64_t stale = 0
    cdef Bitboard units
    cdef int side, kind, slot, square
    memset(&state.survey, 0, sizeof(Survey))
    for side in range(2):
        for kind in range(<int>KINDS):
            slot = ground.slots.first[side][kind]
            units = state.units.occupied[side] & state.units.kinds[kind]
            while units:
                square = pop_lowest(&units)
                state.survey.slot_at[square] = slot
                state.survey.square_of[slot] = square
                stale |= bit(slot)
                slot += 1
    return stale


cdef inline uint64_t carry_survey(State* state, const State* before, const Ground* ground) noexcept nogil:
    """The same from the survey of a ply before."""
    cdef Survey* survey = &state.survey
    cdef size_t mover = before.head.side, first, side, slot
    cdef Bitboard occupied = state.units.occupied[0] | state.units.occupied[1]
    cdef Lanes changed = spread(occupied ^ (before.units.occupied[0] | before.units.occupied[1])), sight
    cdef uint64_t stale = 0
    for first in range(0, <size_t>ground.slots.used, 4):
        for side in range(2):
            slot = side * MOST_UNITS + first
            sight = load_lanes(&before.survey.sight[slot])
            store_lanes(&survey.sight[slot], sight)
            store_lanes(&survey.strikes[slot], load_lanes(&before.survey.strikes[slot]))
            stale |= <uint64_t>(empty_lanes(sight & changed) ^ 15) << slot
    copy_words(survey.slot_at, before.survey.slot_at, sizeof(survey.slot_at))
    copy_words(survey.square_of, before.survey.square_of, sizeof(survey.square_of))

    cdef Bitboard squares = before.units.occupied[mover ^ 1] ^ state.units.occupied[mover ^ 1]
    if squares:  # the victim's
        slot = before.survey.slot_at[lowest(squares)]
        survey.sight[slot] = survey.strikes[slot] = 0
        stale &= ~bit(slot)
    squares = before.units.occupied[mover] ^ state.units.occupied[mover]
    if squares:  # the origin and the target
        slot = before.survey.slot_at[lowest(squares & ~state.units.occupied[mover])]
        survey.square_of[slot] = lowest(squares & state.units.occupied[mover])
        survey.slot_at[survey.square_of[slot]] = slot
        stale |= bit(slot)
    squares = before.units.stuck & ~state.units.stuck & occupied
    while squares:
        stale |= bit(survey.slot_at[pop_lowest(&squares)])
    return stale


cdef inline void unite_side(Survey* survey, const Ground* ground, size_t side) noexcept nogil:
    cdef Lanes once = spread(0), twice = spread(0), shot = spread(0), dragons_struck = spread(0), strikes
    cdef size_t slot
    for slot in range(side * MOST_UNITS, side * MOST_UNITS + ground.slots.used, 4):
        strikes = load_lanes(&survey.strikes[slot])
        twice |= once & strikes
        once |= strikes
        shot |= strikes & load_lanes(&ground.slots.shooters[slot])
        dragons_struck |= strikes & load_lanes(&ground.slots.dragon_slayers[slot])
    survey.struck[side] = unite(once)
    survey.struck_twice[side] = unite(twice) | shared_by_lanes(once)
    survey.shot[side] = unite(shot)
    survey.dragons_struck[side] = unite(dragons_struck)


cdef inline void take_survey(State* state, const State* before, const Ground* ground) noexcept nogil:
    """`before` is the state of a ply earlier if that was surveyed, and else NULL."""
    cdef uint64_t stale = start_survey(state, ground) if before == NULL else carry_survey(state, before, ground)
    cdef Bitboard occupied = state.units.occupied[0] | state.units.occupied[1], sight
    cdef const Range* span
    cdef size_t slot, square
    while stale:
        slot = pop_lowest(&stale)
        square = state.survey.square_of[slot]
        span = range_at(&state.units, ground, square)
        sight = sight_of(span, square, occupied) & <Bitboard>has(state.units.stuck, square) - 1
        state.survey.sight[slot] = sight
        state.survey.strikes[slot] = sight & span.strikes
    unite_side(&state.survey, ground, 0)
    unite_side(&state.survey, ground, 1)
    state.surveyed = True


cdef inline Bitboard strikers_of(const State* state, const Ground* ground, int side, Bitboard squares) noexcept nogil:
    """A side's units that strike any of these squares."""
    cdef Lanes found = spread(0)
    cdef size_t slot
    for slot in range(<size_t>side * MOST_UNITS, <size_t>side * MOST_UNITS + ground.slots.used, 4):
        found |= bits_of_squares(&state.survey.square_of[slot]) & filled_lanes(
            load_lanes(&state.survey.strikes[slot]) & squares)
    return unite(found)
