from cpython.pythread cimport PyThread_type_lock

cdef struct Share:
    int is_open
    int is_done
    char padding[120]

cdef struct Helper:
    PyThread_type_lock alarm
    int is_asleep


cdef class Crew:
    cdef int threads
    cdef int items
    cdef int share_count
    cdef Share* shares
    cdef Helper* helpers
    cdef int is_dismissed
    cdef char padding[128]
    cdef int job

    cdef int hire(self, int threads, int items) except -1
    cdef void run(self, int job) noexcept nogil
    cdef void work(self, int job, int first, int end) noexcept nogil
    cdef bint take_shares(self, int thread) noexcept nogil
    cdef void wake_helpers(self) noexcept nogil
