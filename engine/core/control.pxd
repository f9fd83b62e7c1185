from libc.stdint cimport int64_t
from posix.time cimport CLOCK_MONOTONIC, clock_gettime, timespec

cdef extern from "intrinsics.h" nogil:
    int load_flag "tf_load"(const int* source)
    void store_flag "tf_store"(int* target, int value)
    int swap_flag "tf_swap"(int* target, int value)
    int64_t add_count "tf_add"(int64_t* target, int64_t value)


cdef inline double now() noexcept nogil:
    cdef timespec time
    clock_gettime(CLOCK_MONOTONIC, &time)
    return time.tv_sec + 1e-9 * time.tv_nsec


cdef class Control:
    cdef int stop_flag
    cdef int ponder_flag
    cdef double made
    cdef double clock_start
    cdef public double time_limit  # seconds on the clock
    cdef public int64_t node_limit
    cdef readonly int64_t nodes

    cdef bint charge(self, int64_t nodes) noexcept nogil
