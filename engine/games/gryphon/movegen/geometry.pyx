"""Fills the tables of geometry.pxd when the module is first imported."""

from tilefish.engine.core.bits cimport bit, pop_lowest


cdef void trace(int origin, int first, int file_step, int rank_step, Line* line) noexcept:
    """Follows one slide from its first square to the edge."""
    cdef Bitboard path = 0, blockers
    cdef int file = first % 8, rank = first // 8, blocker
    while 0 <= file < 8 and 0 <= rank < 8:
        geometry.path[8 * rank + file][origin] = blockers = path
        while blockers:
            blocker = pop_lowest(&blockers)
            geometry.shadow[origin][blocker] |= bit(8 * rank + file)
            geometry.behind[8 * rank + file][blocker] |= bit(origin)
        path |= bit(8 * rank + file)
        file += file_step
        rank += rank_step
    if line != NULL and file_step + rank_step > 0:
        line.above = path
    elif line != NULL:
        line.below = path


cdef void fill_square(int square) noexcept:
    cdef const Line* lines = sliders.lines[square]
    cdef Bitboard neighbours = sliders.ring[square]
    cdef int first, files, ranks
    geometry.straight[square] = lines[0].below | lines[0].above | lines[1].below | lines[1].above
    geometry.diagonal[square] = lines[2].below | lines[2].above | lines[3].below | lines[3].above
    geometry.near[square] = around(around(bit(square)))
    geometry.knight[square] = geometry.near[square] & ~(
        geometry.straight[square] | geometry.diagonal[square] | bit(square))
    geometry.pawn[0][square] = pawn_attacks(0, bit(square))
    geometry.pawn[1][square] = pawn_attacks(1, bit(square))
    while neighbours:
        first = pop_lowest(&neighbours)
        files = first % 8 - square % 8
        ranks = first // 8 - square // 8
        trace(square, first, files, ranks, NULL)
        if files and ranks:
            trace(square, first, 0, ranks, &geometry.flight[square][files > 0])
            trace(square, first, files, 0, &geometry.flight[square][2 + (ranks > 0)])


for square in range(64):
    fill_square(square)
