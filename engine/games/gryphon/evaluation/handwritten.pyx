"""The hand-written evaluation, which blends a middle game's score and an ending's by the material left.

A function without a `side` gives White's score less Black's.
"""

from tilefish.engine.core.bits cimport Bitboard, popcount
from tilefish.engine.core.position cimport BLACK, WHITE
from tilefish.engine.core.sliders cimport queen_attacks
from tilefish.engine.games.gryphon.evaluation.armies cimport group_of, passable_squares, survey, weak_squares
from tilefish.engine.games.gryphon.evaluation.both cimport (
    Both, and_behind, filled, forward, half, lead, sideways, their, widened,
)
from tilefish.engine.games.gryphon.evaluation.endings cimport judge_chess_ending
from tilefish.engine.games.gryphon.evaluation.pawns cimport weigh_pawns
from tilefish.engine.games.gryphon.movegen.geometry cimport DARK_SQUARES, HILL, rank_of
from tilefish.engine.games.gryphon.movegen.state cimport fairies
from tilefish.engine.games.gryphon.movegen.tables cimport (
    ARMOUR, BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK, Pair, Weights, taper,
)

cdef enum:
    MAX_DANGER = 600
    MAX_SCORE = 9000


cdef inline Pair weigh_pieces(const Weights* weights, const State* state, const Armies* armies) noexcept nogil:
    cdef Both bishops = armies.men & group_of(state, BISHOP), pawns = armies.roles[PAWN]
    cdef Both bishop_colours = filled(bishops & DARK_SQUARES) & DARK_SQUARES
    bishop_colours |= filled(bishops & ~DARK_SQUARES) & ~DARK_SQUARES
    cdef Both rooks = armies.roles[ROOK] & ~armies.pawn_files, closed = their(armies.pawn_files)
    cdef Both outposts = (armies.attacks[PAWN] & ~and_behind(their(armies.attacks[PAWN]))
                          & (rank_of(WHITE, 3) | rank_of(WHITE, 4) | rank_of(WHITE, 5)))
    return (
        armies.mobility[0] - armies.mobility[1]
        + weights.bishop_pair * lead(filled(bishops & (bishops - 1)) & 1)
        + weights.bishop_pawns * lead(pawns & bishop_colours)
        + weights.open_file * lead(rooks & ~closed)
        + weights.half_open_file * lead(rooks & closed)
        + weights.outpost * lead(outposts & (armies.roles[KNIGHT] | armies.roles[BISHOP]))
    )


cdef inline Pair weigh_threats(const Weights* weights, const State* state, const Armies* armies) noexcept nogil:
    cdef Both majors = their(armies.roles[ROOK] | armies.roles[QUEEN]), pawns = their(armies.roles[PAWN])
    cdef Both pieces = majors | their(armies.roles[KNIGHT] | armies.roles[BISHOP])
    cdef Both soft = pieces & ~group_of(state, ARMOUR), unguarded = ~their(armies.attacked)
    cdef Both pushes = forward(armies.roles[PAWN]) & ~(armies.men | their(armies.men | armies.attacks[PAWN]))
    return (
        weights.pawn_threat * lead(soft & armies.attacks[PAWN])
        + weights.push_threat * lead(soft & sideways(forward(pushes & (armies.attacked | unguarded))))
        + weights.minor_threat * lead(majors & (armies.attacks[KNIGHT] | armies.attacks[BISHOP]))
        + weights.rook_threat * lead(their(armies.roles[QUEEN]) & armies.attacks[ROOK])
        + weights.hanging * lead((pieces | pawns) & armies.attacked & unguarded)
        + weights.king_pawn_contact * lead(pawns & armies.attacks[KING] & unguarded)
    )


cdef inline Pair weigh_shelter(const Weights* weights, const State* state, const Armies* armies) noexcept nogil:
    cdef Both front = forward(armies.roles[KING] | sideways(armies.roles[KING]))
    return (
        weights.shelter[0] * lead(armies.roles[PAWN] & front)
        + weights.shelter[1] * lead(armies.roles[PAWN] & forward(front))
        + weights.shelter[2] * lead(front & ~armies.pawn_files)
        + weights.castling * ((state.castling & 3 != 0) - (state.castling >> 2 != 0))
    )


cdef inline Pair weigh_king(const Weights* weights, const State* state, const Armies* armies, int side) noexcept nogil:
    """The safety of this side's King, which matters more with each check that it has had."""
    cdef int urgency = state.checks_left[side ^ 1] - 1
    cdef Bitboard lines = queen_attacks(state.king[side], state.sides[side] | state.groups[PAWN]) & ~state.sides[side]
    cdef Both weak = weak_squares(armies)
    cdef Both safe = their(armies.checks) & (~armies.attacked | weak & their(armies.attacked_twice))
    cdef int safe_checks = min(popcount(half(safe, side)), 2)
    cdef int danger = (
        weights.danger_floor[urgency] + armies.danger[side ^ 1] + weights.danger_weak * popcount(half(weak, side))
        + weights.danger_check * safe_checks + weights.danger_queen * (half(armies.roles[QUEEN], side ^ 1) != 0)
    )
    danger = min(max(danger, 0), <int>MAX_DANGER)
    return (
        weights.exposure[urgency] * popcount(lines)
        - weights.safe_checks[urgency] * safe_checks
        - weights.unsafe_checks[urgency] * (half(armies.checks, side ^ 1) != 0)
        - (danger * danger >> 9)
    )


cdef inline Pair weigh_progress(const Weights* weights, const State* state, int side) noexcept nogil:
    """How near this side is to winning by Siege, and to losing by Rout."""
    cdef int pieces = popcount(state.sides[side]) - 1
    return weights.checks_left[state.checks_left[side] - 1] + (weights.last_pieces[pieces - 1] if pieces <= 4 else 0)


cdef inline Pair weigh_hill(const Weights* weights, const Armies* armies) noexcept nogil:
    cdef Both passable = passable_squares(armies), reached = armies.roles[KING], arrived = reached & 0
    cdef Pair score = 0
    cdef int steps
    for steps in range(3):
        reached = widened(reached) & passable
        score += weights.hill_steps[steps] * lead(filled(reached & HILL) & ~arrived & 1)
        arrived = filled(reached & HILL)
    return score


cdef int evaluate_state(const Rules* rules, const State* state, Armies* armies) noexcept nogil:
    cdef const Weights* weights = &rules.weights
    if fairies(state):
        survey(rules, state, armies, True)
    else:
        survey(rules, state, armies, False)
    cdef Pair total = (
        weigh_pieces(weights, state, armies) + weigh_threats(weights, state, armies)
        + weigh_shelter(weights, state, armies) + weigh_pawns(weights, state, armies)
        + weigh_king(weights, state, armies, WHITE) - weigh_king(weights, state, armies, BLACK)
    )
    if rules.extra_wins:
        total += weigh_hill(weights, armies)
        total += weigh_progress(weights, state, WHITE) - weigh_progress(weights, state, BLACK)
    cdef int score = taper(total, state.phase) + taper(state.placement, state.phase)
    if not rules.extra_wins:
        score = judge_chess_ending(state, score)
    score = (-score if state.head.side else score) + taper(weights.tempo, state.phase)
    return min(max(score, -MAX_SCORE), <int>MAX_SCORE)
