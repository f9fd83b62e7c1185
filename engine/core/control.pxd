from libc.stdint cimport int64_t

cdef extern from "intrinsics.h" nogil:
    int load_flag "tf_load"(const int* source)
    void store_flag "tf_store"(int* target, int value)
    int swap_flag "tf_swap"(int* target, int value)
    int64_t add_count "tf_add"(int64_t* target, int64_t value)


cdef double now() noexcept nogil


cdef class Control:
    cdef int stop_flag
    cdef int ponder_flag
    cdef double made
    cdef double clock_start
    cdef public double time_limit  # seconds on the clock
    cdef public int64_t node_limit
    cdef readonly int64_t nodes

    cdef bint charge(self, int64_t nodes) noexcept nogil
