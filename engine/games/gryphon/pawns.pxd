# The evaluation of pawns, for one side at a time.

from tilefish.engine.core.bits cimport Bitboard, bit, pop_lowest, popcount
from tilefish.engine.games.gryphon.geometry cimport ahead, beside, east, pawn_attacks
from tilefish.engine.games.gryphon.state cimport State, occupancy
from tilefish.engine.games.gryphon.tables cimport PAWN, Pair, Weights


cdef inline Bitboard onward(int side, Bitboard bits) noexcept nogil:
    """These squares and all ahead of them."""
    bits |= bits >> 8 if side else bits << 8
    bits |= bits >> 16 if side else bits << 16
    return bits | (bits >> 32 if side else bits << 32)


cdef inline Bitboard files_of(Bitboard bits) noexcept nogil:
    return (onward(1, bits) & 0xFF) * 0x0101010101010101ULL


cdef inline int advance(int side, int square) noexcept nogil:
    """How many ranks a pawn has come."""
    return (square >> 3 ^ 7 * side) - 1


cdef inline int distance(int first, int second) noexcept nogil:
    cdef int files = (first & 7) - (second & 7), ranks = (first >> 3) - (second >> 3)
    return max(max(files, -files), max(ranks, -ranks))


cdef inline Pair weigh_pawns(const Weights* weights, const State* state, int side, Bitboard unsafe) noexcept nogil:
    """`unsafe` is what the enemy attacks."""
    cdef Bitboard ours = state.groups[PAWN] & state.sides[side], theirs = state.groups[PAWN] ^ ours
    cdef Bitboard behind = onward(side ^ 1, ahead(side ^ 1, ours))
    cdef Bitboard opposed = onward(side ^ 1, ahead(side ^ 1, theirs))
    cdef Bitboard isolated = ours & ~beside(files_of(ours))
    cdef Bitboard stopped = ahead(side ^ 1, pawn_attacks(side ^ 1, theirs) | theirs)
    cdef Pair score = (
        weights.supported * popcount(ours & pawn_attacks(side, ours))
        + weights.isolated * popcount(isolated)
        + weights.doubled * popcount(ours & behind)
        + weights.backward * popcount(ours & stopped & ~isolated & ~onward(side, beside(ours)))
    )
    cdef Bitboard pawns = ours & east(ours)
    cdef int square, stop, ranks
    while pawns:
        score += weights.phalanx[advance(side, pop_lowest(&pawns))]
    pawns = ours & ~(opposed | beside(opposed) | behind)
    while pawns:
        square = pop_lowest(&pawns)
        stop = square - 8 if side else square + 8
        ranks = advance(side, square)
        score += weights.passed[ranks] + ranks * (
            weights.passed_free * ranks * (bit(stop) & (unsafe | occupancy(state)) == 0)
            + weights.passed_own_king * (distance(state.king[side], stop) - 3)
            + weights.passed_enemy_king * (distance(state.king[side ^ 1], stop) - 3)
        )
    return score
