# What the searches ask about moves before they make them.

from tilefish.engine.core.bits cimport Bitboard, bit, has, lowest, pop_lowest
from tilefish.engine.core.position cimport MINOR, NOISY, Move
from tilefish.engine.core.sliders cimport bishop_attacks, rook_attacks
from tilefish.engine.games.gryphon.movegen.attacks cimport (
    Aim, hitting, leash, origins_of, standard_snipers_hitting, take_aim,
)
from tilefish.engine.games.gryphon.movegen.geometry cimport HILL, around, geometry, pawn_attacks, several
from tilefish.engine.games.gryphon.movegen.moves cimport (
    KingTargets, PawnTargets, king_targets, pawn_targets, piece_targets,
)
from tilefish.engine.games.gryphon.movegen.state cimport (
    State, fairies, occupancy, origin_of, piece_on, promotion_of, target_of,
)
from tilefish.engine.games.gryphon.movegen.tables cimport (
    ARMOUR, BISHOP, ELUSIVE, FULL_PHASE, GROUPS, KING, KNIGHT, PAWN, QUEEN, ROOK, Pair, Piece, Rules, end_game,
    middle_game, taper,
)

cdef enum:
    WIN = 3000  # a move that ends the game, as if it took this much
    CASTLING_RATING = 50
    CHECK_RATING = 60
    ESCAPE_RATING = 40
    BLUNDER_RATING = -70
    MINOR_RATING = -100


cdef inline bint wins_next(const Rules* rules, const State* state, bint fairy) noexcept nogil:
    """Sees every step onto the Hill, and a last check if it is direct; for that it needs the restraints."""
    cdef int square, side = state.head.side, enemy_king = state.king[side ^ 1]
    cdef KingTargets king
    if has(around(HILL), state.king[side]):
        king = king_targets(rules, state, side, HILL, fairy)
        if (king.steps | king.escorts) & HILL:
            return True
    if state.checks_left[side] > 1:
        return False
    cdef Bitboard pawns = state.sides[side] & state.groups[PAWN]
    cdef Bitboard unpinned = pawns & ~state.restraints.pinned
    cdef PawnTargets pawn = pawn_targets(state, side, unpinned, state.restraints.evasions, fairy)
    if (pawn.steps | pawn.double_steps | pawn.westward | pawn.eastward) & geometry.pawn[side ^ 1][enemy_king]:
        return True
    cdef Bitboard pieces = state.sides[side] & ~pawns & ~state.groups[KING]
    while pieces:
        square = pop_lowest(&pieces)
        if (piece_targets(rules, state, side, square, fairy) & leash(state, side, square)
                & origins_of(piece_on(rules, state, square), enemy_king, occupancy(state))):
            return True
    return False


cdef inline int material_gain(const Rules* rules, const State* state, Move move) noexcept nogil:
    cdef int target = target_of(move), pawn = rules.pieces[2 * PAWN].value
    cdef int gain = piece_on(rules, state, target).value
    if promotion_of(move):
        return gain + rules.pieces[2 * promotion_of(move)].value - pawn
    return pawn if target == state.en_passant and state.board[origin_of(move)] >> 1 == PAWN else gain


cdef inline int extra_gain(const Rules* rules, const State* state, Move move) noexcept nogil:
    """What a noisy move does towards the extra wins."""
    cdef int side = state.head.side, origin = origin_of(move), target = target_of(move)
    cdef int code = 2 * promotion_of(move) + side if promotion_of(move) else state.board[origin]
    cdef int left = state.checks_left[side]
    if target == state.king[side] or origin == state.king[side] and has(HILL, target):
        return WIN
    if state.board[target] and not several(state.sides[side ^ 1] ^ bit(target)):
        return WIN
    if not has(origins_of(rules.pieces[code], state.king[side ^ 1], occupancy(state)), target):
        return 0
    if left == 1:
        return WIN
    return taper(rules.weights.checks_left[left - 2] - rules.weights.checks_left[left - 1], state.phase)


cdef inline int gain_of(const Rules* rules, const State* state, Move move) noexcept nogil:
    if rules.extra_wins and move & NOISY:
        return material_gain(rules, state, move) + extra_gain(rules, state, move)
    return material_gain(rules, state, move)


