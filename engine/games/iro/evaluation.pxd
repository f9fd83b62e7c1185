# What Iro's positions and moves are worth: how far each piece is from the goal, and who can stop it.

from libc.stdint cimport int16_t

from tilefish.engine.core.bits cimport Bitboard, Lanes, has, load_lanes, popcount, spread, sum_lanes, unite
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.iro.state cimport (
    FAR, PIECES, Course, State, Weights, goal_of, incoming_kind, is_swap, origin_of, target_of,
)

cdef enum:
    PIECE = 200  # in exchanges
    WINNING_MOVE = 5000


cdef inline int piece_worth(const Weights* weights, int distance, int squares_reached) noexcept nogil:
    cdef int closeness = weights.closeness[distance - 1] if 0 < distance < FAR else 0
    return weights.piece + closeness + weights.reached_square * squares_reached


cdef inline Bitboard entries_of(const State* state, const Course* course, int side) noexcept nogil:
    """Where one side's pieces could threaten the goal after their next move."""
    cdef Lanes entries = spread(0)
    cdef int first
    for first in range(0, PIECES, 4):
        entries |= load_lanes(&state.survey.reach[side][first]) & load_lanes(&course.launch[side][first])
    return unite(entries) & ~state.pieces.occupied[side]


cdef inline int side_score(const State* state, const Course* course, int side) noexcept nogil:
    cdef Bitboard entries = entries_of(state, course, side)
    cdef Bitboard covered = state.survey.once[side], guarded = state.survey.once[side ^ 1]
    return (
        state.pieces.worth[side]
        + course.weights.covered_square * popcount(covered)
        + course.weights.contested_entry * popcount(entries)
        + course.weights.free_entry * min(popcount(entries & ~guarded), 3)
        + course.weights.uncovered_launch * popcount(course.any_launch[side] & ~guarded)
        + course.weights.loose_piece * popcount(state.pieces.occupied[side ^ 1] & covered & ~guarded)
    )


cdef inline int score_position(const State* state, const Course* course) noexcept nogil:
    cdef int side = state.head.side
    return course.weights.tempo + side_score(state, course, side) - side_score(state, course, side ^ 1)


cdef inline int exchange_gain(const State* state, const Course* course, Move move) noexcept nogil:
    """All pieces are worth the same, so a square goes to whoever has more pieces bearing on it."""
    cdef int side = state.head.side, target = target_of(move), first
    if is_swap(move):
        return 0
    if has(goal_of(side), target):
        return WINNING_MOVE
    cdef int gain = PIECE if has(state.pieces.occupied[side ^ 1], target) else 0
    if not has(state.survey.once[side ^ 1], target):
        return gain + (2 * PIECE if has(course.launch[side][state.pieces.kind_at[origin_of(move)]], target) else 0)
    if not has(state.survey.twice[side], target):
        return gain - PIECE
    cdef Lanes balance = spread(0)
    for first in range(0, PIECES, 4):
        balance += load_lanes(&state.survey.reach[side][first]) >> target & 1
        balance -= load_lanes(&state.survey.reach[side ^ 1][first]) >> target & 1
    return gain if <int>sum_lanes(balance) > 0 else gain - PIECE


cdef inline void rate(
    const State* state, const Course* course, const Move* moves, int count, int* ratings
) noexcept nogil:
    cdef size_t side = state.head.side, origin, target, kind, i
    cdef Bitboard enemy = state.pieces.occupied[side ^ 1], attacked = state.survey.once[side ^ 1]
    cdef Bitboard loose = attacked & ~state.survey.once[side], unsafe = attacked & ~state.survey.twice[side]
    cdef const int16_t* worth = &course.worth[side][0][0]
    cdef Move move
    for i in range(<size_t>count):
        move = moves[i]
        origin, target = origin_of(move), target_of(move)
        if is_swap(move):
            kind = state.pieces.kind_at[target]
            ratings[i] = 2 * (worth[64 * incoming_kind(move) + target] - worth[64 * kind + target]) - 60
            continue
        kind = state.pieces.kind_at[origin]
        ratings[i] = (
            worth[64 * kind + target] - worth[64 * kind + origin] + PIECE * has(enemy, target)
            + 80 * has(loose, origin) - 150 * has(unsafe, target) - 30 * has(attacked, target)
        )
