"""The engine's standard input and output, without Python's buffers: no line waits in one, and none is split."""

import os
import stat
import sys
import threading
from collections.abc import Iterator

from tilefish.protocol import system

MAX_LINE_BYTES = 16 << 20
LONGEST_MESSAGE = 1000
_CHUNK_BYTES = 1 << 16
_writing = threading.Lock()
_input, _output = 0, 1


def keep_private() -> None:
    """From now on what other code prints goes to standard error, and it reads an empty input."""
    global _input, _output
    if _output == 1:
        _input, _output = os.dup(0), os.dup(1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr


def prepare_to_read() -> None:
    """Call it before any thread waits for input while another works."""
    if system.READING_BLOCKS_IMPORTS:
        keep_private()


def shows_colour() -> bool:
    return not os.environ.get("NO_COLOR") and system.takes_colour(_output)


def read_lines() -> Iterator[str | None]:
    """Each line of the input, or None for one that is too long. A carriage return ends a line too, as UCI has it."""
    unfinished = bytearray()
    while chunk := _read():
        *lines, rest = chunk.replace(b"\r", b"\n").split(b"\n")
        for line in lines:
            yield _decode(unfinished + line)
            unfinished.clear()
        if len(unfinished) <= MAX_LINE_BYTES:
            unfinished += rest
    yield _decode(unfinished)


def _read() -> bytes:
    try:
        return system.read(_input, _CHUNK_BYTES)
    except OSError:
        return b""


def _decode(line: bytearray) -> str | None:
    return None if len(line) > MAX_LINE_BYTES else system.decode(line).lstrip("\ufeff")


def write(text: str) -> None:
    """One or more lines, given without the last line feed. Ends the process if nobody listens any more."""
    data = (text + "\n").encode("utf-8", "backslashreplace")
    with _writing:
        while data:
            try:
                data = data[system.write(_output, data) :]
            except OSError:
                os._exit(0)


def one_line(message: str) -> str:
    """A message that cannot be taken for more than one line, whatever a user's text in it holds."""
    shown = "".join(character if character.isprintable() else " " for character in message[:LONGEST_MESSAGE])
    return shown.strip() + ("..." if len(message) > LONGEST_MESSAGE else "")


def exit_when_output_closes() -> None:
    """A long count or search may write nothing for hours, and must not outlive its manager."""
    try:
        mode = os.fstat(_output).st_mode
    except OSError:
        os._exit(0)
    if stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode):
        threading.Thread(target=_watch_output, daemon=True).start()


def _watch_output() -> None:
    if system.wait_for_hang_up(_output):
        os._exit(0)
