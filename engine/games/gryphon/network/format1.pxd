# What a network of format 1 sees. It may never change, nor may the hand-written evaluation that it corrects.

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport Bitboard, bit, count_gauge, flip_ranks, gauge, pop_lowest, popcount
from tilefish.engine.core.sliders cimport queen_attacks
from tilefish.engine.games.gryphon.evaluation.armies cimport Armies, group_of, passable_squares, weak_squares
from tilefish.engine.games.gryphon.evaluation.both cimport Both, both_of, filled, from_each_end, half, their, widened
from tilefish.engine.games.gryphon.movegen.geometry cimport HILL
from tilefish.engine.games.gryphon.movegen.state cimport State, fairies, occupancy
from tilefish.engine.games.gryphon.movegen.tables cimport (
    ARMOUR, BISHOP, FAIRY, KING, KNIGHT, PAWN, QUEEN, ROOK, Pair, Rules, middle_game,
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


cdef inline Both counted(Both squares, int bits) noexcept nogil:
    return both_of(count_gauge(half(squares, 0), bits), count_gauge(half(squares, 1), bits))


cdef inline Both counted_in_twos(Both squares, int extra, int bits) noexcept nogil:
    return both_of(
        gauge(popcount(half(squares, 0)) + extra >> 1, bits), gauge(popcount(half(squares, 1)) + extra >> 1, bits))


cdef inline Both king_facts(const State* state, const Armies* armies) noexcept nogil:
    """The dangers to each side's King, and its way to the Hill."""
    cdef Both attacked = their(armies.attacked), attacked_twice = their(armies.attacked_twice)
    cdef Both ring = armies.attacks[KING], passable = passable_squares(armies)
    cdef Both checks = their(armies.checks), weak = weak_squares(armies)
    cdef Both lines = ~armies.men & from_each_end(
        queen_attacks(state.king[0], occupancy(state)), queen_attacks(state.king[1], occupancy(state)))
    cdef Both two_steps = widened(ring & passable) & passable
    return (
        both_of(gauge(3 - state.checks_left[1], 2), gauge(3 - state.checks_left[0], 2))
        | counted(checks, 4) << 2
        | counted(checks & ~armies.attacked, 3) << 6
        | counted(checks & weak & attacked_twice, 2) << 9
        | counted(checks & armies.men, 2) << 11
        | counted(weak, 4) << 13
        | counted(ring & attacked, 6) << 17
        | counted(ring & attacked_twice, 3) << 23
        | counted(ring & passable, 5) << 26
        | counted(ring & armies.roles[PAWN], 3) << 31
        | counted_in_twos(lines, 0, 8) << 34
        | counted_in_twos(lines & ~armies.attacked, 1, 4) << 42
        | counted(widened(ring) & their(armies.men), 3) << 46
        | counted_in_twos(widened(ring) & attacked, 0, 8) << 49
        | counted(ring & passable & HILL, 1) << 57
        | counted(two_steps & HILL, 2) << 58
        | counted(widened(two_steps) & passable & HILL, 2) << 60
    )


cdef inline Both piece_facts(const State* state, const Armies* armies) noexcept nogil:
    """For each role, what threatens its pieces and whether they bear on the enemy King; then the side's mobility."""
    cdef Both attacked = their(armies.attacked), outnumbered = their(armies.attacked_twice) & ~armies.attacked_twice
    cdef Both pieces, cheaper = both_of(0, 0), facts = both_of(0, 0)
    cdef int role
    for role in range(PAWN, KING):
        pieces = armies.roles[role]
        facts |= (
            filled(pieces) & 1 | filled(pieces & attacked) & 2 | filled(pieces & attacked & ~armies.attacked) & 4
            | filled(pieces & cheaper) & 8 | filled(pieces & outnumbered) & 16 | filled(pieces & ~armies.attacked) & 32
            | filled(armies.attacks[role] & their(armies.attacks[KING])) & 64
            | filled(armies.attacks[role] & armies.checks) & 128
        ) << 8 * (role - PAWN)
        if role == PAWN:
            cheaper = their(armies.attacks[PAWN]) & ~group_of(state, ARMOUR)
        elif role == BISHOP or role == ROOK:
            cheaper |= their(armies.attacks[KNIGHT] | armies.attacks[role])
    return (
        facts | both_of(mobility_gauge(armies.mobility[0]), mobility_gauge(armies.mobility[1])) << 40
        | counted_in_twos(armies.attacks[QUEEN] & ~(attacked | armies.men), 1, 6) << 56
    )


cdef inline uint64_t mobility_gauge(Pair mobility) noexcept nogil:
    return gauge(middle_game(mobility) + 256 >> 5, 16)


cdef inline void write_planes(
    const Rules* rules, const State* state, const Armies* armies, uint64_t* planes
) noexcept nogil:
    cdef Both* pairs = <Both*>planes
    cdef int role
    for role in range(PAWN, KING + 1):
        pairs[role - PAWN] = both_of(half(armies.roles[role], 0), flip_ranks(half(armies.roles[role], 1)))
    pairs += BOARD_PLANES // 2
    pairs[0] = both_of(roster_facts(rules, state, 0), roster_facts(rules, state, 1))
    pairs[1] = king_facts(state, armies)
    pairs[2] = piece_facts(state, armies)
