"""Iro behind the `Position` contract."""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

from tilefish.engine.core.bits cimport (
    OFF_BOARD, Bitboard, Lanes, bit, digest, has, lane, pop_lowest, popcount, prefetch_between,
)
from tilefish.engine.core.inputs cimport Inputs, MoveInputs
from tilefish.engine.core.position cimport BLACK_FACT, CALM, FORCED, WINS_NEXT, Move, Position, Threat, fact_key
from tilefish.engine.games.iro.counting cimport number_of_moves, number_of_replies
from tilefish.engine.games.iro.evaluation cimport exchange_gain, piece_worth, rate, score_position
from tilefish.engine.games.iro.moves cimport (
    can_take_last_piece, deploy, has_won, is_listed, list_steps, list_swaps, make_move, prefetch_move,
    stopping_squares,
)
from tilefish.engine.games.iro.network.features cimport write_version_1
from tilefish.engine.games.iro.network.format1 cimport BOARD_PLANES, FACT_PLANES, write_side
from tilefish.engine.games.iro.network.move_features cimport ALL_MOVE_FEATURES, describe_moves
from tilefish.engine.games.iro.observation cimport CELLS, PAST_PLANES, action_of, write_board
from tilefish.engine.games.iro.reach cimport Squad, clear_squad, enlist, reach_of_four, survey_side
from tilefish.engine.games.iro.state cimport (
    FAR, PIECES, Course, State, goal_of, incoming_kind, is_swap, origin_of, piece_fact, target_of,
)
from tilefish.engine.learning.planes cimport write_past

from tilefish.engine.games.iro.notation import COLOURS, LETTERS, PIECE_COLOURS, Layout

MOVE_FEATURES = (ALL_MOVE_FEATURES,)

cdef Bitboard ALL_SQUARES = 0x3F3F3F3F3F3F3F3FULL


cdef class Colouring:
    """Immutable, and shared by all positions of one game."""

    cdef Course course
    cdef dict colours

    def __cinit__(self, dict colours, weights):
        cdef Bitboard row
        cdef int square, kind, i
        self.colours = colours
        self.course.weights = weights._asdict()
        for square, colour in colours.items():
            self.course.colours[COLOURS.index(colour)] |= bit(square)
            row = bit(square) | bit(square) << 1 | bit(square) >> 1
            self.course.ring[square] = (row | row << 8 | row >> 8) ^ bit(square)
        for kind, letter in enumerate(LETTERS):
            for i, colour in enumerate(PIECE_COLOURS[letter]):
                self.course.enterable[i][kind] = self.course.colours[COLOURS.index(colour)]
            self.measure(kind)

    cdef void measure(self, int kind) noexcept:
        cdef Bitboard reach[64]
        cdef Bitboard* within
        cdef Squad alone
        cdef Lanes passed
        cdef int square, side, moves, distance
        for square in range(64):
            clear_squad(&alone)
            enlist(&alone, &self.course, kind, square)
            reach[square] = lane(reach_of_four(&alone, 0, 0, &passed), 0) & ~bit(square)
        for side in range(2):
            within = self.course.within[side][kind]
            within[0] = goal_of(side)
            for moves in range(1, FAR):
                within[moves] = within[moves - 1]
                for square in range(64):
                    if reach[square] & within[moves - 1]:
                        within[moves] |= bit(square)
            self.course.launch[side][kind] = within[1]
            self.course.any_launch[side] |= within[1] & ~goal_of(side)
            for square in range(64):
                distance = 0
                while distance < FAR and not has(within[distance], square):
                    distance += 1
                self.course.worth[side][kind][square] = piece_worth(
                    &self.course.weights, distance, popcount(reach[square])
                )
                self.course.keys[side][kind][square] = fact_key(piece_fact(side, kind, square), 0)


