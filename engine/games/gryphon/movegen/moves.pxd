# Legal moves as sets of target squares, and their count.

from tilefish.engine.core.bits cimport Bitboard, bit, pop_lowest, popcount
from tilefish.engine.core.sliders cimport bishop_attacks, rook_attacks, sliders
from tilefish.engine.games.gryphon.movegen.attacks cimport en_passant_takers, guarded, leash, moves_of, out_of_reach
from tilefish.engine.games.gryphon.movegen.geometry cimport END_RANKS, ahead, east, geometry, rank_of, west
from tilefish.engine.games.gryphon.movegen.state cimport (
    KINGSIDE, QUEENSIDE, State, diagonal_sliders, fairies, occupancy, piece_on, straight_sliders,
)
from tilefish.engine.games.gryphon.movegen.tables cimport ARMOUR, ESCORT, KNIGHT, PAWN, Rules

cdef enum:  # White's squares
    KINGSIDE_WALK = 0x60   # f1 and g1
    QUEENSIDE_WALK = 0x0C  # c1 and d1
    QUEENSIDE_GAP = 0x0E
    CASTLED = 0x44         # c1 and g1

cdef struct PawnTargets:
    Bitboard steps
    Bitboard double_steps
    Bitboard westward
    Bitboard eastward

cdef struct KingTargets:
    Bitboard steps  # castling too
    Bitboard escorts


cdef inline Bitboard home(int side, Bitboard squares) noexcept nogil:
    return squares << 56 * side


cdef inline PawnTargets pawn_targets(
    const State* state, int side, Bitboard pawns, Bitboard allowed, bint fairy
) noexcept nogil:
    cdef Bitboard empty = ~occupancy(state), front = ahead(side, pawns)
    cdef Bitboard prey = state.sides[side ^ 1] & allowed & ~(state.groups[ARMOUR] if fairy else 0)
    return PawnTargets(
        front & empty & allowed,
        ahead(side, front & empty & rank_of(side, 2)) & empty & allowed,
        west(front) & prey,
        east(front) & prey,
    )


cdef inline Bitboard castling_walks(const State* state, int side, Bitboard blockers) noexcept nogil:
    """The squares that the King would cross or land on, on the wings where it has the right and the room."""
    cdef int rights = state.castling >> 2 * side
    cdef Bitboard walks = 0
    if rights & KINGSIDE and not blockers & home(side, KINGSIDE_WALK):
        walks |= home(side, KINGSIDE_WALK)
    if rights & QUEENSIDE and not blockers & home(side, QUEENSIDE_GAP):
        walks |= home(side, QUEENSIDE_WALK)
    return walks


cdef inline Bitboard castlings(int side, Bitboard safe_walks) noexcept nogil:
    return safe_walks & home(side, CASTLED) & (safe_walks << 1 | safe_walks >> 1)


cdef inline KingTargets king_targets(
    const Rules* rules, const State* state, int side, Bitboard wanted, bint fairy
) noexcept nogil:
    """May leave out what is not `wanted`."""
    cdef int king = state.king[side]
    cdef Bitboard occupied = occupancy(state), ours = state.sides[side]
    cdef Bitboard steps = sliders.ring[king] & ~ours
    cdef Bitboard escorts = sliders.ring[king] & ours & state.groups[ESCORT] if fairy else 0
    cdef Bitboard walks = 0 if state.checkers else castling_walks(state, side, occupied)
    if not (steps | walks | escorts) & wanted:
        return KingTargets(0, 0)
    cdef Bitboard safe = ~guarded(rules, state, side ^ 1, steps | walks | escorts, occupied ^ bit(king), fairy)
    if escorts and state.checkers:  # the escort takes the King's place, and so shields what lies behind it
        escorts &= ~guarded(rules, state, side ^ 1, escorts, occupied, fairy)
    else:
        escorts &= safe
    return KingTargets(steps & safe | castlings(side, walks & safe), escorts)


cdef inline Bitboard piece_targets(
    const Rules* rules, const State* state, int side, int square, bint fairy
) noexcept nogil:
    """For any piece but a pawn or the King, before checks and pins."""
    cdef Bitboard prey = state.sides[side ^ 1] & ~out_of_reach(state, square, fairy)
    return moves_of(piece_on(rules, state, square), square, occupancy(state), prey)


cdef inline int count_pawn_targets(PawnTargets targets) noexcept nogil:
    cdef int count = (
        popcount(targets.steps | targets.double_steps) + popcount(targets.westward) + popcount(targets.eastward))
    if (targets.steps | targets.westward | targets.eastward) & END_RANKS:
        count += 3 * (popcount(targets.steps & END_RANKS) + popcount(targets.westward & END_RANKS)
                      + popcount(targets.eastward & END_RANKS))
    return count


cdef inline int count_legal(const Rules* rules, const State* state, int side, bint fairy) noexcept nogil:
    cdef Bitboard occupied = occupancy(state), free = state.sides[side] & ~state.restraints.pinned
    cdef Bitboard allowed = state.restraints.evasions & ~state.sides[side]
    cdef KingTargets king = king_targets(rules, state, side, ~(<Bitboard>0), fairy)
    cdef int square, count = popcount(king.steps | king.escorts)
    count += count_pawn_targets(pawn_targets(state, side, free & state.groups[PAWN], allowed, fairy))
    if state.en_passant:
        count += popcount(en_passant_takers(rules, state, side, state.en_passant))

    cdef Bitboard pieces = free & state.groups[KNIGHT]
    while pieces:
        count += popcount(geometry.knight[pop_lowest(&pieces)] & allowed)
    pieces = free & diagonal_sliders(state)
    while pieces:
        square = pop_lowest(&pieces)
        count += popcount(bishop_attacks(square, occupied) & allowed & ~out_of_reach(state, square, fairy))
    pieces = free & straight_sliders(state)
    while pieces:
        square = pop_lowest(&pieces)
        count += popcount(rook_attacks(square, occupied) & allowed & ~out_of_reach(state, square, fairy))
    pieces = free & fairies(state) if fairy else 0
    while pieces:
        count += popcount(piece_targets(rules, state, side, pop_lowest(&pieces), fairy) & allowed)

    pieces = state.restraints.pinned
    while pieces:
        square = pop_lowest(&pieces)
        allowed = leash(state, side, square)
        if state.board[square] >> 1 == PAWN:
            count += count_pawn_targets(pawn_targets(state, side, bit(square), allowed, fairy))
        else:
            count += popcount(piece_targets(rules, state, side, square, fairy) & allowed)
    return count
