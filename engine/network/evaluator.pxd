from tilefish.engine.core.position cimport Position
from tilefish.engine.network.policy cimport Policy


cdef class Evaluator:
    cdef readonly Policy policy  # or None

    cdef int evaluate(self, Position position, int ply) noexcept nogil  # so many moves can be taken back
