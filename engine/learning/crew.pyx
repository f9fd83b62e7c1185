"""Threads for jobs that take less time than waking a thread does.

Helpers watch for work for a moment before they sleep. Whoever is awake takes the shares that are open, so a job never
waits for a helper that is asleep, or that a fork has left behind.
"""

from cpython.pythread cimport (
    WAIT_LOCK, PyThread_acquire_lock, PyThread_allocate_lock, PyThread_free_lock, PyThread_release_lock,
)
from libc.stdlib cimport calloc, free

from tilefish.engine.core.control cimport load_flag, now, store_flag, swap_flag

cdef extern from "system.h" nogil:
    void tf_yield()

cdef enum:
    SHARES_A_THREAD = 8

cdef double WATCHING_SECONDS = 0.0002


cdef class Crew:
    """A subclass says what a job does to a range of items. Thread 0 calls `run`, and each other thread `serve`."""

    cdef int hire(self, int threads, int items) except -1:
        cdef int thread
        self.items, self.share_count = items, threads * SHARES_A_THREAD if threads > 1 else 1
        self.shares = <Share*>calloc(self.share_count, sizeof(Share))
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
        with nogil:
            while not load_flag(&self.is_dismissed):
                if self.take_shares(thread):
                    last_busy = now()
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

    cdef void run(self, int job) noexcept nogil:
        cdef int share
        self.job = job
        for share in range(self.share_count):
            self.shares[share].is_done = False
            store_flag(&self.shares[share].is_open, True)
        self.wake_helpers()
        self.take_shares(0)
        for share in range(self.share_count):
            while not load_flag(&self.shares[share].is_done):
                tf_yield()

    cdef void work(self, int job, int first, int end) noexcept nogil:
        pass

    cdef bint take_shares(self, int thread) noexcept nogil:
        """Its own first, whose items are in its cache; then the others', from their ends."""
        cdef int turn, share, first
        cdef bint took_any = False
        for turn in range(self.share_count):
            share = turn if turn < SHARES_A_THREAD else self.share_count - 1 + SHARES_A_THREAD - turn
            share = (share + thread * SHARES_A_THREAD) % self.share_count
            if load_flag(&self.shares[share].is_open) and swap_flag(&self.shares[share].is_open, False):
                first = self.items * share // self.share_count
                self.work(self.job, first, self.items * (share + 1) // self.share_count)
                store_flag(&self.shares[share].is_done, True)
                took_any = True
        return took_any

    cdef void wake_helpers(self) noexcept nogil:
        cdef int thread
        for thread in range(1, self.threads):
            if swap_flag(&self.helpers[thread].is_asleep, False):
                PyThread_release_lock(self.helpers[thread].alarm)
