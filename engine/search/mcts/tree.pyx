"""MCTS's pool of nodes. When it is full, the least visited subtrees make room; their roots keep what they learnt."""

from libc.stdint cimport UINT32_MAX
from libc.string cimport memmove, memset

from tilefish.engine.core.bits cimport highest
from tilefish.engine.core.position cimport CODE_MASK
from tilefish.engine.search.scores cimport NO_SCORE

cdef extern from "intrinsics.h" nogil:
    int64_t load_count "tf_load"(const int64_t* source)
    bint swap_count_if "tf_swap_if"(int64_t* target, int64_t expected, int64_t value)


cdef class Tree:
    """Only `allocate` may be called while threads are searching."""

    def __cinit__(self, Block block not None):
        self.block = block
        self.nodes = <Node*>block.start
        self.capacity = min(block.size // sizeof(Node), UINT32_MAX)
        self.clear()

    def clear(self):
        """Leaves a root without children."""
        self.nodes[<int>ROOT] = Node(0, 0, NO_FAMILY, 0, 0, 0, NO_SCORE, 0, 0, True)
        memset(self.shared, 0, sizeof(self.shared))
        self.used = FIRST_FAMILY
        self.full = False

    def advance(self, Move code):
        """Makes a child the root, and says whether the tree had it. The rest waits for `collect_garbage`."""
        cdef Node* root = &self.nodes[<int>ROOT]
        cdef Node* child = first_child(self.nodes, root)
        while child != NULL:
            if child.move & CODE_MASK == code and child.family:
                family_at(self.nodes, root.family).abandoned = True
                family_at(self.nodes, child.family).parent = ROOT
                root[0] = child[0]
                root.proof = NO_SCORE
                child.family = NO_FAMILY
                return True
            child = next_sibling(self.nodes, child)
        return False

    def collect_garbage(self):
        """Frees half of the pool."""
        with nogil:
            self.compact(self.visits_to_keep())
        self.full = False

    def hashfull(self):
        """The thousandths of the pool that are in use."""
        return 1000 * self.used // self.capacity

    cdef uint32_t allocate(self, Node* parent, int size) noexcept nogil:
        cdef int64_t index
        while True:
            index = load_count(&self.used)
            if index + size + 1 > self.capacity:
                self.full = True
                return NO_FAMILY
            if swap_count_if(&self.used, index, index + size + 1):
                break
        family_at(self.nodes, index)[0] = Family(parent - self.nodes, size, False)
        return index

    cdef void abandon_children(self, int64_t index) noexcept nogil:
        cdef int64_t child
        for child in range(index + 1, index + 1 + family_at(self.nodes, index).size):
            if self.nodes[child].family:
                family_at(self.nodes, self.nodes[child].family).abandoned = True

    cdef int64_t visits_through(self, const Family* family) noexcept nogil:
        """Of the node whose children these are, so that its two families stay or go together."""
        if family.parent == ROOT:
            return <int64_t>1 << 61
        if self.nodes[family.parent].move == NO_MOVE:
            return self.visits_through(family_at(self.nodes, family.parent - FIRST_CHILDREN - 1))
        return self.nodes[family.parent].visits

    cdef int64_t visits_to_keep(self) noexcept nogil:
        """The fewest visits that let a node keep its children, if half the pool is to come free."""
        cdef int64_t sizes[64]
        cdef int64_t index = FIRST_FAMILY, kept = 0
        cdef Family* family
        cdef int power
        memset(sizes, 0, sizeof(sizes))
        while index < self.used:
            family = family_at(self.nodes, index)
            if family.abandoned:
                self.abandon_children(index)
            else:
                sizes[highest(self.visits_through(family) | 1)] += family.size + 1
            index += family.size + 1
        for power in range(61, -1, -1):
            kept += sizes[power]
            if kept > self.capacity // 2:
                return (<int64_t>2) << power
        return 0

    cdef void compact(self, int64_t fewest_visits) noexcept nogil:
        """Slides the families that stay to the front. One pass is enough: a parent moves before its family."""
        cdef int64_t index = FIRST_FAMILY, free = FIRST_FAMILY, child
        cdef Family family
        while index < self.used:
            family = family_at(self.nodes, index)[0]
            if family.abandoned:
                self.abandon_children(index)
            elif self.visits_through(&family) < fewest_visits:
                self.nodes[family.parent].family = NO_FAMILY
                self.abandon_children(index)
            else:
                memmove(&self.nodes[free], &self.nodes[index], (family.size + 1) * sizeof(Node))
                self.nodes[family.parent].family = free
                for child in range(free + 1, free + 1 + family.size):
                    if self.nodes[child].family:
                        family_at(self.nodes, self.nodes[child].family).parent = child
                free += family.size + 1
            index += family.size + 1
        self.used = free
