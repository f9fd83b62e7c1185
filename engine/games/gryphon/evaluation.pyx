"""The hand-written evaluation, which blends a middle game's score and an ending's by the material left."""

from tilefish.engine.core.bits cimport Bitboard, bit, pop_lowest, popcount
from tilefish.engine.core.position cimport BLACK, WHITE
from tilefish.engine.core.sliders cimport queen_attacks, sliders
from tilefish.engine.games.gryphon.attacks cimport open_lines, origins_of
from tilefish.engine.games.gryphon.endings cimport judge_chess_ending
from tilefish.engine.games.gryphon.geometry cimport (
    DARK_SQUARES, HILL, ahead, around, beside, pawn_attacks, rank_of, several,
)
from tilefish.engine.games.gryphon.listing cimport standard_attacks
from tilefish.engine.games.gryphon.pawns cimport files_of, onward, weigh_pawns
from tilefish.engine.games.gryphon.state cimport fairies, occupancy
from tilefish.engine.games.gryphon.tables cimport (
    ARMOUR, BISHOP, FAIRY, KING, KNIGHT, PAWN, QUEEN, ROOK, Pair, Piece, Reach, Weights, taper,
)

cdef enum:
    MAX_DANGER = 600
    MAX_SCORE = 9000


cdef inline void survey_group(
    const Rules* rules, const State* state, Army* army, int side, int group, Bitboard pieces
) noexcept nogil:
    cdef Bitboard attacks, moves, lines, occupied = occupancy(state)
    cdef int square, role = group, king = state.king[side ^ 1]
    cdef const Piece* piece = &rules.pieces[2 * group + side]
    cdef const Reach* reach
    while pieces:
        square = pop_lowest(&pieces)
        if group == FAIRY:
            piece = &rules.pieces[state.board[square]]
            reach = &piece.reach[square]
            role = piece.role
            lines = open_lines(piece, square, occupied)
            attacks = lines & reach.slides | reach.leaps
            moves = attacks | (lines & reach.quiet_slides | reach.quiet_leaps) & ~occupied
            army.checks |= moves & origins_of(piece, king, occupied)
            army.roles[role] |= bit(square)
        else:
            moves = attacks = standard_attacks(group, square, occupied)
        army.attacks[role] |= attacks
        army.attacked_twice |= army.attacked & attacks
        army.attacked |= attacks
        army.mobility += piece.mobility[popcount(moves & army.useful)]
        army.danger += rules.weights.danger_hits[role - KNIGHT] * popcount(attacks & army.target_zone)
    if group != FAIRY:
        army.checks |= army.attacks[group] & standard_attacks(group, king, occupied)


cdef inline void survey(const Rules* rules, const State* state, Army* army, int side, bint fairy) noexcept nogil:
    cdef Bitboard ours = state.sides[side], pawns = ours & state.groups[PAWN]
    cdef Bitboard enemy_guard = pawn_attacks(side ^ 1, state.groups[PAWN] ^ pawns)
    cdef int role
    for role in range(PAWN, KING):
        army.roles[role] = ours & state.groups[role]
        army.attacks[role] = 0
    army.attacks[PAWN] = pawn_attacks(side, pawns)
    army.attacked = army.attacks[PAWN] | sliders.ring[state.king[side]]
    army.attacked_twice = army.attacks[PAWN] & sliders.ring[state.king[side]]
    army.useful = ~(enemy_guard | pawns & ahead(side ^ 1, occupancy(state)) | pawns & rank_of(side, 1)
                    | ours & state.groups[KING])
    army.target_zone = sliders.ring[state.king[side ^ 1]]
    army.checks = army.danger = army.mobility = 0
    survey_group(rules, state, army, side, KNIGHT, army.roles[KNIGHT])
    survey_group(rules, state, army, side, BISHOP, army.roles[BISHOP])
    survey_group(rules, state, army, side, ROOK, army.roles[ROOK])
    survey_group(rules, state, army, side, QUEEN, army.roles[QUEEN])
    if fairy:
        survey_group(rules, state, army, side, FAIRY, ours & fairies(state))


cdef inline Pair weigh_pieces(
    const Weights* weights, const State* state, const Army* ours, const Army* theirs, int side
) noexcept nogil:
    cdef Bitboard bishops = state.groups[BISHOP] & state.sides[side], pawns = ours.roles[PAWN]
    cdef Bitboard rooks = ours.roles[ROOK] & ~files_of(pawns), closed = files_of(theirs.roles[PAWN])
    cdef Bitboard outposts = (ours.attacks[PAWN] & ~onward(side ^ 1, theirs.attacks[PAWN])
                              & (rank_of(side, 3) | rank_of(side, 4) | rank_of(side, 5)))
    return (
        ours.mobility
        + weights.bishop_pair * several(bishops)
        + weights.bishop_pawns * (popcount(pawns & DARK_SQUARES) * (bishops & DARK_SQUARES != 0)
                                  + popcount(pawns & ~DARK_SQUARES) * (bishops & ~DARK_SQUARES != 0))
        + weights.open_file * popcount(rooks & ~closed)
        + weights.half_open_file * popcount(rooks & closed)
        + weights.outpost * popcount(outposts & (ours.roles[KNIGHT] | ours.roles[BISHOP]))
    )


