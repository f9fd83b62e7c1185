from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t

from tilefish.engine.core.memory cimport Block
from tilefish.engine.core.position cimport Move

cdef enum:
    ROOT = 0
    NO_FAMILY = 0
    BEING_EXPANDED = 1
    FIRST_FAMILY = 2

# Values run from -1 to 1 and, like proofs, are White's, since the player to move need not alternate.
cdef struct Node:
    int64_t visits
    Move move
    uint32_t family   # where its children are
    float mean        # of the simulations through it
    float minimax     # of its children's, or its own first value
    uint16_t prior    # in 65535ths
    int16_t proof     # a proven score, counted from this node, or NO_SCORE
    int16_t visitors  # threads that are below it now

# A family is this header, in a node's place, and then the children by falling prior. It lies after its parent.
cdef struct Family:
    uint32_t parent
    int size
    bint abandoned


cdef inline Family* family_at(Node* nodes, int64_t index) noexcept nogil:
    return <Family*>&nodes[index]


cdef class Tree:
    cdef Block block
    cdef Node* nodes
    cdef int64_t capacity
    cdef readonly bint full
    cdef char padding_before[128]  # threads write `used` all the time, and only read the rest
    cdef int64_t used
    cdef char padding_after[128]

    cdef uint32_t allocate(self, Node* parent, int size) noexcept nogil
    cdef void abandon_children(self, int64_t index) noexcept nogil
    cdef int64_t visits_to_keep(self) noexcept nogil
    cdef void compact(self, int64_t fewest_visits) noexcept nogil
