from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t

# A thread's items. Each is a cache line of its own, since a line that changes hands costs as much as a small job.
cdef struct Share:
    int64_t untaken  # the first, and the end above it
    int64_t unfinished
    int job
    int grain
    char padding[104]

cdef struct Helper:
    PyThread_type_lock alarm
    int is_asleep


cdef class Crew:
    cdef int threads
    cdef int items
    cdef Share* shares
    cdef Helper* helpers
    cdef int is_dismissed
    cdef char padding[128]

    cdef int hire(self, int threads, int items) except -1
    cdef void run(self, int job, int grain) noexcept nogil
    cdef void work(self, int job, int first, int end) noexcept nogil
    cdef bint take_from(self, Share* share, bint is_own) noexcept nogil
    cdef void help_others(self, int thread) noexcept nogil
    cdef void wake_helpers(self) noexcept nogil
