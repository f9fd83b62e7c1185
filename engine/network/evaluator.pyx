"""What a search asks for a score."""


cdef class Evaluator:
    """One thread's evaluation. This one is the game's hand-written one; each kind of network has a subclass."""

    def score(self, Position position not None):
        """The mover's evaluation."""
        return self.evaluate(position, (<char*>position.top - position.stack) // position.state_size)

    cdef int evaluate(self, Position position, int ply) noexcept nogil:
        return position.evaluate()
