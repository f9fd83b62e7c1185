# Makes a move on a copy of the state, and sees what it ends.

from tilefish.engine.core.bits cimport Bitboard, bit, has
from tilefish.engine.core.position cimport UNDECIDED, Move, fact_key, pass_turn, reset_clock
from tilefish.engine.games.gryphon.movegen.attacks cimport en_passant_takers, find_restraints
from tilefish.engine.games.gryphon.movegen.geometry cimport DARK_SQUARES, HILL, several
from tilefish.engine.games.gryphon.movegen.state cimport (
    CASTLING_FACT, CHECKS_FACT, EN_PASSANT_FACT, KINGSIDE, QUEENSIDE, State, occupancy, origin_of, promotion_of, shift,
    straight_sliders, target_of, toggle,
)
from tilefish.engine.games.gryphon.movegen.tables cimport BISHOP, KING, KNIGHT, PAWN, Rules


cdef inline int rights_lost(Bitboard home_rank) noexcept nogil:
    """The rights that end when these squares of a side's first rank are touched: e or h, and e or a."""
    return (home_rank & 0x90 != 0) * KINGSIDE | (home_rank & 0x11 != 0) * QUEENSIDE


cdef inline void set_en_passant(State* state, int square) noexcept nogil:
    state.head.key ^= fact_key(EN_PASSANT_FACT + (square or state.en_passant), 0)
    state.en_passant = square


cdef inline bint lacks_material(const State* state) noexcept nogil:
    cdef Bitboard bishops = state.groups[BISHOP]
    if state.groups[PAWN] | straight_sliders(state):
        return False
    if state.groups[KNIGHT]:
        return not several(occupancy(state) ^ state.groups[KING])
    return not bishops & DARK_SQUARES or not bishops & ~DARK_SQUARES


cdef inline bint has_extra_win(const State* state, int side) noexcept nogil:
    return has(HILL, state.king[side]) | (state.checks_left[side] == 0) | (not several(state.sides[side ^ 1]))


cdef inline void move_pieces(
    const Rules* rules, const State* before, State* state, int side, Move move, bint fairy, bint scored
) noexcept nogil:
    cdef int origin = origin_of(move), target = target_of(move)
    cdef int code = before.board[origin], victim = before.board[target]
    if victim:
        toggle(rules, state, victim, target, -1, scored)
    shift(rules, state, side, code, origin, target, scored)
    if fairy and victim >> 1 == KING:  # an escort
        toggle(rules, state, victim, origin, 1, scored)
        state.king[side] = origin
    elif victim:
        reset_clock(&state.head)

    if code >> 1 == PAWN:
        reset_clock(&state.head)
        if promotion_of(move):
            toggle(rules, state, code, target, -1, scored)
            toggle(rules, state, 2 * promotion_of(move) + side, target, 1, scored)
        elif target == state.en_passant:
            toggle(rules, state, code ^ 1, target ^ 8, -1, scored)
    elif code >> 1 == KING:
        state.king[side] = target
        if target == origin + 2:
            shift(rules, state, side, before.board[origin + 3], origin + 3, origin + 1, scored)
        elif target == origin - 2:
            shift(rules, state, side, before.board[origin - 4], origin - 4, origin - 1, scored)


cdef inline void make_move(
    const Rules* rules, const State* before, State* state, int side, Move move, bint fairy, bint scored
) noexcept nogil:
    cdef int origin = origin_of(move), target = target_of(move), rights
    cdef Bitboard touched = bit(origin) | bit(target)
    state[0] = before[0]
    pass_turn(&state.head)
    move_pieces(rules, before, state, side, move, fairy, scored)
    if before.en_passant:
        set_en_passant(state, 0)
    rights = before.castling & ~(rights_lost(touched) | rights_lost(touched >> 56) << 2)
    if rights != before.castling:
        state.head.key ^= fact_key(CASTLING_FACT + before.castling, 0) ^ fact_key(CASTLING_FACT + rights, 0)
        state.castling = rights

    find_restraints(rules, state, side ^ 1, fairy)
    if rules.extra_wins:
        if state.checkers:
            state.head.key ^= fact_key(CHECKS_FACT + 4 * side + state.checks_left[side], 0)
            state.checks_left[side] -= 1
            state.head.key ^= fact_key(CHECKS_FACT + 4 * side + state.checks_left[side], 0)
        if has_extra_win(state, side):
            state.head.winner = side
    elif scored:
        state.head.dead = lacks_material(state)

    if (before.board[origin] >> 1 == PAWN) & (origin ^ target == 16) and state.head.winner == UNDECIDED:
        if en_passant_takers(rules, state, side ^ 1, target ^ 8):
            set_en_passant(state, target ^ 8)
