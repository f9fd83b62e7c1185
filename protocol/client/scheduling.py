"""What the system's scheduler has done to a program, as Linux's /proc tells it. Elsewhere nothing is known."""

import os
import sys

IS_TOLD = sys.platform == "linux"


def threads_of(pid: int) -> list[str]:
    """The folder of each thread of a process and its descendants, since an engine may stand behind a script."""
    folders, processes = [], [pid] if IS_TOLD else []
    while processes:
        tasks = f"/proc/{processes.pop()}/task"
        try:
            threads = [f"{tasks}/{thread}" for thread in os.listdir(tasks)]
        except OSError:
            continue
        folders += threads
        processes += [int(child) for thread in threads for child in _read(f"{thread}/children").split()]
    return folders


def is_stopped(thread: str) -> bool:
    """Whether a signal or a debugger holds the thread."""
    return _read(f"{thread}/stat").rpartition(b") ")[2][:1] in (b"T", b"t")


def seconds_queued(thread: str = "/proc/thread-self") -> float:
    """How long in all the thread has been ready to run, with no processor free for it."""
    fields = _read(f"{thread}/schedstat").split() if IS_TOLD else []
    return int(fields[1]) / 1e9 if fields else 0.0


def _read(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            return os.read(descriptor, 4096)
        finally:
            os.close(descriptor)
    except OSError:
        return b""
