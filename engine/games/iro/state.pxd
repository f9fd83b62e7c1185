# Iro's six files lie on a board of eight. The two spare files soak up steps that leave the board.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint64_t

from tilefish.engine.core.bits cimport Bitboard
from tilefish.engine.core.position cimport WHITE, Header, Move

cdef enum:
    FILES = 6
    PIECES = 16
    MOST_ON_BOARD = 12
    FAR = 5  # distances to the goal are capped here

# See weights.py.
cdef struct Weights:
    int piece
    int closeness[FAR - 1]
    int reached_square
    int tempo
    int covered_square
    int contested_entry
    int free_entry
    int uncovered_launch
    int loose_piece

# What follows from the colouring alone.
cdef struct Course:
    Weights weights
    Bitboard colours[4]
    Bitboard enterable[3][PIECES]        # the squares of each of a piece's colours
    Bitboard ring[64]
    Bitboard within[2][PIECES][FAR]      # the squares at most n moves from the goal, were the board empty
    Bitboard launch[2][PIECES]           # those at most one move from it
    Bitboard any_launch[2]               # one move from the goal for some piece
    int16_t worth[2][PIECES][64]
    uint64_t keys[2][PIECES][64]

# Where the pieces can go, own pieces' squares included. A piece in the reserve reaches nothing.
cdef struct Survey:
    Bitboard reach[2][PIECES]
    Bitboard once[2]
    Bitboard twice[2]

cdef struct Pieces:
    Bitboard occupied[2]
    uint8_t kind_at[64]
    uint8_t square_of[2][PIECES]  # OFF_BOARD in the reserve
    uint16_t reserve[2]
    int worth[2]

cdef struct State:
    Header head
    Pieces pieces
    bint surveyed
    Survey survey  # a move copies only what lies before this


cdef inline Bitboard goal_of(int side) noexcept nogil:
    return 0x3F00000000000000ULL if side == WHITE else 0x3FULL


cdef inline int origin_of(Move move) noexcept nogil:
    return (move >> 6) & 63


cdef inline int target_of(Move move) noexcept nogil:
    return move & 63


cdef inline bint is_swap(Move move) noexcept nogil:
    return origin_of(move) & 7 >= FILES


cdef inline int incoming_kind(Move move) noexcept nogil:
    return (origin_of(move) >> 3) * 2 + (origin_of(move) & 1)


cdef inline int reserve_square(int kind) noexcept nogil:
    return (kind >> 1) * 8 + FILES + (kind & 1)


cdef inline int piece_fact(int side, int kind, int square) noexcept nogil:
    return (side * PIECES + kind) * 64 + square


cdef inline Bitboard reach_from(const State* state, int side, int square) noexcept nogil:
    return state.survey.reach[side][state.pieces.kind_at[square]]
