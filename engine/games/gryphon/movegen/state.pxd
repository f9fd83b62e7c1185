# A position's state. Helpers take a constant `fairy` flag, false when only standard pieces are on the board.

from libc.stdint cimport int16_t, uint8_t

from tilefish.engine.core.bits cimport Bitboard, bit
from tilefish.engine.core.position cimport Header, Move
from tilefish.engine.games.gryphon.movegen.tables cimport (
    ARMOUR, BISHOP, ELUSIVE, ESCORT, FAIRY, GROUPS, QUEEN, ROOK, Pair, Piece, Rules,
)

cdef enum:  # a side's castling rights; Black's are two bits higher
    KINGSIDE = 1
    QUEENSIDE = 2

cdef enum:  # numbers of facts for the key, after those of the pieces on their squares
    CASTLING_FACT = 1 << 12
    EN_PASSANT_FACT = 2 << 12
    CHECKS_FACT = 3 << 12

# What a check and pins leave the side to move.
cdef struct Restraints:
    Bitboard evasions  # where a piece other than the King may go
    Bitboard pinned
    Bitboard pinners
    Bitboard padding   # so that a state is whole cache lines

cdef struct State:
    Header head
    Bitboard sides[2]
    Bitboard groups[GROUPS]
    uint8_t board[64]  # codes
    Pair placement     # White's less Black's
    int16_t phase
    uint8_t king[2]
    uint8_t checks_left[2]
    uint8_t castling
    uint8_t en_passant  # 0 unless the capture is legal
    Bitboard checkers
    Bitboard restrained     # whether `restraints` are found; a node that lists no moves never needs them
    Restraints restraints   # a move copies only what lies before them


cdef inline Move new_move(int origin, int target) noexcept nogil:
    return origin | target << 6


cdef inline int origin_of(Move move) noexcept nogil:
    return move & 63


cdef inline int target_of(Move move) noexcept nogil:
    return move >> 6 & 63


cdef inline int promotion_of(Move move) noexcept nogil:
    return move >> 12 & 7


cdef inline Bitboard occupancy(const State* state) noexcept nogil:
    return state.sides[0] | state.sides[1]


cdef inline Bitboard fairies(const State* state) noexcept nogil:
    return state.groups[FAIRY] | state.groups[ESCORT] | state.groups[ELUSIVE] | state.groups[ARMOUR]


cdef inline Bitboard straight_sliders(const State* state) noexcept nogil:
    return state.groups[ROOK] | state.groups[QUEEN]


cdef inline Bitboard diagonal_sliders(const State* state) noexcept nogil:
    return state.groups[BISHOP] | state.groups[QUEEN]


cdef inline const Piece* piece_on(const Rules* rules, const State* state, size_t square) noexcept nogil:
    return rules.pieces[state.board[square]]


cdef inline void toggle(const Rules* rules, State* state, int code, int square, int sign, bint scored) noexcept nogil:
    """Puts a piece down (sign 1) or picks it up (-1). Perft's last plies need no key or score."""
    cdef const Piece* piece = rules.pieces[code]
    state.sides[code & 1] ^= bit(square)
    state.groups[piece.group] ^= bit(square)
    state.board[square] = code if sign > 0 else 0
    if scored:
        state.head.key ^= piece.keys[square]
        state.placement += sign * piece.advantage[square]
        state.phase += sign * piece.phase


cdef inline void shift(
    const Rules* rules, State* state, size_t side, size_t code, size_t origin, size_t target, bint scored
) noexcept nogil:
    """Moves a piece to an empty square."""
    cdef const Piece* piece = rules.pieces[code]
    state.sides[side] ^= bit(origin) | bit(target)
    state.groups[piece.group] ^= bit(origin) | bit(target)
    state.board[origin] = 0
    state.board[target] = code
    if scored:
        state.head.key ^= piece.keys[origin] ^ piece.keys[target]
        state.placement += piece.advantage[target] - piece.advantage[origin]
