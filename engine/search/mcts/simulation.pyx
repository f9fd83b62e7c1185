"""One thread's MCTS: PUCT down the shared tree, a short alpha-beta at the leaf, and values and proofs backed up."""

cimport cython
from libc.math cimport fabsf, log, sqrtf, tanh
from libc.stdint cimport int64_t, uint32_t, uint64_t

from tilefish.engine.core.bits cimport highest
from tilefish.engine.core.position cimport CODE_MASK, DRAW_CLOCK, MAX_PLY, NO_MOVE, UNDECIDED, Move, Position
from tilefish.engine.network.policy cimport Policy
from tilefish.engine.search.alphabeta.pvs cimport AlphaBeta
from tilefish.engine.search.alphabeta.transposition cimport probe
from tilefish.engine.search.alphabeta.tuning cimport Tuning
from tilefish.engine.search.mcts.priors cimport (
    CERTAIN, Candidate, Candidates, Softmax, compute_priors, list_candidates, set_softmax, strike_out, take_likeliest,
)
from tilefish.engine.search.mcts.shared_values cimport VALUE_ONE, SharedValue, find_shared, prefetch_shared, share_value
from tilefish.engine.search.mcts.tree cimport (
    FIRST_CHILDREN, NO_FAMILY, ROOT, Node, Tree, family_at, first_child, next_sibling,
)
from tilefish.engine.search.scores cimport INFINITE, NO_SCORE, WIN, is_proven, outcome_score, shift_mate

cdef extern from "intrinsics.h" nogil:
    bint swap_family_if "tf_swap_if"(uint32_t* target, uint32_t expected, uint32_t value)

cdef enum:
    DEEPEST = MAX_PLY - 32  # leaves room for the leaf's search
    LATE_CLOCK = DRAW_CLOCK - 10
    BATCH = 128             # the most simulations between two looks at the clock
    VISITS_PER_EXTRA_SIMULATION = 6
    RATINGS_PER_NODE = 24  # take as long as visiting a position

cdef float HUNDREDTH = 0.01
cdef float VIRTUAL_LOSS = 0.3  # sends other threads elsewhere
cdef float SUREST_ESTIMATE = 0.99


