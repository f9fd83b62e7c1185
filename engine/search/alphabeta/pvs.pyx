"""Principal variation search (PVS) with quiescence, for one thread. The player to move need not alternate."""

cimport cython
from libc.math cimport log
from libc.stdint cimport INT64_MAX
from libc.string cimport memcpy, memset

from tilefish.engine.core.position cimport (
    CALM, DRAW_CLOCK, FORCED, MAX_MOVES, MINOR, NO_MOVE, NOISY, UNDECIDED, WINS_NEXT, Header, Threat,
)
from tilefish.engine.search.alphabeta.eval_cache cimport cached_evaluation, prefetch_evaluation
from tilefish.engine.search.alphabeta.history cimport history_bonus, history_of, history_tables, update_history
from tilefish.engine.search.alphabeta.move_picker cimport next_move, start_picking
from tilefish.engine.search.alphabeta.transposition cimport (
    EXACT, LOWER_BOUND, NO_BOUND, UPPER_BOUND, is_bound_towards, prefetch_bucket, probe, store,
)
from tilefish.engine.search.scores cimport (
    INFINITE, NO_SCORE, WIN, is_proven, mate_distance, outcome_score, shift_mate, win_in,
)

cdef enum:
    POLL_INTERVAL = 256
    TT_CUTOFF_CLOCK = DRAW_CLOCK - 10  # from here on, a stored score may hide the draw
    MAX_FUTILITY_DEPTH = 7
    MAX_RAZORING_DEPTH = 2
    MIN_NULL_MOVE_DEPTH = 3
    MIN_VERIFICATION_DEPTH = 10
    MIN_IIR_DEPTH = 4
    MIN_SINGULAR_DEPTH = 6
    HISTORY_PER_PLY = 6000  # so much history undoes a ply of reduction
    MAX_PENALISED_QUIETS = 32
    MULTI_CUT = -2


