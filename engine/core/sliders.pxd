# Attacks along the lines of an 8x8 board, where a1 is square 0 and h1 square 7. A blocker's square is included.

from tilefish.engine.core.bits cimport Bitboard, bit, highest

cdef extern from "intrinsics.h" nogil:
    const bint USES_PEXT "TF_USES_PEXT"
    Bitboard pext "tf_pext"(Bitboard bits, Bitboard mask)

cdef struct Line:
    Bitboard below
    Bitboard above

cdef struct Lookup:
    Bitboard blockers
    const Bitboard* attacks
    Bitboard magic
    Bitboard shift

cdef struct Sliders:
    Lookup rook[64]
    Lookup bishop[64]
    Line lines[64][4]  # rank, file and the two diagonals
    Bitboard ring[64]
    Bitboard between[64][64]

cdef Sliders sliders


cdef inline Bitboard line_attacks(const Line* line, Bitboard occupied) noexcept nogil:
    cdef Bitboard above = line.above & occupied
    return (line.below | line.above) & (above ^ (above - bit(highest(line.below & occupied | 1))))


cdef inline size_t slot_of(const Lookup* lookup, Bitboard occupied) noexcept nogil:
    if USES_PEXT:
        return pext(occupied, lookup.blockers)
    return (occupied & lookup.blockers) * lookup.magic >> lookup.shift


cdef inline Bitboard rook_attacks(int square, Bitboard occupied) noexcept nogil:
    return sliders.rook[square].attacks[slot_of(&sliders.rook[square], occupied)]


cdef inline Bitboard bishop_attacks(int square, Bitboard occupied) noexcept nogil:
    return sliders.bishop[square].attacks[slot_of(&sliders.bishop[square], occupied)]


cdef inline Bitboard queen_attacks(int square, Bitboard occupied) noexcept nogil:
    return rook_attacks(square, occupied) | bishop_attacks(square, occupied)