@cython.final
cdef class Simulator:
    """Runs simulations from the position of `leaves`, the alpha-beta that evaluates for it."""

    cdef AlphaBeta leaves
    cdef Position position
    cdef Tree tree
    cdef Node* nodes
    cdef Policy policy
    cdef Softmax softmax
    cdef const Tuning* tuning
    cdef float minimax_weight
    cdef float value_scale  # the score whose value is tanh(1)

    def __cinit__(self, AlphaBeta leaves not None, Tree tree not None, uint64_t seed):
        self.leaves = leaves
        self.position = leaves.position
        self.tree = tree
        self.nodes = tree.nodes
        self.policy = leaves.evaluator.policy
        self.tuning = &leaves.tuning
        self.minimax_weight = HUNDREDTH * self.tuning.minimax_weight
        self.value_scale = 2 * HUNDREDTH * self.tuning.value_scale * self.tuning.win_scale
        set_softmax(&self.softmax, seed, self.tuning, self.policy is not None)

    def expand_root(self, set codes not None):
        """Gives a root without children the moves with these codes."""
        cdef Node* root = &self.nodes[<int>ROOT]
        cdef Candidates candidates
        cdef int i
        if root.family:
            self.back_up_proof(root)
            return
        candidates.count = 0
        for i in range(self.position.list_moves(candidates.moves)):
            candidates.moves[candidates.count] = candidates.moves[i]
            candidates.count += candidates.moves[i] & CODE_MASK in codes
        self.rank(&candidates)
        self.add_children(root, &candidates, candidates.count, False)

    def visit_likeliest(self, int count):
        """Gives each of the root's likeliest moves a simulation if it has had none, so that so many have a score."""
        cdef Node* root = &self.nodes[<int>ROOT]
        cdef Node* child = first_child(self.nodes, root)
        cdef float values = 0
        while count and child != NULL and child.move != NO_MOVE and not self.leaves.control.stopped:
            if not child.visits:
                self.leaves.control.charge(self.descend(root, child, 0, 1, &values))
            child = next_sibling(self.nodes, child)
            count -= 1

    def run(self, int64_t until):
        """Simulates until the threads' count is reached, the pool is full, the root is proven or the search stops."""
        cdef Node* root = &self.nodes[<int>ROOT]
        cdef int64_t batch
        cdef float values = 0
        cdef bint stopped = self.leaves.control.stopped
        with nogil:
            while not stopped and self.can_go_on() and self.leaves.control.nodes < until:
                batch = min(until - self.leaves.control.nodes, <int64_t>BATCH)
                batch = min(batch, 1 + root.visits // VISITS_PER_EXTRA_SIMULATION)
                stopped = self.leaves.control.charge(self.simulate(root, 0, 0, batch, &values))

    @property
    def solved(self):
        """Whether the root is proven."""
        return self.nodes[<int>ROOT].proof != NO_SCORE

    def lines(self, int wanted):
        """The best lines' scores and moves. A move that has not been tried has None for a score."""
        cdef Node* child = first_child(self.nodes, &self.nodes[<int>ROOT])
        cdef int64_t index
        ranked = []
        while child != NULL and child.move != NO_MOVE:
            ranked.append((-self.play_rank(child), child - self.nodes))
            child = next_sibling(self.nodes, child)
        return [self.line_from(&self.nodes[index]) for _, index in sorted(ranked)[:wanted]]

    def visits(self):
        """By the code of each move of the root that has been listed."""
        cdef Node* child = first_child(self.nodes, &self.nodes[<int>ROOT])
        visits = {}
        while child != NULL and child.move != NO_MOVE:
            visits[child.move & CODE_MASK] = child.visits
            child = next_sibling(self.nodes, child)
        return visits

    def beliefs(self):
        """The same moves' priors and, if they have them, values. A root that was an inner node lists the rest now."""
        cdef Node* child = first_child(self.nodes, &self.nodes[<int>ROOT])
        beliefs = {}
        while child != NULL and (child.move != NO_MOVE or self.expand_rest(child)):
            child = child if child.move != NO_MOVE else first_child(self.nodes, child)
            value = self.q_value(child) if child.proof == NO_SCORE else child.minimax
            prior = child.prior / <float>CERTAIN
            beliefs[child.move & CODE_MASK] = prior, self.sign() * value if child.visits else None
            child = next_sibling(self.nodes, child)
        return beliefs

    def leader(self):
        """The code of the move that would be played now, and its share of the visits."""
        cdef Node* best = self.best_child(&self.nodes[<int>ROOT])
        if best == NULL:
            return NO_MOVE, 0.0
        return best.move & CODE_MASK, best.visits / <double>max(self.nodes[<int>ROOT].visits, best.visits)

    cdef int simulate(self, Node* node, int ply, float expected, int wanted, float* total) noexcept nogil:
        """Runs up to `wanted` simulations, adds their values to `total`, and returns how many.

        A node is evaluated on its first visit, and gets its children on the second.
        """
        cdef float values = 0
        cdef int done = 1
        if node.proof != NO_SCORE:
            # Step 1. MCTS-Solver: a proven node needs no search.
            values = node.minimax
        elif ply and self.takes_shared_value(node):
            # Step 2. A transposition: the position is better known by another path.
            values = node.minimax
        elif ply and (not node.visits or ply >= DEEPEST or self.repeats(ply) or not self.expand(node)):
            # Step 3. Expansion, or else evaluation by a short search, in place of a playout.
            values = self.evaluate(node, ply, expected)
        else:
            # Step 4. Selection by PUCT, and the same steps for that child.
            done = 0
            while True:
                done += self.descend(node, self.select(node, ply), ply, wanted - done, &values)
                if done == wanted or node.proof != NO_SCORE or not self.can_go_on():
                    break

            # Step 5. Implicit minimax backup.
            self.back_up_minimax(node)
            if self.tuning.shares_values and ply and node.proof == NO_SCORE and not self.leaves.aborted:
                share_value(self.tree.shared, self.position.top.key, node.visits + done, self.q_value(node))

        # Step 6. Backpropagation. Threads may lose one another's updates, which costs some samples and no more.
        if not self.leaves.aborted:
            node.mean += (values - done * node.mean) / (node.visits + done)
            node.visits += done
        total[0] += values
        return done

    cdef int descend(self, Node* node, Node* child, int ply, int wanted, float* total) noexcept nogil:
        """A child that is well known gets several simulations at once, so that threads seldom meet near the root."""
        if child.move == NO_MOVE:
            if not self.expand_rest(child):
                return 0
            child = first_child(self.nodes, child)
        cdef int share = min(1 + child.visits // VISITS_PER_EXTRA_SIMULATION, <int64_t>wanted)
        child.pending = share
        self.leaves.follow(child.move, ply, child.visits <= 1)
        prefetch_shared(self.tree.shared, self.position.top.key)
        share = self.simulate(child, ply + 1, node.minimax, share, total)
        self.position.retract()
        child.pending = 0
        if child.proof != NO_SCORE:
            self.back_up_proof(node)
        return share

    cdef inline bint takes_shared_value(self, Node* node) noexcept nogil:
        """A leaf does, while it has fewer visits, and unless a draw by its own past is near."""
        if node.family or not self.tuning.shares_values or self.position.top.winner != UNDECIDED:
            return False
        cdef SharedValue known = find_shared(self.tree.shared, self.position.top.key)
        if known.visits <= node.visits or self.position.top.clock >= LATE_CLOCK or self.repeats(DRAW_CLOCK):
            return False
        set_first_value(node, known.value)
        return True

    cdef inline float exploration_at(self, const Node* node, int ply) noexcept nogil:
        """More at the root, with many visits, and where the values disagree; less where the game looks decided."""
        cdef const Tuning* tuning = self.tuning
        return (
            HUNDREDTH * tuning.exploration * (1 if ply else HUNDREDTH * tuning.root_exploration)
            * (1 + HUNDREDTH * tuning.exploration_growth * min(highest(node.visits >> 3 | 1), 9))
            * (1 + HUNDREDTH * tuning.unrest_exploration * fabsf(node.mean - node.minimax))
            * (1 - HUNDREDTH * tuning.decided_exploration * node.minimax * node.minimax)
        )

    cdef Node* select(self, const Node* node, int ply) noexcept nogil:
        """PUCT, with first-play urgency (FPU) and virtual loss. The first untried child stands for all after it."""
        cdef Node* child = first_child(self.nodes, node)
        cdef Node* best = child
        cdef float sign = self.sign(), best_puct = -INFINITE, puct
        cdef float exploration = self.exploration_at(node, ply) * sqrtf(node.visits + 1) / CERTAIN
        cdef int tried = 0
        while child != NULL:
            if child.proof != NO_SCORE:
                puct = sign * child.minimax * INFINITE / 2
            elif child.visits:
                puct = sign * self.q_value(child) + exploration * child.prior / (child.visits + 1)
                tried += child.prior
            else:
                puct = sign * self.q_value(node) + exploration * child.prior
                puct -= HUNDREDTH * (self.tuning.fpu_reduction + self.tuning.fpu_growth * tried / <float>CERTAIN)
            if child.pending:
                puct -= VIRTUAL_LOSS * child.pending / (child.visits + child.pending)
            if puct > best_puct:
                best, best_puct = child, puct
            if not (child.visits or child.pending or child.proof != NO_SCORE):
                break
            child = next_sibling(self.nodes, child)
        return best

    cdef bint expand(self, Node* node) noexcept nogil:
        """Whether the node has children now."""
        cdef Candidates candidates
        if first_child(self.nodes, node) != NULL:
            return True
        candidates.count = list_candidates(self.position, candidates.moves)
        if not candidates.count:
            set_proof(node, self.sign() * outcome_score(self.position.top, self.position.outcome_without_moves(), 0))
            return False
        self.rank(&candidates)
        cdef int size = min(candidates.count, FIRST_CHILDREN + 1)
        return self.add_children(node, &candidates, size, candidates.count > size)

    cdef bint expand_rest(self, Node* stub) noexcept nogil:
        """Progressive widening. The first children are struck out by code, since another seed may have ranked them."""
        cdef Candidates candidates
        cdef int i
        candidates.count = list_candidates(self.position, candidates.moves)
        self.rank(&candidates)
        for i in range(FIRST_CHILDREN):
            strike_out(&candidates, (stub - FIRST_CHILDREN)[i].move)
        return self.add_children(stub, &candidates, candidates.count - FIRST_CHILDREN, False)

    cdef void rank(self, Candidates* candidates) noexcept nogil:
        cdef Move tt_move = probe(&self.leaves.tt, self.position.top.key).move
        compute_priors(candidates, &self.softmax, self.policy, self.position, tt_move)
        self.leaves.nodes += 1 + candidates.count // RATINGS_PER_NODE

    cdef bint add_children(self, Node* parent, Candidates* candidates, int size, bint ends_in_stub) noexcept nogil:
        """If two threads do this at once, the first one's family stands."""
        cdef uint32_t family = self.tree.allocate(parent, size)
        cdef Node* children = &self.nodes[family + 1]
        cdef Candidate child
        cdef int i
        if not family:
            return False
        for i in range(size):
            child = take_likeliest(candidates, &self.softmax)
            children[i] = Node(0, child.move, NO_FAMILY, 0, 0, child.prior, NO_SCORE, 0, 0, i == size - 1)
        if ends_in_stub:
            children[size - 1].move = NO_MOVE
        if not swap_family_if(&parent.family, NO_FAMILY, family):
            family_at(self.nodes, family).abandoned = True
        return True

    cdef float evaluate(self, Node* node, int ply, float expected) noexcept nogil:
        """Far from the parent's value a bound is as good as a score, and much cheaper."""
        cdef int centre = self.to_score(expected), width = self.tuning.leaf_window
        cdef int score = self.leaves.search(centre - width, centre + width, self.tuning.leaf_depth, ply, False)
        if self.leaves.aborted:
            return 0
        if is_proven(score) or score == 0 and self.position.outcome() != UNDECIDED:
            set_proof(node, self.sign() * shift_mate(score, ply))
        elif node.proof == NO_SCORE:
            set_first_value(node, self.sign() * SUREST_ESTIMATE * <float>tanh(score / self.value_scale))
        return node.minimax

    cdef void back_up_minimax(self, Node* node) noexcept nogil:
        """The node's own first value stands for its untried moves, and counts for less as they get unlikely."""
        cdef Node* child = first_child(self.nodes, node)
        cdef float sign = self.sign(), best = -1, own = sign * node.first / VALUE_ONE
        cdef int tried = 0
        while child != NULL and (child.visits or child.pending):
            if child.visits:
                best = max(best, sign * child.minimax)
                tried += child.prior
            child = next_sibling(self.nodes, child)
        if child != NULL and node != self.nodes:
            best = max(best, own - HUNDREDTH * self.tuning.untried_loss * tried / CERTAIN)
        if best > -1 and node.proof == NO_SCORE:
            node.minimax = sign * best

    cdef void back_up_proof(self, Node* node) noexcept nogil:
        """MCTS-Solver: one winning child proves a node, and so do all its children together."""
        cdef Node* child = first_child(self.nodes, node)
        cdef int sign = self.sign(), best = -INFINITE
        cdef bint all_proven = True
        while child != NULL:
            if child.proof == NO_SCORE:
                all_proven = False
            else:
                best = max(best, sign * child.proof)
            child = next_sibling(self.nodes, child)
        if all_proven or best >= WIN:
            set_proof(node, sign * shift_mate(best, -1))

    cdef tuple line_from(self, Node* node):
        score = self.to_score(self.q_value(node)) if node.visits else None
        if node.proof != NO_SCORE:
            score = self.sign() * shift_mate(node.proof, -1)
        codes = []
        while node != NULL:
            codes.append(node.move & CODE_MASK)
            self.position.make(node.move)
            node = self.best_child(node)
        for _ in codes:
            self.position.retract()
        return score, codes

    cdef Node* best_child(self, const Node* node) noexcept:
        cdef Node* best = NULL
        cdef Node* child = first_child(self.nodes, node)
        while child != NULL:
            if child.visits and (best == NULL or self.play_rank(child) > self.play_rank(best)):
                best = child
            child = next_sibling(self.nodes, child)
        return best

    cdef double play_rank(self, const Node* node) noexcept:
        """For choosing the move to play: proven wins, then the lower confidence bound (LCB), then proven losses."""
        if node.proof != NO_SCORE:
            return self.sign() * node.proof
        if not node.visits:
            return -1000 + node.prior / <float>CERTAIN
        return self.sign() * self.q_value(node) - HUNDREDTH * self.tuning.doubt / sqrtf(node.visits)

    cdef inline float q_value(self, const Node* node) noexcept nogil:
        return node.mean + self.minimax_weight * (node.minimax - node.mean)

    cdef inline bint can_go_on(self) noexcept nogil:
        return not (self.tree.full or self.leaves.aborted) and self.nodes[<int>ROOT].proof == NO_SCORE

    cdef inline int sign(self) noexcept nogil:
        return 1 - 2 * self.position.top.side

    cdef inline int to_score(self, float value) noexcept nogil:
        value = max(min(self.sign() * value, SUREST_ESTIMATE), -SUREST_ESTIMATE)
        return <int>(self.value_scale / 2 * <float>log((1 + value) / (1 - value)))

    cdef inline bint repeats(self, int ply) noexcept nogil:
        cdef int nearest = 0
        return self.position.top.history >= 2 and self.position.repetitions(&nearest) and nearest < ply


cdef inline void set_proof(Node* node, int score) noexcept nogil:
    node.minimax = (score > 0) - (score < 0)
    node.proof = score


cdef inline void set_first_value(Node* node, float value) noexcept nogil:
    node.minimax = value
    node.first = <int>(value * VALUE_ONE)
