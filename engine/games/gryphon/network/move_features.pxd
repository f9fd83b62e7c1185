# Version 1 of what the policy of chess and of Gryphon Chess sees of a move.

from libc.stdint cimport uint16_t

from tilefish.engine.core.bits cimport Bitboard, bit, flip_ranks, has, popcount
from tilefish.engine.core.inputs cimport MoveInputs, digit
from tilefish.engine.core.position cimport MINOR, NOISY, Move
from tilefish.engine.core.sliders cimport queen_attacks, sliders
from tilefish.engine.games.gryphon.evaluation.armies cimport Armies
from tilefish.engine.games.gryphon.evaluation.both cimport Both, and_behind, backward, half, sideways, their
from tilefish.engine.games.gryphon.movegen.attacks cimport attacks_of, origins_of
from tilefish.engine.games.gryphon.movegen.geometry cimport HILL, around, distance, geometry
from tilefish.engine.games.gryphon.movegen.hints cimport settle_exchange
from tilefish.engine.games.gryphon.movegen.state cimport (
    State, occupancy, origin_of, piece_on, promotion_of, target_of,
)
from tilefish.engine.games.gryphon.movegen.tables cimport BISHOP, CODES, KING, KNIGHT, PAWN, QUEEN, ROOK, Piece, Rules

cdef enum:  # where each block of features starts
    ROLES = 7  # the first is a passed pawn
    SITUATION = 0
    ORIGIN = SITUATION + 2 * 9 * 3 * 3 * 3
    TARGET = ORIGIN + ROLES * 64
    SAFETY = TARGET + ROLES * 64
    GAIN = SAFETY + ROLES * 3 * 2 * 3 * 2 * 2
    THREATS = GAIN + 8 * 6 * 4
    KINGS = THREATS + ROLES * 2 * 3 * 3 * 3
    ACTIVITY = KINGS + ROLES * 6 * 3 * 2 * 2
    ALL_MOVE_FEATURES = ACTIVITY + CODES // 2 * 7 * 2 * 2

# The board as the mover sees it.
cdef struct Outlook:
    Bitboard covered, doubled, attacked, attacked_twice, enemy_checks, king_lines, enemy_king_lines, unopposed
    Bitboard guard_posts           # the enemy's checks, and the enemy King's ways to the Hill
    Bitboard useful                # squares that count as mobility
    Bitboard endangered            # the mover's pieces that stand to be lost
    Bitboard by_cheaper[KING + 1]  # for each role, the squares that lesser enemies attack,
    Bitboard dearer[KING + 1]      # and the enemies that are worth more
    int flip                       # brings the mover to the first rank, and the King to the left half

# The piece that moves, as it stood.
cdef struct Mover:
    const Piece* piece
    int origin, danger, mobility
    Bitboard occupied, attacks
    Bitboard aims       # where it would give check; for a King, the Hill
    Bitboard by_others  # what the rest of its side covers
    Bitboard duties     # attacked pieces that it alone guards


cdef inline Bitboard of_side(Both squares, int side) noexcept nogil:
    return flip_ranks(half(squares, 1)) if side else half(squares, 0)


cdef inline void take_outlook(const State* state, const Armies* armies, Outlook* view) noexcept nogil:
    cdef int side = state.head.side, enemy = side ^ 1, role
    cdef Both opposed = and_behind(backward(their(armies.roles[PAWN])))
    view.covered, view.doubled = of_side(armies.attacked, side), of_side(armies.attacked_twice, side)
    view.attacked, view.attacked_twice = of_side(armies.attacked, enemy), of_side(armies.attacked_twice, enemy)
    view.enemy_checks = of_side(armies.checks, enemy)
    view.guard_posts = view.enemy_checks | around(HILL) & sliders.ring[state.king[enemy]]
    view.king_lines = queen_attacks(state.king[side], occupancy(state))
    view.enemy_king_lines = queen_attacks(state.king[enemy], occupancy(state))
    view.unopposed = of_side(~(opposed | sideways(opposed)), side)
    view.flip = 56 * side | 7 * (state.king[side] >> 2 & 1)

    view.by_cheaper[PAWN] = view.by_cheaper[KING] = view.dearer[QUEEN] = 0
    view.by_cheaper[KNIGHT] = view.by_cheaper[BISHOP] = of_side(armies.attacks[PAWN], enemy)
    view.by_cheaper[ROOK] = view.by_cheaper[KNIGHT] | of_side(armies.attacks[KNIGHT] | armies.attacks[BISHOP], enemy)
    view.by_cheaper[QUEEN] = view.by_cheaper[ROOK] | of_side(armies.attacks[ROOK], enemy)
    view.dearer[ROOK] = of_side(armies.roles[QUEEN], enemy)
    view.dearer[KNIGHT] = view.dearer[BISHOP] = view.dearer[ROOK] | of_side(armies.roles[ROOK], enemy)
    view.dearer[PAWN] = view.dearer[KNIGHT] | of_side(armies.roles[KNIGHT] | armies.roles[BISHOP], enemy)
    view.dearer[KING] = of_side(armies.roles[PAWN], enemy)
    view.useful = ~(state.sides[side] | view.by_cheaper[KNIGHT])
    view.endangered = 0
    for role in range(PAWN, KING):
        view.endangered |= of_side(armies.roles[role], side) & (view.by_cheaper[role] | view.attacked & ~view.covered)


