"""One thread's MCTS: PUCT down the shared tree, a quiescence search at the leaf, and values and proofs backed up."""

cimport cython
from libc.math cimport expf, logf, sqrtf, tanhf
from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t, uint64_t

from tilefish.engine.core.bits cimport scramble
from tilefish.engine.core.position cimport (
    FORCED, MAX_MOVES, MAX_PLY, NAME_MASK, NOISY, UNDECIDED, Move, Position,
)
from tilefish.engine.search.alphabeta cimport AlphaBeta
from tilefish.engine.search.ordering cimport list_forced
from tilefish.engine.search.scores cimport INFINITE, NO_SCORE, WIN, final_score, is_proven, nearer
from tilefish.engine.search.tree cimport BEING_EXPANDED, FIRST_FAMILY, NO_FAMILY, ROOT, Node, Tree, family_at

cdef extern from "intrinsics.h" nogil:
    uint32_t load_family "tf_load"(const uint32_t* source)
    void store_family "tf_store"(uint32_t* target, uint32_t value)
    bint swap_family_if "tf_swap_if"(uint32_t* target, uint32_t expected, uint32_t value)
    void add_visitors "tf_add"(int16_t* target, int16_t value)

cdef enum:
    DEEPEST = MAX_PLY - 32  # leaves room for the quiescence search
    BATCH = 128             # the most simulations between two looks at the clock
    VISITS_PER_EXTRA_SIMULATION = 6
    JITTER = 8              # rating points by which the seed may favour a move

cdef float MINIMAX_WEIGHT = 0.6      # a mean alone hides a single refutation among many bad replies
cdef float UNTRIED_HANDICAP = 0.05
cdef float VISITOR_HANDICAP = 0.3    # sends other threads elsewhere
cdef float UNIFORM_SHARE = 0.15      # of the priors, so that no move is starved
cdef float SUREST_ESTIMATE = 0.99


