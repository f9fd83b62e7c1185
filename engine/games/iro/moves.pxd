# Listing and making Iro's moves. All but `make_move` need a surveyed state.

from tilefish.engine.core.bits cimport (
    OFF_BOARD, Bitboard, Lanes, bit, bits_of_squares, copy_words, filled_lanes, has, lane, load_lanes, pop_lowest,
    popcount, prefetch, spread, store_lanes, unite,
)
from tilefish.engine.core.position cimport CODE_MASK, MINOR, NOISY, Move, pass_turn, reset_clock
from tilefish.engine.games.iro.reach cimport Squad, clear_squad, enlist, reach_of_four
from tilefish.engine.games.iro.state cimport (
    MOST_ON_BOARD, PIECES, Course, Pieces, State, Survey, goal_of, incoming_kind, is_swap, origin_of, reach_from,
    reserve_square, target_of,
)


cdef inline Bitboard noisy_targets(const State* state, const Course* course, int square) noexcept nogil:
    """Captures, wins, and threats to win from a square that the enemy does not cover."""
    cdef int side = state.head.side
    cdef Bitboard launch = course.launch[side][state.pieces.kind_at[square]]
    return state.pieces.occupied[side ^ 1] | goal_of(side) | launch & ~state.survey.once[side ^ 1]


cdef inline int list_steps(
    const State* state, const Course* course, bint noisy, Bitboard allowed, Move* moves
) noexcept nogil:
    cdef Bitboard by_kind[PIECES]
    cdef int side = state.head.side, first, square
    cdef Lanes always_loud = spread(state.pieces.occupied[side ^ 1] | goal_of(side))
    cdef Lanes uncovered = spread(~state.survey.once[side ^ 1]), wanted = spread(allowed & ~state.pieces.occupied[side])
    cdef Lanes movers = spread(0), loud, found
    for first in range(0, PIECES, 4):
        loud = always_loud | load_lanes(&course.launch[side][first]) & uncovered
        found = load_lanes(&state.survey.reach[side][first]) & wanted & (loud if noisy else ~loud)
        store_lanes(&by_kind[first], found)
        movers |= bits_of_squares(&state.pieces.square_of[side][first]) & filled_lanes(found)

    cdef Bitboard waiting = unite(movers), targets
    cdef Move* end = moves
    while waiting:
        square = pop_lowest(&waiting)
        targets = by_kind[state.pieces.kind_at[square]]
        while targets:
            end[0] = square << 6 | pop_lowest(&targets) | (NOISY if noisy else 0)
            end += 1
    return end - moves


cdef inline int list_swaps(const State* state, Move* moves) noexcept nogil:
    """Each piece of the reserve for each on the board. It may write a few places beyond the last."""
    cdef Bitboard reserve = state.pieces.reserve[state.head.side], own = state.pieces.occupied[state.head.side]
    cdef Move targets[MOST_ON_BOARD]
    cdef int on_board = popcount(own), count = 0, i
    cdef Move swap
    for i in range(MOST_ON_BOARD):
        targets[i] = pop_lowest(&own) if own else 0
    while reserve:
        swap = reserve_square(pop_lowest(&reserve)) << 6 | MINOR
        for i in range(MOST_ON_BOARD):
            (moves + count)[i] = swap | targets[i]
        count += on_board
    return count


cdef inline bint is_listed(const State* state, const Course* course, Move move) noexcept nogil:
    cdef int side = state.head.side, origin = origin_of(move), target = target_of(move)
    cdef Bitboard own = state.pieces.occupied[side]
    if is_swap(move):
        return has(own, target) and has(state.pieces.reserve[side], incoming_kind(move))
    if not has(own, origin) or not has(reach_from(state, side, origin) & ~own, target):
        return False
    return has(noisy_targets(state, course, origin), target) == (move != move & CODE_MASK)


cdef inline Bitboard stopping_squares(const State* state, const Course* course) noexcept nogil:
    """The squares on which a piece would capture, or might block, every enemy piece that reaches the goal."""
    cdef int enemy = state.head.side ^ 1, square
    cdef Bitboard waiting = state.pieces.occupied[enemy], squares = ~goal_of(enemy)
    cdef Squad runner
    cdef Lanes passed
    while waiting:
        square = pop_lowest(&waiting)
        if reach_from(state, enemy, square) & goal_of(enemy):
            clear_squad(&runner)
            enlist(&runner, course, state.pieces.kind_at[square], square)
            reach_of_four(&runner, 0, state.pieces.occupied[enemy ^ 1], &passed)
            squares &= lane(passed, 0) | bit(square)
    return squares


cdef inline bint can_take_last_piece(const State* state, int side) noexcept nogil:
    cdef Bitboard enemy = state.pieces.occupied[side ^ 1]
    return popcount(enemy) == 1 and enemy & state.survey.once[side] != 0


cdef inline void retire(State* state, const Course* course, size_t side, size_t kind, size_t square) noexcept nogil:
    state.pieces.square_of[side][kind] = OFF_BOARD
    state.pieces.reserve[side] ^= 1 << kind
    state.pieces.worth[side] -= course.worth[side][kind][square]
    state.head.key ^= course.keys[side][kind][square]


cdef inline void deploy(State* state, const Course* course, size_t side, size_t kind, size_t square) noexcept nogil:
    state.pieces.kind_at[square] = kind
    state.pieces.square_of[side][kind] = square
    state.pieces.reserve[side] ^= 1 << kind
    state.pieces.worth[side] += course.worth[side][kind][square]
    state.head.key ^= course.keys[side][kind][square]


cdef inline bint has_won(const Pieces* pieces, int side) noexcept nogil:
    return pieces.occupied[side] & goal_of(side) != 0 or pieces.occupied[side ^ 1] == 0


cdef inline void prefetch_piece(const Course* course, size_t side, size_t kind, size_t square) noexcept nogil:
    prefetch(&course.worth[side][kind][square])
    prefetch(&course.keys[side][kind][square])


cdef inline void prefetch_move(const State* state, const Course* course, Move move) noexcept nogil:
    cdef size_t side = state.head.side, origin = origin_of(move), target = target_of(move)
    cdef size_t kind = incoming_kind(move) if is_swap(move) else state.pieces.kind_at[origin]
    prefetch_piece(course, side, kind, origin)
    prefetch_piece(course, side, kind, target)
    prefetch_piece(course, has(state.pieces.occupied[1], target), state.pieces.kind_at[target], target)


cdef inline void make_move(const State* before, State* state, const Course* course, Move move) noexcept nogil:
    cdef size_t side = before.head.side, origin = origin_of(move), target = target_of(move)
    copy_words(state, before, sizeof(State) - sizeof(Survey))
    state.surveyed = False
    pass_turn(&state.head)
    if is_swap(move):
        retire(state, course, side, before.pieces.kind_at[target], target)
        deploy(state, course, side, incoming_kind(move), target)
        return
    if has(before.pieces.occupied[side ^ 1], target):
        state.pieces.occupied[side ^ 1] ^= bit(target)
        retire(state, course, side ^ 1, before.pieces.kind_at[target], target)
        reset_clock(&state.head)
    cdef size_t kind = before.pieces.kind_at[origin]
    state.head.key ^= course.keys[side][kind][origin] ^ course.keys[side][kind][target]
    state.pieces.worth[side] += course.worth[side][kind][target] - course.worth[side][kind][origin]
    state.pieces.occupied[side] ^= bit(origin) | bit(target)
    state.pieces.kind_at[target] = kind
    state.pieces.square_of[side][kind] = target
    if has_won(&state.pieces, side):
        state.head.winner = side
