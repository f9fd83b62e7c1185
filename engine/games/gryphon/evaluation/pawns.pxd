# The evaluation of pawns: White's score less Black's.

from tilefish.engine.core.bits cimport Bitboard, has, pop_lowest
from tilefish.engine.games.gryphon.evaluation.armies cimport Armies
from tilefish.engine.games.gryphon.evaluation.both cimport (
    Both, and_ahead, and_behind, backward, half, lead, sideways, their,
)
from tilefish.engine.games.gryphon.movegen.geometry cimport distance, east
from tilefish.engine.games.gryphon.movegen.state cimport State
from tilefish.engine.games.gryphon.movegen.tables cimport PAWN, Pair, Weights


cdef inline Pair weigh_advances(
    const Weights* weights, const State* state, int side, Both pawns, Both passed, Both free
) noexcept nogil:
    """One side's terms that grow with the ranks that a pawn has come."""
    cdef Bitboard waiting = half(pawns, side) & east(half(pawns, side))
    cdef int stop, ranks, own_king = state.king[side] ^ 56 * side, enemy_king = state.king[side ^ 1] ^ 56 * side
    cdef Pair score = 0
    while waiting:
        score += weights.phalanx[(pop_lowest(&waiting) >> 3) - 1]
    waiting = half(passed, side)
    while waiting:
        stop = pop_lowest(&waiting) + 8
        ranks = (stop >> 3) - 2
        score += weights.passed[ranks] + ranks * (
            weights.passed_free * ranks * has(half(free, side), stop)
            + weights.passed_own_king * (distance(own_king, stop) - 3)
            + weights.passed_enemy_king * (distance(enemy_king, stop) - 3)
        )
    return score


cdef inline Pair weigh_pawns(const Weights* weights, const State* state, const Armies* armies) noexcept nogil:
    cdef Both ours = armies.roles[PAWN], behind = and_behind(backward(ours))
    cdef Both opposed = and_behind(backward(their(ours)))
    cdef Both isolated = ours & ~sideways(armies.pawn_files)
    cdef Both stopped = backward(their(armies.attacks[PAWN] | ours))
    cdef Both passed = ours & ~(opposed | sideways(opposed) | behind)
    cdef Both free = ~(armies.men | their(armies.men | armies.attacked))
    return (
        weights.supported * lead(ours & armies.attacks[PAWN])
        + weights.isolated * lead(isolated)
        + weights.doubled * lead(ours & behind)
        + weights.backward * lead(ours & stopped & ~isolated & ~and_ahead(sideways(ours)))
        + weigh_advances(weights, state, 0, ours, passed, free) - weigh_advances(weights, state, 1, ours, passed, free)
    )
