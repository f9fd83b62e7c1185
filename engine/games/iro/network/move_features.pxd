# Version 1 of what Iro's policy sees of a move: where the piece stands and what it reaches, before and after.

from libc.stdint cimport uint16_t

from tilefish.engine.core.bits cimport Bitboard, Lanes, bit, has, pop_lowest, popcount, store_lanes
from tilefish.engine.core.inputs cimport MoveInputs, digit
from tilefish.engine.core.position cimport Move
from tilefish.engine.games.iro.network.features cimport Entries, find_entries
from tilefish.engine.games.iro.reach cimport Squad, enlist, reach_of_four
from tilefish.engine.games.iro.state cimport (
    FILES, Course, State, goal_of, incoming_kind, is_swap, origin_of, target_of,
)

cdef enum:  # where each block of features starts
    SITUATION = 0
    ORIGIN = SITUATION + 2 * 3 * 3 * 3 * 5
    BURDEN = ORIGIN + 24 * 4
    TARGET = BURDEN + 3 * 3 * 3 * 3 * 4
    SAFETY = TARGET + 2 * 24 * 4
    ATTACK = SAFETY + 3 * 3 * 3 * 3 * 4
    DEFENCE = ATTACK + 3 * 3 * 3 * 3 * 3
    PROGRESS = DEFENCE + 3 * 4 * 3 * 3 * 3
    ALL_MOVE_FEATURES = PROGRESS + 2 * 4 * 4 * 9

# The board as the mover sees it.
cdef struct Outlook:
    Bitboard own, enemy, covered, doubled, attacked, attacked_twice
    Bitboard entries, enemy_entries
    Bitboard needs  # where a guard is wanted: the enemy's entries, and pieces under attack
    uint16_t situation
    uint16_t origins[64]
    uint16_t burdens[64]


cdef inline int distance_of(const Course* course, int side, int kind, int square) noexcept nogil:
    cdef const Bitboard* within = course.within[side][kind]
    return 3 - has(within[1], square) - has(within[2], square) - has(within[3], square)


cdef inline int place_of(int side, int square) noexcept nogil:
    return 3 * ((square ^ 56 * side) >> 3) + min(square & 7, FILES - 1 - (square & 7))


cdef inline void take_outlook(const State* state, const Course* course, Outlook* view) noexcept nogil:
    cdef int side = state.head.side, square, kind, number
    cdef Entries entries
    find_entries(state, course, 0, &entries)
    find_entries(state, course, 1, &entries)
    view.own, view.enemy = state.pieces.occupied[side], state.pieces.occupied[side ^ 1]
    view.covered, view.doubled = state.survey.once[side], state.survey.twice[side]
    view.attacked, view.attacked_twice = state.survey.once[side ^ 1], state.survey.twice[side ^ 1]
    view.entries, view.enemy_entries = entries.once[side], entries.once[side ^ 1]
    view.needs = view.enemy_entries | view.own & view.attacked

    number = digit(view.attacked & goal_of(side ^ 1) != 0, popcount(view.own & view.attacked & ~view.covered), 3)
    number = digit(number, popcount(view.enemy_entries & ~view.covered), 3)
    number = digit(number, popcount(view.entries & ~view.attacked), 3)
    view.situation = SITUATION + digit(number, max(popcount(view.own) - popcount(view.enemy) + 2, 0), 5)

    cdef Bitboard waiting = view.own, reach
    while waiting:
        square = pop_lowest(&waiting)
        kind = state.pieces.kind_at[square]
        reach = state.survey.reach[side][kind]
        view.origins[square] = ORIGIN + 4 * place_of(side, square) + distance_of(course, side, kind, square)
        number = 3 * (has(view.attacked, square) + has(view.attacked_twice, square))
        number += has(view.covered, square) + has(view.doubled, square)
        number = digit(digit(number, popcount(reach & view.needs & ~view.doubled), 3), popcount(reach & view.enemy), 3)
        view.burdens[square] = BURDEN + digit(number, popcount(reach) >> 2, 4)


cdef inline void describe_move(
    const State* state, const Course* course, const Outlook* view, Move move, int kind, Bitboard reach, uint16_t* slots
) noexcept nogil:
    """`kind` is the piece that ends on the target, and `reach` is what it reaches from there."""
    cdef int side = state.head.side, swap = is_swap(move), target = target_of(move)
    cdef int origin = target if swap else origin_of(move), old_kind = state.pieces.kind_at[origin]
    cdef int distance = distance_of(course, side, kind, target), number
    cdef Bitboard old_reach = state.survey.reach[side][old_kind], prey = reach & view.enemy
    cdef Bitboard by_others = view.doubled | view.covered & ~old_reach
    cdef Bitboard entries = reach & course.launch[side][kind] & ~view.own, gained = reach & ~old_reach
    cdef Bitboard needs = view.needs & ~bit(origin) & ~bit(target)
    slots[0], slots[1], slots[2] = view.situation, view.origins[origin], view.burdens[origin]
    slots[3] = TARGET + 4 * (24 * swap + place_of(side, target)) + distance

    number = 3 * (swap + 2 * has(view.enemy, target)) + has(view.attacked, target) + has(view.attacked_twice, target)
    number = 3 * number + has(by_others, target) + has(by_others & view.entries, target)
    number = 3 * number + has(course.any_launch[side ^ 1], target) + has(view.enemy_entries, target)
    slots[4] = SAFETY + 4 * number + distance

    number = digit(min(popcount(prey), 2), popcount(prey & (~view.attacked | by_others & ~view.attacked_twice)), 3)
    number = digit(number, popcount(entries & (~view.attacked | by_others & ~view.attacked_twice)), 3)
    slots[5] = ATTACK + digit(digit(number, popcount(entries), 3), popcount(gained & view.entries), 3)

    number = digit(min(popcount(needs & ~by_others & old_reach & ~reach), 2), popcount(needs & gained), 4)
    number = digit(number, popcount(needs & gained & ~view.covered), 3)
    number = digit(number, popcount(gained & course.any_launch[side ^ 1] & ~view.covered), 3)
    slots[6] = DEFENCE + digit(number, popcount(old_reach & ~reach & course.any_launch[side ^ 1] & ~by_others), 3)

    number = 4 * (4 * swap + (view.origins[origin] - ORIGIN & 3)) + distance
    slots[7] = PROGRESS + digit(number, max(popcount(reach) - popcount(old_reach) + 13, 0) // 3, 9)


cdef inline void describe_moves(
    const State* state, const Course* course, const Move* moves, int count, MoveInputs* inputs
) noexcept nogil:
    cdef Outlook view
    cdef Squad squad
    cdef Lanes passed
    cdef Bitboard reach[4]
    cdef int kinds[4]
    cdef int first, i
    cdef Move move
    take_outlook(state, course, &view)
    for first in range(0, count, 4):
        squad.size = 0
        for i in range(4):
            move = moves[min(first + i, count - 1)]
            kinds[i] = incoming_kind(move) if is_swap(move) else state.pieces.kind_at[origin_of(move)]
            enlist(&squad, course, kinds[i], target_of(move))
        store_lanes(reach, reach_of_four(&squad, 0, view.enemy, &passed))
        for i in range(min(count - first, 4)):
            move = moves[first + i]
            describe_move(state, course, &view, move, kinds[i], reach[i] & ~bit(target_of(move)), inputs[first + i])
