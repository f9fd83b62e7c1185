# Where pieces can go, four at a time. A step is one dilation and a colour mask.

from libc.string cimport memset

from tilefish.engine.core.bits cimport (
    Bitboard, Lanes, bits_of_squares, copy_words, differing_bytes, load_lanes, lowest, pop_lowest, shared_by_lanes,
    spread, store_lanes, unite,
)
from tilefish.engine.games.iro.state cimport MOST_ON_BOARD, PIECES, Course, Pieces, State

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
        squad.enterable[colour][squad.size] = course.enterable[colour][kind]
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


cdef inline Lanes reach_through(Lanes ring, Lanes a, Lanes b, Lanes c, Bitboard enemy, Lanes* passed) noexcept nogil:
    """From the squares round four pieces, over their three colours.

    `passed` gets the squares of the first two steps: an enemy on any other square cannot change the reach.
    """
    cdef Lanes free = spread(~enemy)
    cdef Lanes after_a = dilate(ring & a & free)
    cdef Lanes after_b = dilate(ring & b & free)
    cdef Lanes after_c = dilate(ring & c & free)
    cdef Lanes by_ab = after_a & b | after_b & a
    cdef Lanes by_ac = after_a & c | after_c & a
    cdef Lanes by_bc = after_b & c | after_c & b
    passed[0] = ring & (a | b | c) | by_ab | by_ac | by_bc
    return passed[0] | dilate(by_ab & free) & c | dilate(by_ac & free) & b | dilate(by_bc & free) & a


cdef inline Lanes reach_of_four(const Squad* squad, int first, Bitboard enemy, Lanes* passed) noexcept nogil:
    cdef Lanes a = load_lanes(&squad.enterable[0][first])
    cdef Lanes b = load_lanes(&squad.enterable[1][first])
    cdef Lanes c = load_lanes(&squad.enterable[2][first])
    return reach_through(load_lanes(&squad.ring[first]), a, b, c, enemy, passed)


cdef inline void reach_of_all(const Squad* squad, Bitboard enemy, Bitboard* reach) noexcept nogil:
    cdef Lanes passed
    cdef int first
    for first in range(0, squad.size, 4):
        store_lanes(&reach[first], reach_of_four(squad, first, enemy, &passed))


cdef inline void survey_four_kinds(State* state, const Course* course, int side, int first) noexcept nogil:
    cdef Lanes standing = bits_of_squares(&state.pieces.square_of[side][first]), passed
    cdef Lanes a = load_lanes(&course.enterable[0][first])
    cdef Lanes b = load_lanes(&course.enterable[1][first])
    cdef Lanes c = load_lanes(&course.enterable[2][first])
    cdef Lanes reach = reach_through(dilate(standing), a, b, c, state.pieces.occupied[side ^ 1], &passed)
    store_lanes(&state.survey.reach[side][first], reach & ~standing)


cdef inline void survey_side(State* state, const State* known, const Course* course, int side) noexcept nogil:
    """Own pieces block nothing, so while the enemy's stand still only the pieces that moved reach anything new."""
    cdef unsigned moved
    cdef int first
    if known != NULL and known.pieces.occupied[side ^ 1] == state.pieces.occupied[side ^ 1]:
        copy_words(state.survey.reach[side], known.survey.reach[side], sizeof(state.survey.reach[side]))
        moved = differing_bytes(state.pieces.square_of[side], known.pieces.square_of[side])
        while moved:
            first = lowest(moved) & ~3
            survey_four_kinds(state, course, side, first)
            moved &= ~(15 << first)
    else:
        for first in range(0, PIECES, 4):
            survey_four_kinds(state, course, side, first)

    cdef Lanes once = spread(0), twice = spread(0), reach
    for first in range(0, PIECES, 4):
        reach = load_lanes(&state.survey.reach[side][first])
        twice |= once & reach
        once |= reach
    state.survey.once[side] = unite(once)
    state.survey.twice[side] = unite(twice) | shared_by_lanes(once)
