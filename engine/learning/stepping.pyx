"""Many games that move together. `tilefish.envs.Batch` checks the arguments, and chooses where games start."""

from libc.stdint cimport int8_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport calloc, free, realloc

from tilefish.engine.core.bits cimport high_product, prefetch, prefetch_between, scramble
from tilefish.engine.core.position cimport CODE_MASK, DRAW_CLOCK, DRAWN, MAX_MOVES, UNDECIDED, Move, Position
from tilefish.engine.learning.crew cimport Crew
from tilefish.engine.learning.planes cimport observe, write_mask

cdef enum Job:
    FIND_MOVES, MAKE_MOVES, SHOW_STARTS, DRAW_ACTIONS

cdef enum:
    ILLEGAL = 1
    NO_MEMORY = 2

cdef enum:
    POSITION_HEAD = 400  # bytes: the base's fields, and a game's first few
    FEWEST_GAMES = 4  # that a thread steps at a time; the other jobs are too short to divide

cdef struct Lists:
    uint16_t actions[MAX_MOVES]
    Move moves[MAX_MOVES]
    uint64_t keys[DRAW_CLOCK]  # of the positions that may come again

cdef struct Slot:
    void* position
    Lists* lists
    Move* played
    size_t plies
    size_t room
    uint64_t dice
    int count  # of the legal moves; 0 until they are shown
    int chosen
    int reversible  # plies, each with its key