cdef class IroPosition(Position):
    """A position of Iro, with its colouring."""

    cdef Colouring colouring
    cdef const Course* course

    def __init__(self, layout, weights):
        self.allocate(sizeof(State))
        self.overrides_unmake = False
        self.board_planes, self.fact_planes = BOARD_PLANES, FACT_PLANES
        self.colouring = Colouring(layout.colours, weights)
        self.course = &self.colouring.course
        cdef State* state = self.state()
        state.pieces.reserve[0] = state.pieces.reserve[1] = (1 << PIECES) - 1
        memset(state.pieces.square_of, OFF_BOARD, sizeof(state.pieces.square_of))
        for square, letter in layout.pieces.items():
            state.pieces.occupied[<int>letter.islower()] |= bit(square)
            deploy(state, self.course, letter.islower(), LETTERS.index(letter.upper()), square)
        state.head.side = layout.side
        state.head.clock = layout.clock
        state.head.move_number = layout.move_number
        state.head.key = self.compute_key(0)
        if has_won(&state.pieces, state.head.side ^ 1):
            state.head.winner = state.head.side ^ 1

    def layout(self):
        """All that its FEN says."""
        cdef State* state = self.state()
        cdef Bitboard waiting = state.pieces.occupied[0] | state.pieces.occupied[1]
        cdef int square
        pieces = {}
        while waiting:
            square = pop_lowest(&waiting)
            letter = LETTERS[state.pieces.kind_at[square]]
            pieces[square] = letter.lower() if has(state.pieces.occupied[1], square) else letter
        return Layout(dict(self.colouring.colours), pieces, state.head.side, state.head.clock, state.head.move_number)

    cdef inline State* state(self) noexcept nogil:
        return <State*>self.top

    cdef inline State* surveyed(self) noexcept nogil:
        if not self.state().surveyed:
            self.survey()
        return self.state()

    cdef void survey(self) noexcept nogil:
        cdef State* state = self.state()
        cdef const State* known = state - 1 if <char*>state != self.stack and (state - 1).surveyed else NULL
        state.surveyed = True
        survey_side(state, known, self.course, state.head.side)
        survey_side(state, known, self.course, state.head.side ^ 1)

    cdef int share_with(self, Position twin) except -1:
        (<IroPosition>twin).colouring = self.colouring
        (<IroPosition>twin).course = self.course
        return 0

    cdef uint64_t compute_key(self, uint64_t salt) noexcept nogil:
        cdef State* state = self.state()
        cdef uint64_t key = fact_key(BLACK_FACT, salt) if state.head.side else 0
        cdef Bitboard waiting
        cdef int side, square, colour
        for colour in range(4):
            key ^= fact_key(fact_key(colour, salt) + self.course.colours[colour], salt)
        for side in range(2):
            waiting = state.pieces.occupied[side]
            while waiting:
                square = pop_lowest(&waiting)
                key ^= fact_key(piece_fact(side, state.pieces.kind_at[square], square), salt)
        return key

    cdef uint64_t quick_key(self) noexcept nogil:
        cdef uint64_t seed = digest(self.top.side, self.course.colours, sizeof(self.course.colours))
        return digest(seed, self.state().pieces.square_of, sizeof(self.state().pieces.square_of))

    cdef int list_noisy(self, Move* moves) noexcept nogil:
        return list_steps(self.surveyed(), self.course, True, ALL_SQUARES, moves)

    cdef int list_quiet(self, Move* moves) noexcept nogil:
        cdef int count = list_steps(self.surveyed(), self.course, False, ALL_SQUARES, moves)
        return count + list_swaps(self.state(), moves + count)

    cdef void make(self, Move move) noexcept nogil:
        cdef State* state = self.state()
        self.top = &state[1].head
        make_move(state, state + 1, self.course, move)

    cdef int evaluate(self) noexcept nogil:
        return score_position(self.surveyed(), self.course)

    cdef bint is_legal(self, Move move) noexcept nogil:
        return is_listed(self.surveyed(), self.course, move)

    cdef int count_moves(self) noexcept nogil:
        return number_of_moves(self.state(), self.course)

    cdef uint64_t count_two_plies(self) noexcept nogil:
        return number_of_replies(self.state(), self.course)

    cdef Threat threat(self) noexcept nogil:
        cdef State* state = self.surveyed()
        cdef int side = state.head.side
        if state.survey.once[side] & goal_of(side) or can_take_last_piece(state, side):
            return WINS_NEXT
        if state.survey.once[side ^ 1] & goal_of(side ^ 1) or can_take_last_piece(state, side ^ 1):
            return FORCED
        return CALM

    cdef int list_defences(self, Move* moves) noexcept nogil:
        cdef State* state = self.surveyed()
        if can_take_last_piece(state, state.head.side ^ 1):
            return self.list_moves(moves)
        cdef Bitboard squares = stopping_squares(state, self.course)
        cdef int count = list_steps(state, self.course, True, squares, moves)
        count += list_steps(state, self.course, False, squares, moves + count)
        return count or min(list_swaps(state, moves), 1)

    cdef void rate_moves(self, const Move* moves, int count, int* ratings) noexcept nogil:
        rate(self.surveyed(), self.course, moves, count, ratings)

    cdef int exchange(self, Move move) noexcept nogil:
        return exchange_gain(self.surveyed(), self.course, move)

    cdef bint may_pass(self) noexcept nogil:
        return True  # some swap is nearly always as good as a pass

    cdef void classify_moves(self, const Move* moves, int count, uint16_t* classes) noexcept nogil:
        cdef const State* state = self.state()
        cdef size_t side = state.head.side, target, piece, i
        for i in range(<size_t>count):
            target = target_of(moves[i])
            piece = PIECES + incoming_kind(moves[i]) if is_swap(moves[i]) else state.pieces.kind_at[origin_of(moves[i])]
            classes[i] = target | piece << 6 | side << 11 | has(state.pieces.occupied[side ^ 1], target) << 12

    cdef void write_structures(self, uint64_t* words) noexcept nogil:
        """Which pieces are in play, and the squares of each side's."""
        cdef const State* state = self.state()
        words[0] = state.pieces.reserve[0] | <uint64_t>state.pieces.reserve[1] << PIECES
        words[1], words[2] = state.pieces.occupied[0], state.pieces.occupied[1]

    cdef void write_inputs(self, int version, Inputs* inputs) noexcept nogil:
        write_version_1(self.surveyed(), self.course, inputs)

    cdef void write_move_inputs(self, int version, const Move* moves, int count, MoveInputs* inputs) noexcept nogil:
        describe_moves(self.surveyed(), self.course, moves, count, inputs)

    cdef void write_features(self, uint64_t* planes) noexcept nogil:
        cdef int side
        for side in range(2):
            write_side(self.surveyed(), self.course, side, planes)

    cdef void number_moves(self, const Move* moves, int count, uint16_t* actions) noexcept nogil:
        cdef int side = self.top.side, i
        for i in range(count):
            actions[i] = action_of(moves[i], side)

    cdef void write_observation(self, float* planes, int repetitions) noexcept nogil:
        write_board(self.state(), self.course, planes)
        write_past(planes + CELLS * PAST_PLANES, CELLS, self.top.clock, repetitions)

    cdef void prefetch_tables(self, Move move) noexcept nogil:
        prefetch_between(self.course.colours, self.course.within)
        prefetch_move(self.state(), self.course, move)
