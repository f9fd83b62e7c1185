"""LinkIt behind the `Position` contract."""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memcmp, memcpy

from tilefish.engine.core.bits cimport bit, has, popcount, prefetch_between
from tilefish.engine.core.inputs cimport Inputs, MoveInputs
from tilefish.engine.core.position cimport (
    BLACK_FACT, CALM, FORCED, HISTORY_SLOTS, MAX_MOVES, NOISY, UNDECIDED, Move, Position, Threat, fact_key,
)
from tilefish.engine.games.linkit.counting cimport (
    count_after_placements, count_frontier, frontier_change, list_with_copies, number_of_moves,
)
from tilefish.engine.games.linkit.evaluation cimport (
    Urgency, Weights, exchange_gain, find_urgency, rate_quiet, score_position,
)
from tilefish.engine.games.linkit.folding cimport fold
from tilefish.engine.games.linkit.moves cimport (
    is_listed, list_all_placements, list_choices, list_distinct_placements, list_folded_placements,
    list_last_placements, list_placements,
)
from tilefish.engine.games.linkit.network.features cimport write_version_1
from tilefish.engine.games.linkit.network.format1 cimport FACT_PLANES, write_side
from tilefish.engine.games.linkit.network.lines cimport Lines
from tilefish.engine.games.linkit.network.move_features cimport ALL_MOVE_FEATURES, describe_moves
from tilefish.engine.games.linkit.observation cimport Numbering, number_by_tiles, number_tiles, write_tiles
from tilefish.engine.games.linkit.playing cimport (
    end_turn, is_uneventful, judge_end, make_move, make_room, make_uneventful_move, pending_key, place_tile,
    unmake_move,
)
from tilefish.engine.games.linkit.state cimport (
    ALL_TILES, CENTRE, PLACE, State, Table, prefetch_rows, tile_at, tile_fact, y_of,
)
from tilefish.engine.games.linkit.tally cimport Tally, take_tallies

from tilefish.engine.games.linkit.constructs import DIRECTIONS
from tilefish.engine.games.linkit.notation import SIGNS, Layout

MOVE_FEATURES = (ALL_MOVE_FEATURES,)

cdef enum:
    FEWEST_LEFT_TO_PASS = 8  # with fewer, who gets the last tile matters too much
    CACHE_LINE = 64


