"""The lines of a large text file, however it was saved or packed, in bounded memory."""

import codecs
import gzip
import os
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedIOBase
from typing import IO

from tilefish.engine.errors import InputError
from tilefish.engine.text import decode_line, guess_encoding

LONGEST_LINE = 1 << 20
CHUNK_BYTES = 1 << 18
BINARY_SAMPLE = 4096
STRAY = " \t\f\v\xa0\ufeff\u200b\x1a"  # blanks, and the marks that joining files leaves
OTHER_PACKINGS = {
    b"BZh9": "bzip2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"7z\xbc\xaf": "7-Zip",
    b"Rar!\x1a": "RAR",
}
DAMAGE = (EOFError, zlib.error, zipfile.BadZipFile, NotImplementedError, RuntimeError, ValueError)


def numbered_lines(path: str, max_bytes: int, max_lines: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number. The limits hold for the unpacked text."""
    if os.path.isfile(path):  # measured first, so that one past a limit is refused before the caller has kept any of it
        deque(_chunks(path, max_bytes, max_lines), maxlen=0)
    number, pending = 0, ""
    for text in _decoded(_chunks(path, max_bytes, max_lines)):
        text = pending + text
        held = "\r" if text.endswith("\r") else ""  # its line feed may be in the next chunk
        *lines, pending = text.removesuffix(held).replace("\r\n", "\n").replace("\r", "\n").split("\n")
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


def _decoded(chunks: Iterator[bytes]) -> Iterator[str]:
    first = next(chunks, b"")
    encoding = guess_encoding(first)
    if encoding != "utf-8-sig":
        decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        yield decoder.decode(first)
        yield from map(decoder.decode, chunks)
        return
    # Cut at line ends, so that no letter is cut in two; only a line that is bound to be refused is cut elsewhere.
    data = first
    for chunk in chunks:
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 or (len(data) if len(data) > LONGEST_LINE else 0)
        yield _decode_lines(data[:end])
        data = data[end:] + chunk
    yield _decode_lines(data)


def _decode_lines(data: bytes) -> str:
    """Files that were joined may be UTF-8 in one line and Latin-1 in the next."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return "".join(map(decode_line, data.splitlines(keepends=True)))


def _chunks(path: str, max_bytes: int, max_lines: int) -> Iterator[bytes]:
    size = line_ends = 0
    try:
        with ExitStack() as stack:
            file = _unpacked(path, stack)
            while chunk := file.read(CHUNK_BYTES):
                if not size:
                    _refuse_unless_text(path, chunk)
                size += len(chunk)
                line_ends += chunk.count(b"\n") or chunk.count(b"\r")
                if size > max_bytes:
                    raise InputError(f"{path} holds more than the limit of {max_bytes:,} bytes of text")
                if line_ends > max_lines:
                    raise InputError(f"{path} has more than the limit of {max_lines:,} lines")
                yield chunk
    except InputError:
        raise
    except (OSError, *DAMAGE) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def _refuse_unless_text(path: str, start: bytes) -> None:
    for mark, packing in OTHER_PACKINGS.items():
        if start.startswith(mark):
            raise InputError(f"{path} is packed with {packing}; unpack it, since only gzip and zip are read")
    if b"\0" in start[:BINARY_SAMPLE] and guess_encoding(start) == "utf-8-sig":
        raise InputError(f"{path} is not text; binary books and databases, such as Polyglot's, are not read")


def _unpacked(path: str, stack: ExitStack) -> IO[bytes] | BufferedIOBase:
    file = stack.enter_context(open(path, "rb"))  # noqa: SIM115
    start = file.peek(4)
    if start.startswith(b"\x1f\x8b"):
        return stack.enter_context(gzip.GzipFile(fileobj=file))
    if not start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return file
    archive = stack.enter_context(zipfile.ZipFile(file))
    members = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not name.rpartition("/")[2].startswith(".")  # macOS adds hidden files
    ]
    members = [name for name in members if name.lower().endswith((".pgn", ".epd", ".fen"))] or members
    if len(members) != 1:
        raise InputError(f"{path} must hold one file of games or positions, not {len(members)}")
    # Python unpacks the other methods a whole block at a time, however much that is.
    if archive.getinfo(members[0]).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{path} is not zipped in the usual way (Deflate); unpack it")
    return stack.enter_context(archive.open(members[0]))