cdef class Games(Crew):
    """The arrays have a row for each game, and are rewritten in place. While Python runs, the other threads wait."""

    cdef Slot* slots
    cdef Lists* lists
    cdef list positions
    cdef readonly list roots  # the board that each game began from
    cdef object starts
    cdef float[:, ::1] observations
    cdef uint8_t[:, ::1] masks
    cdef int8_t[::1] turns
    cdef int64_t[::1] actions
    cdef float[::1] rewards
    cdef uint8_t[::1] done
    cdef int fault

    def __init__(self, Position example not None, arrays, int threads, uint64_t seed):
        cdef int game, size = len(arrays[0])
        self.observations, self.masks, self.turns, self.actions, self.rewards, self.done = arrays
        self.roots = [None] * size
        self.slots = <Slot*>calloc(size, sizeof(Slot))
        self.lists = <Lists*>calloc(size, sizeof(Lists))
        if self.slots == NULL or self.lists == NULL:
            raise MemoryError()
        self.hire(threads, size)
        self.positions = [example.duplicate(0, 4) for _ in range(self.items)]
        for game in range(self.items):
            self.slots[game].position = <void*>self.positions[game]
            self.slots[game].lists = &self.lists[game]
            self.slots[game].dice = scramble(seed + game)

    def __dealloc__(self):
        cdef int game
        for game in range(self.items):
            free(self.slots[game].played)
        free(self.lists)
        free(self.slots)

    def reset(self, starts):
        """Begins every game again. They, and all later ones, take their boards from this endless iterator."""
        self.starts = starts
        self.done[:] = True
        self.restart()

    def step(self):
        """Plays `actions`, and writes `rewards` and `done`. False, with nothing done, if an action is illegal."""
        self.fault = 0
        with nogil:
            self.run(FIND_MOVES, self.items)
            if not self.fault:
                self.run(MAKE_MOVES, FEWEST_GAMES)
        if self.fault == NO_MEMORY:
            raise MemoryError()
        if not self.fault:
            self.restart()
        return not self.fault

    def draw_actions(self):
        """Writes a random legal one for each game."""
        with nogil:
            self.run(DRAW_ACTIONS, self.items)

    cdef int restart(self) except -1:
        cdef int game
        cdef bint is_any_done = False
        for game in range(self.items):
            if self.done[game]:
                self.roots[game] = root = next(self.starts)
                (<Position>self.positions[game]).become(<Position?>root.position)
                self.slots[game].plies = self.slots[game].count = self.slots[game].reversible = 0
                is_any_done = True
        if is_any_done:
            with nogil:
                self.run(SHOW_STARTS, self.items)
        return 0

    def legal_actions(self, int game):
        """As the game's mask was written."""
        return [self.lists[game].actions[i] for i in range(self.slots[game].count)]

    def played(self, int game):
        """The codes of the moves since its start."""
        return [self.slots[game].played[ply] for ply in range(self.slots[game].plies)]

    cdef void work(self, int job, int first, int end) noexcept nogil:
        cdef Slot* slot
        cdef int game
        for game in range(first, end):
            slot = &self.slots[game]
            if job == FIND_MOVES:
                if game + 2 < end:
                    prefetch_between(slot[2].lists.actions, slot[2].lists.actions + slot[2].count)
                self.find_move(slot, self.actions[game])
            elif job == MAKE_MOVES:
                prefetch_games(slot + 1, end - game - 1)
                self.make_move(<Position>slot.position, game)
            elif job == DRAW_ACTIONS:
                slot.dice += 1
                self.actions[game] = slot.lists.actions[high_product(scramble(slot.dice), slot.count)]
            elif not slot.count:
                slot.count = (<Position>slot.position).list_playable(slot.lists.moves)
                self.show(<Position>slot.position, game, 0)

    cdef void find_move(self, Slot* slot, int64_t action) noexcept nogil:
        cdef Move* grown
        cdef int i
        if slot.plies == slot.room:
            grown = <Move*>realloc(slot.played, (2 * slot.room + 128) * sizeof(Move))
            if grown == NULL:
                self.fault = NO_MEMORY
                return
            slot.played, slot.room = grown, 2 * slot.room + 128
        for i in range(slot.count):
            if slot.lists.actions[i] == action:
                slot.chosen = i
                return
        self.fault = ILLEGAL

    cdef void make_move(self, Position position, int game) noexcept nogil:
        cdef Slot* slot = &self.slots[game]
        cdef int mover = position.top.side, repetitions = 0, back
        cdef Move move = slot.lists.moves[slot.chosen]
        slot.played[slot.plies] = move & CODE_MASK
        slot.plies += 1
        slot.lists.keys[slot.reversible % DRAW_CLOCK] = position.top.key
        position.drop_past()
        position.make(move)
        slot.reversible = slot.reversible + 1 if position.top.history else 0
        for back in range(slot.reversible & 1, min(slot.reversible, <int>DRAW_CLOCK), 2):
            repetitions += slot.lists.keys[back] == position.top.key
        slot.count = position.list_playable(slot.lists.moves) if position.top.winner == UNDECIDED else 0

        cdef int outcome = position.outcome_given(slot.count != 0, repetitions)
        self.done[game] = outcome != UNDECIDED
        self.rewards[game] = 0 if outcome == UNDECIDED or outcome == DRAWN else 1 if outcome == mover else -1
        if outcome == UNDECIDED:
            self.show(position, game, repetitions)

    cdef void show(self, Position position, int game, int repetitions) noexcept nogil:
        cdef Slot* slot = &self.slots[game]
        observe(position, repetitions, &self.observations[game, 0], self.observations.shape[1])
        position.number_moves(slot.lists.moves, slot.count, slot.lists.actions)
        write_mask(slot.lists.actions, slot.count, &self.masks[game, 0], self.masks.shape[1])
        self.turns[game] = position.top.side


cdef inline void prefetch_games(const Slot* slots, int count) noexcept nogil:
    """A batch outgrows the cache. Each stage reads what the one before it fetched, a game earlier."""
    if count > 2:
        prefetch_between(slots[2].position, <char*>slots[2].position + POSITION_HEAD)
    if count > 1:
        prefetch_between((<Position>slots[1].position).stack, (<Position>slots[1].position).above())
        prefetch_between(slots[1].lists.keys, slots[1].lists.keys + slots[1].reversible % DRAW_CLOCK + 1)
        prefetch_between(slots[1].lists.moves, slots[1].lists.moves + slots[1].count)
        prefetch(slots[1].played + slots[1].plies)
    if count > 0:
        (<Position>slots[0].position).prefetch_tables(slots[0].lists.moves[slots[0].chosen])
