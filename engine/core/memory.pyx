"""Large tables. Their pages cost nothing until they are touched, and go back to the system with the block."""

from libc.stdint cimport uint64_t

from tilefish.engine.errors import InputError

cdef extern from "system.h":
    uint64_t tf_installed_bytes()
    void* tf_map_pages(size_t size)
    void tf_unmap_pages(void* start, size_t size)
    void tf_prefer_huge_pages(void* start, size_t size)

cdef size_t HUGE_PAGE = 2 << 20


cdef class Block:
    """Zeroed memory."""

    def __cinit__(self, megabytes):
        # The system would promise more than it has, and kill the process when the table fills.
        installed = tf_installed_bytes() >> 20
        if megabytes > installed:
            raise InputError(f"cannot allocate {megabytes} MB: this machine has {installed} MB")
        self.size = megabytes << 20
        cdef void* mapping = tf_map_pages(self.size + HUGE_PAGE)
        if mapping == NULL:
            raise InputError(f"cannot allocate {megabytes} MB: the system refused it")
        self.mapping = mapping
        self.start = <void*>((<size_t>mapping + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1))
        tf_prefer_huge_pages(self.start, self.size)

    def __dealloc__(self):
        if self.mapping != NULL:
            tf_unmap_pages(self.mapping, self.size + HUGE_PAGE)
