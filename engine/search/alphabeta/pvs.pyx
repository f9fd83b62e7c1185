"""Principal variation search (PVS) with quiescence, for one thread. The player to move need not alternate."""

cimport cython
from libc.math cimport log
from libc.stdint cimport INT64_MAX
from libc.string cimport memcpy, memset

from tilefish.engine.core.position cimport (
    CALM, DRAW_CLOCK, FORCED, MAX_MOVES, MINOR, NO_MOVE, NOISY, UNDECIDED, WINS_NEXT, Header, Threat,
)
from tilefish.engine.search.alphabeta.correction cimport CORRECTION_PER_WIN_SCALE, find_correction, update_correction
from tilefish.engine.search.alphabeta.eval_cache cimport cached_evaluation, prefetch_evaluation
from tilefish.engine.search.alphabeta.history cimport (
    MAX_HISTORY, depth_bonus, history_of, history_tables, update_history,
)
from tilefish.engine.search.alphabeta.move_picker cimport next_move, start_picking
from tilefish.engine.search.alphabeta.transposition cimport (
    EXACT, LOWER_BOUND, NO_BOUND, UPPER_BOUND, is_bound_towards, prefetch_bucket, probe, store,
)
from tilefish.engine.search.scores cimport (
    INFINITE, MAX_ESTIMATE, NO_SCORE, WIN, is_proven, mate_distance, outcome_score, shift_mate, win_in,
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
    MAX_DOUBLE_EXTENSIONS = 5
    PROBCUT_REDUCTION = 4
    MANY_CUTOFFS = 3
    PLY = 100  # in a reduction
    MULTI_CUT = -3


@cython.final
cdef class AlphaBeta:
    """One thread's search, with the history that it keeps from move to move. `Root` starts it."""

    def __cinit__(self, tuning, Evaluator evaluator not None):
        cdef int depth, count
        self.tuning = tuning.compiled()
        self.evaluator = evaluator
        self.frames = &self.all_frames[2]
        for depth in range(1, 64):
            for count in range(1, 64):
                self.reductions[depth][count] = self.tuning.base_reduction + <int>(
                    log(depth) * log(count) * self.tuning.reduction)

    def clear(self):
        """Forgets what earlier searches learnt."""
        memset(&self.history, 0, sizeof(self.history))
        memset(&self.corrections, 0, sizeof(self.corrections))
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
            frame.move_class = frame.side = frame.cutoffs = frame.double_extensions = 0
            frame.static_eval = NO_SCORE

    def static_score(self):
        """The root's evaluation, for a search that had no time to find a score."""
        return self.evaluate(0)

    cdef int search(self, int alpha, int beta, int depth, int ply, bint cut_node) noexcept nogil:
        # Step 1. Quiescence search at the horizon.
        if depth <= 0:
            return self.quiesce(alpha, beta, ply, self.tuning.quiescence_plies)
        cdef const Tuning* tuning = &self.tuning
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

        # Step 4. Static evaluation, with correction history. It comes first, so that the TT's cache line can arrive.
        cdef Threat threat = self.position.threat()
        cdef CorrectionSlots correction
        frame.side = head.side
        frame.static_eval = self.corrected_evaluation(&correction, ply) if threat == CALM else NO_SCORE

        # Step 5. TT cutoff.
        cdef TTData stored = self.probe_tt(ply)
        if not pv_node and not frame.excluded and stored.depth >= depth and head.clock < TT_CUTOFF_CLOCK:
            if is_bound_towards(&stored, beta) and not self.full_width:
                return stored.score
        stored.pv |= pv_node

        # Step 6. A win in one, and the check extension. Being forced is each game's form of check.
        if threat == WINS_NEXT:
            return self.immediate_win(ply, pv_node)
        cdef bint forced = threat == FORCED
        if forced and ply < 2 * self.root_depth and not frame.excluded:
            depth += 1

        # Step 7. What pruning rests on. Where wins differ in width, nothing is pruned once a win is at stake.
        cdef bint exhaustive = self.full_width or self.position.max_margin and (alpha >= WIN or beta <= -WIN)
        cdef bint selective = not (forced or exhaustive), improving = not forced and has_improved(frame)
        cdef int estimate = frame.static_eval, gain
        if not forced and is_bound_towards(&stored, estimate + 1) and not is_proven(stored.score):
            estimate = stored.score
        frame[1].killers[0] = frame[1].killers[1] = NO_MOVE
        frame[2].cutoffs = 0
        frame.double_extensions = (frame - 1).double_extensions

        # Step 8. The last move's history learns what it did to the evaluation.
        if not forced and not frame.excluded and (frame - 1).static_eval != NO_SCORE and stored.depth < 0:
            gain = max(min(-frame.static_eval - (frame - 1).static_eval, tuning.win_scale), -tuning.win_scale)
            self.reward_last_move((gain + tuning.win_scale // 4) * tuning.evaluation_bonus // tuning.win_scale, ply)

        if selective and not pv_node and not frame.excluded and not is_proven(beta):
            # Step 9. Reverse futility pruning.
            gain = tuning.reverse_futility_margin * depth - tuning.improving_margin * improving
            if depth <= MAX_FUTILITY_DEPTH and estimate - max(gain, 0) >= beta:
                return (estimate + beta) // 2

            # Step 10. Razoring.
            if depth <= MAX_RAZORING_DEPTH and estimate + tuning.razoring_margin * depth <= alpha:
                score = self.quiesce(alpha, beta, ply, tuning.quiescence_plies)
                if score <= alpha:
                    return score

            # Step 11. Null-move pruning.
            if depth >= MIN_NULL_MOVE_DEPTH and estimate >= beta and (frame - 1).move and self.position.may_pass():
                score = self.null_move_search(beta, depth, ply, estimate)
                if score >= beta:
                    return beta if is_proven(score) else score

            # Step 12. ProbCut.
            if depth > PROBCUT_REDUCTION:
                score = self.probcut(&stored, beta, depth, ply, cut_node)
                if score != NO_SCORE:
                    return score

        # Step 13. Internal iterative reduction (IIR).
        if selective and depth >= MIN_IIR_DEPTH and not stored.move and (pv_node or cut_node):
            depth -= 1

        # Step 14. Singular extensions, and multi-cut.
        cdef int extension = 0
        if depth >= MIN_SINGULAR_DEPTH and selective and not frame.excluded:
            extension = self.singular_extension(&stored, beta, depth, ply, pv_node, cut_node)
            if extension == MULTI_CUT:
                return beta

        # Step 15. The moves, best first.
        cdef MovePicker picker
        cdef Tried tried
        cdef Move move, best_move = NO_MOVE
        cdef uint16_t move_class
        cdef int best = -INFINITE, move_count = 0, reduction, history, lmr_depth, new_depth
        cdef int late_move_count = tuning.late_moves + tuning.late_move_growth * depth * depth // 100 >> (not improving)
        cdef int node_reduction = (
            tuning.cut_node_reduction * cut_node + tuning.worsening_reduction * (not improving)
            + tuning.noisy_tt_move_reduction * (stored.move & NOISY != 0)
            - tuning.pv_relief * pv_node - tuning.former_pv_relief * stored.pv - tuning.forced_relief * forced
        )
        self.init_picker(&picker, stored.move, forced, False, ply)
        frame.pv_length = tried.count = 0
        while True:
            move = next_move(&picker, self.position)
            if not move:
                break
            if move == frame.excluded:
                continue
            move_count += 1

            reduction = 0
            if move_count > 1 and not exhaustive:
                self.position.classify_moves(&move, 1, &move_class)
                history = history_of(&picker.history, move, move_class)
                reduction = self.reductions[min(depth, 63)][min(move_count, 63)]
                reduction -= history * tuning.history_relief // MAX_HISTORY

                # Step 16. Futility pruning, history pruning, and pruning by static exchange evaluation (SEE).
                if selective and may_prune(best, alpha):
                    lmr_depth = max(depth - reduction // PLY, 0)
                    if move & NOISY:
                        gain = -tuning.noisy_exchange_margin * depth
                        if picker.next_bad and not self.position.exchange_at_least(move, gain):
                            continue
                    elif lmr_depth <= MAX_FUTILITY_DEPTH:
                        if is_futile(tuning, estimate, lmr_depth, alpha) or history < -tuning.history_pruning * depth:
                            picker.skip_quiet = True
                            continue
                        if not self.position.exchange_at_least(move, -tuning.quiet_exchange_margin * lmr_depth):
                            continue

                # Step 17. Late move reductions (LMR).
                reduction += node_reduction + tuning.minor_reduction * (move & MINOR != 0)
                reduction += tuning.cutoffs_reduction * (frame[1].cutoffs > MANY_CUTOFFS)
                reduction -= tuning.noisy_relief * (move & NOISY != 0)
                reduction -= tuning.killer_relief * (move == frame.killers[0])

            # Step 18. Search the move, and look for a beta cutoff.
            new_depth = depth - 1 + (extension if move == stored.move else 0)
            frame.double_extensions = (frame - 1).double_extensions + (new_depth > depth)
            score = self.search_move(move, alpha, beta, new_depth, reduction, ply, best, cut_node)
            if self.aborted:
                return 0
            best = max(best, score)
            if score > alpha:
                alpha, best_move = score, move
                if pv_node:
                    update_pv(frame, move)
                if score >= beta:
                    break
            if tried.count < MAX_TRIED:
                tried.moves[tried.count], tried.classes[tried.count] = move, frame.move_class
                tried.count += 1

            # Step 19. Late move pruning, and futility pruning of all the quiet moves that remain.
            if selective and may_prune(best, alpha):
                picker.skip_quiet |= move_count >= late_move_count
                picker.skip_quiet |= depth <= MAX_FUTILITY_DEPTH and is_futile(tuning, estimate, depth - 1, alpha)

        # Step 20. Mate and stalemate.
        if not move_count:
            return alpha if frame.excluded else outcome_score(head, self.position.outcome_without_moves(), ply)

        # Step 21. Killers and history.
        if best >= beta:
            self.reward_cutoff(&picker.history, &tried, depth, ply)
        elif not best_move and not frame.excluded:
            self.reward_last_move(depth_bonus(tuning.refutation_bonus, depth), ply)
        if frame.excluded:
            return best

        # Step 22. TT store, and correction history. A noisy move's gain is no error of the evaluation's.
        stored = TTData(best_move, LOWER_BOUND if best >= beta else EXACT if best_move else UPPER_BOUND, depth, best,
                        stored.pv)
        if not forced and not best_move & NOISY and is_bound_towards(&stored, frame.static_eval):
            update_correction(&correction, best - frame.static_eval, depth, tuning.win_scale)
        stored.score = shift_mate(best, ply)
        store(&self.tt, head.key, stored)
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
        cdef CorrectionSlots correction
        cdef int best = -INFINITE, static_eval = NO_SCORE
        if not forced:
            best = static_eval = self.corrected_evaluation(&correction, ply)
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
            picker.least_gain = max(alpha + 1 - static_eval - self.tuning.delta_margin, 0)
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
        store(&self.tt, head.key, TTData(best_move, bound, 0, shift_mate(best, ply), stored.pv))
        return best

    cdef int search_move(
        self, Move move, int alpha, int beta, int depth, int reduction, int ply, int best, bint cut_node
    ) noexcept nogil:
        """PVS: a null window at the reduced depth, then at full depth, then the whole window, while it beats alpha.

        `best` is the score of the moves before this one.
        """
        cdef int mover = self.position.top.side, score = alpha + 1
        cdef bint pv_node = beta - alpha > 1
        self.make_move(move, ply)
        if reduction >= PLY and depth > 1 and self.position.top.winner == UNDECIDED:
            reduction -= self.tuning.threat_relief * (self.position.threat() == FORCED)
        reduction = min(reduction // PLY, depth - 1)
        if reduction > 0:
            score = self.search_child(mover, alpha, alpha + 1, depth - reduction, ply + 1, True)
            depth += ply > 0 and score > best + self.tuning.deeper_margin + 2 * depth and best > -WIN
        if score > alpha and not (best == -INFINITE and pv_node):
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
        cdef int reduction = (self.tuning.null_move_reduction + depth * PLY // 3) // PLY
        reduction += min((estimate - beta) // self.tuning.null_move_margin, 3)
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

    cdef int probcut(self, const TTData* stored, int beta, int depth, int ply, bint cut_node) noexcept nogil:
        """A score above beta if a shallow search shows a noisy move to lie far above it, and else NO_SCORE."""
        cdef MovePicker picker
        cdef Header* head = self.position.top
        cdef int target = beta + self.tuning.probcut_margin, score
        cdef Move move
        if is_proven(target) or stored.bound and stored.depth > depth - PROBCUT_REDUCTION and stored.score < target:
            return NO_SCORE
        self.init_picker(&picker, stored.move if stored.move & NOISY else NO_MOVE, False, True, ply)
        picker.least_gain = max(target - self.frames[ply].static_eval, 0)
        while True:
            move = next_move(&picker, self.position)
            if not move or picker.next_bad or self.aborted:
                return NO_SCORE
            self.make_move(move, ply)
            score = self.search_child(head.side, target - 1, target, 0, ply + 1, not cut_node)
            if score >= target:
                score = self.search_child(
                    head.side, target - 1, target, depth - PROBCUT_REDUCTION, ply + 1, not cut_node)
            self.position.retract()
            if score >= target and not self.aborted:
                depth -= PROBCUT_REDUCTION - 1
                store(&self.tt, head.key, TTData(move, LOWER_BOUND, depth, shift_mate(score, ply), stored.pv))
                return score if is_proven(score) else score - self.tuning.probcut_margin

    cdef int singular_extension(
        self, const TTData* stored, int beta, int depth, int ply, bint pv_node, bint cut_node
    ) noexcept nogil:
        """Plies for the TT move: more if all others are far worse, and else perhaps fewer. Or MULTI_CUT."""
        if not (stored.move and stored.bound & LOWER_BOUND and stored.depth >= depth - 3) or is_proven(stored.score):
            return 0
        cdef int singular_beta = stored.score - depth * self.tuning.singular_margin // 16
        if ply >= 2 * self.root_depth or is_proven(singular_beta - 1):
            return 0
        self.frames[ply].excluded = stored.move
        cdef int score = self.search(singular_beta - 1, singular_beta, (depth - 1) // 2, ply, cut_node)
        self.frames[ply].excluded = NO_MOVE
        if score < singular_beta:
            return 1 + (
                not pv_node and score < singular_beta - self.tuning.double_extension_margin
                and self.frames[ply - 1].double_extensions < MAX_DOUBLE_EXTENSIONS
            )
        return MULTI_CUT if singular_beta >= beta and not is_proven(beta) else -(stored.score >= beta) - cut_node

    cdef void reward_cutoff(self, const HistoryTables* tables, const Tried* tried, int depth, int ply) noexcept nogil:
        """The move last made has caused one. Quiet moves before it have failed only if it is quiet too."""
        cdef Frame* frame = &self.frames[ply]
        cdef int penalty = depth_bonus(self.tuning.history_penalty, depth), i
        frame.cutoffs += 1
        if not frame.move & NOISY and frame.move != frame.killers[0]:
            frame.killers[0], frame.killers[1] = frame.move, frame.killers[0]
        update_history(tables, frame.move, frame.move_class, depth_bonus(self.tuning.history_bonus, depth))
        for i in range(tried.count):
            if tried.moves[i] & NOISY or not frame.move & NOISY:
                update_history(tables, tried.moves[i], tried.classes[i], -penalty)

    cdef void reward_last_move(self, int bonus, int ply) noexcept nogil:
        """If it was a quiet one of the other player's."""
        cdef Frame* last = &self.frames[ply - 1]
        cdef HistoryTables tables
        if last.move and not last.move & NOISY and last.side != self.position.top.side:
            tables = self.tables_at(ply - 1)
            update_history(&tables, last.move, last.move_class, max(min(bonus, MAX_HISTORY // 2), -MAX_HISTORY // 2))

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
        return self.evaluate(ply) if ply >= MAX_PLY - 1 else NO_SCORE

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

    cdef int evaluate(self, int ply) noexcept nogil:
        return cached_evaluation(&self.eval_cache, self.evaluator, self.position, ply)

    cdef int corrected_evaluation(self, CorrectionSlots* slots, int ply) noexcept nogil:
        """It fades as the clock runs out, so that a leader makes progress."""
        cdef Frame* frame = &self.frames[ply]
        cdef int last_moves = (frame - 1).move_class << 15 ^ (frame - 2).move_class
        cdef int correction = find_correction(slots, &self.corrections, self.position, last_moves)
        cdef int score = self.evaluate(ply)
        score -= score * self.position.top.clock * self.tuning.clock_damping // (100 * DRAW_CLOCK)
        score += correction * self.tuning.correction // 100 * self.tuning.win_scale // CORRECTION_PER_WIN_SCALE
        return max(min(score, <int>MAX_ESTIMATE), -MAX_ESTIMATE)

    cdef HistoryTables tables_at(self, int ply) noexcept nogil:
        cdef Frame* frame = &self.frames[ply]
        return history_tables(&self.history, frame.side, (frame - 1).move_class, (frame - 2).move_class)

    cdef void init_picker(self, MovePicker* picker, Move tt_move, bint forced, bint skip_quiet, int ply) noexcept nogil:
        cdef Frame* frame = &self.frames[ply]
        start_picking(picker, tt_move, forced, skip_quiet)
        picker.killers[0], picker.killers[1] = frame.killers[0], frame.killers[1]
        frame.side = self.position.top.side
        picker.history = self.tables_at(ply)
        picker.rating_weight, picker.capture_weight = self.tuning.rating_weight, self.tuning.capture_history

    cdef void make_move(self, Move move, int ply) noexcept nogil:
        """Every position that the search visits is made and counted here. NO_MOVE is the null move."""
        cdef Frame* frame = &self.frames[ply]
        frame.move, frame.move_class, frame.side = move, 0, self.position.top.side
        if move:
            self.position.classify_moves(&move, 1, &frame.move_class)
            self.position.make(move)
        else:
            self.position.make_null()
        prefetch_evaluation(&self.eval_cache, self.position.top.key)
        prefetch_bucket(&self.tt, self.position.top.key)
        self.nodes += not self.aborted  # a search may make one more move before it notices
        if self.nodes >= self.next_poll:
            self.poll()

    cdef void follow(self, Move move, int ply, bint nears_leaf) noexcept nogil:
        """Makes a move for MCTS, which searches only at its leaves."""
        self.frames[ply].static_eval = NO_SCORE
        if nears_leaf:
            self.make_move(move, ply)
        else:
            self.position.make(move)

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


cdef inline bint is_futile(const Tuning* tuning, int estimate, int depth, int alpha) noexcept nogil:
    return estimate + tuning.futility_margin + tuning.futility_ply_margin * depth <= alpha


cdef inline bint has_improved(const Frame* frame) noexcept nogil:
    """Whether the mover stands better than two plies ago, or may."""
    cdef const Frame* before = frame - 2
    if before.static_eval == NO_SCORE:
        return True
    return frame.static_eval > (before.static_eval if before.side == frame.side else -before.static_eval)


cdef inline void update_pv(Frame* frame, Move move) noexcept nogil:
    frame.pv[0] = move
    memcpy(&frame.pv[1], frame[1].pv, frame[1].pv_length * sizeof(Move))
    frame.pv_length = frame[1].pv_length + 1
