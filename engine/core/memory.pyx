"""Large tables. Their pages cost nothing until they are touched, and go back to the system with the block."""

from posix.mman cimport MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, PROT_READ, PROT_WRITE, mmap, munmap

import os

from tilefish.engine.errors import InputError

cdef extern from *:
    """
    #include <sys/mman.h>
    #ifdef MADV_HUGEPAGE
    #define tf_prefer_huge_pages(start, size) madvise(start, size, MADV_HUGEPAGE)
    #else
    #define tf_prefer_huge_pages(start, size)
    #endif
    """
    void tf_prefer_huge_pages(void* start, size_t size)

cdef size_t HUGE_PAGE = 2 << 20


cdef class Block:
    """Zeroed memory."""

    def __cinit__(self, megabytes):
        # The system would promise more than it has, and kill the process when the table fills.
        installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20
        if megabytes > installed:
            raise InputError(f"cannot allocate {megabytes} MB: this machine has {installed} MB")
        self.size = megabytes << 20
        cdef void* mapping = mmap(
            NULL, self.size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0
        )
        if mapping == MAP_FAILED:
            raise InputError(f"cannot allocate {megabytes} MB: the system refused it")
        self.mapping = mapping
        self.start = <void*>((<size_t>mapping + HUGE_PAGE - 1) & ~(HUGE_PAGE - 1))
        tf_prefer_huge_pages(self.start, self.size)

    def __dealloc__(self):
        if self.mapping != NULL:
            munmap(self.mapping, self.size + HUGE_PAGE)
