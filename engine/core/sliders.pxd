# Attacks along the lines of an 8x8 board, where a1 is square 0 and h1 square 7. A blocker's square is included.

from tilefish.engine.core.bits cimport HAS_PEXT, Bitboard, bit, highest, pext

cdef struct Line:
    Bitboard below
    Bitboard above

cdef struct Lookup:
    Bitboard blockers
    const Bitboard* attacks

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


cdef inline Bitboard rook_attacks(int square, Bitboard occupied) noexcept nogil:
    if HAS_PEXT:
        return sliders.rook[square].attacks[pext(occupied, sliders.rook[square].blockers)]
    return line_attacks(&sliders.lines[square][0], occupied) | line_attacks(&sliders.lines[square][1], occupied)


cdef inline Bitboard bishop_attacks(int square, Bitboard occupied) noexcept nogil:
    if HAS_PEXT:
        return sliders.bishop[square].attacks[pext(occupied, sliders.bishop[square].blockers)]
    return line_attacks(&sliders.lines[square][2], occupied) | line_attacks(&sliders.lines[square][3], occupied)


cdef inline Bitboard queen_attacks(int square, Bitboard occupied) noexcept nogil:
    return rook_attacks(square, occupied) | bishop_attacks(square, occupied)
