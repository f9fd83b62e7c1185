# What the two sides' pieces are and do: the facts from which the evaluation and the network's inputs are made.

from tilefish.engine.core.bits cimport Bitboard, bit, pop_lowest, popcount
from tilefish.engine.core.position cimport BLACK, WHITE
from tilefish.engine.core.sliders cimport sliders
from tilefish.engine.games.gryphon.evaluation.both cimport (
    Both, and_ahead, and_behind, forward, from_each_end, sideways, their,
)
from tilefish.engine.games.gryphon.movegen.attacks cimport open_lines, origins_of
from tilefish.engine.games.gryphon.movegen.geometry cimport ahead, pawn_attacks, rank_of
from tilefish.engine.games.gryphon.movegen.listing cimport standard_attacks
from tilefish.engine.games.gryphon.movegen.state cimport State, fairies, occupancy
from tilefish.engine.games.gryphon.movegen.tables cimport (
    BISHOP, FAIRY, KING, KNIGHT, PAWN, QUEEN, ROOK, Pair, Piece, Reach, Rules,
)

cdef struct Armies:
    Both men
    Both roles[KING + 1]  # where they stand, by the standard piece that they are or stand in for
    Both attacks[KING + 1]
    Both attacked
    Both attacked_twice
    Both checks           # squares that one of them could check from
    Both pawn_files
    int danger[2]         # to the enemy King
    Pair mobility[2]

# One side's pieces, while they are gone through.
cdef struct Army:
    Bitboard roles[KING]
    Bitboard attacks[KING]
    Bitboard attacked
    Bitboard attacked_twice
    Bitboard checks
    Bitboard useful  # squares that count as mobility
    int danger
    Pair mobility


cdef inline void survey_group(
    const Rules* rules, const State* state, Army* army, int side, int group, Bitboard pieces
) noexcept nogil:
    cdef Bitboard attacks, moves, lines, occupied = occupancy(state)
    cdef int square, role = group, king = state.king[side ^ 1]
    cdef const Piece* piece = rules.pieces[2 * group + side]
    cdef const Reach* reach
    while pieces:
        square = pop_lowest(&pieces)
        if group == FAIRY:
            piece = rules.pieces[state.board[square]]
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
        army.danger += rules.weights.danger_hits[role - KNIGHT] * popcount(attacks & sliders.ring[king])
    if group != FAIRY:
        army.checks |= army.attacks[group] & standard_attacks(group, king, occupied)


cdef inline void survey_side(const Rules* rules, const State* state, Army* army, int side, bint fairy) noexcept nogil:
    cdef Bitboard ours = state.sides[side], pawns = ours & state.groups[PAWN]
    cdef Bitboard enemy_guard = pawn_attacks(side ^ 1, state.groups[PAWN] ^ pawns)
    cdef int role
    for role in range(KNIGHT, KING):
        army.roles[role] = ours & state.groups[role]
        army.attacks[role] = 0
    army.attacked = pawn_attacks(side, pawns) | sliders.ring[state.king[side]]
    army.attacked_twice = pawn_attacks(side, pawns) & sliders.ring[state.king[side]]
    army.useful = ~(enemy_guard | pawns & ahead(side ^ 1, occupancy(state)) | pawns & rank_of(side, 1)
                    | ours & state.groups[KING])
    army.checks = army.danger = army.mobility = 0
    survey_group(rules, state, army, side, KNIGHT, army.roles[KNIGHT])
    survey_group(rules, state, army, side, BISHOP, army.roles[BISHOP])
    survey_group(rules, state, army, side, ROOK, army.roles[ROOK])
    survey_group(rules, state, army, side, QUEEN, army.roles[QUEEN])
    if fairy:
        survey_group(rules, state, army, side, FAIRY, ours & fairies(state))


cdef inline Both group_of(const State* state, int group) noexcept nogil:
    """Whichever side the pieces belong to."""
    return from_each_end(state.groups[group], state.groups[group])


cdef inline void survey(const Rules* rules, const State* state, Armies* armies, bint fairy) noexcept nogil:
    cdef Army white, black
    cdef int role
    survey_side(rules, state, &white, WHITE, fairy)
    survey_side(rules, state, &black, BLACK, fairy)
    armies.men = from_each_end(state.sides[0], state.sides[1])
    armies.roles[PAWN] = armies.men & group_of(state, PAWN)
    armies.roles[KING] = armies.men & group_of(state, KING)
    armies.attacks[PAWN] = sideways(forward(armies.roles[PAWN]))
    armies.attacks[KING] = from_each_end(sliders.ring[state.king[0]], sliders.ring[state.king[1]])
    for role in range(KNIGHT, KING):
        armies.roles[role] = from_each_end(white.roles[role], black.roles[role])
        armies.attacks[role] = from_each_end(white.attacks[role], black.attacks[role])
    armies.attacked = from_each_end(white.attacked, black.attacked)
    armies.attacked_twice = from_each_end(white.attacked_twice, black.attacked_twice)
    armies.checks = from_each_end(white.checks, black.checks) & ~armies.men
    armies.pawn_files = and_ahead(armies.roles[PAWN]) | and_behind(armies.roles[PAWN])
    armies.danger[0], armies.danger[1] = white.danger, black.danger
    armies.mobility[0], armies.mobility[1] = white.mobility, black.mobility


cdef inline Both weak_squares(const Armies* armies) noexcept nogil:
    """Next to the King, attacked, and guarded by him alone."""
    return armies.attacks[KING] & their(armies.attacked) & ~armies.attacked_twice


cdef inline Both passable_squares(const Armies* armies) noexcept nogil:
    """Where the King may walk."""
    return ~(their(armies.attacked) | armies.men)
