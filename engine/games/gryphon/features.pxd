# The network's inputs. A faction piece shows on the board of the piece it stands in for, and on one for its kind.

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport Bitboard, bit, pop_lowest
from tilefish.engine.games.gryphon.state cimport State, fairies
from tilefish.engine.games.gryphon.tables cimport FAIRY, KING, PAWN, Piece, Rules

cdef enum:
    ROLE_PLANES = 2 * 6
    KIND_BOARDS = 12  # the kinds of a larger roster share them
    FACT_PLANES = 2
    # A side's facts: its two castling rights, its checks left, and levels 2 and 3 of each kind on the board.
    CHECKS_BIT = 2
    LEVEL_BIT = 8


cdef inline int count_board_planes(const Rules* rules) noexcept nogil:
    return ROLE_PLANES + 2 * KIND_BOARDS * rules.extra_wins


cdef inline void write_planes(const Rules* rules, const State* state, uint64_t* planes) noexcept nogil:
    cdef uint64_t* facts = planes + count_board_planes(rules)
    cdef Bitboard others = fairies(state)
    cdef const Piece* piece
    cdef int side, role, square, kind
    for side in range(2):
        for role in range(PAWN, KING + 1):
            planes[2 * (role - PAWN) + side] = state.groups[role] & state.sides[side]
        facts[side] = state.castling >> 2 * side & 3
    if not rules.extra_wins:
        return
    for kind in range(2 * KIND_BOARDS):
        planes[ROLE_PLANES + kind] = 0
    for side in range(2):
        facts[side] |= bit(CHECKS_BIT + state.checks_left[side])
    while others:
        square = pop_lowest(&others)
        piece = &rules.pieces[state.board[square]]
        side = state.board[square] & 1
        kind = ((state.board[square] >> 1) - FAIRY) % KIND_BOARDS
        planes[2 * (piece.role - PAWN) + side] |= bit(square)
        planes[ROLE_PLANES + 2 * kind + side] |= bit(square)
        facts[side] |= <uint64_t>(piece.level - 1) << LEVEL_BIT + 2 * kind
