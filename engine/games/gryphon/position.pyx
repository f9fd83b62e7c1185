"""Gryphon and chess behind the Position contract. Each kernel is compiled with and without the faction pieces."""

from libc.stdint cimport uint16_t, uint64_t

from tilefish.engine.core.bits cimport Bitboard, bit, digest, pop_lowest, prefetch, prefetch_between, scramble
from tilefish.engine.core.inputs cimport Inputs, MoveInputs
from tilefish.engine.core.position cimport (
    BLACK_FACT, CALM, DRAWN, FORCED, MAX_MOVES, NOISY, UNDECIDED, UNKNOWN_ENDING, WINS_NEXT, Move, Position, Threat,
    fact_key,
)
from tilefish.engine.games.gryphon.evaluation.armies cimport Armies, survey
from tilefish.engine.games.gryphon.evaluation.endings cimport above_networks, hunts_bare_king
from tilefish.engine.games.gryphon.evaluation.handwritten cimport evaluate_state
from tilefish.engine.games.gryphon.movegen.attacks cimport en_passant_takers, find_restraints, is_attacked
from tilefish.engine.games.gryphon.movegen.geometry cimport EVERYWHERE
from tilefish.engine.games.gryphon.movegen.hints cimport rate, settle_exchange, wins_next
from tilefish.engine.games.gryphon.movegen.listing cimport EITHER, LOUD, QUIET, list_legal
from tilefish.engine.games.gryphon.movegen.making cimport (
    has_extra_win, is_ordinary, lacks_material, make_move, make_ordinary_move, offer_en_passant, passes_pawn,
    set_en_passant,
)
from tilefish.engine.games.gryphon.movegen.moves cimport count_legal
from tilefish.engine.games.gryphon.movegen.state cimport (
    CASTLING_FACT, CHECKS_FACT, EN_PASSANT_FACT, State, fairies, occupancy, origin_of, target_of, toggle,
)
from tilefish.engine.games.gryphon.movegen.tables cimport CODES, KING, PAWN, Rulebook, Rules
from tilefish.engine.games.gryphon.network.features cimport write_version_1
from tilefish.engine.games.gryphon.network.format1 cimport BOARD_PLANES, FACT_PLANES, write_planes
from tilefish.engine.games.gryphon.network.move_features cimport ALL_MOVE_FEATURES, describe_moves
from tilefish.engine.games.gryphon.observation cimport action_of, write_board
from tilefish.engine.games.gryphon.perft.counting cimport count_last_two_plies
from tilefish.engine.learning.planes cimport write_past

from tilefish.engine.games.gryphon.notation import CORNERS, SIEGE_CHECKS, Layout

MOVE_FEATURES = (ALL_MOVE_FEATURES,)

cdef enum:
    UNBOUNDED = 1 << 24


cdef int list_noisy_from(const Rules* rules, const State* state, Bitboard origins, Move* moves) noexcept nogil:
    if fairies(state):
        return list_legal(rules, state, origins, moves, LOUD, True)
    return list_legal(rules, state, origins, moves, LOUD, False)


cdef int list_quiet_from(const Rules* rules, const State* state, Bitboard origins, Move* moves) noexcept nogil:
    if fairies(state):
        return list_legal(rules, state, origins, moves, QUIET, True)
    return list_legal(rules, state, origins, moves, QUIET, False)


