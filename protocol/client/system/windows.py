"""A program in a job object, which Windows ends when our handle to it closes, however we went.

Its pipes are overlapped, since no others can be waited on. The methods are those of `posix.Child`.
"""

import _winapi
import subprocess
import sys
from asyncio.windows_utils import Popen  # type: ignore[attr-defined, unused-ignore]
from collections.abc import Sequence
from contextlib import suppress
from math import ceil

import psutil
import pywintypes
import win32job

assert sys.platform == "win32"

CHUNK_BYTES = 1 << 16
CREATE_SUSPENDED = 0x4
ERROR_IO_INCOMPLETE = 996
STOP_STATUSES = (
    130,  # Ctrl-C, by the shells' custom
    0x40010004,  # the session is ending
    0xC000013A,  # Ctrl-C, or a closed console
    0xC000026B,  # it could not start, since Windows is shutting down
)
FAULTS = {
    0xC0000005: "access violation",
    0xC000001D: "illegal instruction",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL is missing",
    0xC000013A: "Ctrl-C",
}


def is_from_outside(status: int | None) -> bool:
    """Whether an exit status tells of Ctrl-C or a shutdown. Task Manager leaves 1, like any program that fails."""
    return status in STOP_STATUSES


def describe_status(status: int) -> str:
    number = f"0x{status:08X}" if status >> 30 else str(status)
    return f"exited with status {number}" + (f" ({FAULTS[status]})" if status in FAULTS else "")


class _Reader:
    """Keeps one read of a pipe under way."""

    def __init__(self, handle: int) -> None:
        self._handle = handle
        self._read: _winapi.Overlapped | None = None
        self.data, self.has_ended = b"", False

    def advance(self) -> int | None:
        """Takes in what has come. Returns the event to wait for, or None if there is data or an end."""
        while not (self.data or self.has_ended):
            try:
                self._read = self._read or _winapi.ReadFile(self._handle, CHUNK_BYTES, overlapped=True)[0]
                if self._read.GetOverlappedResult(False)[1] == ERROR_IO_INCOMPLETE:
                    return self._read.event
                # Empty if the program wrote no bytes, or if the thread that began the read has ended.
                self.data, self._read = self._read.getbuffer() or b"", None
            except OSError:
                self.has_ended = True
        return None

    def take(self) -> bytes:
        self.advance()
        data, self.data = self.data, b""
        return data

    def cancel(self) -> None:
        _cancel(self._read)


def _cancel(operation: "_winapi.Overlapped | None") -> None:
    if operation:
        with suppress(OSError):
            operation.cancel()
            operation.GetOverlappedResult(True)


class Child:
    """Only `ready` waits. One thread at a time reads, and one writes."""

    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        self._job = win32job.CreateJobObject(None, "")
        limits = win32job.QueryInformationJobObject(self._job, win32job.JobObjectExtendedLimitInformation)
        # Without the second, a crash would wait for someone to close its dialog.
        limits["BasicLimitInformation"]["LimitFlags"] = (
            win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        )
        win32job.SetInformationJobObject(self._job, win32job.JobObjectExtendedLimitInformation, limits)
        # Suspended, so that it starts no child before it is in the job. A console of its own hears no Ctrl-C of ours.
        flags, pipe = CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW, subprocess.PIPE
        popen = Popen(list(command), stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, creationflags=flags)
        self.popen = popen
        self._pipes = [pipe for pipe in (popen.stdin, popen.stdout, popen.stderr) if pipe]
        self._stdin, stdout, stderr = (pipe.fileno() for pipe in self._pipes)
        self._output, self._errors = _Reader(stdout), _Reader(stderr)
        self._write: _winapi.Overlapped | None = None
        try:
            win32job.AssignProcessToJobObject(self._job, int(popen._handle))  # type: ignore[attr-defined]
            psutil.Process(popen.pid).resume()
        except BaseException as error:
            popen.kill()
            self.close()
            if isinstance(error, psutil.Error | pywintypes.error):
                raise OSError(str(error)) from error
            raise

    def write(self, data: bytes) -> int:
        """All of it is taken, or none while an earlier write is under way. A closed pipe takes all."""
        with suppress(OSError):
            if self._write and self._write.GetOverlappedResult(False)[1] == ERROR_IO_INCOMPLETE:
                return 0
            self._write = _winapi.WriteFile(self._stdin, data, overlapped=True)[0]
        return len(data)

    def ready(self, seconds: float) -> tuple[bool, bool]:
        """Whether the output can be read, and standard error. Waits at most that long for either."""
        output, errors = self._output.advance(), self._errors.advance()
        if output and not self._errors.data:
            with suppress(InterruptedError):  # by a Ctrl-C whose handler has only noted it
                _winapi.WaitForMultipleObjects([*filter(None, (output, errors))], False, ceil(seconds * 1000))
            output = self._output.advance()
            self._errors.advance()
        return output is None, bool(self._errors.data)

    def read_output(self) -> bytes:
        """Call it when that is ready. Empty at its end."""
        return self._output.take()

    def read_errors(self) -> bytes:
        """What has come, if anything. A read that was under way may have ended with the first few bytes."""
        return self._errors.take() + self._errors.take()

    def was_paused(self) -> bool:
        """Windows keeps no record of that."""
        return False

    def is_paused(self) -> bool:
        """Whether the program, or any that it has started, is suspended."""
        with suppress(psutil.Error):
            return any(process.status() == psutil.STATUS_STOPPED for process in self._processes())
        return False

    def keep_to(self, cores: Sequence[int]) -> None:
        """The program and its descendants; later ones inherit it."""
        for process in self._processes():
            with suppress(psutil.Error):  # it has just ended
                process.cpu_affinity(list(cores))

    def close_input(self) -> None:
        """It may be called again."""
        _cancel(self._write)
        self._write = None
        self._pipes[0].close()

    def kill(self) -> None:
        """With its children. Call it once."""
        win32job.TerminateJobObject(self._job, 1)

    def close(self) -> None:
        """Call it last."""
        self._output.cancel()
        self._errors.cancel()
        for pipe in self._pipes:
            pipe.close()
        self._job.Close()

    def _processes(self) -> list[psutil.Process]:
        found = []
        for pid in win32job.QueryInformationJobObject(self._job, win32job.JobObjectBasicProcessIdList):
            with suppress(psutil.Error):
                found.append(psutil.Process(pid))
        return found