cdef inline Pair weigh_threats(
    const Weights* weights, const State* state, const Army* ours, const Army* theirs, int side
) noexcept nogil:
    cdef Bitboard majors = theirs.roles[ROOK] | theirs.roles[QUEEN]
    cdef Bitboard pieces = majors | theirs.roles[KNIGHT] | theirs.roles[BISHOP]
    cdef Bitboard soft = pieces & ~state.groups[ARMOUR]
    cdef Bitboard pushes = ahead(side, ours.roles[PAWN]) & ~occupancy(state) & ~theirs.attacks[PAWN]
    return (
        weights.pawn_threat * popcount(soft & ours.attacks[PAWN])
        + weights.push_threat * popcount(soft & pawn_attacks(side, pushes & (ours.attacked | ~theirs.attacked)))
        + weights.minor_threat * popcount(majors & (ours.attacks[KNIGHT] | ours.attacks[BISHOP]))
        + weights.rook_threat * popcount(theirs.roles[QUEEN] & ours.attacks[ROOK])
        + weights.hanging * popcount((pieces | theirs.roles[PAWN]) & ours.attacked & ~theirs.attacked)
        + weights.king_pawn_contact * popcount(theirs.roles[PAWN] & sliders.ring[state.king[side]] & ~theirs.attacked)
    )


cdef inline Pair weigh_king(
    const Weights* weights, const State* state, const Army* ours, const Army* theirs, int side
) noexcept nogil:
    """The safety of this side's King, which matters more with each check that it has had."""
    cdef int king = state.king[side], urgency = state.checks_left[side ^ 1] - 1
    cdef Bitboard front = ahead(side, bit(king) | beside(bit(king))), pawns = ours.roles[PAWN]
    cdef Bitboard checks = theirs.checks & ~state.sides[side ^ 1]
    cdef Bitboard weak = theirs.attacked & ~ours.attacked_twice & sliders.ring[king]
    cdef int safe_checks = min(popcount(checks & (~ours.attacked | weak & theirs.attacked_twice)), 2)
    cdef int danger = (
        weights.danger_floor[urgency] + theirs.danger + weights.danger_weak * popcount(weak)
        + weights.danger_check * safe_checks + weights.danger_queen * (theirs.roles[QUEEN] != 0)
    )
    danger = min(max(danger, 0), <int>MAX_DANGER)
    return (
        weights.shelter[0] * popcount(pawns & front)
        + weights.shelter[1] * popcount(pawns & ahead(side, front))
        + weights.shelter[2] * popcount(front & ~files_of(pawns))
        + weights.castling * (state.castling >> 2 * side & 3 != 0)
        + weights.exposure[urgency] * popcount(queen_attacks(king, state.sides[side] | state.groups[PAWN])
                                               & ~state.sides[side])
        - weights.safe_checks[urgency] * safe_checks
        - weights.unsafe_checks[urgency] * (checks != 0)
        - (danger * danger >> 9)
    )


cdef inline Pair weigh_extra_wins(
    const Weights* weights, const State* state, const Army* theirs, int side
) noexcept nogil:
    cdef Pair score = weights.checks_left[state.checks_left[side] - 1]
    cdef Bitboard passable = ~(theirs.attacked | state.sides[side]), reached = bit(state.king[side])
    cdef int steps, pieces = popcount(state.sides[side]) - 1
    if pieces <= 4:
        score += weights.last_pieces[pieces - 1]
    for steps in range(3):
        reached = around(reached) & passable
        if reached & HILL:
            return score + weights.hill_steps[steps]
    return score


cdef inline Pair weigh_side(
    const Rules* rules, const State* state, const Army* ours, const Army* theirs, int side
) noexcept nogil:
    cdef const Weights* weights = &rules.weights
    return (
        weigh_pawns(weights, state, side, theirs.attacked)
        + weigh_pieces(weights, state, ours, theirs, side)
        + weigh_threats(weights, state, ours, theirs, side)
        + weigh_king(weights, state, ours, theirs, side)
        + (weigh_extra_wins(weights, state, theirs, side) if rules.extra_wins else 0)
    )


cdef int evaluate_state(const Rules* rules, const State* state, Army* armies) noexcept nogil:
    cdef Army white, black
    cdef bint fairy = fairies(state) != 0
    survey(rules, state, &white, WHITE, fairy)
    survey(rules, state, &black, BLACK, fairy)
    armies[0], armies[1] = white, black
    cdef Pair total = weigh_side(rules, state, &white, &black, WHITE) - weigh_side(rules, state, &black, &white, BLACK)
    cdef int score = taper(total, state.phase) + taper(state.placement, state.phase)
    if not rules.extra_wins:
        score = judge_chess_ending(state, score)
    score = (-score if state.head.side else score) + taper(rules.weights.tempo, state.phase)
    return min(max(score, -MAX_SCORE), <int>MAX_SCORE)
