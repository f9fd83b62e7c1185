# A roster at given levels, compiled. It never changes, and all positions of a game share it.

from libc.stdint cimport int16_t, int32_t, uint32_t, uint64_t

from tilefish.engine.core.bits cimport Bitboard

# A piece's code is 2 * kind + side. A standard piece's kind is its group; the roster's kinds count on from FAIRY.
cdef enum:
    EMPTY
    PAWN
    KNIGHT
    BISHOP
    ROOK
    QUEEN
    KING
    FAIRY  # a faction piece with no ability
    ESCORT
    ELUSIVE
    ARMOUR
    GROUPS

cdef enum:
    CODES = 2 * 27  # a kind for each letter
    FULL_PHASE = 24

# A middle game's score in the low half, plus an ending's in the high half.
ctypedef int32_t Pair

cdef struct Reach:  # as in betza.py, for one square
    Bitboard slides
    Bitboard leaps
    Bitboard quiet_slides
    Bitboard quiet_leaps

cdef struct Approach:  # the squares from which one square is attacked, if the path is clear
    Bitboard slides
    Bitboard leaps

cdef struct Piece:
    int group
    int role  # the standard kind that it is or stands in for
    int level
    int value
    int phase
    bint flies
    Reach reach[64]
    Approach approach[64]
    uint64_t keys[64]
    Pair placement[64]  # with its value, for its owner
    Pair advantage[64]  # the same for White
    Pair mobility[64]   # by the number of useful squares

# The evaluation's terms; weights.py has their numbers.
cdef struct Weights:
    Pair tempo
    Pair passed[6]  # by the ranks that the pawn has come, as is `phalanx`
    Pair passed_free
    Pair passed_own_king
    Pair passed_enemy_king
    Pair phalanx[6]
    Pair supported
    Pair isolated
    Pair doubled
    Pair backward
    Pair bishop_pair
    Pair bishop_pawns  # for each pawn on its bishop's colour
    Pair open_file
    Pair half_open_file
    Pair outpost
    Pair pawn_threat
    Pair push_threat
    Pair minor_threat
    Pair rook_threat
    Pair hanging
    Pair king_pawn_contact
    Pair castling
    Pair shelter[3]      # a pawn one rank ahead of the King, two ranks ahead, and a file with none
    Pair hill_steps[3]   # for a King 1, 2 and 3 safe steps away
    Pair last_pieces[4]  # for a side with 1 to 4 pieces between it and a Rout

    # For 1, 2 and 3 checks still to give; chess uses the last.
    Pair checks_left[3]
    Pair exposure[3]  # for each square on the King's open lines
    Pair safe_checks[3]
    Pair unsafe_checks[3]
    int danger_floor[3]

    # These are added to the floor, and the sum is squared.
    int danger_hits[4]  # for each attack next to the King, by role
    int danger_weak
    int danger_check
    int danger_queen

cdef struct Rules:
    bint extra_wins
    int kinds
    uint64_t identity  # of the roster and the levels
    Weights weights
    Bitboard fairy_approaches[64]  # the squares from which any faction piece might attack one
    const Piece* pieces[CODES]


cdef class PieceTables:
    cdef Piece piece


cdef class Rulebook:
    cdef Rules rules
    cdef list tables  # keeps the pieces alive
    cdef readonly str letters  # by code
    cdef readonly dict levels


cdef inline int middle_game(Pair pair) noexcept nogil:
    return <int16_t>pair


cdef inline int end_game(Pair pair) noexcept nogil:
    return <int16_t>((<uint32_t>pair + 0x8000) >> 16)


cdef inline int taper(Pair pair, int phase) noexcept nogil:
    phase = min(phase, <int>FULL_PHASE)
    return (middle_game(pair) * phase + end_game(pair) * (FULL_PHASE - phase)) // FULL_PHASE
