# Perft's last two plies. Most moves cannot change where the enemy can go, and are counted together.

from libc.stdint cimport int64_t

from tilefish.engine.core.bits cimport Bitboard, Lanes, bit, has, pop_lowest, popcount, popcount_lanes, spread, unite
from tilefish.engine.games.iro.reach cimport Squad, muster, reach_of_all, reach_of_four
from tilefish.engine.games.iro.state cimport MOST_ON_BOARD, PIECES, Course, State, goal_of

# The first of the two plies, without the moves that win.
cdef struct FirstPly:
    Squad movers
    Squad repliers
    Bitboard own
    Bitboard enemy
    Bitboard targets[MOST_ON_BOARD]
    Bitboard landings  # of the moves that capture nothing


cdef inline int count_swaps(int on_board) noexcept nogil:
    return on_board * (PIECES - on_board)


cdef inline int count_four(const Squad* squad, int first, Bitboard own, Bitboard enemy, Lanes* passed) noexcept nogil:
    return popcount_lanes(reach_of_four(squad, first, enemy, passed) & spread(~own))


cdef inline int count_squad(const Squad* squad, Bitboard own, Bitboard enemy) noexcept nogil:
    cdef Lanes passed
    cdef int count = 0, first
    for first in range(0, squad.size, 4):
        count += count_four(squad, first, own, enemy, &passed)
    return count


cdef inline int number_of_moves(const State* state, const Course* course) noexcept nogil:
    cdef int side = state.head.side
    cdef Squad squad
    muster(&squad, course, &state.pieces, side)
    return count_squad(&squad, state.pieces.occupied[side], state.pieces.occupied[side ^ 1]) + count_swaps(squad.size)


cdef inline int64_t replies_of_four(const FirstPly* ply, int first, int quiet_moves) noexcept nogil:
    """Four enemy pieces' moves, summed over all swaps and all moves that capture nothing."""
    cdef Lanes passed
    cdef int usual = count_four(&ply.repliers, first, ply.enemy, ply.own, &passed)
    cdef Bitboard watched = unite(passed), squares = watched & ply.landings, lifted
    cdef int64_t total = usual * quiet_moves
    cdef int blocked[64]
    cdef int square, freed, i
    if not watched & (ply.landings | ply.own):
        return total

    while squares:
        square = pop_lowest(&squares)
        blocked[square] = count_four(&ply.repliers, first, ply.enemy, ply.own | bit(square), &passed) - usual
    for i in range(ply.movers.size):
        squares = ply.targets[i] & ply.landings
        if not has(watched, ply.movers.square[i]):
            squares &= watched
            while squares:
                total += blocked[pop_lowest(&squares)]
            continue
        lifted = ply.own ^ bit(ply.movers.square[i])
        freed = count_four(&ply.repliers, first, ply.enemy, lifted, &passed)
        total += (freed - usual) * popcount(squares & ~unite(passed))
        squares &= unite(passed)
        while squares:
            total += count_four(&ply.repliers, first, ply.enemy, lifted | bit(pop_lowest(&squares)), &passed) - usual
    return total


cdef inline int64_t replies_to_captures(FirstPly* ply) noexcept nogil:
    cdef int64_t total = 0
    cdef Bitboard victims, victim, ring
    cdef int i, place
    if ply.repliers.size == 1:
        return 0
    for i in range(ply.movers.size):
        victims = ply.targets[i] & ply.enemy
        while victims:
            victim = bit(pop_lowest(&victims))
            place = popcount(ply.enemy & (victim - 1))
            ring = ply.repliers.ring[place]
            ply.repliers.ring[place] = 0
            total += count_squad(&ply.repliers, ply.enemy ^ victim, ply.own ^ bit(ply.movers.square[i]) | victim)
            total += count_swaps(ply.repliers.size - 1)
            ply.repliers.ring[place] = ring
    return total


cdef inline int64_t number_of_replies(const State* state, const Course* course) noexcept nogil:
    cdef int side = state.head.side, i
    cdef FirstPly ply
    muster(&ply.movers, course, &state.pieces, side)
    muster(&ply.repliers, course, &state.pieces, side ^ 1)
    ply.own = state.pieces.occupied[side]
    ply.enemy = state.pieces.occupied[side ^ 1]
    ply.landings = 0
    reach_of_all(&ply.movers, ply.enemy, ply.targets)

    cdef int quiet_moves = count_swaps(ply.movers.size)
    for i in range(ply.movers.size):
        ply.targets[i] &= ~(ply.own | goal_of(side))
        ply.landings |= ply.targets[i] & ~ply.enemy
        quiet_moves += popcount(ply.targets[i] & ~ply.enemy)

    cdef int64_t total = quiet_moves * count_swaps(ply.repliers.size) + replies_to_captures(&ply)
    for i in range(0, ply.repliers.size, 4):
        total += replies_of_four(&ply, i, quiet_moves)
    return total
