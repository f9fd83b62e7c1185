"""The tree of an MCTS whose priors and values come from outside, a batch at a time, as in AlphaZero."""

cimport cython
from libc.math cimport INFINITY, log, sqrt
from libc.stdint cimport int64_t, uint8_t, uint16_t

from tilefish.engine.core.memory cimport Block
from tilefish.engine.core.position cimport CODE_MASK, DRAWN, MAX_MOVES, UNDECIDED, Move, Position
from tilefish.engine.learning.planes cimport observe, write_mask
from tilefish.engine.search.scores cimport win_in

cdef double EXPLORATION = 1.5
cdef double FIRST_PLAY_REDUCTION = 0.2
cdef double SUREST = 0.9999

cdef enum State:
    UNSEEN, AWAITED, EXPANDED, ENDED

cdef struct Node:
    double total  # of the simulations' values, which are White's
    int64_t visits
    Node* parent
    Node* children
    Move move
    float prior
    uint16_t action
    uint16_t child_count
    uint16_t pending  # simulations through it whose values are awaited; each counts as a loss (virtual loss)
    uint8_t state
    uint8_t side      # the player to move; once ENDED, the outcome


@cython.final
cdef class GuidedTree:
    """When the block is full, leaves are still evaluated but get no children."""

    cdef Block block
    cdef Position position
    cdef set root_moves
    cdef Node* root
    cdef size_t used, capacity
    cdef list awaited  # the leaves' indexes
    cdef readonly int seldepth

    def __cinit__(self, Block block not None, Position position not None, set root_moves):
        self.block, self.position, self.root_moves = block, position, root_moves
        self.root, self.used, self.capacity = <Node*>block.start, 1, block.size // sizeof(Node)
        self.root[0] = Node(0, 0, NULL, NULL, 0, 0, 0, 0, 0, UNSEEN, 0)

    @property
    def simulations(self):
        """Those that are finished. The root's own evaluation is not one."""
        return max(self.root.visits - 1, 0)

    @property
    def hashfull(self):
        """In thousandths."""
        return 1000 * self.used // self.capacity

    @property
    def solved(self):
        """Whether a move has been found that wins at once."""
        return wins(self.root, most_visited(self.root))

    def gather(self, float[:, ::1] observations, uint8_t[:, ::1] masks):
        """Begins a simulation for each row, or until two meet. Returns how many rows it wrote, for `complete`."""
        self.awaited = []
        for _ in range(observations.shape[0]):
            if not self.descend(observations, masks) or self.solved:
                break
        return len(self.awaited)

    def complete(self, const float[:, :] priors, const float[:] values):
        """Takes the priors of all actions, in any scale, and the movers' values."""
        cdef Node* leaf
        cdef Node* child
        cdef double total
        cdef size_t index
        cdef int row, i
        for row, index in enumerate(self.awaited):
            leaf, total = self.root + index, 0
            for i in range(leaf.child_count):
                total += priors[row, leaf.children[i].action]
            for i in range(leaf.child_count):
                child = &leaf.children[i]
                child.prior = priors[row, child.action] / total if total else 1.0 / leaf.child_count
            leaf.state = EXPANDED if leaf.child_count else UNSEEN
            back_up(leaf, sign_of(leaf.side) * values[row])

    def visits(self):
        """By the code of each move of the root."""
        cdef int i
        return {
            self.root.children[i].move & CODE_MASK: self.root.children[i].visits for i in range(self.root.child_count)
        }

    def lines(self, int wanted, int win_scale):
        """The scores and moves of the best lines, the move to play first. Only that one may be untried."""
        cdef Node* best = most_visited(self.root)
        cdef int i
        others = [(-self.root.children[i].visits, i) for i in range(self.root.child_count)]
        others = [i for visits, i in sorted(others) if visits and &self.root.children[i] != best]
        lines = [self.line_from(best, win_scale)]
        for i in others[: wanted - 1]:
            lines.append(self.line_from(&self.root.children[i], win_scale))
        return lines

    cdef tuple line_from(self, Node* node, int win_scale):
        cdef Node* known = node if node.visits else self.root
        cdef double value = max(min(sign_of(self.root.side) * known.total / known.visits, SUREST), -SUREST)
        cdef int score = win_in(1, 0) if wins(self.root, node) else <int>(win_scale * log((1 + value) / (1 - value)))
        codes = [node.move & CODE_MASK]
        while node.state == EXPANDED and node.visits > 1:
            node = most_visited(node)
            codes.append(node.move & CODE_MASK)
        return score, codes

    cdef bint descend(self, float[:, ::1] observations, uint8_t[:, ::1] masks) except -1:
        """One simulation, as far as its leaf. False if another awaits that leaf's value."""
        cdef Node* node = self.root
        cdef int plies = 0, outcome, row = len(self.awaited)
        while node.state == EXPANDED:
            node = select(node)
            self.position.reserve(4)
            self.position.make(node.move)
            plies += 1
        self.seldepth = max(self.seldepth, plies)
        cdef bint is_free = node.state != AWAITED
        if node.state == UNSEEN:
            outcome = self.position.outcome() if plies else UNDECIDED
            node.state, node.side = ENDED, outcome
            if outcome == UNDECIDED:
                node.state, node.side = AWAITED, self.position.top.side
                observe(self.position, self.position.times_repeated(), &observations[row, 0], observations.shape[1])
                self.expand(node, &masks[row, 0], masks.shape[1])
                self.awaited.append(node - self.root)
        if is_free:
            add_pending(node)
        if node.state == ENDED:
            back_up(node, 0 if node.side == DRAWN else sign_of(node.side))
        for _ in range(plies):
            self.position.unmake()
        return is_free

    cdef int expand(self, Node* node, uint8_t* mask, size_t size) except -1:
        cdef Move moves[MAX_MOVES]
        cdef uint16_t actions[MAX_MOVES]
        cdef int count = self.position.list_moves(moves), i
        self.position.number_moves(moves, count, actions)
        write_mask(actions, count, mask, size)
        node.children = self.root + self.used
        for i in range(count if self.used + count <= self.capacity else 0):
            if node != self.root or moves[i] & CODE_MASK in self.root_moves:
                node.children[node.child_count] = Node(0, 0, node, NULL, moves[i], 0, actions[i], 0, 0, UNSEEN, 0)
                node.child_count += 1
        self.used += node.child_count
        return 0


