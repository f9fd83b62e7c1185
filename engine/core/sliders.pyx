"""Fills the tables of sliders.pxd when the module is first imported."""

from tilefish.engine.core.bits cimport lowest, popcount

from tilefish.engine.core.magics import BISHOP_MAGICS, ROOK_MAGICS

cdef Bitboard all_attacks[102400 + 5248]  # a rook's and a bishop's arrangements of blockers


cdef Bitboard trace_ray(int start, int file_step, int rank_step) noexcept:
    cdef Bitboard ray = 0
    cdef int file = start % 8 + file_step, rank = start // 8 + rank_step
    while 0 <= file < 8 and 0 <= rank < 8:
        if not ray:
            sliders.ring[start] |= bit(8 * rank + file)
        sliders.between[start][8 * rank + file] = ray
        ray |= bit(8 * rank + file)
        file += file_step
        rank += rank_step
    return ray


cdef Bitboard* fill_lookup(Lookup* lookup, const Line* lines, Bitboard magic, Bitboard* attacks) noexcept:
    cdef Bitboard occupied = 0
    cdef int i
    lookup.attacks = attacks
    for i in range(2):
        if lines[i].below:
            lookup.blockers |= lines[i].below ^ bit(lowest(lines[i].below))
        if lines[i].above:
            lookup.blockers |= lines[i].above ^ bit(highest(lines[i].above))
    lookup.magic = magic
    lookup.shift = 64 - popcount(lookup.blockers)
    while True:
        attacks[slot_of(lookup, occupied)] = line_attacks(&lines[0], occupied) | line_attacks(&lines[1], occupied)
        occupied = (occupied - lookup.blockers) & lookup.blockers
        if not occupied:
            return attacks + bit(popcount(lookup.blockers))


cdef void fill_tables():
    cdef int[4] file_steps = [1, 0, 1, -1]
    cdef int[4] rank_steps = [0, 1, 1, 1]
    cdef Bitboard* attacks = all_attacks
    cdef int square, i
    for square in range(64):
        for i in range(4):
            sliders.lines[square][i].above = trace_ray(square, file_steps[i], rank_steps[i])
            sliders.lines[square][i].below = trace_ray(square, -file_steps[i], -rank_steps[i])
        attacks = fill_lookup(&sliders.rook[square], &sliders.lines[square][0], ROOK_MAGICS[square], attacks)
        attacks = fill_lookup(&sliders.bishop[square], &sliders.lines[square][2], BISHOP_MAGICS[square], attacks)


fill_tables()
