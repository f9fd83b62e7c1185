"""Where an engine's Ctrl-C, input and output differ between Windows and POSIX."""

import os
import signal
import sys
import threading
import time

INTERRUPTED = 130
WATCH_SECONDS = 0.25

if sys.platform == "win32":
    # While a thread waits on standard input, the loading of any library that looks at it waits too.
    READING_BLOCKS_IMPORTS = True
    _LOCAL_PIPE_INFORMATION, _STATE_FIELD, _CLOSING = 24, 8, 4
    _ESCAPE_CODES = 0x4

    def exit_on_ctrl_c() -> None:
        """A Python handler would wait for the next line, but the byte that announces it comes at once."""
        announced, announce = os.pipe()

        def wait() -> None:
            os.read(announced, 1)
            os._exit(INTERRUPTED)

        signal.set_wakeup_fd(announce)
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: os._exit(INTERRUPTED))
        threading.Thread(target=wait, daemon=True).start()

    def read(descriptor: int, size: int) -> bytes:
        """Unlike `os.read`, it gives UTF-8 from a console."""
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.read(size)

    def write(descriptor: int, data: bytes) -> int:
        """Unlike `os.write`, it shows UTF-8 on a console."""
        with open(descriptor, "wb", buffering=0, closefd=False) as file:
            return file.write(data)

    def decode(line: bytearray) -> str:
        """Older GUIs send a file's name in the system's code page."""
        try:
            return line.decode()
        except UnicodeDecodeError:
            return line.decode("mbcs", "replace")

    def wait_for_hang_up(descriptor: int) -> bool:
        """True once the pipe has no reader; False if that cannot be told."""
        time.sleep(WATCH_SECONDS)  # so that the import is no part of start-up
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))
        status, fields = (ctypes.c_void_p * 2)(), (ctypes.c_uint32 * 10)()
        query = ctypes.windll.ntdll.NtQueryInformationFile
        while query(handle, status, fields, ctypes.sizeof(fields), _LOCAL_PIPE_INFORMATION) == 0:
            if fields[_STATE_FIELD] == _CLOSING:
                return True
            time.sleep(WATCH_SECONDS)
        return False

    def takes_colour(descriptor: int) -> bool:
        """Whether it is a terminal. A console obeys colour codes only once it has been asked to."""
        if not os.isatty(descriptor):
            return False
        import ctypes
        import msvcrt

        handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_uint32()
        kernel = ctypes.windll.kernel32
        return bool(
            kernel.GetConsoleMode(handle, ctypes.byref(mode))
            and kernel.SetConsoleMode(handle, mode.value | _ESCAPE_CODES)
        )

else:
    import select

    READING_BLOCKS_IMPORTS = False
    takes_colour = os.isatty

    def exit_on_ctrl_c() -> None:
        """Call it before any other thread starts, so that all inherit the mask.

        A Python handler would not do: it misses a signal that comes just before the reader blocks.
        """

        def wait() -> None:
            signal.sigwait([signal.SIGINT])
            os._exit(INTERRUPTED)

        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        # A shell starts a background job with the signal ignored, and some systems then never deliver it.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        threading.Thread(target=wait, daemon=True).start()

    def read(descriptor: int, size: int) -> bytes:
        """It waits even if the manager has made the pipe non-blocking."""
        while True:
            try:
                return os.read(descriptor, size)
            except BlockingIOError:
                select.select([descriptor], [], [])

    def write(descriptor: int, data: bytes) -> int:
        """It waits likewise, until some of the data has gone."""
        while True:
            try:
                return os.write(descriptor, data)
            except BlockingIOError:
                select.select([], [descriptor], [])

    def decode(line: bytearray) -> str:
        """With surrogateescape, a file's name that is not UTF-8 still opens its file."""
        return line.decode("utf-8", "surrogateescape")

    def wait_for_hang_up(descriptor: int) -> bool:
        """True once the pipe has no reader; False if that cannot be told."""
        poller = select.poll()
        poller.register(descriptor, select.POLLHUP)  # macOS watches only a descriptor of which something is asked
        while not (found := poller.poll()):
            time.sleep(WATCH_SECONDS)
        return bool(found[0][1] & (select.POLLERR | select.POLLHUP))
