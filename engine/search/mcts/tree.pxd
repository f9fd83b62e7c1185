from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from tilefish.engine.core.memory cimport Block
from tilefish.engine.core.position cimport NO_MOVE, Move
from tilefish.engine.search.mcts.shared_values cimport SHARED_SLOTS

cdef extern from "intrinsics.h" nogil:
    uint32_t load_family "tf_load"(const uint32_t* source)

cdef enum:
    ROOT = 0
    NO_FAMILY = 0
    FIRST_FAMILY = 2  # at the start of a cache line
    FIRST_CHILDREN = 6  # the children that a node gets at first; most nodes never try more

# Values run from -1 to 1 and, like proofs, are White's, since the player to move need not alternate.
cdef struct Node:
    int64_t visits
    Move move
    uint32_t family   # where its children are
    float mean        # of the simulations through it
    float minimax     # of its children's, or its own first value
    uint16_t prior    # in 65535ths
    int16_t proof     # a proven score, counted from this node, or NO_SCORE
    int16_t first     # its own first value, in 32767ths
    uint8_t pending   # simulations that a thread is running below it now
    uint8_t is_last   # of its family

# A family is this header, in a node's place, and then the children by falling prior. It lies after its parent.
# After the FIRST_CHILDREN may come a stub with no move. It looks like the next child until it gets the others
# as its family.
cdef struct Family:
    uint32_t parent
    int size
    bint abandoned


cdef inline Family* family_at(Node* nodes, int64_t index) noexcept nogil:
    return <Family*>&nodes[index]


cdef inline Node* first_child(Node* nodes, const Node* node) noexcept nogil:
    cdef uint32_t family = load_family(&node.family)
    return &nodes[family + 1] if family else NULL


cdef inline Node* next_sibling(Node* nodes, Node* child) noexcept nogil:
    if child.is_last:
        return NULL
    child += 1
    return first_child(nodes, child) if child.move == NO_MOVE and child.family else child


cdef class Tree:
    cdef Block block
    cdef Node* nodes
    cdef int64_t capacity
    cdef readonly bint full
    cdef char padding_before[128]  # threads write `used` all the time, and only read the rest
    cdef int64_t used
    cdef char padding_after[128]
    cdef uint64_t shared[SHARED_SLOTS]

    cdef uint32_t allocate(self, Node* parent, int size) noexcept nogil
    cdef void abandon_children(self, int64_t index) noexcept nogil
    cdef int64_t visits_through(self, const Family* family) noexcept nogil
    cdef int64_t visits_to_keep(self) noexcept nogil
    cdef void compact(self, int64_t fewest_visits) noexcept nogil
