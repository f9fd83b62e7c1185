"""The stop flag, deadline and node count that all threads of one piece of work share."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX

cdef extern from "system.h" nogil:
    double tf_seconds()


cdef double now() noexcept nogil:
    return tf_seconds()


cdef class Control:
    """Any thread may call its methods. While it is pondering, the time limit does not apply."""

    def __cinit__(self, bint pondering=False):
        self.made = self.clock_start = now()
        self.ponder_flag = pondering
        self.time_limit = INFINITY
        self.node_limit = INT64_MAX

    cdef bint charge(self, int64_t nodes) noexcept nogil:
        """Counts the nodes, and says whether to stop."""
        if add_count(&self.nodes, nodes) + nodes >= self.node_limit:
            store_flag(&self.stop_flag, True)
        elif not load_flag(&self.ponder_flag) and now() - self.clock_start >= self.time_limit:
            store_flag(&self.stop_flag, True)
        return load_flag(&self.stop_flag)

    def count(self, int64_t nodes):
        """Counts nodes for a search whose loop is in Python."""
        self.charge(nodes)

    def stop(self):
        """Asks the work to end soon."""
        store_flag(&self.stop_flag, True)

    def ponderhit(self):
        """Ends the pondering, and starts the clock."""
        if self.ponder_flag:
            self.clock_start = now()
            store_flag(&self.ponder_flag, False)

    @property
    def stopped(self):
        """Whether it was told to stop, or a limit is reached."""
        return self.charge(0)

    @property
    def elapsed(self):
        """Seconds since it was made."""
        return now() - self.made

    @property
    def clock_used(self):
        """Seconds that count against the time limit."""
        return 0.0 if self.ponder_flag else now() - self.clock_start
