# Gryphon Chess and chess for learners; docs/learning.md describes the planes and the actions.
# Black sees the board in a mirror, with its own back rank nearest.

from libc.stdint cimport uint16_t

from tilefish.engine.core.bits cimport Bitboard, pop_lowest
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.gryphon.movegen.state cimport (
    KINGSIDE, QUEENSIDE, State, occupancy, origin_of, promotion_of, target_of,
)
from tilefish.engine.games.gryphon.movegen.tables cimport FAIRY, KNIGHT, PAWN, QUEEN, Piece, Rules
from tilefish.engine.learning.planes cimport fill

cdef enum:
    ROLES = 6


cdef inline uint16_t action_of(Move move, int side) noexcept nogil:
    cdef int origin = origin_of(move) ^ 56 * side, target = target_of(move) ^ 56 * side, kind = promotion_of(move)
    if not kind or kind == QUEEN:
        return 64 * origin + target
    return 64 * 64 + 24 * (kind - KNIGHT) + 3 * (origin & 7) + target - origin - 7


cdef inline float* write_board(const Rules* rules, const State* state, float* planes) noexcept nogil:
    """Returns the plane after its last."""
    cdef int side = state.head.side, flip = 56 * side, square, code, owner
    cdef float* rights = planes + 64 * 2 * ROLES
    cdef float* extras = rights + 64 * 2
    cdef const Piece* piece
    cdef Bitboard waiting = occupancy(state)
    while waiting:
        square = pop_lowest(&waiting)
        code = state.board[square]
        piece = rules.pieces[code]
        planes[64 * (ROLES * (code & 1 ^ side) + piece.role - PAWN) + (square ^ flip)] = 1
        if code >= 2 * FAIRY:
            extras[square ^ flip] = (piece.level - 1) / <float>2
            extras[64 * (3 + (code >> 1) - FAIRY) + (square ^ flip)] = 1
    for owner in range(2):
        rights[56 * (owner ^ side) + 7] = state.castling >> 2 * owner & KINGSIDE != 0
        rights[56 * (owner ^ side)] = state.castling >> 2 * owner & QUEENSIDE != 0
        if rules.extra_wins:
            fill(extras + 64 * (1 + (owner ^ side)), 64, state.checks_left[owner] / <float>3)
    if state.en_passant:
        rights[64 + (state.en_passant ^ flip)] = 1
    return extras + 64 * (3 + rules.kinds - ROLES) * rules.extra_wins
