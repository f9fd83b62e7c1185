"""Perft's recursion. The last plies, where the time goes, are each game's own to count."""

cimport cython
from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport prefetch, scramble
from tilefish.engine.core.control cimport Control, load_flag
from tilefish.engine.core.memory cimport Block
from tilefish.engine.core.position cimport MAX_MOVES, UNDECIDED, Move, Position
from tilefish.engine.perft.entries cimport (
    DeepBucket, Keys, ShallowBucket, bucket_index, find_deep, find_shallow, store_deep, store_shallow,
)

cdef uint64_t SECOND_SALT = 0xA5C1F00D5EED7171ULL


@cython.final
cdef class Counter:
    """Counts below one position, on one thread. Counters may share a table."""

    cdef Position position
    cdef Control control
    cdef Block table
    cdef DeepBucket* deep
    cdef uint64_t deep_buckets
    cdef ShallowBucket* shallow
    cdef uint64_t shallow_buckets
    cdef int counted_plies  # the last so many are counted, and not made
    cdef bint overflowed

    def __cinit__(self, Position position not None, Control control not None, Block table, int counted_plies):
        self.counted_plies = counted_plies
        self.position = position
        self.control = control
        self.table = table
        if table is None:
            return
        cdef size_t shallow_size = table.size // 2 if position.quick_key() else 0
        self.shallow, self.shallow_buckets = <ShallowBucket*>table.start, shallow_size // sizeof(ShallowBucket)
        self.deep = <DeepBucket*>(<char*>table.start + shallow_size)
        self.deep_buckets = (table.size - shallow_size) // sizeof(DeepBucket)

    def count(self, int depth, int part, int parts):
        """Below every `parts`th move from move number `part` on."""
        cdef uint64_t total
        with nogil:
            total = self.count_below(depth) if parts == 1 else self.count_part(depth, part, parts)
        if self.overflowed:
            raise OverflowError()
        return total

    cdef uint64_t count_below(self, int depth) noexcept nogil:
        if depth == 0:
            return 1
        if self.position.top.winner != UNDECIDED:
            return 0
        if depth == 1:
            return self.position.count_moves() if self.counted_plies else self.make_every_move()
        if depth == 2 and self.counted_plies >= 2:
            return self.position.count_two_plies()
        return self.count_with_table(depth) if self.deep_buckets else self.count_afresh(depth)

    cdef inline uint64_t count_afresh(self, int depth) noexcept nogil:
        if depth != 3 or self.counted_plies < 3:
            return self.count_part(depth, 0, 1)
        return self.count_three_plies_with_table() if self.shallow_buckets else self.position.count_three_plies()

    cdef int make_every_move(self) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef int count = self.position.list_moves(moves), i
        for i in range(count):
            self.position.make(moves[i])
            self.position.retract()
        return count

    cdef uint64_t count_part(self, int depth, int part, int parts) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef uint64_t total = 0, below
        if load_flag(&self.control.stop_flag) or self.overflowed:
            return 0
        cdef int count = self.position.list_moves(moves)
        while part < count:
            self.position.make(moves[part])
            below = self.count_below(depth - 1)
            self.position.retract()
            total += below
            if total < below:
                self.overflowed = True
            part += parts
        return total

    cdef uint64_t count_with_table(self, int depth) noexcept nogil:
        cdef Keys keys = Keys(self.position.top.key ^ scramble(depth), self.position.compute_key(SECOND_SALT))
        cdef DeepBucket* bucket = &self.deep[bucket_index(keys, self.deep_buckets)]
        cdef uint64_t total
        if find_deep(bucket, keys, &total):
            return total
        total = self.count_afresh(depth)
        if not (load_flag(&self.control.stop_flag) or self.overflowed):
            store_deep(bucket, keys, total)
        return total

    cdef uint64_t count_three_plies_with_table(self) noexcept nogil:
        """All of the entries are sent for first: to wait for each would take about as long as to count."""
        cdef Move moves[MAX_MOVES]
        cdef Keys keys[MAX_MOVES]
        cdef ShallowBucket* buckets[MAX_MOVES]
        cdef uint64_t total = 0, below
        cdef int count = self.position.list_moves(moves), i
        for i in range(count):
            self.position.make(moves[i])
            keys[i] = Keys(self.position.top.key, self.position.quick_key())
            self.position.retract()
            buckets[i] = &self.shallow[bucket_index(keys[i], self.shallow_buckets)]
        for i in range(count):  # close together, so that the processor looks several pages up at once
            prefetch(buckets[i])
        for i in range(count):
            if not find_shallow(buckets[i], keys[i], &below):
                below = self.position.count_two_plies_after(moves[i])
                store_shallow(buckets[i], keys[i], below)
            total += below
        return total
