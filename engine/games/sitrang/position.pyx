"""Sitrang behind the `Position` contract."""

from libc.stdint cimport int64_t, uint16_t, uint64_t

from tilefish.engine.core.bits cimport Bitboard, bit, digest, has, pop_lowest, prefetch, prefetch_between
from tilefish.engine.core.inputs cimport Inputs, MoveInputs
from tilefish.engine.core.position cimport BLACK_FACT, CALM, FORCED, NOISY, WINS_NEXT, Move, Position, Threat, fact_key
from tilefish.engine.games.sitrang.counting cimport count_without_pass, number_of_replies
from tilefish.engine.games.sitrang.evaluation cimport exchange_gain, king_of, rate_move, score_position
from tilefish.engine.games.sitrang.moves cimport (
    can_take_king, free_units, list_moves_of, make_move, saving_squares, targets_of, toggle_unit, victims_of,
)
from tilefish.engine.games.sitrang.network.features cimport write_version_1
from tilefish.engine.games.sitrang.network.format1 cimport FACT_PLANES, write_side
from tilefish.engine.games.sitrang.network.move_features cimport ALL_MOVE_FEATURES, describe_moves
from tilefish.engine.games.sitrang.observation cimport PAST_PLANES, action_of, write_board
from tilefish.engine.games.sitrang.state cimport (
    FORTRESS_FACT, KING, PASS, STUCK_FACT, TERRAIN_FACT, Ground, State, Units, origin_of, range_at, target_of,
    unit_fact,
)
from tilefish.engine.games.sitrang.survey cimport allot_slots, strikers_of, take_survey
from tilefish.engine.games.sitrang.terrain cimport Terrain
from tilefish.engine.learning.planes cimport write_past

from tilefish.engine.games.sitrang.notation import Layout
from tilefish.engine.games.sitrang.units import UNIT_LETTERS

MOVE_FEATURES = (ALL_MOVE_FEATURES,)

cdef Bitboard EVERYWHERE = ~(<Bitboard>0)


cdef list squares_in(Bitboard bits):
    squares = []
    while bits:
        squares.append(pop_lowest(&bits))
    return squares


