"""Threads for jobs that take less time than waking a thread does.

Helpers watch for work for a moment before they sleep. Whoever has done its share takes over from those who are late,
so a job never waits long for a helper that is asleep, or that a fork has left behind.
"""

from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock,
)
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free

from tilefish.engine.core.control cimport load_flag, now, swap_flag

cdef extern from "system.h" nogil:
    void tf_yield()

cdef extern from "intrinsics.h" nogil:
    int64_t load_count "tf_load"(const int64_t* source)
    void store_count "tf_store"(int64_t* target, int64_t value)
    bint swap_count_if "tf_swap_if"(int64_t* target, int64_t expected, int64_t value)

cdef enum:
    END_SHIFT = 32

cdef double WATCHING_SECONDS = 0.0002
cdef double PATIENCE_SECONDS = 0.00001  # an item that changes threads leaves its cache, which costs more than its work


cdef class Crew:
    """A subclass says what a job does to a range of items. Thread 0 calls `run`, and each other thread `serve`."""

    cdef int hire(self, int threads, int items) except -1:
        cdef int thread
        self.items = items
        self.shares = <Share*>calloc(threads, sizeof(Share))
        self.helpers = <Helper*>calloc(threads, sizeof(Helper))
        if self.shares == NULL or self.helpers == NULL:
            raise MemoryError()
        for thread in range(threads):
            self.helpers[thread].alarm = PyThread_allocate_lock()
            if self.helpers[thread].alarm == NULL:
                raise MemoryError()
            self.threads += 1
            PyThread_acquire_lock(self.helpers[thread].alarm, WAIT_LOCK)
        return 0

    def __dealloc__(self):
        cdef int thread
        for thread in range(self.threads):
            PyThread_free_lock(self.helpers[thread].alarm)
        free(self.helpers)
        free(self.shares)

    def serve(self, int thread):
        """Returns once the crew is dismissed."""
        cdef Helper* helper = &self.helpers[thread]
        cdef double last_busy = 0
        cdef bint has_helped = True
        with nogil:
            while not load_flag(&self.is_dismissed):
                if self.take_from(&self.shares[thread], True):
                    last_busy, has_helped = now(), False
                elif now() - last_busy < PATIENCE_SECONDS:
                    continue
                elif not has_helped:
                    self.help_others(thread)
                    has_helped = True
                elif now() - last_busy < WATCHING_SECONDS:
                    tf_yield()
                else:
                    swap_flag(&helper.is_asleep, True)
                    if not load_flag(&self.is_dismissed):
                        PyThread_acquire_lock(helper.alarm, WAIT_LOCK)
                    last_busy = now()

    def dismiss(self):
        """Thread 0 does later jobs alone."""
        swap_flag(&self.is_dismissed, True)
        self.wake_helpers()

    cdef void run(self, int job, int grain) noexcept nogil:
        """A thread takes at least `grain` items at a time, if so many are left."""
        cdef Share* share
        cdef int64_t first, end
        cdef int thread
        for thread in reversed(range(self.threads)):
            share = &self.shares[thread]
            first, end = self.items * thread // self.threads, self.items * (thread + 1) // self.threads
            share.job, share.grain, share.unfinished = job, grain if self.threads > 1 else self.items, end - first
            store_count(&share.untaken, first | end << END_SHIFT)
        self.wake_helpers()
        while self.take_from(&self.shares[0], True):
            pass
        cdef double idle_since = now()
        for thread in range(self.threads):
            while load_count(&self.shares[thread].unfinished):
                if now() - idle_since > PATIENCE_SECONDS:
                    self.help_others(0)
                    tf_yield()

    cdef void work(self, int job, int first, int end) noexcept nogil:
        pass

    cdef bint take_from(self, Share* share, bint is_own) noexcept nogil:
        """Does a third of what is left, so that the threads finish together. Its owner takes from the front, and the
        others from the back, so that most items stay in one cache. False if nothing is left."""
        cdef int64_t untaken = load_count(&share.untaken), left
        cdef int first = <int>untaken, end = untaken >> END_SHIFT
        if first == end:
            return False
        cdef int count = min(max((end - first) // 3, load_flag(&share.grain)), end - first)
        if swap_count_if(&share.untaken, untaken, untaken + (count if is_own else -(<int64_t>count << END_SHIFT))):
            first = first if is_own else end - count
            self.work(share.job, first, first + count)
            left = load_count(&share.unfinished)
            while not swap_count_if(&share.unfinished, left, left - count):
                left = load_count(&share.unfinished)
        return True

    cdef void help_others(self, int thread) noexcept nogil:
        cdef int turn
        for turn in range(1, self.threads):
            while self.take_from(&self.shares[(thread + turn) % self.threads], False):
                pass

    cdef void wake_helpers(self) noexcept nogil:
        cdef int thread
        for thread in range(1, self.threads):
            if swap_flag(&self.helpers[thread].is_asleep, False):
                PyThread_release_lock(self.helpers[thread].alarm)
