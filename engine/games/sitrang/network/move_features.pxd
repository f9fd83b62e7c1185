# Version 1 of what Sitrang's policy sees of a move. Squares are placed by the Kings, so any terrain will serve.

from libc.stdint cimport uint16_t

from tilefish.engine.core.bits cimport Bitboard, bit, has, popcount
from tilefish.engine.core.inputs cimport MoveInputs, digit
from tilefish.engine.core.position cimport NOISY, Move
from tilefish.engine.core.sliders cimport queen_attacks, sliders
from tilefish.engine.games.sitrang.evaluation cimport exchange_gain, king_of
from tilefish.engine.games.sitrang.moves cimport victims_of
from tilefish.engine.games.sitrang.network.features cimport offset
from tilefish.engine.games.sitrang.state cimport (
    CATAPULT, DRAGON, ELEPHANT, KINDS, KING, TREBUCHET, Ground, Range, State, origin_of, prey_of, shoots, sight_of,
    target_of,
)

cdef enum:  # where each block of features starts
    SITUATION = 0
    ORIGIN = SITUATION + 2 * 3 * 3 * 4 * 5
    TARGET = ORIGIN + KINDS * 4 * 2 * 2 * 2 * 3
    APPROACH = TARGET + KINDS * 4 * 2 * 3 * 2
    ESCORT = APPROACH + KINDS * 8 * 5
    GAIN = ESCORT + KINDS * 5 * 5 * 2
    THREATS = GAIN + (KINDS + 1) * 6 * 2
    ACTIVITY = THREATS + KINDS * 3 * 2 * 2 * 2 * 3
    ALL_MOVE_FEATURES = ACTIVITY + KINDS * 7 * 3 * 2

# The board as the mover sees it.
cdef struct Outlook:
    Bitboard own, enemy, attacked, precious, king_lines, enemy_king_lines
    int king, enemy_king


cdef inline int steps_between(int square, int king) noexcept nogil:
    return max(offset(square, king) >> 3, offset(square, king) & 7)


cdef inline int tile_of(const State* state, const Ground* ground, int square) noexcept nogil:
    return has(ground.water | state.units.fortresses, square) + 2 * has(ground.forests | state.units.fortresses, square)


cdef inline void describe_move(
    const State* state, const Ground* ground, const Outlook* view, Move move, uint16_t* slots
) noexcept nogil:
    cdef int side = state.head.side, origin = origin_of(move), kind = state.units.kind_at[origin]
    cdef int end = origin if move & NOISY and shoots(ground, kind) else target_of(move), number
    cdef Bitboard struck = state.survey.dragons_struck[side ^ 1] if kind == DRAGON else state.survey.struck[side ^ 1]
    cdef Bitboard shot = state.survey.shot[side ^ 1], before = state.survey.strikes[state.survey.slot_at[origin]]
    cdef Bitboard by_others = state.survey.struck_twice[side] | state.survey.struck[side] & ~before
    cdef Bitboard enemy = view.enemy & ~bit(target_of(move)), occupied = view.own ^ bit(origin) | enemy
    cdef const Range* span = &ground.ranges[kind][end]
    cdef Bitboard sight = sight_of(span, end, occupied), strikes = sight & span.strikes
    cdef Bitboard prey = sight & prey_of(span, enemy, state.units.kinds[<int>DRAGON]) & ~bit(view.enemy_king)
    cdef Bitboard walks = sight & span.walks & ~(occupied | struck)

    number = 2 * (2 * (4 * kind + tile_of(state, ground, origin)) + has(struck, origin))
    number = 2 * (number + has(by_others, origin)) + has(view.king_lines, origin)
    slots[1] = ORIGIN + digit(number, popcount(before & (view.enemy | view.attacked)), 3)
    number = 2 * (4 * kind + tile_of(state, ground, end)) + has(by_others, end)
    slots[2] = TARGET + 2 * (3 * number + has(struck, end) + has(struck & shot, end)) + has(view.king_lines, end)
    number = steps_between(end, view.enemy_king)
    slots[3] = APPROACH + digit(8 * kind + number, max(steps_between(origin, view.enemy_king) - number + 2, 0), 5)
    number = digit(digit(kind, steps_between(origin, view.king), 5), steps_between(end, view.king), 5)
    slots[4] = ESCORT + 2 * number + has(view.enemy_king_lines, origin)

    cdef int gain = exchange_gain(state, ground, move)
    number = state.units.kind_at[target_of(move)] if move & NOISY else KINDS
    number = 6 * number + (gain >= -300) + (gain >= -100) + (gain >= 0) + (gain > 100) + (gain > 300)
    slots[5] = GAIN + 2 * number + shoots(ground, kind)
    number = 2 * digit(kind, popcount(prey), 3) + (prey & view.precious != 0)
    number = 2 * (2 * number + (prey & ~state.survey.struck[side ^ 1] != 0)) + has(strikes, view.enemy_king)
    slots[6] = THREATS + digit(number, popcount(strikes & sliders.ring[view.enemy_king]), 3)
    number = digit(kind, max(popcount(strikes & ~view.own) - popcount(before & ~view.own) + 7, 0) >> 1, 7)
    number = digit(number, popcount(walks & view.enemy_king_lines & ground.strikers[kind][view.enemy_king]), 3)
    slots[7] = ACTIVITY + 2 * number + (strikes & ~before & view.attacked != 0)


cdef inline void describe_moves(
    const State* state, const Ground* ground, const Move* moves, int count, MoveInputs* inputs
) noexcept nogil:
    cdef int side = state.head.side, i
    cdef const Bitboard* kinds = &state.units.kinds[0]
    cdef Outlook view
    view.own, view.enemy = state.units.occupied[side], state.units.occupied[side ^ 1]
    view.attacked = victims_of(state, side ^ 1)
    view.precious = kinds[<int>ELEPHANT] | kinds[<int>CATAPULT] | kinds[<int>TREBUCHET] | kinds[<int>DRAGON]
    view.king, view.enemy_king = king_of(state, side), king_of(state, side ^ 1)
    view.king_lines = queen_attacks(view.king, view.own | view.enemy)
    view.enemy_king_lines = queen_attacks(view.enemy_king, view.own | view.enemy)

    cdef int number = digit(has(view.attacked, view.king), popcount(view.attacked & ~kinds[<int>KING]), 3)
    number = digit(digit(number, popcount(victims_of(state, side)), 3), popcount(view.own | view.enemy) >> 3, 4)
    number = digit(number, max(state.units.material[side] - state.units.material[side ^ 1] + 750, 0) // 300, 5)
    for i in range(count):
        inputs[i][0] = SITUATION + number
        describe_move(state, ground, &view, moves[i], inputs[i])
