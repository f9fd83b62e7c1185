"""Perft's recursion. The last plies, where the time goes, are each game's own to count."""

from libc.stdint cimport uint64_t

from tilefish.engine.core.bits cimport scramble
from tilefish.engine.core.control cimport Control, load_flag
from tilefish.engine.core.memory cimport Block
from tilefish.engine.core.position cimport MAX_MOVES, UNDECIDED, Move, Position

cdef uint64_t SECOND_SALT = 0xA5C1F00D5EED7171ULL

# Both keys are stored XORed with the count, so an entry torn by two threads matches no position.
cdef struct Entry:
    uint64_t first_key
    uint64_t second_key
    uint64_t count

cdef struct Bucket:
    Entry largest
    Entry newest


cdef inline bint holds(Entry entry, uint64_t first_key, uint64_t second_key) noexcept nogil:
    return entry.first_key ^ entry.count == first_key and entry.second_key ^ entry.count == second_key


cdef class Counter:
    """Counts below one position, on one thread. Counters may share a table."""

    cdef Position position
    cdef Control control
    cdef Block table
    cdef Bucket* buckets
    cdef uint64_t bucket_count
    cdef bint plain  # every move of every ply is listed and made, as a search would
    cdef bint overflowed

    def __cinit__(self, Position position not None, Control control not None, Block table, bint plain):
        self.plain = plain
        self.position = position
        self.control = control
        self.table = table
        if table is not None:
            self.buckets = <Bucket*>table.start
            self.bucket_count = table.size // sizeof(Bucket)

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
        if self.plain:
            return self.count_part(depth, 0, 1)
        if depth <= 2:  # these are counted sooner than they are looked up
            return self.position.count_two_plies() if depth == 2 else <uint64_t>self.position.count_moves()
        return self.count_with_table(depth) if self.buckets else self.count_afresh(depth)

    cdef inline uint64_t count_afresh(self, int depth) noexcept nogil:
        return self.position.count_three_plies() if depth == 3 else self.count_part(depth, 0, 1)

    cdef uint64_t count_part(self, int depth, int part, int parts) noexcept nogil:
        cdef Move moves[MAX_MOVES]
        cdef uint64_t total = 0, below
        if load_flag(&self.control.stop_flag) or self.overflowed:
            return 0
        cdef int count = self.position.list_moves(moves)
        while part < count:
            self.position.make(moves[part])
            below = 1 if depth == 1 else self.count_below(depth - 1)
            self.position.unmake()
            total += below
            if total < below:
                self.overflowed = True
            part += parts
        return total

    cdef uint64_t count_with_table(self, int depth) noexcept nogil:
        cdef uint64_t first_key = self.position.top.key ^ scramble(depth)
        cdef uint64_t second_key = self.position.compute_key(SECOND_SALT)
        cdef Bucket* shared = &self.buckets[first_key % self.bucket_count]
        cdef Bucket bucket = shared[0]
        if holds(bucket.largest, first_key, second_key):
            return bucket.largest.count
        if holds(bucket.newest, first_key, second_key):
            return bucket.newest.count

        cdef uint64_t total = self.count_afresh(depth)
        cdef Entry* entry = &shared.largest if total >= shared.largest.count else &shared.newest
        if not (load_flag(&self.control.stop_flag) or self.overflowed):
            entry[0] = Entry(first_key ^ total, second_key ^ total, total)
        return total
