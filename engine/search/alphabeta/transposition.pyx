"""The memory behind the transposition table."""

from libc.string cimport memset


cdef class TranspositionTable:
    """Lays a table over a block of memory."""

    def __cinit__(self, Block block not None):
        """Writes to the whole block, so that no search waits for its pages."""
        self.block = block
        self.tt = TT(<Entry*>block.start, block.size // (BUCKET_SIZE * sizeof(Entry)), 0, EPOCHS - 1)
        self.clear()

    def clear(self):
        """Empties the table by starting a new epoch. Only when the epochs run out is the memory written."""
        self.tt.age = 0
        self.tt.epoch += 1
        if self.tt.epoch == EPOCHS:
            self.tt.epoch = 1
            with nogil:
                memset(self.block.start, 0, self.block.size)

    def begin_search(self):
        """Ages the entries, so that the new search's replace them first."""
        self.tt.age = (self.tt.age + 1) % AGES

    def hashfull(self):
        """The thousandths that this search has written, from a sample."""
        cdef const Entry* entry
        cdef int used = 0, i
        for i in range(1000):
            entry = &self.tt.entries[i]
            used += is_used(&self.tt, entry) and not searches_ago(&self.tt, entry.data)
        return used
