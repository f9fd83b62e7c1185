"""Principal variation search with quiescence, for one thread. The player to move need not alternate."""

cimport cython
from libc.math cimport log
from libc.stdint cimport INT64_MAX
from libc.string cimport memcpy, memset

from tilefish.engine.core.position cimport (
    CALM, DRAW_CLOCK, FORCED, MAX_MOVES, MINOR, NO_MOVE, NOISY, UNDECIDED, WINS_NEXT, Header, Threat,
)
from tilefish.engine.search.alphabeta.eval_cache cimport evaluation_of, fetch_evaluation_early
from tilefish.engine.search.alphabeta.move_picker cimport GOOD_NOISY, habits_at, history_of, pick, reward, start_picking
from tilefish.engine.search.alphabeta.transposition cimport (
    AT_LEAST, AT_MOST, EXACT, NO_BOUND, fetch_early, look_up, store,
)
from tilefish.engine.search.scores cimport (
    INFINITE, NO_SCORE, WIN, final_score, is_proven, mate_distance, nearer, win_in,
)

cdef enum:
    POLL_INTERVAL = 256
    SAFE_CLOCK = DRAW_CLOCK - 10  # later than this, a stored score may hide the draw
    SHALLOW = 7                   # the greatest depth at which the evaluation is trusted to prune
    SINGULAR_DEPTH = 6
    VERIFIED_PASS_DEPTH = 10
    HISTORY_PER_PLY = 6000        # so much history undoes a ply of reduction
    REMEMBERED_QUIETS = 32
    MULTI_CUT = -2