@cython.final
cdef class AlphaBeta:
    """One thread's search, with the history that it keeps from move to move. `Root` starts it."""

    def __cinit__(self, tuning, Evaluator evaluator not None):
        cdef int depth, count
        self.tuning = tuning._asdict()
        self.evaluator = evaluator
        self.frames = &self.all_frames[2]
        for depth in range(1, 64):
            for count in range(1, 64):
                self.reductions[depth][count] = <int>(0.75 + log(depth) * log(count) * self.tuning.reduction / 100)

    def clear(self):
        """Forgets what earlier searches learnt."""
        memset(&self.history, 0, sizeof(self.history))
        memset(&self.eval_cache, 0, sizeof(self.eval_cache))
        self.path_dependent = False

    def begin(
        self, Position position not None, TranspositionTable table not None, Control control not None, bint counts_nodes
    ):
        """The position becomes this thread's own. Without `counts_nodes` only `node_budget` limits the nodes."""
        cdef Frame* frame
        cdef int ply
        position.reserve(2 * MAX_PLY)
        self.position = position
        self.table = table
        self.tt = table.tt
        self.control = control
        self.counts_nodes = counts_nodes
        self.node_budget = INT64_MAX
        self.nodes = self.charged = self.next_poll = self.seldepth = self.root_depth = 0
        self.aborted = self.full_width = False
        for ply in range(MAX_PLY + 4):
            frame = &self.all_frames[ply]
            frame.move = frame.excluded = frame.killers[0] = frame.killers[1] = NO_MOVE
            frame.static_eval = NO_SCORE

    def static_score(self):
        """The root's evaluation, for a search that had no time to find a score."""
        return self.evaluate()

    cdef int search(self, int alpha, int beta, int depth, int ply, bint cut_node) noexcept nogil:
        # Step 1. Quiescence search at the horizon.
        if depth <= 0:
            return self.quiesce(alpha, beta, ply, self.tuning.quiescence_plies)
        cdef Header* head = self.position.top
        cdef Frame* frame = &self.frames[ply]
        cdef bint pv_node = beta - alpha > 1

        # Step 2. Terminal score: a win, a draw by rule or a repetition.
        cdef int score = self.terminal_score(ply)
        if score != NO_SCORE:
            return score

        # Step 3. Mate distance pruning.
        alpha = max(alpha, -win_in(ply, self.position.max_margin))
        beta = min(beta, win_in(ply + 1, self.position.max_margin))
        if alpha >= beta:
            return alpha

        # Step 4. Static evaluation. It comes first, to give the TT's cache line time to arrive.
        cdef Threat threat = self.position.threat()
        frame.static_eval = self.evaluate() if threat == CALM else NO_SCORE

        # Step 5. TT cutoff.
        cdef TTData stored = self.probe_tt(ply)
        if not pv_node and not frame.excluded and stored.depth >= depth and head.clock < TT_CUTOFF_CLOCK:
            if is_bound_towards(&stored, beta) and not self.full_width:
                return stored.score

        # Step 6. A win in one, and the check extension. Being forced is each game's form of check.
        if threat == WINS_NEXT:
            return self.immediate_win(ply, pv_node)
        cdef bint forced = threat == FORCED
        if forced and ply < 2 * self.root_depth and not frame.excluded:
            depth += 1

        # Step 7. What pruning rests on. Where wins differ in width, nothing is pruned once a win is at stake.
        cdef bint exhaustive = self.full_width or self.position.max_margin and (alpha >= WIN or beta <= -WIN)
        cdef bint selective = not (forced or exhaustive), improving = False
        cdef int estimate = frame.static_eval, futility = self.tuning.futility
        if not forced:
            improving = frame.static_eval > (frame - 2).static_eval or (frame - 2).static_eval == NO_SCORE
            if is_bound_towards(&stored, estimate + 1) and not is_proven(stored.score):
                estimate = stored.score
        frame[1].killers[0] = frame[1].killers[1] = NO_MOVE

        if selective and not pv_node and not frame.excluded and not is_proven(beta):
            # Step 8. Reverse futility pruning.
            if depth <= MAX_FUTILITY_DEPTH and estimate - futility * (depth - improving) >= beta:
                return (estimate + beta) // 2

            # Step 9. Razoring.
            if depth <= MAX_RAZORING_DEPTH and estimate + 3 * futility * depth <= alpha:
                score = self.quiesce(alpha, beta, ply, self.tuning.quiescence_plies)
                if score <= alpha:
                    return score

            # Step 10. Null-move pruning.
            if depth >= MIN_NULL_MOVE_DEPTH and estimate >= beta and (frame - 1).move and self.position.may_pass():
                score = self.null_move_search(beta, depth, ply, estimate)
                if score >= beta:
                    return beta if is_proven(score) else score

        # Step 11. Internal iterative reduction (IIR).
        if selective and depth >= MIN_IIR_DEPTH and not stored.move and (pv_node or cut_node):
            depth -= 1

        # Step 12. Singular extension, and multi-cut.
        cdef int extension = 0
        if depth >= MIN_SINGULAR_DEPTH and selective and not frame.excluded:
            extension = self.singular_extension(&stored, beta, depth, ply)
            if extension == MULTI_CUT:
                return beta

        # Step 13. The moves, best first.
        cdef MovePicker picker
        cdef Move quiets[MAX_PENALISED_QUIETS]
        cdef Move move, best_move = NO_MOVE
        cdef int best = -INFINITE, move_count = 0, quiet_count = 0, reduction, history, lmr_depth, new_depth, i
        cdef int late_move_count = (self.tuning.late_moves + depth * depth) // (2 - improving)
        self.init_picker(&picker, stored.move, forced, False, ply)
        frame.pv_length = 0
        while True:
            move = next_move(&picker, self.position)
            if not move:
                break
            if move == frame.excluded:
                continue
            move_count += 1

            reduction = 0
            if move_count > 1 and not exhaustive:
                reduction = self.reductions[min(depth, 63)][min(move_count, 63)]
                history = 0 if move & NOISY else history_of(&picker.history, move)

                # Step 14. Futility pruning, and pruning by static exchange evaluation (SEE).
                if selective and may_prune(best, alpha):
                    lmr_depth = max(depth - reduction + history // HISTORY_PER_PLY, 0)
                    if move & NOISY:
                        if picker.next_bad and not self.position.exchange_at_least(move, -futility * depth):
                            continue
                    elif lmr_depth <= MAX_FUTILITY_DEPTH:
                        if estimate + futility * (lmr_depth + 1) <= alpha:
                            picker.skip_quiet = True
                            continue
                        if not self.position.exchange_at_least(move, -futility * lmr_depth // 2):
                            continue

                # Step 15. Late move reductions (LMR).
                reduction += cut_node + (not improving) + (move & MINOR != 0) - pv_node - forced
                reduction -= history // HISTORY_PER_PLY + (move & NOISY != 0) + (move == frame.killers[0])
                reduction = max(min(reduction, depth - 2), 0)

            # Step 16. Search the move, and look for a beta cutoff.
            new_depth = depth - 1 + (extension if move == stored.move else 0)
            score = self.search_move(move, alpha, beta, new_depth, reduction, ply, move_count == 1, cut_node)
            if self.aborted:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                if pv_node:
                    update_pv(frame, move)
                if score >= beta:
                    break
            if not move & NOISY and quiet_count < MAX_PENALISED_QUIETS:
                quiets[quiet_count] = move
                quiet_count += 1

            # Step 17. Late move pruning, and futility pruning of all the quiet moves that remain.
            if selective and may_prune(best, alpha):
                picker.skip_quiet |= move_count >= late_move_count
                picker.skip_quiet |= depth <= MAX_FUTILITY_DEPTH and estimate + futility * depth <= alpha

        # Step 18. Mate and stalemate.
        if not move_count:
            return alpha if frame.excluded else outcome_score(head, self.position.outcome_without_moves(), ply)

        # Step 19. Killers and history.
        if best >= beta and not best_move & NOISY:
            if best_move != frame.killers[0]:
                frame.killers[0], frame.killers[1] = best_move, frame.killers[0]
            update_history(&picker.history, best_move, history_bonus(depth))
            for i in range(quiet_count):
                update_history(&picker.history, quiets[i], -history_bonus(depth))

        # Step 20. TT store.
        cdef int bound = LOWER_BOUND if best >= beta else EXACT if best_move else UPPER_BOUND
        if not frame.excluded:
            store(&self.tt, head.key, TTData(best_move, bound, depth, shift_mate(best, ply)))
        return best

    cdef int quiesce(self, int alpha, int beta, int ply, int plies_left) noexcept nogil:
        """Follows noisy moves, and every answer to a threat, until the evaluation can be trusted."""
        cdef Header* head = self.position.top
        cdef bint pv_node = beta - alpha > 1 and self.root_depth  # MCTS has no depth, and no use for the line

        # Step 1. Terminal score, and a win in one.
        cdef int score = self.terminal_score(ply)
        if score != NO_SCORE:
            return score
        cdef Threat threat = self.position.threat()
        if threat == WINS_NEXT:
            return self.immediate_win(ply, pv_node)

        # Step 2. Stand pat.
        cdef bint forced = threat == FORCED
        cdef int best = -INFINITE, static_eval = NO_SCORE
        if not forced:
            best = static_eval = self.evaluate()
            if best >= beta or plies_left <= 0:
                return best
            alpha = max(alpha, best)

        # Step 3. TT cutoff.
        cdef TTData stored = self.probe_tt(ply)
        if not pv_node and is_bound_towards(&stored, beta) and head.clock < TT_CUTOFF_CLOCK:
            return stored.score

        # Step 4. The noisy moves that do not lose by SEE; if forced, quiet ones too until one escapes.
        cdef MovePicker picker
        cdef Move move, best_move = NO_MOVE
        cdef int mover = head.side, move_count = 0
        self.init_picker(&picker, stored.move if forced or stored.move & NOISY else NO_MOVE, forced, True, ply)
        while True:
            # Step 5. Delta pruning, and move count pruning.
            picker.least_gain = max(alpha + 1 - static_eval - 2 * self.tuning.futility, 0)
            move = next_move(&picker, self.position)
            if not move or picker.next_bad:
                break
            if forced and best > -WIN and not move & NOISY:
                continue
            move_count += 1
            if move_count > self.tuning.quiescence_moves and best > -WIN:
                break

            # Step 6. Search the move, and look for a beta cutoff.
            self.make_move(move, ply)
            if self.position.top.side == mover:
                score = self.quiesce(alpha, beta, ply + 1, plies_left - 1)
            else:
                score = -self.quiesce(-beta, -alpha, ply + 1, plies_left - 1)
            self.position.retract()
            if self.aborted:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                if pv_node:
                    update_pv(&self.frames[ply], move)
                if score >= beta:
                    break

        # Step 7. Mate, and TT store.
        if best == -INFINITE:
            return outcome_score(head, self.position.outcome_without_moves(), ply)
        cdef int bound = LOWER_BOUND if best >= beta else UPPER_BOUND
        store(&self.tt, head.key, TTData(best_move, bound, 0, shift_mate(best, ply)))
        return best

    cdef int search_move(
        self, Move move, int alpha, int beta, int depth, int reduction, int ply, bint first, bint cut_node
    ) noexcept nogil:
        """PVS: a null window at the reduced depth, then at full depth, then the whole window, while it beats alpha."""
        cdef int mover = self.position.top.side, score = alpha + 1
        cdef bint pv_node = beta - alpha > 1
        self.make_move(move, ply)
        if reduction:
            score = self.search_child(mover, alpha, alpha + 1, depth - reduction, ply + 1, True)
        if score > alpha and not (first and pv_node):
            score = self.search_child(mover, alpha, alpha + 1, depth, ply + 1, not cut_node)
        if score > alpha and pv_node:
            score = self.search_child(mover, alpha, beta, depth, ply + 1, False)
        self.position.retract()
        return score

    cdef int search_child(self, int mover, int alpha, int beta, int depth, int ply, bint cut_node) noexcept nogil:
        """Negamax, but for a player who moves again."""
        if self.position.top.side == mover:
            return self.search(alpha, beta, depth, ply, not cut_node and beta - alpha == 1)
        return -self.search(-beta, -alpha, depth, ply, cut_node)

    cdef int null_move_search(self, int beta, int depth, int ply, int estimate) noexcept nogil:
        cdef int reduction = 3 + depth // 3 + min((estimate - beta) // (2 * self.tuning.futility), 3)
        self.make_move(NO_MOVE, ply)
        cdef int score = -self.search(-beta, 1 - beta, depth - reduction, ply + 1, False)
        self.position.retract()
        if score < beta or depth < MIN_VERIFICATION_DEPTH:
            return score
        # A verification search, with no null move at this ply: in zugzwang every move is worse than passing.
        cdef Move last = self.frames[ply - 1].move
        self.frames[ply - 1].move = NO_MOVE
        score = self.search(beta - 1, beta, depth - reduction, ply, False)
        self.frames[ply - 1].move = last
        return score

    cdef int singular_extension(self, const TTData* stored, int beta, int depth, int ply) noexcept nogil:
        """1 if the TT move is far better than all others, MULTI_CUT if another beats beta too, and else 0 or -1."""
        if not (stored.move and stored.bound & LOWER_BOUND and stored.depth >= depth - 3) or is_proven(stored.score):
            return 0
        if ply >= 2 * self.root_depth:
            return 0
        cdef int singular_beta = stored.score - depth * self.tuning.futility // 40
        self.frames[ply].excluded = stored.move
        cdef int score = self.search(singular_beta - 1, singular_beta, (depth - 1) // 2, ply, False)
        self.frames[ply].excluded = NO_MOVE
        if score < singular_beta:
            return 1
        return MULTI_CUT if singular_beta >= beta and not is_proven(beta) else -(stored.score >= beta)

    cdef int terminal_score(self, int ply) noexcept nogil:
        """The score of a node that needs no search, else NO_SCORE. One repetition within the search is a draw."""
        cdef Header* head = self.position.top
        cdef int repetitions, nearest = 0
        self.frames[ply].pv_length = 0
        self.seldepth = max(self.seldepth, ply)
        if self.aborted:
            return 0
        if head.winner != UNDECIDED:
            return outcome_score(head, head.winner, ply)
        if head.dead or head.clock >= DRAW_CLOCK:
            self.path_dependent |= head.clock >= DRAW_CLOCK
            return outcome_score(head, self.position.outcome(), ply)
        if head.history >= 2:
            repetitions = self.position.repetitions(&nearest)
            if repetitions >= 2 or repetitions and nearest < ply:
                self.path_dependent |= nearest >= ply
                return 0
        return self.evaluate() if ply >= MAX_PLY - 1 else NO_SCORE

    cdef int immediate_win(self, int ply, bint needs_pv) noexcept nogil:
        """The game has said that a move wins at once. Which one matters only to the PV."""
        cdef Move moves[MAX_MOVES]
        cdef int mover = self.position.top.side, i
        for i in range(self.position.list_moves(moves) if needs_pv else 0):
            self.position.make(moves[i])
            if self.position.top.winner == mover:
                self.frames[ply].pv[0] = moves[i]
                self.frames[ply].pv_length = 1
            self.position.retract()
            if self.frames[ply].pv_length:
                break
        return win_in(ply + 1, 0)

    cdef TTData probe_tt(self, int ply) noexcept nogil:
        """What is stored, scored as the root sees it. A mate counts only if the clock leaves time for it."""
        cdef TTData stored = probe(&self.tt, self.position.top.key)
        if is_proven(stored.score):
            if self.position.top.clock + mate_distance(stored.score) > DRAW_CLOCK:
                stored.bound = NO_BOUND
            stored.score = shift_mate(stored.score, -ply)
        return stored

    cdef int evaluate(self) noexcept nogil:
        return cached_evaluation(&self.eval_cache, self.evaluator, self.position)

    cdef void init_picker(self, MovePicker* picker, Move tt_move, bint forced, bint skip_quiet, int ply) noexcept nogil:
        cdef Frame* frame = &self.frames[ply]
        start_picking(picker, tt_move, forced, skip_quiet)
        picker.killers[0], picker.killers[1] = frame.killers[0], frame.killers[1]
        picker.history = history_tables(&self.history, self.position.top.side, (frame - 1).move, (frame - 2).move)
        picker.rating_weight = self.tuning.rating_weight

    cdef void make_move(self, Move move, int ply) noexcept nogil:
        """Every position that the search visits is made and counted here. NO_MOVE is the null move."""
        self.frames[ply].move = move
        if move:
            self.position.make(move)
        else:
            self.position.make_null()
        self.prefetch()
        self.nodes += 1
        if self.nodes >= self.next_poll:
            self.poll()

    cdef void prefetch(self) noexcept nogil:
        prefetch_evaluation(&self.eval_cache, self.position.top.key)
        prefetch_bucket(&self.tt, self.position.top.key)

    cdef void poll(self) noexcept nogil:
        """Looks at the stop flag, the clock and the node limits."""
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


cdef inline void update_pv(Frame* frame, Move move) noexcept nogil:
    frame.pv[0] = move
    memcpy(&frame.pv[1], frame[1].pv, frame[1].pv_length * sizeof(Move))
    frame.pv_length = frame[1].pv_length + 1
