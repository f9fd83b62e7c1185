# Version 1 of the features of chess and of Gryphon Chess.

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from tilefish.engine.core.bits cimport Bitboard, bit, flip_ranks, has, highest, pop_lowest, popcount
from tilefish.engine.core.inputs cimport Inputs, begin_inputs, digit, load_units, store_units, weighted
from tilefish.engine.core.sliders cimport queen_attacks
from tilefish.engine.games.gryphon.evaluation.armies cimport Armies, group_of, passable_squares, weak_squares
from tilefish.engine.games.gryphon.evaluation.both cimport (
    Both, and_ahead, and_behind, backward, both_of, filled, from_each_end, half, sideways, their, widened,
)
from tilefish.engine.games.gryphon.movegen.geometry cimport DARK_SQUARES, HILL, distance
from tilefish.engine.games.gryphon.movegen.state cimport State, fairies, occupancy
from tilefish.engine.games.gryphon.movegen.tables cimport (
    ARMOUR, BISHOP, CODES, FAIRY, KING, KNIGHT, PAWN, QUEEN, ROOK, Rules,
)

cdef enum:  # where each block of features starts
    PAWNS = 1
    PIECES = PAWNS + 3 * 2 * 2 * 2 * 64
    LEVELS = PIECES + (CODES - 2 * KNIGHT) * 64
    THREATS = LEVELS + (CODES - 2 * FAIRY) * 3 * 2
    CHECKS = THREATS + 2 * 5 * 64
    RING = CHECKS + 2 * 3 * 5 * 4 * 2
    LINES = RING + 2 * 3 * 4 * 6 * 3
    ZONE = LINES + 2 * 3 * 8 * 4
    CLIMB = ZONE + 2 * 3 * 7 * 3 * 4
    ARMY = CLIMB + 2 * 2 * 3 * 3
    MINORS = ARMY + 2 * 4 * 16
    MAJORS = MINORS + 2 * 8 * 9
    BISHOPS = MAJORS + 2 * 10 * 9
    POSTS = BISHOPS + 2 * 4 * 9
    PASSER = POSTS + 2 * 3 * 3 * 3

cdef enum:  # a slot for each square comes first, then each side's, and last those of the faction pieces' kinds
    SIDE_SLOTS = 16
    KIND_SLOTS = 32


cdef inline Bitboard on_board(Both squares) noexcept nogil:
    return half(squares, 0) | flip_ranks(half(squares, 1))


cdef inline void write_squares(const State* state, const Armies* armies, Both passed, uint16_t* slots) noexcept nogil:
    """Each piece on its square. A pawn also shows whether it is passed, and free to run; weak; and connected."""
    cdef Both pawns = armies.roles[PAWN], stopped = backward(their(armies.attacks[PAWN] | pawns))
    cdef Bitboard passers = on_board(passed), pieces = occupancy(state) & ~state.groups[PAWN]
    cdef Bitboard runners = on_board(passed & ~backward(armies.men | their(armies.men | armies.attacked)))
    cdef Bitboard weak = on_board(pawns & (~sideways(armies.pawn_files) | stopped & ~and_ahead(sideways(pawns))))
    cdef Bitboard connected = on_board(pawns & (armies.attacks[PAWN] | sideways(pawns)))
    cdef uint16_t square, code
    cdef int first
    for square in range(64):
        code = state.board[square]
        slots[square] = PAWNS + (code - 2 * PAWN) * 64 + square if code else 0
    for first in range(0, 64, 16):
        store_units(slots + first, (
            load_units(slots + first) + weighted(pieces, first, PIECES - PAWNS - 128)
            + weighted(passers, first, 4 * 128) + weighted(runners, first, 4 * 128)
            + weighted(weak, first, 2 * 128) + weighted(connected, first, 128)
        ))


