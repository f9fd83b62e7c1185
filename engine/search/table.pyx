"""The memory behind the transposition table."""

from libc.string cimport memset


cdef class Table:
    def __cinit__(self, Block block not None):
        """The block must be new, or be cleared before the first search."""
        self.block = block
        self.entries = Entries(<Entry*>block.start, block.size // (BUCKET_SIZE * sizeof(Entry)), 0)

    def clear(self):
        if not self.cleared:
            with nogil:
                memset(self.block.start, 0, self.block.size)
        self.entries.age = 0
        self.cleared = True

    def begin_search(self):
        self.entries.age = (self.entries.age + 1) % AGES
        self.cleared = False

    def fullness(self):
        """Thousandths, from a sample."""
        cdef int used = 0, i
        for i in range(1000):
            used += self.entries.start[i].data != 0 and not searches_ago(&self.entries, self.entries.start[i].data)
        return used
