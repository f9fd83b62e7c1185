cdef class Block:
    cdef void* start
    cdef void* mapping
    cdef readonly size_t size
