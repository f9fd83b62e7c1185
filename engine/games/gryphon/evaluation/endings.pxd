# Chess endings that material misjudges. Gryphon has none: a bare King loses, and any King can win on the Hill.

from tilefish.engine.core.bits cimport Bitboard, has, lowest, popcount
from tilefish.engine.games.gryphon.movegen.geometry cimport DARK_SQUARES, FILE_A, FILE_H, distance, several
from tilefish.engine.games.gryphon.movegen.state cimport State, straight_sliders
from tilefish.engine.games.gryphon.movegen.tables cimport BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

cdef enum:
    ENDING_PHASE = 10
    FULL_SCALE = 16
    KNOWN_WIN = 300
    ABOVE_NETWORKS = 1000  # so that a network's player goes into a known win


cdef inline int force(const State* state, int side) noexcept nogil:
    """Its pieces, in pawns."""
    cdef Bitboard army = state.sides[side]
    return (3 * popcount(army & (state.groups[KNIGHT] | state.groups[BISHOP]))
            + 5 * popcount(army & state.groups[ROOK]) + 9 * popcount(army & state.groups[QUEEN]))


cdef inline bint holds_corner(const State* state, int strong) noexcept nogil:
    """Whether the weak King stops rook's pawns that no piece, or only the wrong bishop, helps."""
    cdef Bitboard pawns = state.groups[PAWN] & state.sides[strong]
    cdef Bitboard pieces = state.sides[strong] & ~pawns & ~state.groups[KING]
    cdef int corner = (lowest(pawns) & 7) + (0 if strong else 56)
    cdef Bitboard wrong_colour = ~DARK_SQUARES if has(DARK_SQUARES, corner) else DARK_SQUARES
    return (not (pawns & ~FILE_A and pawns & ~FILE_H) and not pieces & ~(state.groups[BISHOP] & wrong_colour)
            and distance(state.king[strong ^ 1], corner) <= 1)


cdef inline int winning_scale(const State* state, int strong) noexcept nogil:
    cdef Bitboard army = state.sides[strong], bishops = state.groups[BISHOP]
    cdef int pawns = popcount(army & state.groups[PAWN]), ours = force(state, strong)
    if pawns == 0:
        if ours <= 3 or ours == 6 and not army & bishops:
            return 0
        return 2 if ours - force(state, strong ^ 1) <= 3 else FULL_SCALE
    if holds_corner(state, strong):
        return 1
    if state.phase == 2 and bishops & DARK_SQUARES and bishops & ~DARK_SQUARES and bishops & army and bishops & ~army:
        return min(5 + pawns, <int>FULL_SCALE)
    return min(10 + 2 * pawns + max(ours - force(state, strong ^ 1), 0), <int>FULL_SCALE)


cdef inline int cornering(const State* state, int strong) noexcept nogil:
    """Drives a bare King to the edge; with bishop and knight, to a corner of the bishop's colour."""
    cdef int king = state.king[strong ^ 1], file = king & 7, rank = king >> 3
    cdef int closeness = 7 - distance(king, state.king[strong])
    if straight_sliders(state) or popcount(state.groups[BISHOP]) != 1:
        return 20 * (closeness + max(file, 7 - file) + max(rank, 7 - rank) - 8)
    if not state.groups[BISHOP] & DARK_SQUARES:
        file = 7 - file
    return 12 * closeness + 40 * max(file + rank - 7, 7 - file - rank)


cdef inline bint hunts_bare_king(const State* state) noexcept nogil:
    """Networks know that such an ending is won, but not how."""
    cdef int strong = not several(state.sides[0])
    return not several(state.sides[strong ^ 1]) and force(state, strong) >= 5


cdef inline int above_networks(int score) noexcept nogil:
    return score + ABOVE_NETWORKS * ((score > KNOWN_WIN) - (score < -KNOWN_WIN))


cdef inline int judge_chess_ending(const State* state, int score) noexcept nogil:
    """Takes and gives White's score."""
    cdef int strong = score < 0
    if state.phase > ENDING_PHASE:
        return score
    cdef int scale = winning_scale(state, strong)
    if scale == FULL_SCALE and not several(state.sides[strong ^ 1]) and force(state, strong) >= 5:
        return score + (1 - 2 * strong) * (KNOWN_WIN + cornering(state, strong))
    return score * scale // FULL_SCALE
