"""The lines of a large text file, however it was saved or packed, in bounded memory."""

import os
import re
from collections import deque
from collections.abc import Iterator

from tilefish.engine.errors import InputError
from tilefish.engine.files.packed import unpacked_blocks
from tilefish.engine.files.reading import decode, with_line_feeds

LONGEST_LINE = 1 << 20
BINARY_SAMPLE = 4096
STRAY = " \t\f\v\xa0\ufeff\u200b\x1a\0"  # blanks, the marks that joining files leaves, and the end of a C string

# NULs at the end of a line of text are a C string's; any others mark a binary file.
_BINARY = re.compile(r"\A\0|[^\0\r\n]\0++[^\r\n]|[^\0\t-~]\0\0")


def numbered_lines(path: str, max_bytes: int, max_lines: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number. The limits hold for the unpacked text."""
    if os.path.isfile(path):  # measured first, so that one past a limit is refused before the caller has kept any of it
        deque(_within_limits(path, max_bytes, max_lines), maxlen=0)
    number, pending = 0, ""
    for text in decode(_within_limits(path, max_bytes, max_lines)):
        text = pending + text
        if not number and _BINARY.search(text, 0, BINARY_SAMPLE):
            raise InputError(f"{path} is not text; binary books and databases, such as Polyglot's, are not read")
        held = "\r" if text.endswith("\r") else ""  # its line feed may be in the next block
        *lines, pending = with_line_feeds(text.removesuffix(held)).split("\n")
        pending += held
        for offset, line in enumerate([*lines, pending] if len(text) > LONGEST_LINE else [], number + 1):
            if len(line) > LONGEST_LINE:
                raise InputError(f"{path}, line {offset} is longer than the limit of {LONGEST_LINE:,} characters")
        for offset, line in enumerate(lines, number + 1):
            if line := line.strip(STRAY):
                yield offset, line
        number += len(lines)
    if pending := pending.strip(STRAY + "\r"):
        yield number + 1, pending


def in_file(path: str, error: InputError) -> InputError:
    """Puts the file's name before a message that begins with a line."""
    return InputError(f"{path}, {error}") if str(error).startswith("line ") else error


def _within_limits(path: str, max_bytes: int, max_lines: int) -> Iterator[bytes]:
    size = line_ends = 0
    for block in unpacked_blocks(path):
        size += len(block)
        line_ends += block.count(b"\n") or block.count(b"\r")
        if size > max_bytes:
            raise InputError(f"{path} holds more than the limit of {max_bytes:,} bytes of text")
        if line_ends > max_lines:
            raise InputError(f"{path} has more than the limit of {max_lines:,} lines")
        yield block
