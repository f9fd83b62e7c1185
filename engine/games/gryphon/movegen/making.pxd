# Makes a move on a copy of the state, and sees what it ends.

from tilefish.engine.core.bits cimport Bitboard, bit, copy_words, has
from tilefish.engine.core.position cimport UNDECIDED, Move, fact_key, pass_turn, reset_clock
from tilefish.engine.games.gryphon.movegen.attacks cimport checks_after, en_passant_takers, find_restraints
from tilefish.engine.games.gryphon.movegen.geometry cimport CASTLING_SQUARES, DARK_SQUARES, HILL, geometry, several
from tilefish.engine.games.gryphon.movegen.state cimport (
    CASTLING_FACT, CHECKS_FACT, EN_PASSANT_FACT, KINGSIDE, QUEENSIDE, Restraints, State, occupancy, origin_of,
    promotion_of, shift, straight_sliders, target_of, toggle,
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


cdef inline bint is_ordinary(const State* state, Move move) noexcept nogil:
    """Whether it is sure to have nothing to do with promotion, castling or its rights, or a chance of en passant."""
    cdef Bitboard touched = bit(origin_of(move)) | bit(target_of(move))
    return not (promotion_of(move) | state.en_passant or touched & CASTLING_SQUARES and state.castling)


cdef inline void move_piece(
    const Rules* rules, const State* before, State* state, size_t side, Move move, bint fairy, bint scored
) noexcept nogil:
    cdef size_t origin = origin_of(move), target = target_of(move)
    cdef size_t code = before.board[origin], victim = before.board[target]
    if victim:
        toggle(rules, state, victim, target, -1, scored)
    shift(rules, state, side, code, origin, target, scored)
    if fairy and victim >> 1 == KING:  # an escort
        toggle(rules, state, victim, origin, 1, scored)
        state.king[side] = origin
    elif victim or code >> 1 == PAWN:
        reset_clock(&state.head)
    if code >> 1 == KING:
        state.king[side] = target


cdef inline void finish_special_move(
    const Rules* rules, const State* before, State* state, size_t side, Move move, bint scored
) noexcept nogil:
    cdef int origin = origin_of(move), target = target_of(move), code = before.board[origin]
    cdef Bitboard touched = bit(origin) | bit(target)
    if promotion_of(move):
        toggle(rules, state, code, target, -1, scored)
        toggle(rules, state, 2 * promotion_of(move) + side, target, 1, scored)
    elif code >> 1 == PAWN and target == before.en_passant:
        toggle(rules, state, code ^ 1, target ^ 8, -1, scored)
    elif code >> 1 == KING and target == origin + 2:
        shift(rules, state, side, before.board[origin + 3], origin + 3, origin + 1, scored)
    elif code >> 1 == KING and target == origin - 2:
        shift(rules, state, side, before.board[origin - 4], origin - 4, origin - 1, scored)
    if before.en_passant:
        set_en_passant(state, 0)
    state.castling &= ~(rights_lost(touched) | rights_lost(touched >> 56) << 2)
    if scored:
        state.head.key ^= fact_key(CASTLING_FACT + before.castling, 0) ^ fact_key(CASTLING_FACT + state.castling, 0)


cdef inline void judge_extra_wins(State* state, size_t side) noexcept nogil:
    if state.checkers:
        state.head.key ^= fact_key(CHECKS_FACT + 4 * side + state.checks_left[side], 0)
        state.checks_left[side] -= 1
        state.head.key ^= fact_key(CHECKS_FACT + 4 * side + state.checks_left[side], 0)
    if has_extra_win(state, side):
        state.head.winner = side


cdef inline bint passes_pawn(const State* state, size_t side, Move move) noexcept nogil:
    """After a move: whether it was a pawn's double step past an enemy pawn."""
    cdef size_t target = target_of(move)
    return origin_of(move) ^ target == 16 and has(state.groups[PAWN], target) and (
        geometry.pawn[side][target ^ 8] & state.groups[PAWN] & state.sides[side ^ 1] != 0)


cdef inline void offer_en_passant(const Rules* rules, State* state, Move move) noexcept nogil:
    if state.head.winner == UNDECIDED and en_passant_takers(rules, state, state.head.side, target_of(move) ^ 8):
        set_en_passant(state, target_of(move) ^ 8)


cdef inline void make_ordinary_move(
    const Rules* rules, const State* before, State* state, size_t side, Move move, bint extra_wins
) noexcept nogil:
    """The quick way for most of a search's moves. The caller sees to `offer_en_passant`."""
    copy_words(state, before, sizeof(State) - sizeof(Restraints))
    pass_turn(&state.head)
    move_piece(rules, before, state, side, move, extra_wins, True)
    state.checkers = checks_after(rules, state, side, origin_of(move), target_of(move), extra_wins)
    state.restrained = False
    if extra_wins:
        judge_extra_wins(state, side)
    elif not state.groups[PAWN]:
        state.head.dead = lacks_material(state)


cdef inline void make_move(
    const Rules* rules, const State* before, State* state, size_t side, Move move, bint fairy, bint scored
) noexcept nogil:
    """Any move, with the restraints that follow. Perft's last plies are not `scored`: they need no key or score."""
    state[0] = before[0]
    pass_turn(&state.head)
    move_piece(rules, before, state, side, move, fairy, scored)
    if not is_ordinary(before, move):
        finish_special_move(rules, before, state, side, move, scored)
    find_restraints(rules, state, side ^ 1, fairy)
    if rules.extra_wins:
        judge_extra_wins(state, side)
    elif scored:
        state.head.dead = lacks_material(state)
    if passes_pawn(state, side, move):
        offer_en_passant(rules, state, move)
