# Perft's last two plies. After a move, only the enemy units that see its two squares are counted again.

from libc.stdint cimport int64_t

from tilefish.engine.core.bits cimport Bitboard, bit, has, pop_lowest, popcount
from tilefish.engine.core.position cimport NOISY, UNDECIDED
from tilefish.engine.core.sliders cimport sliders
from tilefish.engine.games.sitrang.geometry cimport geometry
from tilefish.engine.games.sitrang.moves cimport free_units, make_move
from tilefish.engine.games.sitrang.state cimport DRAGON, Ground, Range, State, Units, prey_of, range_at, sight_of

# The first of the two plies. Arrays are by square.
cdef struct FirstPly:
    Bitboard occupied
    Bitboard own
    Bitboard dragons
    Bitboard walks[64]
    Bitboard attacks[64]
    Bitboard walkers
    Bitboard attackers
    Bitboard landings
    int walk_count
    # The enemy's units before the move.
    Bitboard sight[64]
    Bitboard targets[64]


cdef inline Bitboard targets_seen(
    const Range* span, Bitboard sight, Bitboard occupied, Bitboard enemy, Bitboard dragons
) noexcept nogil:
    return sight & (span.walks & ~occupied | prey_of(span, enemy, dragons))


cdef inline int count_unit(const Units* units, const Ground* ground, int side, int square) noexcept nogil:
    cdef const Range* span = range_at(units, ground, square)
    cdef Bitboard occupied = units.occupied[0] | units.occupied[1]
    cdef Bitboard sight = sight_of(span, square, occupied)
    return popcount(targets_seen(span, sight, occupied, units.occupied[side ^ 1], units.kinds[<int>DRAGON]))


cdef inline int count_without_pass(const State* state, const Ground* ground) noexcept nogil:
    cdef Bitboard waiting = free_units(state)
    cdef int count = 0
    while waiting:
        count += count_unit(&state.units, ground, state.head.side, pop_lowest(&waiting))
    return count


cdef inline void list_first_ply(FirstPly* ply, const State* state, const Ground* ground) noexcept nogil:
    cdef Bitboard waiting = free_units(state), sight, walks, attacks
    cdef const Range* span
    cdef int square
    ply.own = state.units.occupied[state.head.side]
    ply.occupied = state.units.occupied[0] | state.units.occupied[1]
    ply.dragons = state.units.kinds[<int>DRAGON]
    ply.walkers = ply.attackers = ply.landings = ply.walk_count = 0
    while waiting:
        square = pop_lowest(&waiting)
        span = range_at(&state.units, ground, square)
        sight = sight_of(span, square, ply.occupied)
        ply.walks[square] = walks = sight & span.walks & ~ply.occupied
        ply.attacks[square] = attacks = sight & prey_of(span, ply.occupied ^ ply.own, ply.dragons)
        ply.walkers |= (<Bitboard>(walks != 0)) << square
        ply.attackers |= (<Bitboard>(attacks != 0)) << square
        ply.landings |= walks
        ply.walk_count += popcount(walks)


cdef inline int change_by_walker(const FirstPly* ply, const Range* span, int square, int walker) noexcept nogil:
    """How one enemy unit's count changes, summed over the walks of a unit that it sees."""
    cdef Bitboard occupied = ply.occupied ^ bit(walker), walks = ply.walks[walker]
    cdef Bitboard sight = sight_of(span, square, occupied), seen = walks & sight
    cdef Bitboard targets = targets_seen(span, sight, occupied, ply.own ^ bit(walker), ply.dragons & ~bit(walker))
    cdef int total = (popcount(targets) - popcount(ply.targets[square])) * popcount(walks)
    total += popcount(seen & (span.strikes_dragons if has(ply.dragons, walker) else span.strikes))
    while seen:
        total -= popcount(targets & geometry.onward[square][pop_lowest(&seen)])
    return total


