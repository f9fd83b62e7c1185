"""The memory behind the transposition table."""

from libc.string cimport memset


cdef class Table:
    def __cinit__(self, Block block not None):
        """Writes to the whole block, so that no search waits for its pages."""
        self.block = block
        self.entries = Entries(<Entry*>block.start, block.size // (BUCKET_SIZE * sizeof(Entry)), 0, EPOCHS - 1)
        self.clear()

    def clear(self):
        self.entries.age = 0
        self.entries.epoch += 1
        if self.entries.epoch == EPOCHS:
            self.entries.epoch = 1
            with nogil:
                memset(self.block.start, 0, self.block.size)

    def begin_search(self):
        self.entries.age = (self.entries.age + 1) % AGES

    def fullness(self):
        """Thousandths, from a sample."""
        cdef const Entry* entry
        cdef int used = 0, i
        for i in range(1000):
            entry = &self.entries.start[i]
            used += is_used(&self.entries, entry) and not searches_ago(&self.entries, entry.data)
        return used
