"""Files that grow a line at a time, and survive a kill at any moment."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import count

from tilefish.arena.game_record import GameRecord
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.lines import LONGEST_LINE
from tilefish.engine.files.stored import json_object
from tilefish.engine.files.system import BINARY
from tilefish.engine.files.writing import cannot_write

LONGEST_RECORD = 16 * LONGEST_LINE


class Appender:
    """Each `append` is in the system's hands when it returns, so a kill cannot lose it."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            self._descriptor = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT | BINARY, 0o666)
        except OSError as error:
            raise cannot_write(path, error) from None
        self._size = os.fstat(self._descriptor).st_size

    def append(self, text: str) -> None:
        """Writes all of the text, or none of it and raises WriteError."""
        data = rest = text.encode()
        try:
            while rest:
                rest = rest[os.write(self._descriptor, rest) :]
        except OSError as error:
            with suppress(OSError):
                os.ftruncate(self._descriptor, self._size)
            raise cannot_write(self.path, error) from None
        self._size += len(data)

    def sync(self) -> None:
        """Puts what was appended beyond the reach of a power cut."""
        try:
            os.fsync(self._descriptor)
        except OSError as error:
            raise cannot_write(self.path, error) from None

    def close(self) -> None:
        """Does not sync."""
        os.close(self._descriptor)


def stored_lines(path: str) -> Iterator[tuple[int, str, bool]]:
    """Each line that is not blank, with its number and whether it was written to its end."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        for number in count(1):
            line = file.readline(LONGEST_RECORD)
            if len(line) == LONGEST_RECORD:
                raise InputError(f"{path}, line {number} is longer than the limit of {LONGEST_RECORD:,} bytes")
            if not line:
                return
            if line.strip():
                yield number, _decode(line).strip(), line.endswith(b"\n")


def _decode(line: bytes) -> str:
    """Only Tilefish writes these files, but an editor may have put a byte-order mark in front."""
    return line.decode("utf-8-sig", errors="replace")


def repair_last_line(path: str, is_complete: Callable[[str], bool]) -> None:
    """A last line with no line feed is given one if that is all it lacks, and else removed."""
    if not os.path.isfile(path):
        return
    try:
        with open(path, "r+b") as file:
            file.seek(max(os.path.getsize(path) - 1, 0))
            if file.read() in (b"", b"\n"):
                return
            file.seek(max(file.tell() - LONGEST_RECORD, 0))
            last = file.read().rpartition(b"\n")[2]
            if is_complete(_decode(last)):
                file.write(b"\n")
            else:
                file.truncate(file.tell() - len(last))
    except OSError as error:
        raise cannot_write(path, error) from None


def is_record(line: str) -> bool:
    try:
        GameRecord.from_line(line)
    except InputError:
        return False
    return True


def _is_cut_short(line: str) -> bool:
    """As a kill leaves it, rather than an editor: whatever else is wrong, games might be lost with it."""
    return json_object(line) is None and "\r" not in line


def read_journal(path: str, names: Collection[str] | None = None) -> Iterator[GameRecord]:
    """A last line that was cut short is left out. Any other damage is refused, since a game would go missing."""
    numbers = set()
    for line_number, line, is_whole in stored_lines(path):
        try:
            game = GameRecord.from_line(line)
            if game.number in numbers:
                raise InputError(f"game {game.number} stands twice")
            for name in (game.white, game.black):
                if names is not None and name not in names:
                    raise InputError(f"{quoted(name)} does not play in this run")
        except InputError as error:
            if not is_whole and _is_cut_short(line):
                return
            raise InputError(f"{path}, line {line_number}: {error}; remove the line to go on") from None
        numbers.add(game.number)
        yield game