cdef inline int situation_of(const Rules* rules, const State* state, const Outlook* view) noexcept nogil:
    cdef int side = state.head.side, stage = min((popcount(occupancy(state)) - 1) >> 2, 7)
    if rules.extra_wins:
        stage = digit(max(state.checks_left[side] - 1, 0), max(state.checks_left[side ^ 1] - 1, 0), 3)
    cdef int number = 3 * (9 * (state.checkers != 0) + stage) + (view.endangered != 0)
    number += view.endangered & ~state.groups[PAWN] != 0
    number = 3 * number + (view.enemy_checks != 0) + (view.enemy_checks & ~view.covered != 0)
    cdef Bitboard prey = state.sides[side ^ 1] & view.covered
    return SITUATION + 3 * number + (prey != 0) + (prey & ~view.attacked != 0)


cdef inline void lift(
    const Rules* rules, const State* state, const Outlook* view, int origin, Mover* mover
) noexcept nogil:
    cdef int side = state.head.side
    mover.origin, mover.piece, mover.occupied = origin, piece_on(rules, state, origin), occupancy(state) ^ bit(origin)
    mover.attacks, mover.aims = geometry.pawn[side][origin], 0
    if mover.piece.role == KING:
        mover.attacks, mover.aims = sliders.ring[origin], HILL
    elif mover.piece.role != PAWN:
        mover.attacks = attacks_of(mover.piece, origin, mover.occupied)
        mover.aims = origins_of(mover.piece, state.king[side ^ 1], mover.occupied) & ~state.sides[side]
    mover.by_others = view.doubled | view.covered & ~mover.attacks
    mover.duties = mover.attacks & ~mover.by_others & view.attacked & state.sides[side]
    mover.danger = 2 * (has(view.attacked, origin) + has(view.endangered, origin)) + has(view.covered, origin)
    mover.mobility = popcount(mover.attacks & view.useful)


cdef inline void describe_move(
    const Rules* rules, const State* state, const Outlook* view, const Mover* mover, Move move, uint16_t* slots
) noexcept nogil:
    cdef int side = state.head.side, origin = mover.origin, target = target_of(move), gain = 0, number
    cdef int enemy_king = state.king[side ^ 1]
    cdef int role = mover.piece.role, seen = 0 if role == PAWN and has(view.unopposed, target) else role
    cdef Bitboard enemy = state.sides[side ^ 1] & ~bit(target), after = geometry.pawn[side][target]
    if role != PAWN:
        after = attacks_of(mover.piece, target, mover.occupied)
    cdef Bitboard checks = after & mover.aims, gained = after & ~mover.attacks
    slots[1], slots[2] = ORIGIN + 64 * seen + (origin ^ view.flip), TARGET + 64 * seen + (target ^ view.flip)

    number = 3 * (6 * seen + mover.danger) + has(view.attacked, target)
    number = 2 * (number + has(view.attacked_twice | view.by_cheaper[role], target)) + has(mover.by_others, target)
    slots[3] = SAFETY + 2 * number + (mover.duties & ~after != 0)

    if move & NOISY:
        gain = settle_exchange(rules, state, move, -400, 400, True)
    number = 6 + (move & MINOR == 0) if promotion_of(move) else 0
    number = number or (min(piece_on(rules, state, target).role, <int>QUEEN) if state.board[target] else 0)
    number = 6 * number + (gain > -400) + (gain > -150) + (gain > -40) + (gain > 40) + (gain > 250)
    slots[4] = GAIN + digit(number, max(state.checks_left[side], 1) * has(after, enemy_king), 4)

    number = digit(2 * seen + (after & enemy & view.dearer[role] != 0), popcount(after & enemy & ~view.attacked), 3)
    number = 3 * number + (checks != 0) + (checks & ~view.attacked != 0)
    slots[5] = THREATS + digit(number, popcount(after & sliders.ring[enemy_king]), 3)

    number = digit(seen, distance(target, enemy_king) - 1 if target != enemy_king else 0, 6)
    number = 3 * number + max(2 * has(view.king_lines, target), <int>has(view.king_lines, origin))
    number = 2 * (2 * number + has(view.enemy_king_lines, origin))
    slots[6] = KINGS + number + (gained & view.guard_posts != 0)

    number = digit(state.board[origin] >> 1, max(popcount(after & view.useful) - mover.mobility + 7, 0) >> 1, 7)
    number = 2 * (2 * number + (gained & view.endangered & ~bit(origin) != 0))
    slots[7] = ACTIVITY + number + (gained & enemy != 0)


cdef inline void describe_moves(
    const Rules* rules, const State* state, const Armies* armies, const Move* moves, int count, MoveInputs* inputs
) noexcept nogil:
    cdef Outlook view
    cdef Mover mover
    take_outlook(state, armies, &view)
    cdef int situation = situation_of(rules, state, &view), i
    for i in range(count):
        if i == 0 or origin_of(moves[i]) != mover.origin:
            lift(rules, state, &view, origin_of(moves[i]), &mover)
        inputs[i][0] = situation
        describe_move(rules, state, &view, &mover, moves[i], inputs[i])
