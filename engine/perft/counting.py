"""Perft: shares the tree out among threads and adds their counts up."""

from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import TypeVar

from tilefish.engine.core.control import Control
from tilefish.engine.core.memory import Block
from tilefish.engine.core.position import Position
from tilefish.engine.core.threads import MAX_THREADS, Worker, interruptibly
from tilefish.engine.errors import InputError, check_range
from tilefish.engine.perft.recursion import Counter

MAX_DEPTH = 100
MAX_HASH_MB = 1 << 20
TASKS_PER_THREAD = 50  # enough that all threads finish together; many more, and they would queue for the GIL
MOST_PARTS = 4  # into which the moves after one path are divided
SMALLEST_TASK_DEPTH = 4

T = TypeVar("T")
Path = tuple[int, ...]
Progress = Callable[[int, int], None]


class Stopped(Exception):
    """The count was stopped, and has no total."""


class Perft:
    """Counts any number of positions, sharing one table, until it is stopped.

    With `plain` it lists and makes every move with the search's own code, and uses no table. With `bulk` it makes
    all but the last ply's, which it counts, as most other programs do.
    """

    def __init__(self, threads: int = 1, hash_mb: int = 0, plain: bool = False, bulk: bool = False) -> None:
        self._threads = check_range("threads", threads, 1, MAX_THREADS)
        self._wanted_tasks = TASKS_PER_THREAD * threads
        self._table = Block(hash_mb) if check_range("hash", hash_mb, 0, MAX_HASH_MB) and not plain else None
        self._counted_plies = 0 if plain else 1 if bulk else 3
        self._control = Control()

    def stop(self) -> None:
        """From any thread, before or during a count, which then raises `Stopped`."""
        self._control.stop()

    def count(self, position: Position, depth: int, progress: Progress | None = None) -> int:
        """The number of sequences of exactly `depth` legal plies."""
        return 1 if depth == 0 else sum(self.divide(position, depth, progress).values())

    def divide(self, position: Position, depth: int, progress: Progress | None = None) -> dict[int, int]:
        """The count below each move, by its code. `progress` hears, on any thread, of the parts done and in all."""
        if check_range("depth", depth, 0, MAX_DEPTH) == 0:
            return {}
        root = position.clone()
        try:
            counts = interruptibly(lambda: self._divide(root, depth, progress), self.stop)
        except OverflowError:
            raise InputError(f"at depth {depth} one branch's count does not fit in 64 bits") from None
        if self._control.stopped:
            raise Stopped
        return counts

    def _divide(self, root: Position, depth: int, progress: Progress | None) -> dict[int, int]:
        paths = self._split(root, depth)
        below = depth - len(paths[0]) if paths else 0
        parts = min(-(-self._wanted_tasks // len(paths)), MOST_PARTS) if below >= SMALLEST_TASK_DEPTH else 1
        waiting = deque(product(paths, range(parts)))
        counted: list[tuple[int, int]] = []

        def work() -> None:
            position = root.clone()
            counter = Counter(position, self._control, self._table, self._counted_plies)
            while not self._control.stopped:
                try:
                    path, part = waiting.popleft()
                except IndexError:
                    return
                try:
                    count = _after(position, path, partial(counter.count, below, part, parts))
                except OverflowError:
                    self.stop()
                    raise
                counted.append((path[0], count))
                if progress and not self._control.stopped:
                    progress(len(counted), len(paths) * parts)

        helpers = [Worker(work) for _ in range(min(self._threads, len(waiting)) - 1)]
        work()
        for helper in helpers:
            helper.result()
        counts = dict.fromkeys(root.move_codes(), 0)
        for code, count in counted:
            counts[code] += count
        return counts

    def _split(self, root: Position, depth: int) -> list[Path]:
        """All sequences of moves of one length, at least one ply."""
        paths: list[Path] = [(code,) for code in root.move_codes()]
        while 0 < len(paths) * MOST_PARTS < self._wanted_tasks and depth - len(paths[0]) > SMALLEST_TASK_DEPTH:
            paths = [(*path, code) for path in paths for code in _after(root, path, root.move_codes)]
        return paths


def _after(position: Position, path: Path, ask: Callable[[], T]) -> T:
    for code in path:
        position.play(code)
    answer = ask()
    for _ in path:
        position.take_back()
    return answer
