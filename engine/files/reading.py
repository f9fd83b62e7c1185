"""Files that are read whole, and the one place where a user's bytes become text."""

import codecs
import os
from collections.abc import Iterable, Iterator

from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath

# Given every code page to choose from, the library takes Windows-1252 names for other alphabets.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def cannot_read(path: StrPath, error: Exception) -> InputError:
    """The error to raise, in the system's words where it has any."""
    return InputError(f"cannot read {os.fspath(path)}: {getattr(error, 'strerror', None) or error}")


def read_bytes(path: StrPath, limit: int) -> bytes:
    """A file of at most `limit` bytes."""
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise cannot_read(path, error) from error
    if len(data) > limit:
        raise InputError(f"{os.fspath(path)} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: StrPath, limit: int) -> str:
    """A user's file, however it was saved, with line feeds for line ends."""
    return with_line_feeds("".join(decode(path, [read_bytes(path, limit)])))


def read_package_text(path: StrPath) -> str:
    """A file that ships with Tilefish, and so is UTF-8."""
    try:
        with open(path, encoding="utf-8") as file:
            return file.read()
    except OSError as error:
        raise cannot_read(path, error) from error


def with_line_feeds(text: str) -> str:
    """Windows' and the old Macintosh's line ends become Unix's."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(path: StrPath, blocks: Iterable[bytes]) -> Iterator[str]:
    """The text of each block of a file. No letter may span two blocks."""
    from charset_normalizer import from_bytes

    previous = b""
    is_settled = False  # a long file's first accent may come at its very end
    for block in blocks:
        if not is_settled and not (previous and block.isascii()):
            match = from_bytes(previous + block, cp_isolation=ENCODINGS).best()
            if match is None:
                raise InputError(f"{os.fspath(path)} is not text in UTF-8, UTF-16 or Windows-1252")
            decoder = codecs.getincrementaldecoder(match.encoding)(errors="replace")
            is_settled = not block.isascii()
        previous = block
        yield decoder.decode(block)
