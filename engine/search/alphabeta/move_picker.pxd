# Which move to try next. Moves are listed in stages, since most nodes need only the first few.

from libc.stdint cimport int16_t
from libc.stdlib cimport abs

from tilefish.engine.core.position cimport (
    DRAW_CLOCK, HISTORY_SLOTS, MAX_MOVES, NO_MOVE, NOISY, Move, Position,
)

cdef enum:
    MAX_HISTORY = 8192
    FOLLOW_UP_SLOTS = 1 << 16
    NOISY_FIRST = 1 << 18

cdef struct History:
    int16_t plain[2][HISTORY_SLOTS]
    int16_t follow_up[2][FOLLOW_UP_SLOTS]  # after the last ply, and after the one before; by a hash of both moves

# The history of one node's moves.
cdef struct Habits:
    int16_t* plain
    int16_t* follow_up[2]
    Move context[2]

cdef enum Stage:
    HINT, LIST_NOISY, GOOD_NOISY, FIRST_KILLER, SECOND_KILLER, LIST_QUIET, QUIET, BAD_NOISY, LIST_DEFENCES, DEFENCES

cdef struct Picker:
    Stage stage
    bint forced
    bint skip_quiet
    Move hint
    Move killers[2]
    Habits habits
    int rating_weight
    int gain  # the last good noisy move's exchange
    int next
    int end
    int bad_noisy  # so many losing moves wait at the front of the list
    int next_bad
    Move moves[MAX_MOVES]
    int scores[MAX_MOVES]  # each with its move's place in the low bits, so that finding the best is a plain maximum


cdef inline Habits habits_at(History* history, int side, Move last, Move before_last) noexcept nogil:
    cdef Habits habits
    habits.plain = history.plain[side]
    habits.follow_up[0] = history.follow_up[0]
    habits.follow_up[1] = history.follow_up[1]
    habits.context[0] = (2 * last + side) * 0x9E3779B1U >> 16
    habits.context[1] = (2 * before_last + side) * 0x9E3779B1U >> 16
    return habits


cdef inline int history_of(const Habits* habits, Move move) noexcept nogil:
    cdef Move slot = move % HISTORY_SLOTS
    cdef int follow_ups = habits.follow_up[0][slot ^ habits.context[0]] + habits.follow_up[1][slot ^ habits.context[1]]
    return habits.plain[slot] + follow_ups


cdef inline void nudge(int16_t* entry, int bonus) noexcept nogil:
    entry[0] += bonus - entry[0] * abs(bonus) // MAX_HISTORY


cdef inline void reward(const Habits* habits, Move move, int bonus) noexcept nogil:
    cdef Move slot = move % HISTORY_SLOTS
    nudge(&habits.plain[slot], bonus)
    nudge(&habits.follow_up[0][slot ^ habits.context[0]], bonus)
    nudge(&habits.follow_up[1][slot ^ habits.context[1]], bonus)


cdef inline int list_forced(Position position, Move* moves) noexcept nogil:
    # On the clock's last ply, a move that ignores the threat draws.
    return position.list_defences(moves) if position.top.clock < DRAW_CLOCK - 1 else position.list_moves(moves)


cdef inline void start_picking(Picker* picker, Move hint, bint forced, bint skip_quiet) noexcept nogil:
    picker.stage = HINT
    picker.hint = hint
    picker.forced = forced
    picker.skip_quiet = skip_quiet
    picker.next = picker.end = picker.bad_noisy = picker.next_bad = 0


cdef inline void score_listed(Picker* picker, Position position, int count) noexcept nogil:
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
            score = score * picker.rating_weight + history_of(&picker.habits, picker.moves[i])
        picker.scores[i] = score * MAX_MOVES + i


cdef inline Move take_best(Picker* picker) noexcept nogil:
    cdef int best = picker.scores[picker.next], i
    for i in range(picker.next + 1, picker.end):
        best = max(best, picker.scores[i])
    i = best & (MAX_MOVES - 1)
    cdef Move move = picker.moves[i]
    picker.moves[i] = picker.moves[picker.next]
    picker.scores[i] = picker.scores[picker.next] - picker.next + i
    picker.next += 1
    return move


cdef inline Move pick(Picker* picker, Position position) noexcept nogil:
    """The next move, or NO_MOVE."""
    cdef Move move
    if picker.stage == HINT:
        picker.stage = LIST_DEFENCES if picker.forced else LIST_NOISY
        if picker.hint and position.is_legal(picker.hint):
            return picker.hint

    if picker.stage == LIST_DEFENCES:
        picker.stage = DEFENCES
        score_listed(picker, position, list_forced(position, picker.moves))
    if picker.stage == DEFENCES:
        while picker.next < picker.end:
            move = take_best(picker)
            if move != picker.hint:
                return move
        return NO_MOVE

    if picker.stage == LIST_NOISY:
        picker.stage = GOOD_NOISY
        score_listed(picker, position, position.list_noisy(picker.moves))
    if picker.stage == GOOD_NOISY:
        while picker.next < picker.end:
            move = take_best(picker)
            if move == picker.hint:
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
            if move and move != picker.hint and position.is_legal(move):
                return move
        if picker.stage == LIST_QUIET:
            picker.stage = QUIET
            score_listed(picker, position, position.list_distinct(&picker.moves[picker.end]))
        while picker.next < picker.end:
            move = take_best(picker)
            if move != picker.hint and move != picker.killers[0] and move != picker.killers[1]:
                return move

    picker.stage = BAD_NOISY
    picker.skip_quiet = True
    if picker.next_bad == picker.bad_noisy:
        return NO_MOVE
    picker.next_bad += 1
    return picker.moves[picker.next_bad - 1]