cdef inline void write_levels(const Rules* rules, const State* state, uint16_t* slots) noexcept nogil:
    """For each kind of faction piece on the board, its level and whether there are several."""
    cdef Bitboard waiting = fairies(state)
    cdef uint64_t codes = 0, several = 0
    cdef int code
    memset(slots, 0, KIND_SLOTS * sizeof(uint16_t))
    while waiting:
        code = state.board[pop_lowest(&waiting)]
        several |= codes & bit(code)
        codes |= bit(code)
    while codes:
        code = pop_lowest(&codes)
        slots[0] = LEVELS + 2 * (3 * (code - 2 * FAIRY) + rules.pieces[code].level - 1) + has(several, code)
        slots += 1


cdef inline int count(Both squares, int side) noexcept nogil:
    return popcount(half(squares, side))


cdef inline void write_king(const State* state, const Armies* armies, int side, uint16_t* slots) noexcept nogil:
    """The dangers to a side's King, given how many more checks would beat it, and its way to the Hill."""
    cdef Both attacked = their(armies.attacked), attacked_twice = their(armies.attacked_twice)
    cdef Both ring = armies.attacks[KING], passable = passable_squares(armies), weak = weak_squares(armies)
    cdef Both checks = their(armies.checks), two_steps = widened(ring & passable) & passable
    cdef Bitboard sight = queen_attacks(state.king[side], occupancy(state))
    cdef Both lines = ~armies.men & from_each_end(sight, sight)
    cdef int need = digit(side, max(state.checks_left[side ^ 1] - 1, 0), 3), number

    number = digit(need, count(checks, side), 5)
    number = digit(number, count(checks & (~armies.attacked | weak & attacked_twice), side), 4)
    slots[0] = CHECKS + digit(number, count(checks & armies.men, side), 2)
    number = digit(digit(need, count(weak, side), 4), count(ring & attacked, side), 6)
    slots[1] = RING + digit(number, count(ring & attacked_twice, side), 3)
    number = digit(need, count(lines, side) >> 1, 8)
    slots[2] = LINES + digit(number, count(lines & ~armies.attacked, side) + 1 >> 1, 4)
    number = digit(need, count(widened(ring) & attacked, side) >> 1, 7)
    number = digit(number, count(widened(ring) & their(armies.men), side), 3)
    slots[3] = ZONE + digit(number, count(ring & passable, side), 4)
    number = digit(digit(side, count(ring & passable & HILL, side), 2), count(two_steps & HILL, side), 3)
    slots[4] = CLIMB + digit(number, count(widened(two_steps) & passable & HILL, side), 3)


cdef inline void write_army(
    const State* state, const Armies* armies, Both passed, int side, uint16_t* slots
) noexcept nogil:
    cdef Both pawns = armies.roles[PAWN], useful = ~(their(armies.attacks[PAWN]) | pawns | armies.roles[KING])
    cdef Both bishops = armies.roles[BISHOP], rooks = armies.roles[ROOK] & ~armies.pawn_files
    cdef Both colours = filled(bishops & DARK_SQUARES) & DARK_SQUARES | filled(bishops & ~DARK_SQUARES) & ~DARK_SQUARES
    cdef Both outposts = armies.attacks[PAWN] & ~and_behind(their(armies.attacks[PAWN])) & 0x0000FFFFFF000000ULL
    slots[0] = ARMY + digit(digit(side, state.castling >> 2 * side & 3, 4), count(armies.men, side) - 1, 16)
    cdef int number = digit(side, count(armies.attacks[KNIGHT] & useful, side) >> 1, 8)
    slots[1] = MINORS + digit(number, count(armies.attacks[BISHOP] & useful, side) >> 1, 9)
    number = digit(side, count(armies.attacks[ROOK] & useful, side) >> 1, 10)
    slots[2] = MAJORS + digit(number, count(armies.attacks[QUEEN] & useful, side) >> 1, 9)
    number = count(colours, side) >> 5
    number = digit(side, 3 if number == 1 and count(colours ^ their(colours), side) == 64 else number, 4)
    slots[3] = BISHOPS + digit(number, count(pawns & colours, side), 9)
    number = digit(digit(side, count(rooks & ~their(armies.pawn_files), side), 3), count(rooks, side), 3)
    slots[4] = POSTS + digit(number, count(outposts & (armies.roles[KNIGHT] | bishops), side), 3)
    slots[5] = passer_feature(state, armies, half(passed, side), side) if half(passed, side) else 0


