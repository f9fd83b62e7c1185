from tilefish.engine.core.position cimport Position


cdef class Evaluator:
    cdef int evaluate(self, Position position, int ply) noexcept nogil  # so many moves can be taken back
