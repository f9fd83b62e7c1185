# The board's fixed shapes. A slide's two ends alone decide its path: straight, diagonal, or the Gryphon's bent line.

from tilefish.engine.core.bits cimport Bitboard
from tilefish.engine.core.sliders cimport Line, line_attacks, rook_attacks, sliders

cdef extern from * nogil:
    const Bitboard EVERYWHERE "(~0ULL)"
    const Bitboard FILE_A "0x0101010101010101ULL"
    const Bitboard FILE_H "0x8080808080808080ULL"
    const Bitboard END_RANKS "0xFF000000000000FFULL"
    const Bitboard DARK_SQUARES "0xAA55AA55AA55AA55ULL"
    const Bitboard CASTLING_SQUARES "0x9100000000000091ULL"  # the Kings' and the corners
    const Bitboard HILL "0x0000001818000000ULL"

cdef struct Geometry:
    Bitboard knight[64]
    Bitboard pawn[2][64]
    Bitboard straight[64]
    Bitboard diagonal[64]
    Bitboard near[64]         # within two files and two ranks
    Line flight[64][4]        # the files and ranks next to a square's own
    Bitboard path[64][64]     # [target][origin]: the squares that must be empty
    Bitboard shadow[64][64]   # [origin][blocker]: the targets whose path holds the blocker
    Bitboard behind[64][64]   # [target][blocker]: the origins whose path holds the blocker

cdef Geometry geometry


cdef inline bint several(Bitboard bits) noexcept nogil:
    return bits & (bits - 1) != 0


cdef inline int distance(int first, int second) noexcept nogil:
    cdef int files = (first & 7) - (second & 7), ranks = (first >> 3) - (second >> 3)
    return max(max(files, -files), max(ranks, -ranks))


cdef inline Bitboard rank_of(int side, int rank) noexcept nogil:
    """Counted from zero, from this side's end."""
    return <Bitboard>0xFF << 8 * (7 - rank if side else rank)


cdef inline Bitboard ahead(int side, Bitboard bits) noexcept nogil:
    return bits >> 8 if side else bits << 8


cdef inline Bitboard west(Bitboard bits) noexcept nogil:
    return (bits & ~FILE_A) >> 1


cdef inline Bitboard east(Bitboard bits) noexcept nogil:
    return (bits & ~FILE_H) << 1


cdef inline Bitboard beside(Bitboard bits) noexcept nogil:
    return west(bits) | east(bits)


cdef inline Bitboard around(Bitboard bits) noexcept nogil:
    """These squares and their neighbours."""
    bits |= beside(bits)
    return bits | bits << 8 | bits >> 8


cdef inline Bitboard pawn_attacks(int side, Bitboard pawns) noexcept nogil:
    return beside(ahead(side, pawns))


cdef inline Bitboard flight_attacks(int square, Bitboard occupied) noexcept nogil:
    cdef const Line* lines = geometry.flight[square]
    return (line_attacks(&lines[0], occupied) | line_attacks(&lines[1], occupied)
            | line_attacks(&lines[2], occupied) | line_attacks(&lines[3], occupied))


cdef inline Bitboard flight_origins(int square, Bitboard occupied) noexcept nogil:
    """The squares from which a Gryphon would attack this one."""
    cdef Bitboard corners = rook_attacks(square, occupied) & ~occupied
    cdef const Line* rank = &sliders.lines[square][0]
    cdef const Line* file = &sliders.lines[square][1]
    cdef Bitboard sideways = east(corners & rank.above) | west(corners & rank.below)
    return (beside((corners & file.above) << 8 | (corners & file.below) >> 8) | sideways << 8 | sideways >> 8
            | geometry.pawn[0][square] | geometry.pawn[1][square])