@cython.final
cdef class AlphaBeta:
    def __cinit__(self, tuning, Evaluator evaluator not None):
        cdef int depth, tried
        self.tuning = tuning._asdict()
        self.evaluator = evaluator
        self.frames = &self.all_frames[2]
        for depth in range(1, 64):
            for tried in range(1, 64):
                self.reductions[depth][tried] = <int>(0.75 + log(depth) * log(tried) * self.tuning.reduction / 100)

    def clear(self):
        memset(&self.history, 0, sizeof(self.history))
        memset(&self.evaluations, 0, sizeof(self.evaluations))
        self.met_the_past = False

    def static_score(self):
        return self.evaluate()

    def begin(self, Position position not None, Table table not None, Control control not None, bint counts_nodes):
        """The position becomes this thread's own. Without `counts_nodes` only `node_budget` limits the nodes."""
        cdef Frame* frame
        cdef int ply
        position.reserve(2 * MAX_PLY)
        self.position = position
        self.table = table
        self.entries = table.entries
        self.control = control
        self.counts_nodes = counts_nodes
        self.node_budget = INT64_MAX
        self.nodes = self.charged = self.next_poll = self.seldepth = self.root_depth = 0
        self.aborted = self.full_width = False
        for ply in range(MAX_PLY + 4):
            frame = &self.all_frames[ply]
            frame.move = frame.excluded = frame.killers[0] = frame.killers[1] = NO_MOVE
            frame.evaluation = NO_SCORE

    cdef int search(self, int alpha, int beta, int depth, int ply, bint expect_cut) noexcept nogil:
        if depth <= 0:
            return self.quiesce(alpha, beta, ply, self.tuning.quiescence_plies)
        cdef Header* head = self.position.top
        cdef Frame* frame = &self.frames[ply]
        cdef bint on_pv = beta - alpha > 1
        cdef int score = self.settle(ply)
        if score != NO_SCORE:
            return score

        # No line from here can beat a win that is already as soon and as wide as possible.
        alpha = max(alpha, -win_in(ply, self.position.max_margin))
        beta = min(beta, win_in(ply + 1, self.position.max_margin))
        if alpha >= beta:
            return alpha

        # Evaluating comes first, here and in `quiesce`, to give the table's cache line time to arrive.
        cdef Threat threat = self.position.threat()
        frame.evaluation = self.evaluate() if threat == CALM else NO_SCORE
        cdef Record record = self.probe(ply)
        if not on_pv and not frame.excluded and record.depth >= depth and head.clock < SAFE_CLOCK:
            if record.bound & (AT_LEAST if record.score >= beta else AT_MOST) and not self.full_width:
                return record.score

        if threat == WINS_NEXT:
            return self.win_at_once(ply, on_pv)
        cdef bint forced = threat == FORCED
        if forced and ply < 2 * self.root_depth and not frame.excluded:
            depth += 1

        # Judge the position as it stands. Where wins differ in width, nothing is pruned once a win is at stake.
        cdef bint exhaustive = self.full_width or self.position.max_margin and (alpha >= WIN or beta <= -WIN)
        cdef bint selective = not (forced or exhaustive), improving = False
        cdef int estimate = frame.evaluation
        if not forced:
            improving = frame.evaluation > (frame - 2).evaluation or (frame - 2).evaluation == NO_SCORE
            if record.bound & (AT_LEAST if record.score > estimate else AT_MOST) and not is_proven(record.score):
                estimate = record.score
        frame[1].killers[0] = frame[1].killers[1] = NO_MOVE

        # Give the node up if it is far outside the window.
        if selective and not on_pv and not frame.excluded and not is_proven(beta):
            if depth <= SHALLOW and estimate - self.tuning.futility * (depth - improving) >= beta:
                return (estimate + beta) // 2
            if depth <= 2 and estimate + 3 * self.tuning.futility * depth <= alpha:
                score = self.quiesce(alpha, beta, ply, self.tuning.quiescence_plies)
                if score <= alpha:
                    return score
            if depth >= 3 and estimate >= beta and (frame - 1).move and self.position.may_pass():
                score = self.try_passing(beta, depth, ply, estimate)
                if score >= beta:
                    return beta if is_proven(score) else score
        if selective and depth >= 4 and not record.move and (on_pv or expect_cut):
            depth -= 1

        cdef int extension = 0
        if depth >= SINGULAR_DEPTH and selective and not frame.excluded:
            extension = self.singular_extension(&record, beta, depth, ply)
            if extension == MULTI_CUT:
                return beta

        cdef Picker picker
        cdef bint futile
        cdef Move quiets[REMEMBERED_QUIETS]
        cdef Move move, best_move = NO_MOVE
        cdef int best = -INFINITE, tried = 0, quiet_count = 0, reduction, history, shortened, margin, i
        cdef int late = (self.tuning.late_moves + depth * depth) // (2 - improving)
        self.prepare(&picker, record.move, forced, False, ply)
        frame.pv_length = 0
        while True:
            move = pick(&picker, self.position)
            if not move:
                break
            if move == frame.excluded:
                continue
            tried += 1

            # Late moves are searched less deeply, or not at all.
            reduction = 0
            if tried > 1 and not exhaustive:
                reduction = self.reductions[min(depth, 63)][min(tried, 63)]
                history = 0 if move & NOISY else history_of(&picker.habits, move)
                if selective and may_prune(best, alpha):
                    shortened = max(depth - reduction + history // HISTORY_PER_PLY, 0)
                    margin = self.tuning.futility * shortened
                    if move & NOISY:
                        if picker.next_bad and self.position.exchange(move) < -self.tuning.futility * depth:
                            continue
                    elif shortened <= SHALLOW and estimate + margin + self.tuning.futility <= alpha:
                        picker.skip_quiet = True
                        continue
                    elif shortened <= SHALLOW and self.position.exchange(move) < -margin // 2:
                        continue
                reduction += expect_cut + (not improving) + (move & MINOR != 0) - on_pv - forced
                reduction -= history // HISTORY_PER_PLY + (move & NOISY != 0) + (move == frame.killers[0])
                reduction = max(min(reduction, depth - 2), 0)

            shortened = depth - 1 + (extension if move == record.move else 0)
            score = self.search_move(move, alpha, beta, shortened, reduction, ply, tried == 1, expect_cut)
            if self.aborted:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                if on_pv:
                    extend_pv(frame, move)
                if score >= beta:
                    break
            if not move & NOISY and quiet_count < REMEMBERED_QUIETS:
                quiets[quiet_count] = move
                quiet_count += 1
            if selective and may_prune(best, alpha):
                futile = depth <= SHALLOW and estimate + self.tuning.futility * depth <= alpha
                picker.skip_quiet |= futile or tried >= late

        if not tried:
            return alpha if frame.excluded else final_score(head, self.position.outcome_without_moves(), ply)
        if best >= beta and not best_move & NOISY:
            if best_move != frame.killers[0]:
                frame.killers[0], frame.killers[1] = best_move, frame.killers[0]
            reward(&picker.habits, best_move, history_bonus(depth))
            for i in range(quiet_count):
                reward(&picker.habits, quiets[i], -history_bonus(depth))
        if not frame.excluded:
            record.bound = AT_LEAST if best >= beta else EXACT if best_move else AT_MOST
            store(&self.entries, head.key, Record(best_move, record.bound, depth, nearer(best, ply)))
        return best

    cdef int quiesce(self, int alpha, int beta, int ply, int plies_left) noexcept nogil:
        """Follows noisy moves, and every answer to a threat, until the evaluation can be trusted."""
        cdef Header* head = self.position.top
        cdef bint on_pv = beta - alpha > 1 and self.root_depth  # MCTS has no depth, and no use for the line
        cdef int score = self.settle(ply)
        if score != NO_SCORE:
            return score
        cdef Threat threat = self.position.threat()
        if threat == WINS_NEXT:
            return self.win_at_once(ply, on_pv)

        cdef bint forced = threat == FORCED
        cdef int best = -INFINITE, evaluation = NO_SCORE
        if not forced:
            best = evaluation = self.evaluate()
            if best >= beta or plies_left <= 0:
                return best
            alpha = max(alpha, best)

        cdef Record record = self.probe(ply)
        if not on_pv and record.bound & (AT_LEAST if record.score >= beta else AT_MOST) and head.clock < SAFE_CLOCK:
            return record.score

        cdef Picker picker
        cdef Move move, best_move = NO_MOVE
        cdef int mover = head.side, tried = 0
        self.prepare(&picker, record.move if forced or record.move & NOISY else NO_MOVE, forced, True, ply)
        while True:
            move = pick(&picker, self.position)
            if not move or picker.next_bad:
                break
            if forced and best > -WIN and not move & NOISY:
                continue
            if picker.stage == GOOD_NOISY and evaluation + picker.gain + 2 * self.tuning.futility <= alpha:
                continue
            tried += 1
            if tried > self.tuning.quiescence_moves and best > -WIN:
                break
            self.play(move, ply)
            if self.position.top.side == mover:
                score = self.quiesce(alpha, beta, ply + 1, plies_left - 1)
            else:
                score = -self.quiesce(-beta, -alpha, ply + 1, plies_left - 1)
            self.position.unmake()
            if self.aborted:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                if on_pv:
                    extend_pv(&self.frames[ply], move)
                if score >= beta:
                    break

        if best == -INFINITE:
            return final_score(head, self.position.outcome_without_moves(), ply)
        record.bound = AT_LEAST if best >= beta else AT_MOST
        store(&self.entries, head.key, Record(best_move, record.bound, 0, nearer(best, ply)))
        return best

    cdef int search_move(
        self, Move move, int alpha, int beta, int depth, int reduction, int ply, bint first, bint expect_cut
    ) noexcept nogil:
        """A move after the first is only asked whether it beats alpha, and at first with the reduction."""
        cdef int mover = self.position.top.side, score = alpha + 1
        cdef bint on_pv = beta - alpha > 1
        self.play(move, ply)
        if reduction:
            score = self.search_child(mover, alpha, alpha + 1, depth - reduction, ply + 1, True)
        if score > alpha and not (first and on_pv):
            score = self.search_child(mover, alpha, alpha + 1, depth, ply + 1, not expect_cut)
        if score > alpha and on_pv:
            score = self.search_child(mover, alpha, beta, depth, ply + 1, False)
        self.position.unmake()
        return score

    cdef int search_child(self, int mover, int alpha, int beta, int depth, int ply, bint expect_cut) noexcept nogil:
        if self.position.top.side == mover:
            return self.search(alpha, beta, depth, ply, not expect_cut and beta - alpha == 1)
        return -self.search(-beta, -alpha, depth, ply, expect_cut)

    cdef int try_passing(self, int beta, int depth, int ply, int estimate) noexcept nogil:
        cdef int reduction = 3 + depth // 3 + min((estimate - beta) // (2 * self.tuning.futility), 3)
        self.play(NO_MOVE, ply)
        cdef int score = -self.search(-beta, 1 - beta, depth - reduction, ply + 1, False)
        self.position.unmake()
        if score < beta or depth < VERIFIED_PASS_DEPTH:
            return score
        # In zugzwang every move is worse than the pass, so look again, with no pass at this ply.
        cdef Move last = self.frames[ply - 1].move
        self.frames[ply - 1].move = NO_MOVE
        score = self.search(beta - 1, beta, depth - reduction, ply, False)
        self.frames[ply - 1].move = last
        return score

    cdef int singular_extension(self, const Record* record, int beta, int depth, int ply) noexcept nogil:
        """1 if the stored move is far better than all others. MULTI_CUT if another move beats beta too."""
        if not (record.move and record.bound & AT_LEAST and record.depth >= depth - 3) or is_proven(record.score):
            return 0
        if ply >= 2 * self.root_depth:
            return 0
        cdef int bar = record.score - depth * self.tuning.futility // 40
        self.frames[ply].excluded = record.move
        cdef int score = self.search(bar - 1, bar, (depth - 1) // 2, ply, False)
        self.frames[ply].excluded = NO_MOVE
        if score < bar:
            return 1
        return MULTI_CUT if bar >= beta and not is_proven(beta) else -(record.score >= beta)

    cdef Record probe(self, int ply) noexcept nogil:
        """The table's record, scored as the root sees it. A mate counts only if the clock leaves time for it."""
        cdef Record record = look_up(&self.entries, self.position.top.key)
        if is_proven(record.score):
            if self.position.top.clock + mate_distance(record.score) > DRAW_CLOCK:
                record.bound = NO_BOUND
            record.score = nearer(record.score, -ply)
        return record

    cdef int settle(self, int ply) noexcept nogil:
        """The score of a node that needs no search, else NO_SCORE. One repetition within the search is a draw."""
        cdef Header* head = self.position.top
        cdef int repetitions, nearest = 0
        self.frames[ply].pv_length = 0
        self.seldepth = max(self.seldepth, ply)
        if self.aborted:
            return 0
        if head.winner != UNDECIDED:
            return final_score(head, head.winner, ply)
        if head.dead or head.clock >= DRAW_CLOCK:
            self.met_the_past |= head.clock >= DRAW_CLOCK
            return final_score(head, self.position.outcome(), ply)
        if head.history >= 2:
            repetitions = self.position.repetitions(&nearest)
            if repetitions >= 2 or repetitions and nearest < ply:
                self.met_the_past |= nearest >= ply
                return 0
        return self.evaluate() if ply >= MAX_PLY - 1 else NO_SCORE

    cdef int win_at_once(self, int ply, bint needs_pv) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef int mover = self.position.top.side, i
        for i in range(self.position.list_moves(moves) if needs_pv else 0):
            self.position.make(moves[i])
            if self.position.top.winner == mover:
                self.frames[ply].pv[0] = moves[i]
                self.frames[ply].pv_length = 1
            self.position.unmake()
            if self.frames[ply].pv_length:
                break
        return win_in(ply + 1, 0)

    cdef int evaluate(self) noexcept nogil:
        return evaluation_of(&self.evaluations, self.evaluator, self.position)

    cdef void prepare(self, Picker* picker, Move hint, bint forced, bint skip_quiet, int ply) noexcept nogil:
        cdef Frame* frame = &self.frames[ply]
        start_picking(picker, hint, forced, skip_quiet)
        picker.killers[0], picker.killers[1] = frame.killers[0], frame.killers[1]
        picker.habits = habits_at(&self.history, self.position.top.side, (frame - 1).move, (frame - 2).move)
        picker.rating_weight = self.tuning.rating_weight

    cdef void play(self, Move move, int ply) noexcept nogil:
        """Every position that the search visits is made and counted here."""
        self.frames[ply].move = move
        if move:
            self.position.make(move)
        else:
            self.position.make_null()
        self.fetch_entries()
        self.nodes += 1
        if self.nodes >= self.next_poll:
            self.poll()

    cdef void fetch_entries(self) noexcept nogil:
        fetch_evaluation_early(&self.evaluations, self.position.top.key)
        fetch_early(&self.entries, self.position.top.key)

    cdef void poll(self) noexcept nogil:
        cdef int64_t interval = POLL_INTERVAL
        if self.control.charge(self.nodes - self.charged if self.counts_nodes else 0) or self.nodes >= self.node_budget:
            self.aborted = True
        if self.counts_nodes:
            interval = min(interval, self.control.node_limit - self.control.nodes)
        self.charged = self.nodes
        self.next_poll = self.nodes + interval


cdef inline bint may_prune(int best, int alpha) noexcept nogil:
    """Not until some move escapes a loss, nor when only a sooner win would do: an evaluation cannot tell of either."""
    return best > -WIN and alpha < WIN


cdef inline int history_bonus(int depth) noexcept nogil:
    return min(200 * depth - 100, 1600)


cdef inline void extend_pv(Frame* frame, Move move) noexcept nogil:
    frame.pv[0] = move
    memcpy(&frame.pv[1], frame[1].pv, frame[1].pv_length * sizeof(Move))
    frame.pv_length = frame[1].pv_length + 1
