# Lists legal moves. Noisy are captures and promotions, but not under-promotions; with the extra wins, so are a
# King's step onto the Hill and a direct check by any other piece.

from tilefish.engine.core.bits cimport Bitboard, bit, has, pop_lowest
from tilefish.engine.core.position cimport MINOR, NOISY, Move
from tilefish.engine.core.sliders cimport bishop_attacks, queen_attacks, rook_attacks
from tilefish.engine.games.gryphon.movegen.attacks cimport en_passant_takers, leash, origins_of, out_of_reach
from tilefish.engine.games.gryphon.movegen.geometry cimport END_RANKS, EVERYWHERE, HILL, geometry
from tilefish.engine.games.gryphon.movegen.moves cimport (
    KingTargets, PawnTargets, king_targets, pawn_targets, piece_targets,
)
from tilefish.engine.games.gryphon.movegen.state cimport State, fairies, new_move, occupancy, piece_on
from tilefish.engine.games.gryphon.movegen.tables cimport BISHOP, ESCORT, FAIRY, KNIGHT, PAWN, QUEEN, ROOK, Rules

cdef enum Kind:
    QUIET
    LOUD
    EITHER  # the flags then mean nothing


cdef inline Bitboard wanted(Kind kind, Bitboard loud) noexcept nogil:
    return EVERYWHERE if kind == EITHER else loud if kind == LOUD else ~loud


cdef inline Move* add_moves(Move* moves, int origin, Bitboard targets, Kind kind) noexcept nogil:
    while targets:
        moves[0] = new_move(origin, pop_lowest(&targets)) | (kind == LOUD) * NOISY
        moves += 1
    return moves


cdef inline Move* add_pawn_moves(Move* moves, int step, Bitboard targets, Bitboard loud, Kind kind) noexcept nogil:
    cdef Bitboard promotions = targets & END_RANKS
    cdef int target, promoted
    targets &= ~END_RANKS & wanted(kind, loud)
    while targets:
        target = pop_lowest(&targets)
        moves[0] = new_move(target - step, target) | (kind == LOUD) * NOISY
        moves += 1
    while promotions:
        target = pop_lowest(&promotions)
        for promoted in range(QUEEN if kind == LOUD else KNIGHT, QUEEN + (kind != QUIET)):
            moves[0] = new_move(target - step, target) | promoted << 12 | (NOISY if kind == LOUD else MINOR)
            moves += 1
    return moves


cdef inline Move* list_pawns(Move* moves, int side, PawnTargets targets, Bitboard loud, Kind kind) noexcept nogil:
    cdef int step = -8 if side else 8
    moves = add_pawn_moves(moves, step - 1, targets.westward, EVERYWHERE, kind)
    moves = add_pawn_moves(moves, step + 1, targets.eastward, EVERYWHERE, kind)
    moves = add_pawn_moves(moves, step, targets.steps, loud, kind)
    return add_pawn_moves(moves, 2 * step, targets.double_steps & ~END_RANKS, loud, kind)


cdef inline Move* list_group(
    const Rules* rules, const State* state, int group, Bitboard pieces, Move* moves, Kind kind, bint fairy
) noexcept nogil:
    cdef int square, side = state.head.side
    cdef Bitboard targets, loud, occupied = occupancy(state)
    while pieces:
        square = pop_lowest(&pieces)
        if group == FAIRY:
            targets = piece_targets(rules, state, side, square, fairy)
        else:
            targets = standard_attacks(group, square, occupied) & ~state.sides[side]
            targets &= ~out_of_reach(state, square, fairy)
        loud = occupied
        if rules.extra_wins and group == FAIRY:
            loud |= origins_of(piece_on(rules, state, square), state.king[side ^ 1], occupied)
        elif rules.extra_wins:
            loud |= standard_attacks(group, state.king[side ^ 1], occupied)
        moves = add_moves(moves, square, targets & leash(state, side, square) & wanted(kind, loud), kind)
    return moves


cdef inline Bitboard standard_attacks(int group, int square, Bitboard occupied) noexcept nogil:
    if group == KNIGHT:
        return geometry.knight[square]
    if group == BISHOP:
        return bishop_attacks(square, occupied)
    return rook_attacks(square, occupied) if group == ROOK else queen_attacks(square, occupied)


cdef inline Move* list_king(
    const Rules* rules, const State* state, Bitboard origins, Move* moves, Kind kind, bint fairy
) noexcept nogil:
    cdef int side = state.head.side, king = state.king[side]
    cdef Bitboard loud = state.sides[side ^ 1] | (HILL if rules.extra_wins else 0)
    cdef Bitboard steps = wanted(kind, loud) & ~state.sides[side] if has(origins, king) else 0
    cdef Bitboard escorts = wanted(kind, loud) & origins & state.groups[ESCORT] if fairy else 0
    cdef KingTargets targets = king_targets(rules, state, side, steps | escorts, fairy)
    escorts &= targets.escorts
    while escorts:
        moves = add_moves(moves, pop_lowest(&escorts), bit(king), kind)
    return add_moves(moves, king, targets.steps & steps, kind)


cdef inline int list_legal(
    const Rules* rules, const State* state, Bitboard origins, Move* first, Kind kind, bint fairy
) noexcept nogil:
    """The moves of the pieces on `origins`."""
    cdef int square, side = state.head.side
    cdef Bitboard ours = state.sides[side] & origins, pawns = ours & state.groups[PAWN]
    cdef Bitboard checks = geometry.pawn[side ^ 1][state.king[side ^ 1]] if rules.extra_wins else 0
    cdef Bitboard pieces = pawns & state.restraints.pinned
    cdef Move* moves = list_pawns(
        first, side, pawn_targets(state, side, pawns ^ pieces, state.restraints.evasions, fairy), checks, kind)
    while pieces:
        square = pop_lowest(&pieces)
        moves = list_pawns(
            moves, side, pawn_targets(state, side, bit(square), leash(state, side, square), fairy), checks, kind)
    if kind != QUIET and state.en_passant:
        pieces = pawns & en_passant_takers(rules, state, side, state.en_passant)
    while pieces:
        moves = add_moves(moves, pop_lowest(&pieces), bit(state.en_passant), kind)

    moves = list_group(rules, state, KNIGHT, ours & state.groups[KNIGHT], moves, kind, fairy)
    moves = list_group(rules, state, BISHOP, ours & state.groups[BISHOP], moves, kind, fairy)
    moves = list_group(rules, state, ROOK, ours & state.groups[ROOK], moves, kind, fairy)
    moves = list_group(rules, state, QUEEN, ours & state.groups[QUEEN], moves, kind, fairy)
    if fairy:
        moves = list_group(rules, state, FAIRY, ours & fairies(state), moves, kind, fairy)
    return list_king(rules, state, ours, moves, kind, fairy) - first