cdef inline int rate_quiet(const Rules* rules, const State* state, Move move, Bitboard perilous) noexcept nogil:
    """`perilous` is what the enemy's pawns attack."""
    cdef int origin = origin_of(move), target = target_of(move)
    cdef const Piece* piece = piece_on(rules, state, origin)
    cdef Pair change = piece.placement[target] - piece.placement[origin]
    cdef int rating = middle_game(change) if 2 * state.phase > FULL_PHASE else end_game(change)
    if move & MINOR:
        return MINOR_RATING
    if piece.group == KING and (target == origin + 2 or target == origin - 2):
        return CASTLING_RATING
    if piece.group != PAWN and piece.group != ARMOUR:
        rating += ESCAPE_RATING * has(perilous, origin) + BLUNDER_RATING * has(perilous, target)
    return rating


cdef inline void find_checking_squares(const State* state, int enemy, Bitboard* squares) noexcept nogil:
    """For each standard piece. Only chess needs them: with the extra wins, a check is noisy."""
    cdef int king = state.king[enemy]
    squares[PAWN] = geometry.pawn[enemy][king]
    squares[KNIGHT] = geometry.knight[king]
    squares[BISHOP] = bishop_attacks(king, occupancy(state))
    squares[ROOK] = rook_attacks(king, occupancy(state))
    squares[QUEEN] = squares[BISHOP] | squares[ROOK]
    squares[KING] = 0


cdef inline void rate(
    const Rules* rules, const State* state, const Move* moves, int count, int* ratings
) noexcept nogil:
    cdef int i, enemy = state.head.side ^ 1
    cdef Bitboard perilous = pawn_attacks(enemy, state.sides[enemy] & state.groups[PAWN])
    cdef Bitboard checking[GROUPS]
    cdef bint seek_checks = not rules.extra_wins and count and not moves[count - 1] & NOISY
    if seek_checks:
        find_checking_squares(state, enemy, checking)
    for i in range(count):
        if moves[i] & NOISY:
            ratings[i] = gain_of(rules, state, moves[i]) - (piece_on(rules, state, origin_of(moves[i])).value >> 4)
        else:
            ratings[i] = rate_quiet(rules, state, moves[i], perilous)
            if seek_checks:
                ratings[i] += CHECK_RATING * has(checking[state.board[origin_of(moves[i])] >> 1], target_of(moves[i]))


cdef inline int cheapest(const Rules* rules, const State* state, Bitboard pieces, bint fairy) noexcept nogil:
    """The square of the least valuable of these pieces, the King last."""
    cdef Bitboard others = pieces & fairies(state) if fairy else 0
    cdef Bitboard kind, least = pieces
    cdef int group, square
    for group in range(QUEEN, PAWN - 1, -1):  # downwards, so that no branch is needed
        kind = pieces & state.groups[group]
        least = kind if kind else least
    cdef int best = lowest(least)
    while others:
        square = pop_lowest(&others)
        if state.board[best] >> 1 == KING or piece_on(rules, state, square).value < piece_on(rules, state, best).value:
            best = square
    return best


cdef inline int settle_exchange(
    const Rules* rules, const State* state, Move move, int low, int high, bint fairy
) noexcept nogil:
    """The static exchange evaluation, clamped. Each side in turn recaptures with its cheapest piece, or stops.

    `balance` and the bounds are seen by the side that has just captured.
    """
    cdef int side = state.head.side, origin = origin_of(move), target = target_of(move)
    cdef const Piece* exposed = rules.pieces[2 * promotion_of(move) or state.board[origin]]
    cdef int balance = gain_of(rules, state, move)
    if balance <= low or balance >= WIN or exposed.group == KING or target == state.king[side]:
        return max(min(balance, high), low)
    high = min(high, balance)
    if balance - exposed.value >= high:
        return high

    cdef Bitboard takers, occupied = occupancy(state) & ~bit(origin) & ~bit(target)
    if exposed.group == PAWN and state.en_passant and target == state.en_passant:
        occupied ^= bit(target ^ 8)
    cdef Aim aim = take_aim(rules, state, target, occupied, fairy)
    aim.snipers &= fairies(state) if fairy else 0
    while True:
        takers = hitting(aim, target, occupied & state.sides[side ^ 1], occupied)
        takers |= standard_snipers_hitting(state, target, occupied) & occupied & state.sides[side ^ 1]
        if fairy and exposed.group == ARMOUR:
            takers &= ~state.groups[PAWN]
        elif fairy and exposed.group == ELUSIVE:
            takers &= geometry.near[target]
        if not takers:
            break
        if exposed.group == KING:  # so its capture was illegal
            high = low
            break
        side ^= 1
        balance, low, high = exposed.value - balance, -high, -low
        high = max(min(high, balance), low)
        origin = cheapest(rules, state, takers, fairy)
        exposed = piece_on(rules, state, origin)
        if high == low or exposed.group != KING and balance - exposed.value >= high:
            break
        occupied ^= bit(origin)
    return high if side == state.head.side else -high
