# Where pieces can go, four at a time. A step is one dilation and a colour mask.

from libc.string cimport memset

from tilefish.engine.core.bits cimport Bitboard, Lanes, bit, load_lanes, pop_lowest, spread, store_lanes
from tilefish.engine.games.iro.state cimport MOST_ON_BOARD, Course, Pieces, State

# One side's pieces, laid out for `reach_of_four`. A place whose `ring` is empty reaches nothing.
cdef struct Squad:
    Bitboard ring[MOST_ON_BOARD]
    Bitboard enterable[3][MOST_ON_BOARD]
    int square[MOST_ON_BOARD]
    int size


cdef inline void enlist(Squad* squad, const Course* course, int kind, int square) noexcept nogil:
    cdef int colour
    squad.square[squad.size] = square
    squad.ring[squad.size] = course.ring[square]
    for colour in range(3):
        squad.enterable[colour][squad.size] = course.enterable[kind][colour]
    squad.size += 1


cdef inline void clear_squad(Squad* squad) noexcept nogil:
    memset(squad.ring, 0, sizeof(squad.ring))
    squad.size = 0


cdef inline void muster(Squad* squad, const Course* course, const Pieces* pieces, int side) noexcept nogil:
    cdef Bitboard waiting = pieces.occupied[side]
    cdef int square
    clear_squad(squad)
    while waiting:
        square = pop_lowest(&waiting)
        enlist(squad, course, pieces.kind_at[square], square)


cdef inline Lanes dilate(Lanes squares) noexcept nogil:
    """Keeping the squares themselves is harmless: it amounts to leaving a colour unspent."""
    cdef Lanes row = squares | squares << 1 | squares >> 1
    return row | row << 8 | row >> 8


cdef inline Lanes reach_of_four(const Squad* squad, int first, Bitboard enemy, Lanes* passed) noexcept nogil:
    """`passed` gets the squares of the first two steps: an enemy on any other square cannot change the reach."""
    cdef Lanes free = spread(~enemy), ring = load_lanes(&squad.ring[first])
    cdef Lanes a = load_lanes(&squad.enterable[0][first])
    cdef Lanes b = load_lanes(&squad.enterable[1][first])
    cdef Lanes c = load_lanes(&squad.enterable[2][first])
    cdef Lanes after_a = dilate(ring & a & free)
    cdef Lanes after_b = dilate(ring & b & free)
    cdef Lanes after_c = dilate(ring & c & free)
    cdef Lanes by_ab = after_a & b | after_b & a
    cdef Lanes by_ac = after_a & c | after_c & a
    cdef Lanes by_bc = after_b & c | after_c & b
    passed[0] = ring & (a | b | c) | by_ab | by_ac | by_bc
    return passed[0] | dilate(by_ab & free) & c | dilate(by_ac & free) & b | dilate(by_bc & free) & a


cdef inline void reach_of_all(const Squad* squad, Bitboard enemy, Bitboard* reach) noexcept nogil:
    cdef Lanes passed
    cdef int first
    for first in range(0, squad.size, 4):
        store_lanes(&reach[first], reach_of_four(squad, first, enemy, &passed))


cdef inline void survey(State* state, const Course* course) noexcept nogil:
    cdef Squad squads[2]
    cdef Bitboard once, twice, reach
    cdef int side, i
    if state.surveyed:
        return
    state.surveyed = True
    for side in range(2):
        muster(&squads[side], course, &state.pieces, side)
    for side in range(2):
        reach_of_all(&squads[side], state.pieces.occupied[side ^ 1], state.survey.reach[side])
    for side in range(2):
        once = twice = 0
        for i in range(squads[side].size):
            reach = state.survey.reach[side][i] & ~bit(squads[side].square[i])
            state.survey.reach[side][i] = reach
            twice |= once & reach
            once |= reach
        state.survey.once[side] = once
        state.survey.twice[side] = twice