cdef inline void copy_table(Table* target, const Table* source) noexcept nogil:
    """Writes only what differs. Most of a table is always empty, and a batch's may lie in another core's cache."""
    cdef size_t line, offset
    for line in range((sizeof(Table) + CACHE_LINE - 1) // CACHE_LINE):
        offset = min(line * CACHE_LINE, sizeof(Table) - CACHE_LINE)
        if memcmp(<char*>target + offset, <const char*>source + offset, CACHE_LINE):
            memcpy(<char*>target + offset, <const char*>source + offset, CACHE_LINE)


cdef class LinkItPosition(Position):
    """A position of LinkIt!, with the table of its tiles."""

    cdef Table table
    cdef Table folded_table
    cdef uint64_t folded_key
    cdef bint fits_folded
    cdef Weights weights
    cdef Tally tallies[2]
    cdef uint64_t tallied_key
    cdef bint serves_network  # of format 1
    cdef Lines lines
    cdef Numbering numbering

    def __init__(self, layout, weights):
        self.allocate(sizeof(State))
        self.weights = weights._asdict()
        self.fact_planes = FACT_PLANES
        self.max_margin = ALL_TILES // 2
        self.table.left = CENTRE - 32
        cdef State* state = self.state()
        cdef int x, y
        state.south = state.north = CENTRE
        for (x, y), letter in layout.tiles.items():
            make_room(state, &self.table, x)
            place_tile(state, &self.table, x, y, DIRECTIONS.index(letter.upper()), letter.islower())
        for x, y in layout.choices:
            state.choices |= bit(tile_at(&self.table, x, y))
        state.action = SIGNS.index(layout.action)
        state.owed = layout.owed
        state.head.side = layout.side
        state.head.key = self.compute_key(0)
        judge_end(state)

    def layout(self):
        """All that its FEN says."""
        cdef State* state = self.state()
        cdef int tile
        tiles, choices = {}, []
        for tile in range(state.tiles):
            cell, letter = (self.table.x[tile], self.table.y[tile]), DIRECTIONS[self.table.direction[tile]]
            tiles[cell] = letter.lower() if has(state.black_tiles, tile) else letter
            if has(state.choices, tile):
                choices.append(cell)
        return Layout(tiles, state.head.side, SIGNS[state.action], sorted(choices), bool(state.owed))

    cdef inline State* state(self) noexcept nogil:
        return <State*>self.top

    cdef const Table* folded(self) noexcept nogil:
        """NULL if the tiles are too far apart."""
        if self.folded_key != self.top.key:
            self.folded_key = self.top.key
            self.fits_folded = fold(self.state(), &self.table, &self.folded_table)
        return &self.folded_table if self.fits_folded else NULL

    cdef const Tally* tallied(self) noexcept nogil:
        if self.tallied_key != self.top.key:
            self.tallied_key = self.top.key
            if self.serves_network:
                take_tallies(self.tallies, self.state(), &self.table, self.folded(), True)
            else:
                take_tallies(self.tallies, self.state(), &self.table, self.folded(), False)
        return self.tallies

    cdef int share_with(self, Position twin) except -1:
        copy_table(&(<LinkItPosition>twin).table, &self.table)
        (<LinkItPosition>twin).weights = self.weights
        return 0

    cdef uint64_t compute_key(self, uint64_t salt) noexcept nogil:
        cdef State* state = self.state()
        cdef uint64_t key = pending_key(state, &self.table, salt)
        cdef int tile
        for tile in range(state.tiles):
            key ^= fact_key(tile_fact(&self.table, tile, has(state.black_tiles, tile)), salt)
        return key ^ fact_key(BLACK_FACT, salt) if state.head.side else key

    cdef int list_noisy(self, Move* moves) noexcept nogil:
        return self.list_kind(True, moves)

    cdef int list_quiet(self, Move* moves) noexcept nogil:
        return self.list_kind(False, moves)

    cdef inline int list_kind(self, bint noisy, Move* moves) noexcept nogil:
        if self.state().action != PLACE:
            return list_choices(self.state(), &self.table, noisy, moves)
        if self.folded() != NULL:
            return list_folded_placements(self.state(), &self.folded_table, noisy, moves)
        return list_placements(self.state(), &self.table, noisy, moves)

    cdef void make(self, Move move) noexcept nogil:
        cdef State* state = self.state()
        self.top = &state[1].head
        if is_uneventful(&self.table, state.head.side, move):
            make_uneventful_move(state, state + 1, &self.table, move)
        else:
            self.make_eventful(move)

    cdef void make_eventful(self, Move move) noexcept nogil:
        """It is rare, and a call keeps its code out of `make`."""
        make_move(self.state() - 1, self.state(), &self.table, move)

    cdef void unmake(self) noexcept nogil:
        cdef State* state = self.state()
        self.top = &(state - 1).head
        unmake_move(state - 1, state, &self.table)

    cdef int evaluate(self) noexcept nogil:
        return score_position(self.state(), &self.weights, self.tallied())

    cdef bint is_legal(self, Move move) noexcept nogil:
        return is_listed(self.state(), &self.table, move)

    cdef int list_playable(self, Move* moves) noexcept nogil:
        if self.state().action != PLACE or not self.state().tiles:
            return self.list_moves(moves)
        return list_all_placements(self.state(), &self.table, moves)

    cdef int count_moves(self) noexcept nogil:
        self.state().frontier = count_frontier(self.state(), &self.table)
        return number_of_moves(self.state())

    cdef uint64_t count_two_plies(self) noexcept nogil:
        self.state().frontier = count_frontier(self.state(), &self.table)
        return self.count_replies()

    cdef uint64_t count_three_plies(self) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef int copies[MAX_MOVES]
        cdef uint64_t total = 0
        cdef int i
        if self.state().action != PLACE or self.state().tiles == 0:
            return Position.count_three_plies(self)
        self.state().frontier = count_frontier(self.state(), &self.table)
        for i in range(list_with_copies(self.state(), &self.table, moves, copies)):
            self.make_with_frontier(moves[i])
            total += copies[i] * self.count_replies() if self.top.winner == UNDECIDED else 0
            self.unmake()
        return total

    cdef uint64_t count_replies(self) noexcept nogil:
        """Two plies, when the state knows its frontier."""
        cdef Move moves[MAX_MOVES]
        cdef uint64_t total = 0
        cdef int i
        if self.state().action == PLACE and self.state().tiles:
            return count_after_placements(self.state(), &self.table)
        for i in range(self.list_moves(moves)):
            self.make_with_frontier(moves[i])
            total += number_of_moves(self.state())
            self.unmake()
        return total

    cdef inline void make_with_frontier(self, Move move) noexcept nogil:
        cdef int change = frontier_change(&self.table, move)
        self.make(move)
        self.state().frontier += change

    cdef Threat threat(self) noexcept nogil:
        return CALM if self.state().action == PLACE and self.state().tiles < ALL_TILES - 1 else FORCED

    cdef int list_defences(self, Move* moves) noexcept nogil:
        """Once the last tile is due, only takes count. If none is to be had, any move will do."""
        cdef State* state = self.state()
        cdef int count = 0
        if state.action == PLACE:
            count = list_last_placements(state, &self.table, moves)
        elif state.tiles < ALL_TILES:
            return self.list_moves(moves)
        else:
            count = list_choices(state, &self.table, True, moves)
        return count or min(self.list_moves(moves), 1)

    cdef int list_distinct(self, Move* moves) noexcept nogil:
        if self.state().action == PLACE and self.state().tiles == ALL_TILES - 2:
            return list_distinct_placements(self.state(), &self.table, moves)
        return self.list_quiet(moves)

    cdef void rate_moves(self, const Move* moves, int count, int* ratings) noexcept nogil:
        cdef Urgency urgency
        cdef bint surveyed = False
        cdef int i
        for i in range(count):
            if moves[i] & NOISY:
                ratings[i] = exchange_gain(self.state(), &self.table, moves[i])
                continue
            if not surveyed and self.state().action == PLACE:
                find_urgency(&urgency, self.state(), &self.table, self.folded())
                surveyed = True
            ratings[i] = rate_quiet(self.state(), &self.table, &urgency, moves[i])

    cdef int exchange(self, Move move) noexcept nogil:
        return exchange_gain(self.state(), &self.table, move)

    cdef bint may_pass(self) noexcept nogil:
        return ALL_TILES - self.state().tiles >= FEWEST_LEFT_TO_PASS

    cdef void make_null(self) noexcept nogil:
        cdef State* state = self.state() + 1
        state[0] = self.state()[0]
        state.turned = ALL_TILES
        end_turn(state)
        self.top = self.above()

    cdef void classify_moves(self, const Move* moves, int count, uint16_t* classes) noexcept nogil:
        cdef int i
        for i in range(count):
            classes[i] = moves[i] % HISTORY_SLOTS ^ self.top.side * (HISTORY_SLOTS - 1)

    cdef void write_structures(self, uint64_t* words) noexcept nogil:
        """The tiles' number; with the score; and with the order in which the players got them."""
        cdef const State* state = self.state()
        words[0] = state.tiles
        words[1] = state.tiles + 64 * popcount(state.black_tiles)
        words[2] = state.tiles + 64 * state.black_tiles

    cdef void write_inputs(self, int version, Inputs* inputs) noexcept nogil:
        write_version_1(self.state(), &self.table, self.folded(), &self.lines, inputs)

    cdef void write_move_inputs(self, int version, const Move* moves, int count, MoveInputs* inputs) noexcept nogil:
        cdef Urgency urgency
        cdef bint places = self.state().action == PLACE
        if places:
            find_urgency(&urgency, self.state(), &self.table, self.folded())
        describe_moves(self.state(), &self.table, &urgency if places else NULL, moves, count, inputs)

    cdef void write_features(self, uint64_t* planes) noexcept nogil:
        if not self.serves_network:
            self.serves_network, self.tallied_key = True, ~self.top.key
        cdef const Tally* tallies = self.tallied()
        cdef int side
        for side in range(2):
            write_side(self.state(), &tallies[side], side, planes)

    cdef void number_moves(self, const Move* moves, int count, uint16_t* actions) noexcept nogil:
        number_tiles(self.state(), &self.table, &self.numbering)
        number_by_tiles(self.state(), &self.numbering, moves, count, actions)

    cdef void write_observation(self, float* planes, int repetitions) noexcept nogil:
        number_tiles(self.state(), &self.table, &self.numbering)
        write_tiles(self.state(), &self.table, &self.numbering, planes)

    cdef void prefetch_tables(self, Move move) noexcept nogil:
        prefetch_rows(&self.table, y_of(move) - 2, y_of(move) + 3)
        prefetch_between(&self.table.left, self.table.tile_at)
        prefetch_between(&self.numbering, &self.numbering + 1)
