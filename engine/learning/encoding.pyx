"""One position's actions and observation."""

from libc.stdint cimport uint16_t

from tilefish.engine.core.position cimport MAX_MOVES, Move, Position
from tilefish.engine.learning.planes cimport observe


def legal_actions(Position position not None):
    """In the order of `move_codes`."""
    cdef Move moves[MAX_MOVES]
    cdef uint16_t actions[MAX_MOVES]
    cdef int count = position.list_moves(moves), i
    position.number_moves(moves, count, actions)
    return [actions[i] for i in range(count)]


def observation(Position position not None, shape):
    """A new array, of the shape that the game's `spaces` give."""
    from numpy import empty

    planes = empty(shape, "float32")
    cdef size_t address = planes.ctypes.data
    observe(position, position.times_repeated(), <float*>address, planes.size)
    return planes
