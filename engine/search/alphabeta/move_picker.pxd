# Staged move generation: the TT move, good noisy moves, killers, quiet moves by history, and bad noisy moves.
# Most nodes need only the first few.

from tilefish.engine.core.position cimport DRAW_CLOCK, MAX_MOVES, NO_MOVE, NOISY, Move, Position
from tilefish.engine.search.alphabeta.history cimport HistoryTables, history_of

cdef enum:
    NOISY_FIRST = 1 << 18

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
    int gain  # the last good noisy move's static exchange evaluation (SEE)
    int next
    int end
    int bad_noisy  # so many losing moves wait at the front of the list
    int next_bad
    Move moves[MAX_MOVES]
    int scores[MAX_MOVES]  # each with its move's place in the low bits, so that finding the best is a plain maximum


cdef inline int list_forced(Position position, Move* moves) noexcept nogil:
    # On the clock's last ply, a move that ignores the threat draws.
    return position.list_defences(moves) if position.top.clock < DRAW_CLOCK - 1 else position.list_moves(moves)


cdef inline void start_picking(MovePicker* picker, Move tt_move, bint forced, bint skip_quiet) noexcept nogil:
    picker.stage = TT_MOVE
    picker.tt_move = tt_move
    picker.forced = forced
    picker.skip_quiet = skip_quiet
    picker.next = picker.end = picker.bad_noisy = picker.next_bad = 0


cdef inline void score_listed(MovePicker* picker, Position position, int count) noexcept nogil:
    cdef int i, score
    picker.next = picker.end
    picker.end += count
    if count > 1:
        position.rate_moves(&picker.moves[picker.next], count, &picker.scores[picker.next])
    elif count:
        picker.scores[picker.next] = 0
    for i in range(picker.next, picker.end):
        score = picker.scores[i]
        if picker.moves[i] & NOISY:
            score += NOISY_FIRST
        else:
            score = score * picker.rating_weight + history_of(&picker.history, picker.moves[i])
        picker.scores[i] = score * MAX_MOVES + i


cdef inline Move take_best(MovePicker* picker) noexcept nogil:
    cdef int best = picker.scores[picker.next], i
    for i in range(picker.next + 1, picker.end):
        best = max(best, picker.scores[i])
    i = best & (MAX_MOVES - 1)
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
            picker.gain = position.exchange(move)
            if picker.gain >= 0:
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
