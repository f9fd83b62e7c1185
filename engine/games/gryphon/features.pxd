# The network's inputs. A faction piece shows on the board of the piece it stands in for, and among the facts.

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport Bitboard, bit, gauge, pop_lowest, popcount
from tilefish.engine.core.sliders cimport queen_attacks, sliders
from tilefish.engine.games.gryphon.evaluation cimport Army
from tilefish.engine.games.gryphon.geometry cimport HILL, around
from tilefish.engine.games.gryphon.state cimport State, fairies, occupancy
from tilefish.engine.games.gryphon.tables cimport (
    ARMOUR, BISHOP, FAIRY, KING, KNIGHT, PAWN, QUEEN, ROOK, Rules, middle_game,
)

cdef enum:
    BOARD_PLANES = 2 * 6
    FACT_PLANES = 2 * 3
    KINDS = 12  # those of a larger roster share their bits


cdef inline uint64_t roster_facts(const Rules* rules, const State* state, int side) noexcept nogil:
    """For each kind: whether the side has one, or two, and its level."""
    cdef Bitboard waiting = fairies(state) & state.sides[side]
    cdef uint64_t facts = 0, first
    cdef int code
    while waiting:
        code = state.board[pop_lowest(&waiting)]
        first = bit(4 * (<unsigned>((code >> 1) - FAIRY) % KINDS))
        facts |= first | (facts & first) << 1 | first * (rules.pieces[code].level - 1) << 2
    return facts | <uint64_t>(state.castling >> 2 * side & 3) << 48 | gauge(popcount(state.sides[side]) - 2, 14) << 50


cdef inline uint64_t king_facts(const State* state, const Army* ours, const Army* theirs, int side) noexcept nogil:
    """The dangers to this side's King, and its way to the Hill."""
    cdef int king = state.king[side]
    cdef Bitboard ring = sliders.ring[king], passable = ~(theirs.attacked | state.sides[side])
    cdef Bitboard checks = theirs.checks & ~state.sides[side ^ 1], weak = ring & theirs.attacked & ~ours.attacked_twice
    cdef Bitboard lines = queen_attacks(king, occupancy(state)) & ~state.sides[side]
    cdef Bitboard two_steps = around(ring & passable) & passable
    return (
        gauge(3 - state.checks_left[side ^ 1], 2)
        | gauge(popcount(checks), 4) << 2
        | gauge(popcount(checks & ~ours.attacked), 3) << 6
        | gauge(popcount(checks & weak & theirs.attacked_twice), 2) << 9
        | gauge(popcount(checks & state.sides[side]), 2) << 11
        | gauge(popcount(weak), 4) << 13
        | gauge(popcount(ring & theirs.attacked), 6) << 17
        | gauge(popcount(ring & theirs.attacked_twice), 3) << 23
        | gauge(popcount(ring & passable), 5) << 26
        | gauge(popcount(ring & ours.roles[PAWN]), 3) << 31
        | gauge(popcount(lines) >> 1, 8) << 34
        | gauge(popcount(lines & ~ours.attacked) + 1 >> 1, 4) << 42
        | gauge(popcount(around(ring) & state.sides[side ^ 1]), 3) << 46
        | gauge(popcount(around(ring) & theirs.attacked) >> 1, 8) << 49
        | gauge(popcount(ring & passable & HILL), 1) << 57
        | gauge(popcount(two_steps & HILL), 2) << 58
        | gauge(popcount(around(two_steps) & passable & HILL), 2) << 60
    )


cdef inline uint64_t piece_facts(const State* state, const Army* ours, const Army* theirs, int side) noexcept nogil:
    """For each role, what threatens its pieces and whether they bear on the enemy King; then the side's mobility."""
    cdef Bitboard cheaper = 0, pieces
    cdef uint64_t facts = 0
    cdef int role
    for role in range(PAWN, KING):
        pieces = ours.roles[role]
        facts |= <uint64_t>(
            (pieces != 0) | (pieces & theirs.attacked != 0) << 1 | (pieces & theirs.attacked & ~ours.attacked != 0) << 2
            | (pieces & cheaper != 0) << 3 | (pieces & theirs.attacked_twice & ~ours.attacked_twice != 0) << 4
            | (pieces & ~ours.attacked != 0) << 5 | (ours.attacks[role] & ours.target_zone != 0) << 6
            | (ours.attacks[role] & ours.checks & ~state.sides[side] != 0) << 7
        ) << 8 * (role - PAWN)
        if role == PAWN:
            cheaper = theirs.attacks[PAWN] & ~state.groups[ARMOUR]
        elif role == BISHOP or role == ROOK:
            cheaper |= theirs.attacks[KNIGHT] | theirs.attacks[role]
    return (
        facts | gauge(middle_game(ours.mobility) + 256 >> 5, 16) << 40
        | gauge(popcount(ours.attacks[QUEEN] & ~(theirs.attacked | state.sides[side])) + 1 >> 1, 6) << 56
    )


cdef inline void write_planes(
    const Rules* rules, const State* state, const Army* armies, uint64_t* planes
) noexcept nogil:
    cdef int side, role
    for side in range(2):
        for role in range(PAWN, KING):
            planes[2 * (role - PAWN) + side] = armies[side].roles[role]
        planes[2 * (KING - PAWN) + side] = bit(state.king[side])
        planes[BOARD_PLANES + side] = roster_facts(rules, state, side)
        planes[BOARD_PLANES + 2 + side] = king_facts(state, &armies[side], &armies[side ^ 1], side)
        planes[BOARD_PLANES + 4 + side] = piece_facts(state, &armies[side], &armies[side ^ 1], side)
