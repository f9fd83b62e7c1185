"""Compiles descriptions of pieces to the tables of tables.pxd."""

from libc.math cimport lround, sqrt

from tilefish.engine.core.bits cimport bit, flip_ranks, popcount
from tilefish.engine.core.position cimport fact_key
from tilefish.engine.games.gryphon.movegen.geometry cimport geometry

from functools import lru_cache

STANDARD_GROUPS = {"P": PAWN, "N": KNIGHT, "B": BISHOP, "R": ROOK, "Q": QUEEN, "K": KING}
ABILITY_GROUPS = {None: FAIRY, "escort": ESCORT, "elusive": ELUSIVE, "armour": ARMOUR}
PHASES = {"N": 1, "B": 1, "R": 2, "Q": 4}

cdef Piece NO_PIECE


cdef class PieceTables:
    """Those of one piece at one level. Rulebooks share them, so that games with different sets fit a cache together."""

    def __cinit__(self, int code, kind):
        fill_piece(&self.piece, code, kind)


@lru_cache(maxsize=256)
def _tables_of(code, kind):
    return PieceTables(code, kind)


cdef class Rulebook:
    """Owns the tables that all positions of one game share."""

    def __cinit__(self, kinds, dict levels, dict weights, uint64_t identity, bint extra_wins):
        """`kinds` describes the piece of each code, from White's pawn on."""
        cdef const Approach* approach
        cdef int code, square
        self.letters = "  " + "".join([kind.letter for kind in kinds])
        self.levels = levels
        self.rules.extra_wins = extra_wins
        self.rules.kinds = len(kinds) // 2
        self.rules.identity = identity
        self.rules.weights = weights
        self.tables = [_tables_of(*numbered) for numbered in enumerate(kinds, 2 * PAWN)]
        for code in range(<int>CODES):
            self.rules.pieces[code] = &NO_PIECE
        for code, tables in enumerate(self.tables, 2 * PAWN):
            self.rules.pieces[code] = &(<PieceTables>tables).piece
            for square in range(64 if code >= 2 * FAIRY else 0):
                approach = &self.rules.pieces[code].approach[square]
                self.rules.fairy_approaches[square] |= approach.slides | approach.leaps


cdef int fill_piece(Piece* piece, int code, kind) except -1:
    cdef Bitboard slides[64]
    cdef Bitboard leaps[64]
    cdef Bitboard quiet_slides[64]
    cdef Bitboard quiet_leaps[64]
    cdef int square, flip = 56 * (code & 1)
    piece.role = STANDARD_GROUPS[kind.role]
    piece.group = piece.role if code < 2 * FAIRY else ABILITY_GROUPS[kind.ability]
    piece.level = kind.level
    piece.value = kind.value
    piece.phase = PHASES.get(kind.role, 0)
    spread_offsets(kind.reach.slides, flip, slides)
    spread_offsets(kind.reach.leaps, flip, leaps)
    spread_offsets(kind.reach.quiet_slides, flip, quiet_slides)
    spread_offsets(kind.reach.quiet_leaps, flip, quiet_leaps)
    for square in range(64):
        piece.reach[square] = Reach(slides[square], leaps[square], quiet_slides[square], quiet_leaps[square])
        # Every move has its mirror image, so seen from its target it is the other side's move.
        piece.approach[square] = Approach(flip_ranks(slides[square ^ 56]), flip_ranks(leaps[square ^ 56]))
        piece.flies |= quiet_slides[square] & ~(geometry.straight[square] | geometry.diagonal[square]) != 0
        piece.keys[square] = fact_key(64 * code + square, 0)
        piece.placement[square] = <Pair>kind.placement[square ^ flip] + <Pair>kind.worth
        piece.advantage[square] = -piece.placement[square] if flip else piece.placement[square]
    fill_mobility(piece, kind.mobility)
    return 0


cdef int spread_offsets(offsets, int flip, Bitboard* targets) except -1:
    cdef int square, files, ranks
    for square in range(64):
        targets[square] = 0
    for files, ranks in offsets:
        for square in range(64):
            if 0 <= square % 8 + files < 8 and 0 <= square // 8 + ranks < 8:
                targets[square ^ flip] |= bit((square + 8 * ranks + files) ^ flip)
    return 0


cdef void fill_mobility(Piece* piece, Pair weight) noexcept:
    """Each further square is worth less. A piece with its usual number scores nothing, so its value stays true."""
    cdef double usual = 0, gain
    cdef int square, count
    for square in range(64):
        usual += popcount(piece.reach[square].quiet_leaps | piece.reach[square].quiet_slides & geometry.near[square])
    for count in range(64):
        gain = sqrt(count + 1) - sqrt(usual / 64 + 1)
        piece.mobility[count] = lround(gain * middle_game(weight)) + lround(gain * end_game(weight)) * 0x10000