cdef inline int sign_of(int side) noexcept nogil:
    return 1 - 2 * side


cdef inline bint wins(const Node* node, const Node* child) noexcept nogil:
    return child != NULL and child.state == ENDED and child.side == node.side


cdef Node* select(const Node* node) noexcept nogil:
    """By PUCT; but a move that is known to win at once is always played."""
    cdef double first_play = sign_of(node.side) * node.total / node.visits - FIRST_PLAY_REDUCTION
    cdef double scale = EXPLORATION * sqrt(node.visits + node.pending), best = -INFINITY, urgency
    cdef Node* child
    cdef Node* chosen = NULL
    cdef int64_t tries
    cdef int i
    for i in range(node.child_count):
        child = &node.children[i]
        if wins(node, child):
            return child
        tries = child.visits + child.pending
        urgency = (sign_of(node.side) * child.total - child.pending) / tries if tries else first_play
        urgency += scale * child.prior / (1 + tries)
        if urgency > best:
            best, chosen = urgency, child
    return chosen


cdef Node* most_visited(const Node* node) noexcept nogil:
    """Or a child that wins at once. The mean value, and then the prior, break a tie."""
    cdef Node* child
    cdef Node* chosen = node.children if node.child_count else NULL
    cdef double lead
    cdef int i
    for i in range(node.child_count):
        child = &node.children[i]
        if wins(node, child):
            return child
        lead = child.visits - chosen.visits or sign_of(node.side) * (child.total - chosen.total)
        if lead > 0 or lead == 0 and child.prior > chosen.prior:
            chosen = child
    return chosen


cdef inline void add_pending(Node* node) noexcept nogil:
    while node != NULL:
        node.pending += 1
        node = node.parent


cdef inline void back_up(Node* node, double value) noexcept nogil:
    while node != NULL:
        node.pending -= 1
        node.visits += 1
        node.total += value
        node = node.parent
