# Listing and making Iro's moves. All but `make_move` need a surveyed state.

from tilefish.engine.core.bits cimport Bitboard, Lanes, bit, has, lane, pop_lowest, popcount
from tilefish.engine.core.position cimport CODE_MASK, MINOR, NOISY, Move, fact_key, pass_turn, reset_clock
from tilefish.engine.games.iro.reach cimport Squad, clear_squad, enlist, reach_of_four
from tilefish.engine.games.iro.state cimport (
    Course, Pieces, State, goal_of, incoming_kind, is_swap, origin_of, piece_fact, reach_from, reserve_square,
    target_of,
)


cdef inline Bitboard noisy_targets(const State* state, const Course* course, int square) noexcept nogil:
    """Captures, wins, and threats to win from a square that the enemy does not cover."""
    cdef int side = state.head.side
    cdef Bitboard launch = course.within[side][state.pieces.kind_at[square]][1]
    return state.pieces.occupied[side ^ 1] | goal_of(side) | launch & ~state.survey.once[side ^ 1]


cdef inline int list_steps(
    const State* state, const Course* course, bint noisy, Bitboard allowed, Move* moves
) noexcept nogil:
    cdef int side = state.head.side, count = 0, i = 0, square
    cdef Bitboard own = state.pieces.occupied[side], waiting = own, targets, loud
    while waiting:
        square = pop_lowest(&waiting)
        loud = noisy_targets(state, course, square)
        targets = state.survey.reach[side][i] & ~own & allowed & (loud if noisy else ~loud)
        i += 1
        while targets:
            moves[count] = square << 6 | pop_lowest(&targets) | (NOISY if noisy else 0)
            count += 1
    return count


cdef inline int list_swaps(const State* state, Move* moves) noexcept nogil:
    cdef Bitboard reserve = state.pieces.reserve[state.head.side], targets
    cdef int count = 0
    cdef Move swap
    while reserve:
        swap = reserve_square(pop_lowest(&reserve)) << 6 | MINOR
        targets = state.pieces.occupied[state.head.side]
        while targets:
            moves[count] = swap | pop_lowest(&targets)
            count += 1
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


cdef inline void retire(State* state, int side, int square) noexcept nogil:
    cdef int kind = state.pieces.kind_at[square]
    state.pieces.occupied[side] ^= bit(square)
    state.pieces.reserve[side] ^= 1 << kind
    state.head.key ^= fact_key(piece_fact(side, kind, square), 0)


cdef inline void deploy(State* state, int side, int kind, int square) noexcept nogil:
    state.pieces.kind_at[square] = kind
    state.pieces.occupied[side] ^= bit(square)
    state.pieces.reserve[side] ^= 1 << kind
    state.head.key ^= fact_key(piece_fact(side, kind, square), 0)


cdef inline bint has_won(const Pieces* pieces, int side) noexcept nogil:
    return pieces.occupied[side] & goal_of(side) != 0 or pieces.occupied[side ^ 1] == 0


cdef inline void make_move(const State* before, State* state, Move move) noexcept nogil:
    cdef int side = before.head.side, target = target_of(move)
    state.head = before.head
    state.pieces = before.pieces
    state.surveyed = False
    pass_turn(&state.head)
    if is_swap(move):
        retire(state, side, target)
        deploy(state, side, incoming_kind(move), target)
        return
    if has(before.pieces.occupied[side ^ 1], target):
        retire(state, side ^ 1, target)
        reset_clock(&state.head)
    retire(state, side, origin_of(move))
    deploy(state, side, before.pieces.kind_at[origin_of(move)], target)
    if has_won(&state.pieces, side):
        state.head.winner = side