cdef class GryphonPosition(Position):
    """A position of Gryphon Chess or of chess."""

    cdef Rulebook rulebook  # keeps `rules` alive
    cdef const Rules* rules
    cdef Armies armies      # as the last evaluation found them, for a network of format 1
    cdef uint64_t evaluated_key

    def __init__(self, Rulebook rulebook not None, layout):
        self.rulebook = rulebook
        self.rules = &rulebook.rules
        self.board_planes, self.fact_planes = BOARD_PLANES, FACT_PLANES
        self.allocate(sizeof(State))
        self.overrides_unmake = False
        cdef State* state = self.state()
        cdef int code, square, side = layout.side
        for square, letter in layout.board.items():
            code = rulebook.letters.index(letter)
            toggle(self.rules, state, code, square, 1, True)
            if code >> 1 == KING:
                state.king[code & 1] = square
        state.head.side = side
        state.head.clock = layout.clock
        state.head.move_number = layout.move_number
        state.checks_left[0], state.checks_left[1] = layout.checks or (SIEGE_CHECKS, SIEGE_CHECKS)
        state.castling = sum([1 << i for i, right in enumerate(CORNERS) if right in layout.castling])
        self.restrain()
        if not self.rules.extra_wins:
            state.head.dead = lacks_material(state)
        elif has_extra_win(state, side ^ 1):
            state.head.winner = side ^ 1
        square = layout.en_passant or 0
        if square and state.head.winner == UNDECIDED and en_passant_takers(self.rules, state, side, square):
            state.en_passant = square
        state.head.key = self.compute_key(0)

    def layout(self):
        """All that its FEN says."""
        cdef const State* state = self.state()
        return Layout(
            {square: self.letter_on(square) for square in range(64) if state.board[square]},
            state.head.side,
            "".join([right for i, right in enumerate(CORNERS) if state.castling >> i & 1]),
            state.en_passant or None,
            (state.checks_left[0], state.checks_left[1]) if self.rules.extra_wins else None,
            state.head.clock,
            state.head.move_number,
            dict(self.rulebook.levels),
        )

    def letter_on(self, int square):
        """The piece's letter, or nothing for an empty square."""
        return self.rulebook.letters[self.state().board[square & 63]].strip()

    def in_check(self):
        """Whether the player to move is in check."""
        return self.state().checkers != 0

    def attacks_king(self):
        """Whether the side to move could take the King, as it can in no legal position."""
        cdef const State* state = self.state()
        cdef int side = state.head.side
        return is_attacked(self.rules, state, state.king[side ^ 1], state.sides[side], occupancy(state))

    def is_dead(self):
        """Whether it is drawn by insufficient material."""
        return self.top.dead != 0

    cdef inline State* state(self) noexcept nogil:
        return <State*>self.top

    cdef inline State* restrained(self) noexcept nogil:
        if not self.state().restrained:
            self.restrain()
        return self.state()

    cdef void restrain(self) noexcept nogil:
        if fairies(self.state()):
            find_restraints(self.rules, self.state(), self.top.side, True)
        else:
            find_restraints(self.rules, self.state(), self.top.side, False)

    cdef int share_with(self, Position twin) except -1:
        (<GryphonPosition>twin).rulebook = self.rulebook
        (<GryphonPosition>twin).rules = self.rules
        return 0

    cdef int list_noisy(self, Move* moves) noexcept nogil:
        return list_noisy_from(self.rules, self.restrained(), EVERYWHERE, moves)

    cdef int list_quiet(self, Move* moves) noexcept nogil:
        return list_quiet_from(self.rules, self.restrained(), EVERYWHERE, moves)

    cdef bint is_legal(self, Move move) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef Bitboard origin = bit(origin_of(move)) & self.state().sides[self.top.side]
        cdef int i, count
        if not origin:
            return False
        if move & NOISY:
            count = list_noisy_from(self.rules, self.restrained(), origin, moves)
        else:
            count = list_quiet_from(self.rules, self.restrained(), origin, moves)
        for i in range(count):
            if moves[i] == move:
                return True
        return False

    cdef int list_playable(self, Move* moves) noexcept nogil:
        return list_legal(self.rules, self.restrained(), EVERYWHERE, moves, EITHER, True)

    cdef void make(self, Move move) noexcept nogil:
        cdef State* state = self.state()
        cdef size_t side = state.head.side
        self.top = &state[1].head
        if not is_ordinary(state, move):
            self.make_special(move)
            return
        if self.rules.extra_wins:
            make_ordinary_move(self.rules, state, state + 1, side, move, True)
        else:
            make_ordinary_move(self.rules, state, state + 1, side, move, False)
        if passes_pawn(state + 1, side, move):
            self.after_double_step(move)

    # These two are rare, and calls keep their code out of `make`.

    cdef void make_special(self, Move move) noexcept nogil:
        cdef State* before = self.state() - 1
        make_move(self.rules, before, self.state(), before.head.side, move, True, True)

    cdef void after_double_step(self, Move move) noexcept nogil:
        offer_en_passant(self.rules, self.state(), move)

    cdef void make_null(self) noexcept nogil:
        Position.make_null(self)
        if self.state().en_passant:
            set_en_passant(self.state(), 0)
        self.restrain()

    cdef int count_moves(self) noexcept nogil:
        if fairies(self.state()):
            return count_legal(self.rules, self.restrained(), self.top.side, True)
        return count_legal(self.rules, self.restrained(), self.top.side, False)

    cdef uint64_t count_two_plies(self) noexcept nogil:
        return count_last_two_plies(self.rules, self.restrained())

    cdef int outcome_without_moves(self) noexcept nogil:
        return self.top.side ^ 1 if self.state().checkers else DRAWN

    cdef uint64_t compute_key(self, uint64_t salt) noexcept nogil:
        cdef const State* state = self.state()
        cdef uint64_t key = scramble(self.rules.identity ^ salt) ^ fact_key(CASTLING_FACT + state.castling, salt)
        cdef Bitboard pieces = occupancy(state)
        cdef int square, side
        while pieces:
            square = pop_lowest(&pieces)
            key ^= fact_key(64 * state.board[square] + square, salt)
        for side in range(2):
            key ^= fact_key(CHECKS_FACT + 4 * side + state.checks_left[side], salt)
        if state.en_passant:
            key ^= fact_key(EN_PASSANT_FACT + state.en_passant, salt)
        return key ^ fact_key(BLACK_FACT, salt) if state.head.side else key

    cdef uint64_t quick_key(self) noexcept nogil:
        cdef const State* state = self.state()
        cdef uint64_t rights = state.castling | state.en_passant << 4 | state.head.side << 10
        rights |= state.checks_left[0] << 12 | state.checks_left[1] << 16
        return digest(self.rules.identity ^ rights * 0x9E3779B97F4A7C15ULL, state.board, sizeof(state.board))

    cdef int evaluate(self) noexcept nogil:
        self.evaluated_key = self.top.key
        return evaluate_state(self.rules, self.state(), &self.armies)

    cdef Threat threat(self) noexcept nogil:
        if self.rules.extra_wins:
            if wins_next(self.rules, self.restrained() if self.needs_one_check() else self.state(), True):
                return WINS_NEXT
        return FORCED if self.state().checkers else CALM

    cdef inline bint needs_one_check(self) noexcept nogil:
        return self.state().checks_left[self.top.side] <= 1

    cdef void rate_moves(self, const Move* moves, int count, int* ratings) noexcept nogil:
        rate(self.rules, self.state(), moves, count, ratings)

    cdef int exchange(self, Move move) noexcept nogil:
        return self.exchange_within(move, -UNBOUNDED, UNBOUNDED)

    cdef bint exchange_at_least(self, Move move, int least) noexcept nogil:
        return self.exchange_within(move, least - 1, least) == least

    cdef int exchange_within(self, Move move, int low, int high) noexcept nogil:
        if fairies(self.state()):
            return settle_exchange(self.rules, self.state(), move, low, high, True)
        return settle_exchange(self.rules, self.state(), move, low, high, False)

    cdef bint may_pass(self) noexcept nogil:
        """Not with pawns alone, where having to move is often what loses."""
        cdef const State* state = self.state()
        return not state.checkers and state.sides[state.head.side] & ~(state.groups[PAWN] | state.groups[KING]) != 0

    cdef void classify_moves(self, const Move* moves, int count, uint16_t* classes) noexcept nogil:
        cdef const State* state = self.state()
        cdef size_t target, i
        for i in range(<size_t>count):
            target = target_of(moves[i])
            classes[i] = target | state.board[origin_of(moves[i])] << 6 | state.board[target] >> 1 << 12

    cdef void write_structures(self, uint64_t* words) noexcept nogil:
        """The pawns, and each side's pieces."""
        cdef const State* state = self.state()
        cdef Bitboard pawns = state.groups[PAWN]
        words[0] = pawns + 3 * (pawns & state.sides[0])
        words[1], words[2] = state.sides[0] & ~pawns, state.sides[1] & ~pawns

    cdef void write_inputs(self, int version, Inputs* inputs) noexcept nogil:
        cdef Armies armies
        survey(self.rules, self.state(), &armies, True)
        write_version_1(self.rules, self.state(), &armies, inputs)

    cdef int ending_score(self) noexcept nogil:
        if self.rules.extra_wins or not hunts_bare_king(self.state()):
            return UNKNOWN_ENDING
        return above_networks(self.evaluate())

    cdef void write_move_inputs(self, int version, const Move* moves, int count, MoveInputs* inputs) noexcept nogil:
        cdef Armies armies
        survey(self.rules, self.state(), &armies, True)
        describe_moves(self.rules, self.state(), &armies, moves, count, inputs)

    cdef void write_features(self, uint64_t* planes) noexcept nogil:
        if self.evaluated_key != self.top.key:
            self.evaluate()
        write_planes(self.rules, self.state(), &self.armies, planes)

    cdef void number_moves(self, const Move* moves, int count, uint16_t* actions) noexcept nogil:
        cdef int side = self.top.side, i
        for i in range(count):
            actions[i] = action_of(moves[i], side)

    cdef void write_observation(self, float* planes, int repetitions) noexcept nogil:
        write_past(write_board(self.rules, self.state(), planes), 64, self.top.clock, repetitions)

    cdef void prefetch_tables(self, Move move) noexcept nogil:
        prefetch(self.rules)
        prefetch_between(self.rules.pieces, self.rules.pieces + CODES)