@cython.final
cdef class Simulator:
    cdef AlphaBeta leaves
    cdef Position position
    cdef Tree tree
    cdef Node* nodes
    cdef uint64_t seed
    cdef bint shared

    def __cinit__(self, AlphaBeta leaves not None, Tree tree not None, uint64_t seed, bint shared):
        self.leaves = leaves
        self.position = leaves.position
        self.tree = tree
        self.nodes = tree.nodes
        self.seed = scramble(seed)
        self.shared = shared

    def plant(self, set names not None):
        """Gives a root without children the named moves."""
        cdef Move moves[MAX_MOVES]
        cdef int count = 0, i
        if self.nodes[<int>ROOT].family:
            self.prove(&self.nodes[<int>ROOT])
            return
        for i in range(self.position.list_moves(moves)):
            moves[count] = moves[i]
            count += moves[i] & NAME_MASK in names
        self.adopt(&self.nodes[<int>ROOT], moves, count)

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
        return self.nodes[<int>ROOT].proof != NO_SCORE

    def lines(self, int wanted):
        """The best lines' scores and moves."""
        cdef Node* root = &self.nodes[<int>ROOT]
        cdef Node* children = &self.nodes[root.family + 1]
        cdef int i, count = family_at(self.nodes, root.family).size
        ranked = sorted([(-merit(&children[i], self.sign()), i) for i in range(count)])
        return [self.line_from(&children[i]) for _, i in ranked[:wanted]]

    cdef tuple line_from(self, Node* node):
        cdef int score = self.to_score(worth(node))
        if node.proof != NO_SCORE:
            score = self.sign() * nearer(node.proof, -1)
        names = []
        while node != NULL:
            names.append(node.move & NAME_MASK)
            self.position.make(node.move)
            node = self.best_child(node)
        for _ in names:
            self.position.unmake()
        return score, names

    cdef Node* best_child(self, const Node* node) noexcept:
        cdef Node* best = NULL
        cdef Node* child
        cdef int i
        for i in range(family_at(self.nodes, node.family).size if node.family else 0):
            child = &self.nodes[node.family + 1 + i]
            if child.visits and (best == NULL or merit(child, self.sign()) > merit(best, self.sign())):
                best = child
        return best

    cdef inline bint can_go_on(self) noexcept nogil:
        return not (self.tree.full or self.leaves.aborted) and self.nodes[<int>ROOT].proof == NO_SCORE

    cdef inline int sign(self) noexcept nogil:
        return 1 - 2 * self.position.top.side

    cdef inline int to_score(self, float value) noexcept nogil:
        value = max(min(self.sign() * value, SUREST_ESTIMATE), -SUREST_ESTIMATE)
        return <int>(self.leaves.tuning.win_scale * logf((1 + value) / (1 - value)))

    cdef int simulate(self, Node* node, int ply, float expected, int wanted, float* total) noexcept nogil:
        """Runs from one to `wanted` simulations, adds their values to `total`, and returns how many.

        A node is evaluated on its first visit, and gets its children on the second.
        """
        cdef float values = 0
        cdef int done = 1
        if node.proof != NO_SCORE:
            values = node.minimax
        elif ply and (not node.visits or ply >= DEEPEST or self.repeats(ply) or not self.expand(node)):
            values = self.evaluate(node, ply, expected)
        else:
            done = 0
            while True:
                done += self.descend(node, ply, wanted - done, &values)
                if done == wanted or node.proof != NO_SCORE or not self.can_go_on():
                    break
            self.back_up_minimax(node)
        if not self.leaves.aborted:
            # Threads may lose one another's updates here, which costs some samples and no more.
            node.mean += (values - done * node.mean) / (node.visits + done)
            node.visits += done
        total[0] += values
        return done

    cdef int descend(self, Node* node, int ply, int wanted, float* total) noexcept nogil:
        """A child that is well known gets several simulations at once, so that threads seldom meet near the root."""
        cdef Node* child = self.select(node)
        cdef int share = min(1 + child.visits // VISITS_PER_EXTRA_SIMULATION, <int64_t>wanted)
        if self.shared:
            add_visitors(&child.visitors, 1)
        self.leaves.frames[ply].move = child.move
        self.position.make(child.move)
        share = self.simulate(child, ply + 1, node.minimax, share, total)
        self.position.unmake()
        if self.shared:
            add_visitors(&child.visitors, -1)
        if child.proof != NO_SCORE:
            self.prove(node)
        return share

    cdef inline bint repeats(self, int ply) noexcept nogil:
        cdef int nearest = 0
        return self.position.top.history >= 2 and self.position.repetitions(&nearest) and nearest < ply

    cdef float evaluate(self, Node* node, int ply, float expected) noexcept nogil:
        """Far from the parent's value a bound is as good as a score, and much cheaper."""
        cdef int centre = self.to_score(expected), width = self.leaves.tuning.leaf_window
        cdef int score = self.leaves.quiesce(centre - width, centre + width, ply, self.leaves.tuning.quiescence_plies)
        if self.leaves.aborted:
            return 0
        if is_proven(score) or score == 0 and self.position.outcome() != UNDECIDED:
            set_proof(node, self.sign() * nearer(score, ply))
        elif node.proof == NO_SCORE:
            node.minimax = self.sign() * SUREST_ESTIMATE * tanhf(score / (2.0 * self.leaves.tuning.win_scale))
        return node.minimax

    cdef bint expand(self, Node* node) noexcept nogil:
        """Whether the node has children now."""
        cdef Move moves[MAX_MOVES]
        cdef int count
        if load_family(&node.family) >= FIRST_FAMILY:
            return True
        if not swap_family_if(&node.family, NO_FAMILY, BEING_EXPANDED):
            return False
        if self.position.threat() == FORCED:
            count = list_forced(self.position, moves)
        else:
            count = self.position.list_noisy(moves)
            count += self.position.list_distinct(moves + count)
        if count:
            return self.adopt(node, moves, count)
        set_proof(node, self.sign() * final_score(self.position.top, self.position.outcome_without_moves(), 0))
        store_family(&node.family, NO_FAMILY)
        return False

    cdef bint adopt(self, Node* node, const Move* moves, int count) noexcept nogil:
        cdef uint32_t family = self.tree.allocate(node, count)
        cdef int ratings[MAX_MOVES]
        cdef float weights[MAX_MOVES]
        cdef int i, j, place, top = -INFINITE * MAX_MOVES
        cdef float total = 0, prior
        if family:
            self.position.rate_moves(moves, count, ratings)
            for i in range(count):
                if moves[i] & NOISY:
                    ratings[i] = noisy_rating(self.position.exchange(moves[i]))
                ratings[i] = (ratings[i] + <int>(scramble(self.seed ^ moves[i]) % JITTER)) * MAX_MOVES + i
                top = max(top, ratings[i])
            for i in range(count):
                weights[i] = expf((ratings[i] - top) / <float>(self.leaves.tuning.prior_scale * MAX_MOVES))
                total += weights[i]
            for i in range(count):
                place = 0
                for j in range(count):
                    place += ratings[j] > ratings[i]
                prior = 65535 * ((1 - UNIFORM_SHARE) * weights[i] / total + UNIFORM_SHARE / count)
                self.nodes[family + 1 + place] = Node(0, moves[i], NO_FAMILY, 0, 0, <uint16_t>prior, NO_SCORE, 0)
        store_family(&node.family, family)
        return family != NO_FAMILY

    cdef Node* select(self, const Node* node) noexcept nogil:
        """Children are first tried in order, so the first untried one stands for all that follow it."""
        cdef Node* child = &self.nodes[node.family + 1]
        cdef Node* end = child + family_at(self.nodes, node.family).size
        cdef Node* best = child
        cdef float sign = self.sign(), best_urgency = -INFINITE, urgency
        cdef float curiosity = self.leaves.tuning.exploration * sqrtf(node.visits + 1) / (100 * 65535)
        while child != end:
            if child.proof != NO_SCORE:
                urgency = sign * child.minimax * INFINITE / 2
            elif child.visits:
                urgency = sign * worth(child) + curiosity * child.prior / (child.visits + 1)
            else:
                urgency = sign * node.mean - UNTRIED_HANDICAP + curiosity * child.prior
            urgency -= VISITOR_HANDICAP * child.visitors / (child.visits + 1)
            if urgency > best_urgency:
                best, best_urgency = child, urgency
            if not (child.visits or child.visitors or child.proof != NO_SCORE):
                break
            child += 1
        return best

    cdef void back_up_minimax(self, Node* node) noexcept nogil:
        cdef Node* child = &self.nodes[node.family + 1]
        cdef Node* end = child + family_at(self.nodes, node.family).size
        cdef float sign = self.sign(), best = -1
        while child != end and (child.visits or child.visitors):
            if child.visits:
                best = max(best, sign * child.minimax)
            child += 1
        if best > -1 and node.proof == NO_SCORE:
            node.minimax = sign * best

    cdef void prove(self, Node* node) noexcept nogil:
        """One winning child proves a node, and so do all its children together."""
        cdef Node* children = &self.nodes[node.family + 1]
        cdef int sign = self.sign(), best = -INFINITE, i
        cdef bint all_proven = True
        for i in range(family_at(self.nodes, node.family).size):
            if children[i].proof == NO_SCORE:
                all_proven = False
            else:
                best = max(best, sign * children[i].proof)
        if all_proven or best >= WIN:
            set_proof(node, sign * nearer(best, -1))


cdef inline int noisy_rating(int exchange) noexcept nogil:
    """On the scale of quiet moves' ratings."""
    return 100 + min(exchange, 600) // 2 if exchange >= 0 else -50


cdef inline void set_proof(Node* node, int score) noexcept nogil:
    node.minimax = (score > 0) - (score < 0)
    node.proof = score


cdef inline float worth(const Node* node) noexcept nogil:
    return node.mean + MINIMAX_WEIGHT * (node.minimax - node.mean)


cdef double merit(const Node* node, int sign) noexcept:
    """For choosing the move to play: proven wins, then a value that few visits make less sure, then proven losses."""
    if node.proof != NO_SCORE:
        return sign * node.proof
    if not node.visits:
        return -10 + node.prior / 65536.0
    return sign * worth(node) - 0.5 / sqrtf(node.visits)
