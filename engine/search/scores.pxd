# Scores within WIN of zero are estimates. Beyond lie proven wins: the wider the margin, then the sooner, the higher.

from libc.stdlib cimport abs

from tilefish.engine.core.position cimport DRAWN, Header

cdef enum:
    MAX_ESTIMATE = 15000
    WIN = 16000
    MARGIN_STEP = 512
    INFINITE = 32000
    NO_SCORE = 32001


cdef inline int win_in(int plies, int margin) noexcept nogil:
    return WIN + MARGIN_STEP * (margin + 1) - 1 - plies


cdef inline bint is_proven(int score) noexcept nogil:
    return abs(score) >= WIN


cdef inline int mate_distance(int score) noexcept nogil:
    """In plies, for a proven score."""
    return MARGIN_STEP - 1 - (abs(score) - WIN) % MARGIN_STEP


cdef inline int outcome_score(const Header* head, int outcome, int ply) noexcept nogil:
    """The mover's score for a game that has ended so, this far from the root."""
    if outcome == DRAWN:
        return 0
    return win_in(ply, head.margin) if outcome == head.side else -win_in(ply, head.margin)


cdef inline int shift_mate(int score, int plies) noexcept nogil:
    """The score as it looks from so many plies further on."""
    return score + plies if score >= WIN else score - plies if score <= -WIN else score