cdef class SitrangPosition(Position):
    """A position of Sitrang, with its terrain."""

    cdef Terrain terrain
    cdef const Ground* ground

    def __init__(self, layout, army, weights):
        self.allocate(sizeof(State))
        self.overrides_unmake = False
        self.fact_planes = FACT_PLANES
        self.terrain = Terrain(layout.terrain, army, weights)
        self.ground = &self.terrain.ground
        cdef State* state = self.state()
        cdef int side, square
        for square, letter in layout.units.items():
            state.units.kind_at[square] = UNIT_LETTERS.index(letter.upper())
            side = letter.islower()
            toggle_unit(state, self.ground, side, state.units.kind_at[square], square)
            state.units.material[side] += self.ground.weights.values[state.units.kind_at[square]]
        allot_slots(&self.terrain.ground, state)
        state.units.fortresses = sum(bit(square) for square, tile in layout.terrain.items() if tile == "c")
        state.units.stuck = sum(bit(square) for square in layout.stuck)
        state.head.side = layout.side
        state.head.clock = layout.clock
        state.head.move_number = layout.move_number
        state.head.key = self.compute_key(0)
        if not state.units.kinds[<int>KING] & state.units.occupied[state.head.side]:
            state.head.winner = state.head.side ^ 1

    def layout(self):
        """All that its FEN says."""
        cdef State* state = self.state()
        cdef int side, square
        terrain = self.terrain.tiles | dict.fromkeys(squares_in(self.ground.walls & ~state.units.fortresses), "r")
        units, stuck = {}, []
        for side, letters in enumerate((UNIT_LETTERS, UNIT_LETTERS.lower())):
            for square in squares_in(state.units.occupied[side]):
                units[square] = letters[state.units.kind_at[square]]
            stuck += squares_in(state.units.stuck & state.units.occupied[side])
        return Layout(terrain, units, state.head.side, stuck, state.head.clock, state.head.move_number)

    cdef inline State* state(self) noexcept nogil:
        return <State*>self.top

    cdef inline State* surveyed(self) noexcept nogil:
        if not self.state().surveyed:
            self.survey()
        return self.state()

    cdef void survey(self) noexcept nogil:
        cdef State* state = self.state()
        take_survey(state, state - 1 if <char*>state != self.stack and (state - 1).surveyed else NULL, self.ground)

    cdef int share_with(self, Position twin) except -1:
        (<SitrangPosition>twin).terrain = self.terrain
        (<SitrangPosition>twin).ground = self.ground
        return 0

    cdef uint64_t compute_key(self, uint64_t salt) noexcept nogil:
        cdef State* state = self.state()
        cdef Bitboard[4] tiles = [self.ground.mountains, self.ground.water, self.ground.forests, self.ground.walls]
        cdef Bitboard waiting = state.units.occupied[0] | state.units.occupied[1] | state.units.fortresses
        cdef uint64_t key = fact_key(BLACK_FACT, salt) if state.head.side else 0
        cdef int i, square
        for i in range(4):
            key ^= fact_key(fact_key(TERRAIN_FACT + i, salt) + tiles[i], salt)
        while waiting:
            square = pop_lowest(&waiting)
            for i in range(2):
                if has(state.units.occupied[i], square):
                    key ^= fact_key(unit_fact(i, state.units.kind_at[square], square), salt)
            if has(state.units.fortresses, square):
                key ^= fact_key(FORTRESS_FACT + square, salt)
            if has(state.units.stuck, square):
                key ^= fact_key(STUCK_FACT + square, salt)
        return key

    cdef uint64_t quick_key(self) noexcept nogil:
        cdef const Units* units = &self.state().units
        cdef uint64_t seed = digest(self.ground.tiles_key + self.top.side, units.occupied, sizeof(units.occupied))
        cdef Bitboard[2] others = [units.stuck, units.fortresses]
        return digest(digest(seed, others, sizeof(others)), units.kinds, sizeof(units.kinds))

    cdef int list_noisy(self, Move* moves) noexcept nogil:
        cdef State* state = self.surveyed()
        cdef Bitboard victims = victims_of(state, state.head.side)
        if not victims:
            return 0
        cdef Bitboard attackers = strikers_of(state, self.ground, state.head.side, victims)
        return list_moves_of(state, self.ground, attackers, EVERYWHERE, True, moves)

    cdef int list_quiet(self, Move* moves) noexcept nogil:
        cdef State* state = self.surveyed()
        cdef int count = list_moves_of(state, self.ground, free_units(state), EVERYWHERE, False, moves)
        if count or victims_of(state, state.head.side):
            return count
        moves[0] = PASS
        return 1

    cdef void make(self, Move move) noexcept nogil:
        cdef State* state = self.state()
        self.top = &state[1].head
        make_move(state, state + 1, self.ground, move)

    cdef int evaluate(self) noexcept nogil:
        return score_position(self.surveyed(), self.ground)

    cdef bint is_legal(self, Move move) noexcept nogil:
        cdef State* state = self.surveyed()
        if move == PASS:
            return count_without_pass(state, self.ground) == 0
        if not has(free_units(state), origin_of(move)):
            return False
        return has(targets_of(state, self.ground, origin_of(move), move & NOISY), target_of(move))

    cdef int count_moves(self) noexcept nogil:
        return max(count_without_pass(self.state(), self.ground), 1)

    cdef uint64_t count_two_plies(self) noexcept nogil:
        cdef int64_t count = number_of_replies(self.state(), self.ground)
        return <uint64_t>count if count >= 0 else Position.count_two_plies(self)

    cdef Threat threat(self) noexcept nogil:
        cdef State* state = self.surveyed()
        if can_take_king(state, state.head.side):
            return WINS_NEXT
        return FORCED if can_take_king(state, state.head.side ^ 1) else CALM

    cdef int list_defences(self, Move* moves) noexcept nogil:
        cdef State* state = self.surveyed()
        cdef Bitboard movers = free_units(state), king = movers & state.units.kinds[<int>KING]
        cdef Bitboard squares = saving_squares(state, self.ground)
        cdef int count = 0, noisy
        for noisy in range(2):
            count += list_moves_of(state, self.ground, king, EVERYWHERE, noisy, moves + count)
            count += list_moves_of(state, self.ground, movers ^ king, squares, noisy, moves + count)
        return count or min(self.list_moves(moves), 1)

    cdef void rate_moves(self, const Move* moves, int count, int* ratings) noexcept nogil:
        cdef State* state = self.surveyed()
        cdef int enemy_king = king_of(state, state.head.side ^ 1), i
        for i in range(count):
            ratings[i] = rate_move(state, self.ground, moves[i], enemy_king)

    cdef int exchange(self, Move move) noexcept nogil:
        return 0 if move == PASS else exchange_gain(self.surveyed(), self.ground, move)

    cdef bint may_pass(self) noexcept nogil:
        return free_units(self.state()) & ~self.state().units.kinds[<int>KING] != 0

    cdef void make_null(self) noexcept nogil:
        self.make(PASS)
        self.top.history = 0

    cdef void classify_moves(self, const Move* moves, int count, uint16_t* classes) noexcept nogil:
        cdef const Units* units = &self.state().units
        cdef size_t side = self.top.side, target, victim, i
        for i in range(<size_t>count):
            target = target_of(moves[i])
            victim = units.kind_at[target] if moves[i] & NOISY else 0
            classes[i] = target | units.kind_at[origin_of(moves[i])] << 6 | side << 11 | victim << 12
            classes[i] = 1 << 10 if moves[i] == PASS else classes[i]

    cdef void write_structures(self, uint64_t* words) noexcept nogil:
        """The Kings with the armies' worth, and the squares of each side's units."""
        cdef const Units* units = &self.state().units
        words[0] = units.kinds[<int>KING] + units.material[0] + (<uint64_t>units.material[1] << 32)
        words[1], words[2] = units.occupied[0], units.occupied[1]

    cdef void write_inputs(self, int version, Inputs* inputs) noexcept nogil:
        write_version_1(self.surveyed(), self.ground, inputs)

    cdef void write_move_inputs(self, int version, const Move* moves, int count, MoveInputs* inputs) noexcept nogil:
        describe_moves(self.surveyed(), self.ground, moves, count, inputs)

    cdef void write_features(self, uint64_t* planes) noexcept nogil:
        cdef int side
        for side in range(2):
            write_side(self.surveyed(), self.ground, side, planes)

    cdef void number_moves(self, const Move* moves, int count, uint16_t* actions) noexcept nogil:
        cdef int side = self.top.side, i
        for i in range(count):
            actions[i] = action_of(moves[i], side)

    cdef void write_observation(self, float* planes, int repetitions) noexcept nogil:
        write_board(self.state(), self.ground, planes)
        write_past(planes + 64 * PAST_PLANES, 64, self.top.clock, repetitions)

    cdef void prefetch_tables(self, Move move) noexcept nogil:
        cdef const Units* units = &self.state().units
        cdef size_t side = self.top.side, kind = units.kind_at[origin_of(move)]
        cdef Bitboard waiting = units.occupied[side ^ 1] | bit(origin_of(move))
        prefetch(&self.ground.keys[side][kind][origin_of(move)])
        prefetch(&self.ground.keys[side][kind][target_of(move)])
        prefetch(&self.ground.ranges[kind][target_of(move)])
        while waiting:
            prefetch(range_at(units, self.ground, pop_lowest(&waiting)))
        prefetch_between(&self.ground.slots, self.ground.keys)
        prefetch(&self.ground.mountains)
