# What the games' observations share. A plane is a row of floats from 0 to 1, with one for each cell.

from libc.stdint cimport uint8_t, uint16_t
from libc.string cimport memset

from tilefish.engine.core.bits cimport Bitboard, pop_lowest
from tilefish.engine.core.position cimport DRAW_CLOCK, Position


cdef inline void fill(float* plane, int cells, float value) noexcept nogil:
    cdef int cell
    for cell in range(cells):
        plane[cell] = value


cdef inline void mark(float* plane, Bitboard squares, int turn) noexcept nogil:
    """For a board of 8x8. A square's number XOR `turn` is where the mover sees it."""
    while squares:
        plane[pop_lowest(&squares) ^ turn] = 1


cdef inline void write_past(float* planes, int cells, int clock, int repetitions) noexcept nogil:
    """Two planes: how near the draw is by the clock, and by repetition."""
    if clock:
        fill(planes, cells, min(clock, <int>DRAW_CLOCK) / <float>DRAW_CLOCK)
    if repetitions:
        fill(planes + cells, cells, min(repetitions, 2) / <float>2)


cdef inline void observe(Position position, int repetitions, float* observation, size_t floats) noexcept nogil:
    memset(observation, 0, floats * sizeof(float))
    position.write_observation(observation, repetitions)


cdef inline void write_mask(const uint16_t* actions, int count, uint8_t* mask, size_t size) noexcept nogil:
    cdef int i
    memset(mask, 0, size)
    for i in range(count):
        mask[actions[i]] = True
