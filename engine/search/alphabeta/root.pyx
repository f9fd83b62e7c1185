"""Alpha-beta's first ply: the order of the root's moves, aspiration windows, and several best lines."""

from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memmove

from tilefish.engine.core.bits cimport scramble
from tilefish.engine.core.position cimport CODE_MASK, MAX_MOVES, NOISY, Move, Position
from tilefish.engine.search.alphabeta.pvs cimport AlphaBeta, Frame
from tilefish.engine.search.alphabeta.transposition cimport probe
from tilefish.engine.search.scores cimport INFINITE, WIN, is_proven, mate_distance

cdef enum:
    FIRST_ASPIRATION_DEPTH = 4

PROVEN = WIN


def plies_to_end(int score):
    """The distance of a proven score."""
    return mate_distance(score)


cdef class Root:
    """The root's moves, kept best first from one iteration to the next."""

    cdef AlphaBeta search
    cdef Move moves[MAX_MOVES]
    cdef int count
    cdef Frame best
    cdef int best_score
    cdef int64_t best_nodes
    cdef readonly bint failed_high         # the last line's score is only a lower bound
    cdef readonly double best_move_effort  # the best move's share of the last line's nodes
    cdef public object on_move             # hears the depth, and each move's code and place from 1
    cdef public object on_bound            # hears the depth, a score outside the window, the line, and if it is higher

    def __cinit__(self, AlphaBeta search not None, set codes, uint64_t seed):
        """Only the moves with these codes are searched, or all for None. The seed orders those that look alike."""
        cdef Move moves[MAX_MOVES]
        cdef int ratings[MAX_MOVES]
        cdef int64_t ranks[MAX_MOVES]
        cdef Position position = search.position
        cdef Move tt_move = probe(&search.tt, position.top.key).move
        cdef int count = position.list_moves(moves), i, place
        cdef int64_t rank
        position.rate_moves(moves, count, ratings)
        self.search = search
        for i in range(count):
            if codes is not None and moves[i] & CODE_MASK not in codes:
                continue
            rank = 2 if moves[i] == tt_move else moves[i] & NOISY != 0 and position.exchange(moves[i]) >= 0
            rank = ((rank << 24) + ratings[i]) * (<int64_t>1 << 32) + <uint32_t>scramble(scramble(seed) ^ moves[i])
            place = self.count
            while place and ranks[place - 1] < rank:
                ranks[place], self.moves[place] = ranks[place - 1], self.moves[place - 1]
                place -= 1
            ranks[place], self.moves[place] = rank, moves[i]
            self.count += 1

    def __len__(self):
        return self.count

    def first_move(self):
        """The code of the best move so far."""
        return self.moves[0] & CODE_MASK

    def find_line(self, int depth, int skipped, int guess):
        """The best score and line without the `skipped` best moves. None if stopped before any move proved itself."""
        self.best.pv_length = 0
        self.search.root_depth = depth
        with nogil:
            self.aspiration_search(depth, skipped, guess)
            self.search.poll()
        if not self.best.pv_length:
            return None
        return self.best_score, self.best_line()

    cdef list best_line(self):
        return [self.best.pv[i] & CODE_MASK for i in range(self.best.pv_length)]

    cdef void aspiration_search(self, int depth, int skipped, int guess) noexcept nogil:
        """Searches in a window round the guess, and widens the side on which it fails."""
        cdef int delta = self.search.tuning.aspiration if depth >= FIRST_ASPIRATION_DEPTH else 2 * INFINITE
        cdef int alpha = max(guess - delta, -INFINITE), beta = min(guess + delta, <int>INFINITE), score
        while True:
            score = self.search_moves(alpha, beta, depth, skipped)
            if self.search.aborted or alpha < score < beta:
                return
            if self.on_bound is not None and not is_proven(score):
                with gil:
                    self.on_bound(depth, score, self.best_line() or [self.first_move()], score >= beta)
            delta *= 2
            if score <= alpha:
                alpha = -INFINITE if is_proven(score - delta) else score - delta
            else:
                beta = INFINITE if is_proven(score + delta) else score + delta

    cdef int search_moves(self, int alpha, int beta, int depth, int skipped) noexcept nogil:
        """PVS with late move reductions, and no pruning."""
        cdef int64_t start = self.search.nodes, before
        cdef int best = -INFINITE, score, reduction, i
        cdef Move move
        for i in range(skipped, self.count):
            move = self.moves[i]
            if self.on_move is not None:
                with gil:
                    self.on_move(depth, move & CODE_MASK, i + 1)
            reduction = self.search.reductions[min(depth, 63)][min(i - skipped + 1, 63)]
            reduction -= self.search.tuning.pv_relief + self.search.tuning.former_pv_relief
            if i == skipped or move & NOISY or is_proven(alpha) or self.search.full_width:
                reduction = 0
            before = self.search.nodes
            score = self.search.search_move(move, alpha, beta, depth - 1, reduction, 0, best, False)
            if self.search.aborted:
                break
            best = max(best, score)
            if score > alpha:
                alpha = score
                self.move_to_front(i, skipped, score)
                self.best_nodes = self.search.nodes - before
                self.failed_high = score >= beta
                if self.failed_high:
                    break
        self.best_move_effort = self.best_nodes / <double>(self.search.nodes - start)
        return best

    cdef void move_to_front(self, int index, int place, int score) noexcept nogil:
        cdef Move move = self.moves[index]
        cdef Frame* child = &self.search.frames[1]
        memmove(&self.moves[place + 1], &self.moves[place], (index - place) * sizeof(Move))
        self.moves[place] = self.best.pv[0] = move
        memmove(&self.best.pv[1], child.pv, child.pv_length * sizeof(Move))
        self.best.pv_length = child.pv_length + 1
        self.best_score = score
