"""Files that are read whole, and the one place where a user's bytes become text."""

import codecs
import errno
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath

UTF_8, LEGACY = "utf_8", "cp1252"
MARKED = ("utf_16", "utf_32")  # the library takes these only with a byte-order mark
UNMARKED = ("utf_16_le", "utf_16_be")
SAMPLE_BYTES = 4096
REMEMBERED_LINE_BYTES = 200


def cause_of(path: StrPath, error: Exception) -> str:
    """In the system's words where it has any. Windows says of a folder only that permission is denied."""
    if isinstance(error, PermissionError) and os.path.isdir(path) and os.access(path, os.R_OK | os.W_OK):
        return os.strerror(errno.EISDIR)
    return getattr(error, "strerror", None) or str(error)


def cannot_read(path: StrPath, error: Exception) -> InputError:
    """The error to raise."""
    return InputError(f"cannot read {os.fspath(path)}: {cause_of(path, error)}")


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
    return with_line_feeds("".join(decode([read_bytes(path, limit)]))).removeprefix("\ufeff")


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


def decode(blocks: Iterable[bytes]) -> Iterator[str]:
    """The text of each block of a file, with U+FFFD for a byte that means nothing. No letter may span two blocks."""
    blocks = iter(blocks)
    first = next(blocks, b"")
    # Offered UTF-16 for bytes that cannot be that, the library takes `tc="1+0.1"` for Chinese.
    candidates = (*MARKED, *UNMARKED, UTF_8, LEGACY) if b"\0" in first[:SAMPLE_BYTES] else MARKED
    encoding = _encoding_of(first[: len(first) // 2 * 2], candidates)
    is_wide = encoding in (*MARKED, *UNMARKED)
    decoder = codecs.getincrementaldecoder(encoding)(errors="replace").decode if is_wide else _decode_lines
    return map(decoder, chain([first], blocks))


def _decode_lines(block: bytes) -> str:
    """Files that were joined may be UTF-8 in one line and Windows-1252 in the next."""
    if block.isascii() or _encoding_of(block, (UTF_8,)) == UTF_8:
        return block.decode()
    return "".join(
        line.decode() if line.isascii() else (_decode_short if len(line) < REMEMBERED_LINE_BYTES else _decode)(line)
        for line in block.splitlines(keepends=True)
    )


def _decode(line: bytes) -> str:
    return line.decode(_encoding_of(line, (UTF_8,)), errors="replace")


_decode_short = lru_cache(4096)(_decode)  # the same players' names come again and again


def _encoding_of(data: bytes, candidates: Sequence[str]) -> str:
    """The likeliest candidate that fits, or else Windows-1252."""
    from charset_normalizer import from_bytes

    # No threshold, since the library takes FENs and annotated moves for noise.
    match = from_bytes(data, cp_isolation=list(candidates), threshold=math.inf).best()
    return match.encoding if match else LEGACY
