"""The one lasting worker, and the order in which it answers. The reader adds tasks and never waits for them."""

import threading
from collections import deque
from collections.abc import Callable

from tilefish.engine.core.threads import Worker
from tilefish.engine.errors import InputError
from tilefish.protocol.pipes import write


class Task:
    """A short piece of work, which returns the lines that answer it, or None."""

    interruptible = False  # True for long work until it is stopped: `isready` overtakes it
    endless = False  # it would never finish unless stopped
    outlasts_quit = False
    answer_on_failure: str | None = None

    def __init__(self, work: Callable[[], str | None]) -> None:
        self.work = work

    def stop(self) -> None:
        """Asks the work to end soon, from any thread. It still gives its answer."""
        self.interruptible = False

    def ponderhit(self) -> None:
        """The opponent has played the expected move. Only a pondering search heeds it."""
        pass


class TaskQueue:
    """Runs tasks in order on one thread, and writes their answers. A task's error becomes a line too."""

    def __init__(self, describe_error: Callable[[str], str]) -> None:
        self.describe_error = describe_error
        self._changed = threading.Condition(threading.Lock())
        self._tasks: deque[Task] = deque()  # the first is under way
        self._unstopped: deque[Task] = deque()  # those of them that are interruptible
        self._closed = False
        self._worker = Worker(self._work)

    @property
    def idle(self) -> bool:
        """Whether every task has been done and answered."""
        return not self._tasks

    def add(self, task: Task) -> None:
        """Queues the task behind all others, without waiting."""
        with self._changed:
            self._tasks.append(task)
            if task.interruptible:
                self._unstopped.append(task)
            self._changed.notify()

    def do(self, work: Callable[[], str | None]) -> None:
        """Queues short work, which cannot be stopped."""
        self.add(Task(work))

    def say(self, text: str) -> None:
        """After all that was asked for before."""
        with self._changed:
            if self._tasks:
                self._tasks.append(Task(lambda: text))
            else:
                write(text)

    def say_promptly(self, text: str) -> None:
        """Ahead of the first search that has not been stopped, but behind all that comes before that."""
        with self._changed:
            place = self._tasks.index(self._unstopped[0]) if self._unstopped else len(self._tasks)
            if place:
                self._tasks.insert(place, Task(lambda: text))
            else:
                write(text)

    def stop(self, chosen: Callable[[Task], bool] = lambda task: True) -> None:
        """Stops the chosen ones among the interruptible tasks, whether running or queued."""
        with self._changed:
            for task in filter(chosen, self._unstopped):
                task.stop()
            self._unstopped = deque(task for task in self._unstopped if task.interruptible)

    def ponderhit(self) -> None:
        """Tells every task that has not been stopped."""
        with self._changed:
            for task in self._unstopped:
                task.ponderhit()

    def close(self) -> None:
        """Waits until every task is done."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._worker.result()

    def _work(self) -> None:
        while task := self._next():
            answer = self._attempt(task)
            # The task leaves and is answered in one step, so a manager that has read `bestmove` finds us idle.
            with self._changed:
                self._tasks.popleft()
                if self._unstopped and self._unstopped[0] is task:
                    self._unstopped.popleft()
                if answer:
                    write(answer)

    def _next(self) -> Task | None:
        with self._changed:
            while not (self._tasks or self._closed):
                self._changed.wait()
            return self._tasks[0] if self._tasks else None

    def _attempt(self, task: Task) -> str | None:
        work = task.work
        del task.work  # it may refer to its task, and the cycle would keep a whole game alive
        try:
            return work()
        except Exception as error:
            complaint = self.describe_error(cause_of(error))
            return f"{complaint}\n{task.answer_on_failure}" if task.answer_on_failure else complaint


def cause_of(error: Exception) -> str:
    """The engine lives on after any error, its own too: a manager would rather lose one game than hang."""
    if isinstance(error, InputError):
        return str(error)
    return "out of memory" if isinstance(error, MemoryError) else f"internal error: {error!r}"
