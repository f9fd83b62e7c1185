# Staged move generation: the TT move, good noisy moves, killers, quiet moves by history, and bad noisy moves.
# Most nodes need only the first few.

from libc.limits cimport INT_MIN
from libc.stdint cimport uint16_t

from tilefish.engine.core.position cimport DRAW_CLOCK, MAX_MOVES, NO_MOVE, NOISY, Move, Position
from tilefish.engine.search.alphabeta.history cimport MAX_HISTORY, HistoryTables, history_of

cdef extern from "intrinsics.h" nogil:
    int greatest "tf_greatest"(const int* numbers, int count)

cdef enum:
    NOISY_FIRST = 1 << 18
    SCORE_PADDING = 8  # for `greatest`

cdef enum Stage:
    TT_MOVE, LIST_NOISY, GOOD_NOISY, FIRST_KILLER, SECOND_KILLER, LIST_QUIET, QUIET, BAD_NOISY,
    LIST_DEFENCES, DEFENCES

cdef struct MovePicker:
    Stage stage
    bint forced
    bint skip_quiet
    Move tt_move
    Move killers[2]
    HistoryTables history
    int rating_weight
    int capture_weight
    int least_gain  # of a good noisy move, by static exchange evaluation (SEE)
    int next
    int end
    int bad_noisy  # so many losing moves wait at the front of the list
    int next_bad
    Move moves[MAX_MOVES]
    int scores[MAX_MOVES + SCORE_PADDING]  # with the move's place in the low bits, so the best is a plain maximum


cdef inline int list_forced(Position position, Move* moves) noexcept nogil:
    # On the clock's last ply, a move that ignores the threat draws.
    return position.list_defences(moves) if position.top.clock < DRAW_CLOCK - 1 else position.list_moves(moves)


cdef inline void start_picking(MovePicker* picker, Move tt_move, bint forced, bint skip_quiet) noexcept nogil:
    picker.stage = TT_MOVE
    picker.tt_move = tt_move
    picker.forced = forced
    picker.skip_quiet = skip_quiet
    picker.next = picker.end = picker.bad_noisy = picker.next_bad = picker.least_gain = 0


cdef inline void score_listed(MovePicker* picker, Position position, int count) noexcept nogil:
    cdef HistoryTables history = picker.history  # a copy, which no store to a score can be thought to change
    cdef int first = picker.end, rating_weight = picker.rating_weight, score
    cdef uint16_t classes[MAX_MOVES]
    cdef size_t i
    picker.next = first
    picker.end = first + count
    if count <= 1:
        return
    position.rate_moves(&picker.moves[first], count, &picker.scores[first])
    position.classify_moves(&picker.moves[first], count, &classes[first])
    for i in range(<size_t>first, <size_t>(first + count)):
        score = history_of(&history, picker.moves[i], classes[i])
        if picker.moves[i] & NOISY:
            score = NOISY_FIRST + picker.scores[i] + score * picker.capture_weight // MAX_HISTORY
        else:
            score += picker.scores[i] * rating_weight
        picker.scores[i] = score * MAX_MOVES + <int>i
    for i in range(<size_t>SCORE_PADDING):
        picker.scores[<size_t>(first + count) + i] = INT_MIN


cdef inline Move take_best(MovePicker* picker) noexcept nogil:
    cdef int left = picker.end - picker.next
    if left == 1:
        picker.next += 1
        return picker.moves[picker.next - 1]
    cdef int i = greatest(&picker.scores[picker.next], left) & (MAX_MOVES - 1)
    cdef Move move = picker.moves[i]
    picker.moves[i] = picker.moves[picker.next]
    picker.scores[i] = picker.scores[picker.next] - picker.next + i
    picker.next += 1
    return move


cdef inline Move next_move(MovePicker* picker, Position position) noexcept nogil:
    """NO_MOVE when there are no more."""
    cdef Move move
    if picker.stage == TT_MOVE:
        picker.stage = LIST_DEFENCES if picker.forced else LIST_NOISY
        if picker.tt_move and position.is_legal(picker.tt_move):
            return picker.tt_move

    if picker.stage == LIST_DEFENCES:
        picker.stage = DEFENCES
        score_listed(picker, position, list_forced(position, picker.moves))
    if picker.stage == DEFENCES:
        while picker.next < picker.end:
            move = take_best(picker)
            if move != picker.tt_move:
                return move
        return NO_MOVE

    if picker.stage == LIST_NOISY:
        picker.stage = GOOD_NOISY
        score_listed(picker, position, position.list_noisy(picker.moves))
    if picker.stage == GOOD_NOISY:
        while picker.next < picker.end:
            move = take_best(picker)
            if move == picker.tt_move:
                continue
            if position.exchange_at_least(move, picker.least_gain):
                return move
            picker.moves[picker.bad_noisy] = move
            picker.bad_noisy += 1
        picker.stage = FIRST_KILLER

    if not picker.skip_quiet:
        while picker.stage < LIST_QUIET:
            move = picker.killers[picker.stage - FIRST_KILLER]
            picker.stage = <Stage>(picker.stage + 1)
            if move and move != picker.tt_move and position.is_legal(move):
                return move
        if picker.stage == LIST_QUIET:
            picker.stage = QUIET
            score_listed(picker, position, position.list_distinct(&picker.moves[picker.end]))
        while picker.next < picker.end:
            move = take_best(picker)
            if move != picker.tt_move and move != picker.killers[0] and move != picker.killers[1]:
                return move

    picker.stage = BAD_NOISY
    picker.skip_quiet = True
    if picker.next_bad == picker.bad_noisy:
        return NO_MOVE
    picker.next_bad += 1
    return picker.moves[picker.next_bad - 1]
