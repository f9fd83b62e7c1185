"""Times an engine's moves, and tells its own time from what a busy machine added."""

from time import perf_counter

from tilefish.arena.engines.heartbeat import BEAT_SECONDS, Heartbeat
from tilefish.protocol.client.process import Process
from tilefish.protocol.client.scheduling import seconds_queued, threads_of

WATCHED_THREADS = 8
READING_SECONDS = 0.02  # for which a reading of the waits stays good; it costs as much as a quick move


class Stopwatch:
    """For one engine, in one game."""

    def __init__(self, process: Process, heartbeat: Heartbeat) -> None:
        self._process, self._heartbeat = process, heartbeat
        self._threads: list[str] | None = None
        self._queued: list[float] = []
        self._own_queued = self._start = 0.0
        self._read_at = float("-inf")

    def start(self, command: str) -> None:
        """Sends the command that starts the engine's time."""
        if self._threads is None:
            self._threads = threads_of(self._process.pid)[:WATCHED_THREADS]
        if perf_counter() - self._read_at > READING_SECONDS:
            self._read_at = perf_counter()
            self._queued, self._own_queued = list(map(seconds_queued, self._threads)), seconds_queued()
        self._process.send(command)
        self._start = perf_counter()

    def seconds(self) -> float:
        """Until the engine's latest line came. A stall of ours during which it may have lain unread is left out."""
        end = self._process.heard_at
        stalls = self._heartbeat.stalls_between(self._start, end)
        if stalls and stalls[0][1] > end - BEAT_SECONDS:
            end = stalls[0][0]
        return max(end - self._start, 0.0)

    def least_seconds(self, end: float) -> float:
        """What the engine has surely used by then: less all our stalls, and its own waiting for a processor."""
        stalled = sum(last - first for first, last in self._heartbeat.stalls_between(self._start, end))
        waits = [seconds_queued(thread) - then for thread, then in zip(self._threads or (), self._queued, strict=True)]
        return max(end - self._start - max(stalled, seconds_queued() - self._own_queued) - max([0.0, *waits]), 0.0)
