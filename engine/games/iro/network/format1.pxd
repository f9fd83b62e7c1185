# What a network of format 1 sees. It may never change, nor may the hand-written evaluation that it corrects.

from tilefish.engine.core.bits cimport Bitboard, bit, count_gauge, gauge, pop_lowest, popcount
from tilefish.engine.games.iro.state cimport MOST_ON_BOARD, Course, State, reach_from

cdef enum:
    BOARDS = 12
    BOARD_PLANES = 2 * BOARDS
    FACT_PLANES = 2 * 1
    NIMBLE = 11  # a piece that reaches so many squares
    CLUMSY = 6


cdef inline void write_side(const State* state, const Course* course, int side, Bitboard* planes) noexcept nogil:
    cdef Bitboard own = state.pieces.occupied[side], waiting = own, piece, reach, entering
    cdef Bitboard near = 0, fairly_near = 0, nimble = 0, clumsy = 0, entries = 0, double_entries = 0
    cdef Bitboard attacked = state.survey.once[side ^ 1]
    cdef const Bitboard* within
    cdef int i, square
    while waiting:
        square = pop_lowest(&waiting)
        piece = bit(square)
        within = course.within[side][state.pieces.kind_at[square]]
        reach = reach_from(state, side, square)
        near |= piece & within[2]
        fairly_near |= piece & within[3]
        nimble |= piece & -<Bitboard>(popcount(reach) >= NIMBLE)
        clumsy |= piece & -<Bitboard>(popcount(reach) <= CLUMSY)
        entering = reach & within[1] & ~own
        double_entries |= entries & entering
        entries |= entering

    cdef Bitboard[BOARDS] boards = [
        own, near, fairly_near, nimble, clumsy,
        state.survey.once[side] & ~own, own & attacked, own & ~state.survey.once[side],
        entries, entries & ~state.survey.twice[side ^ 1], entries & state.survey.twice[side] | double_entries,
        course.any_launch[side] & ~attacked,
    ]
    for i in range(BOARDS):
        planes[2 * i + side] = boards[i] << 1  # centred, so that the board can be mirrored in training
    planes[BOARD_PLANES + side] = (
        count_gauge(own, MOST_ON_BOARD)
        | gauge(popcount(own) - popcount(state.pieces.occupied[side ^ 1]), 4) << 12
        | count_gauge(entries & ~attacked, 4) << 16
        | count_gauge(own & attacked & ~state.survey.once[side], 4) << 20
        | count_gauge(own & state.survey.twice[side ^ 1] & ~state.survey.twice[side], 4) << 24
    )