cdef inline int changes_by_walks(
    const FirstPly* ply, const Bitboard* arrivals, const Range* span, int square
) noexcept nogil:
    """The same over all walks. A unit that lands in sight hides what lies behind it, and may be struck itself."""
    cdef Bitboard in_sight = ply.walkers & ply.sight[square], seen = ply.landings & ply.sight[square]
    cdef Bitboard prey = ~ply.dragons | -<Bitboard>(span.strikes_dragons != 0), arriving
    cdef int total = 0, landing
    while seen:
        landing = pop_lowest(&seen)
        arriving = arrivals[landing] & ~ply.sight[square]
        total += popcount(arriving & prey) * has(span.strikes, landing)
        total -= popcount(arriving) * popcount(ply.targets[square] & geometry.onward[square][landing])
    while in_sight:
        total += change_by_walker(ply, span, square, pop_lowest(&in_sight))
    return total


cdef inline void list_arrivals(const FirstPly* ply, Bitboard watched, Bitboard* arrivals) noexcept nogil:
    cdef Bitboard squares = watched, walkers = ply.walkers
    cdef int walker
    while squares:
        arrivals[pop_lowest(&squares)] = 0
    while walkers:
        walker = pop_lowest(&walkers)
        squares = ply.walks[walker] & watched
        while squares:
            arrivals[pop_lowest(&squares)] |= bit(walker)


cdef inline int replies_to_attack(
    const FirstPly* ply, const State* state, const Ground* ground, int origin, int target, int usual
) noexcept nogil:
    cdef State after
    make_move(state, &after, ground, origin << 6 | target | NOISY)
    if after.head.winner != UNDECIDED:
        return 0
    cdef int enemy = after.head.side, square
    cdef Bitboard changed = ply.occupied ^ (after.units.occupied[0] | after.units.occupied[1]) | bit(target)
    cdef Bitboard repliers = state.units.occupied[enemy] & ~state.units.stuck, affected = repliers & bit(target)
    while repliers:
        square = pop_lowest(&repliers)
        affected |= (<Bitboard>(ply.sight[square] & changed != 0)) << square
    while affected:
        square = pop_lowest(&affected)
        usual -= popcount(ply.targets[square])
        if has(after.units.occupied[enemy], square):
            usual += count_unit(&after.units, ground, enemy, square)
    return max(usual, 1)


cdef inline int64_t number_of_replies(const State* state, const Ground* ground) noexcept nogil:
    """-1 if either player might have to pass, which this way of counting does not cover."""
    cdef FirstPly ply
    cdef Bitboard arrivals[64]
    cdef Bitboard waiting = state.units.occupied[state.head.side ^ 1] & ~state.units.stuck
    cdef Bitboard watchers = 0, watched = 0, first_steps = 0, sight, targets
    cdef const Range* span
    cdef int usual = 0, square
    list_first_ply(&ply, state, ground)
    while waiting:
        square = pop_lowest(&waiting)
        span = range_at(&state.units, ground, square)
        ply.sight[square] = sight = sight_of(span, square, ply.occupied)
        ply.targets[square] = targets_seen(span, sight, ply.occupied, ply.own, ply.dragons)
        usual += popcount(ply.targets[square])
        watchers |= (<Bitboard>(sight & (ply.landings | ply.walkers) != 0)) << square
        watched |= sight
        first_steps |= span.walks & sliders.ring[square]
    if ply.walk_count == 0 or popcount(first_steps & ~ply.occupied) < 2:
        return -1

    cdef int64_t total = usual * ply.walk_count
    if watchers:
        list_arrivals(&ply, watched & ply.landings, arrivals)
    while watchers:
        square = pop_lowest(&watchers)
        total += changes_by_walks(&ply, arrivals, range_at(&state.units, ground, square), square)
    waiting = ply.attackers
    while waiting:
        square = pop_lowest(&waiting)
        targets = ply.attacks[square]
        while targets:
            total += replies_to_attack(&ply, state, ground, square, pop_lowest(&targets), usual)
    return total