cdef inline int passer_feature(const State* state, const Armies* armies, Bitboard passed, int side) noexcept nogil:
    """Of the furthest passed pawns, the one nearest the wing that the King is not on."""
    cdef int flip = 56 * side, rank = highest(passed) >> 3
    cdef Bitboard furthest = passed >> 8 * rank
    cdef int stop = 8 * rank + 8 + (pop_lowest(&furthest) if state.king[side] & 4 else highest(furthest))
    cdef bint is_race = count(armies.men & ~armies.roles[PAWN], side ^ 1) == 1
    cdef int number = digit(digit(digit(side, is_race, 2), rank - 1, 6), distance(state.king[side] ^ flip, stop), 6)
    return PASSER + digit(number, distance(state.king[side ^ 1] ^ flip, stop), 7)


cdef inline void write_threats(const State* state, const Armies* armies, uint16_t* slots) noexcept nogil:
    """For each side and role: the worst threat to its pieces, whether one is loose, and what they do to the King."""
    cdef Both attacked = their(armies.attacked), outnumbered = their(armies.attacked_twice) & ~armies.attacked_twice
    cdef Both pieces, cheaper = both_of(0, 0), number
    cdef int role, side
    for role in range(PAWN, KING):
        pieces = armies.roles[role]
        number = (
            filled(pieces & attacked & ~armies.attacked) & 32 | filled(pieces & cheaper) & 16
            | filled(pieces & (outnumbered if role == PAWN else attacked)) & 8 | filled(pieces & ~armies.attacked) & 4
            | filled(armies.attacks[role] & their(armies.attacks[KING])) & 2
            | filled(armies.attacks[role] & armies.checks) & 1
        )
        for side in range(2):
            slots[SIDE_SLOTS * side + role - PAWN] = THREATS + 64 * (5 * side + role - PAWN) + half(number, side)
        if role == PAWN:
            cheaper = their(armies.attacks[PAWN]) & ~group_of(state, ARMOUR)
        elif role == BISHOP or role == ROOK:
            cheaper |= their(armies.attacks[KNIGHT] | armies.attacks[role])


cdef inline void write_version_1(
    const Rules* rules, const State* state, const Armies* armies, Inputs* inputs
) noexcept nogil:
    """A player whose King is on the right half sees the board in a mirror."""
    cdef Both pawns = armies.roles[PAWN], opposed = and_behind(backward(their(pawns)))
    cdef Both passed = pawns & ~(opposed | sideways(opposed) | and_behind(backward(pawns)))
    cdef int side = state.head.side, bucket = min((popcount(occupancy(state)) - 1) >> 2, 7)
    if rules.extra_wins:
        bucket = digit(max(state.checks_left[side] - 1, 0), max(state.checks_left[side ^ 1] - 1, 0), 3)
    begin_inputs(inputs, 64 + 2 * SIDE_SLOTS + KIND_SLOTS, bucket)
    write_squares(state, armies, passed, inputs.slots)
    write_threats(state, armies, inputs.slots + 64)
    write_levels(rules, state, inputs.slots + 64 + 2 * SIDE_SLOTS)
    for side in range(2):
        inputs.views[side] = side | state.king[side] >> 1 & 2
    write_king(state, armies, 0, inputs.slots + 64 + 5)
    write_king(state, armies, 1, inputs.slots + 64 + SIDE_SLOTS + 5)
    write_army(state, armies, passed, 0, inputs.slots + 64 + 10)
    write_army(state, armies, passed, 1, inputs.slots + 64 + SIDE_SLOTS + 10)
