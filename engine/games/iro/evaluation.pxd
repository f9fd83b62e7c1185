# What Iro's positions and moves are worth: how far each piece is from the goal, and who can stop it.

from tilefish.engine.core.bits cimport Bitboard, has, pop_lowest, popcount
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.iro.state cimport (
    FAR, Course, State, Weights, goal_of, incoming_kind, is_swap, origin_of, target_of,
)

cdef enum:
    PIECE = 200  # in exchanges
    WINNING_MOVE = 5000

# Where one side's pieces could threaten the goal after their next move.
cdef struct Prospects:
    int worth
    Bitboard entries
    Bitboard double_entries


cdef inline int piece_worth(const Weights* weights, int distance, int squares_reached) noexcept nogil:
    cdef int closeness = weights.closeness[distance - 1] if 0 < distance < FAR else 0
    return weights.piece + closeness + weights.reached_square * squares_reached


cdef inline Prospects prospects_of(const State* state, const Course* course, int side) noexcept nogil:
    cdef Bitboard own = state.pieces.occupied[side], waiting = own, entries
    cdef Prospects found = Prospects(0, 0, 0)
    cdef int i = 0, square, kind
    while waiting:
        square = pop_lowest(&waiting)
        kind = state.pieces.kind_at[square]
        entries = state.survey.reach[side][i] & course.within[side][kind][1] & ~own
        found.worth += course.worth[side][kind][square]
        found.double_entries |= found.entries & entries
        found.entries |= entries
        i += 1
    return found


cdef inline int side_score(const State* state, const Course* course, int side) noexcept nogil:
    cdef Prospects prospects = prospects_of(state, course, side)
    cdef Bitboard covered = state.survey.once[side], guarded = state.survey.once[side ^ 1]
    return (
        prospects.worth
        + course.weights.covered_square * popcount(covered)
        + course.weights.contested_entry * popcount(prospects.entries)
        + course.weights.free_entry * min(popcount(prospects.entries & ~guarded), 3)
        + course.weights.uncovered_launch * popcount(course.any_launch[side] & ~guarded)
        + course.weights.loose_piece * popcount(state.pieces.occupied[side ^ 1] & covered & ~guarded)
    )


cdef inline int score_position(const State* state, const Course* course) noexcept nogil:
    cdef int side = state.head.side
    return course.weights.tempo + side_score(state, course, side) - side_score(state, course, side ^ 1)


cdef inline int exchange_gain(const State* state, const Course* course, Move move) noexcept nogil:
    """All pieces are worth the same, so a square goes to whoever has more pieces bearing on it."""
    cdef int side = state.head.side, target = target_of(move), balance = 0, i
    if is_swap(move):
        return 0
    if has(goal_of(side), target):
        return WINNING_MOVE
    cdef int gain = PIECE if has(state.pieces.occupied[side ^ 1], target) else 0
    if not has(state.survey.once[side ^ 1], target):
        return gain + (2 * PIECE if has(course.within[side][state.pieces.kind_at[origin_of(move)]][1], target) else 0)
    for i in range(popcount(state.pieces.occupied[side])):
        balance += has(state.survey.reach[side][i], target)
    for i in range(popcount(state.pieces.occupied[side ^ 1])):
        balance -= has(state.survey.reach[side ^ 1][i], target)
    return gain if balance > 0 else gain - PIECE


cdef inline int rate_move(const State* state, const Course* course, Move move) noexcept nogil:
    cdef int side = state.head.side, target = target_of(move)
    cdef int origin = target if is_swap(move) else origin_of(move)
    cdef int old_kind = state.pieces.kind_at[origin]
    cdef int kind = incoming_kind(move) if is_swap(move) else old_kind
    cdef int rating = course.worth[side][kind][target] - course.worth[side][old_kind][origin]
    cdef Bitboard attacked = state.survey.once[side ^ 1]
    if is_swap(move):
        return 2 * rating - 60
    rating += PIECE * has(state.pieces.occupied[side ^ 1], target)
    rating += 80 * has(attacked & ~state.survey.once[side], origin)
    return rating - 150 * has(attacked & ~state.survey.twice[side], target) - 30 * has(attacked, target)
