"""Tells when this process was not running, so that the time is not put down to an engine."""

import threading
import time
from collections import deque
from itertools import takewhile

BEAT_SECONDS = 0.02
SHORTEST_STALL = 0.005
SHORTEST_FREEZE = 0.5
BUSY_SHARE = 0.1  # with more of a processor than this, we were at work and the engines ran on
KEPT_STALLS = 10_000


class Heartbeat:
    """A thread that wakes often. A late beat is a stall; a long stall in which we did no work is a freeze.

    Times are `time.perf_counter`'s. Any thread may ask.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last = time.perf_counter(), time.time(), time.process_time()
        self._stalls: deque[tuple[float, float]] = deque(maxlen=KEPT_STALLS)  # from when until when
        self._freeze = float("-inf"), 0.0  # the latest one's end and length
        self._is_closed = False
        threading.Thread(target=self._keep_beating, name="heartbeat", daemon=True).start()

    def frozen_since(self, start: float) -> float:
        """The length of the latest freeze, or 0 if there was none since then."""
        self._beat()
        end, seconds = self._freeze
        return seconds if end > start else 0.0

    def stalls_between(self, start: float, end: float) -> list[tuple[float, float]]:
        """The stalls, cut to that span, the latest first."""
        self._beat()
        with self._lock:
            recent = list(takewhile(lambda stall: stall[1] > start, reversed(self._stalls)))
        return [(max(first, start), min(last, end)) for first, last in recent if first < end]

    def close(self) -> None:
        """Ends the thread."""
        self._is_closed = True

    def _keep_beating(self) -> None:
        while not self._is_closed:
            time.sleep(BEAT_SECONDS)
            self._beat()

    def _beat(self) -> None:
        """Whoever asks beats too, since after a freeze any thread may be the first to wake."""
        with self._lock:
            before, wall_before, work_before = self._last
            now, wall = time.perf_counter(), time.time()
            # On some systems the monotonic clock stands still while the machine sleeps.
            if (gap := max(now - before, wall - wall_before)) < BEAT_SECONDS:
                return
            work = time.process_time()
            self._last = now, wall, work
            if now - before > BEAT_SECONDS + SHORTEST_STALL:
                self._stalls.append((before + BEAT_SECONDS, now))
            if gap > SHORTEST_FREEZE and work - work_before < BUSY_SHARE * gap:
                self._freeze = now, gap
