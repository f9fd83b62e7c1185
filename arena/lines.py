"""The lines of a large text file, however it was saved or packed, in bounded memory."""

import codecs
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedIOBase
from typing import IO

from tilefish.engine.errors import InputError
from tilefish.engine.text import decode_line, guess_encoding

LONGEST_LINE = 1 << 20
CHUNK_BYTES = 1 << 18
STRAY = " \t\f\v\xa0\ufeff\u200b\x1a"  # blanks, and the marks that joining files leaves
DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError, RuntimeError, ValueError)


def numbered_lines(path: str, max_bytes: int, max_lines: int) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, stripped, with its number. The limits hold for the unpacked text."""
    number, pending = 0, ""
    for text in _decoded(path, max_bytes):
        text = pending + text
        held = "\r" if text.endswith("\r") else ""  # its line feed may be in the next chunk
        *lines, pending = text.removesuffix(held).replace("\r\n", "\n").replace("\r", "\n").split("\n")
        pending += held
        if len(pending) > LONGEST_LINE:
            raise InputError(f"{path}, line {number + len(lines) + 1} is longer than {LONGEST_LINE:,} characters")
        if number + len(lines) > max_lines:
            raise InputError(f"{path} has more than the limit of {max_lines:,} lines")
        for offset, line in enumerate(lines, number + 1):
            if line := line.strip(STRAY):
                yield offset, line
        number += len(lines)
    if pending := pending.strip(STRAY + "\r"):
        yield number + 1, pending


def in_file(path: str, error: InputError) -> InputError:
    """Puts the file's name before a message that begins with a line."""
    return InputError(f"{path}, {error}") if str(error).startswith("line ") else error


def _decoded(path: str, max_bytes: int) -> Iterator[str]:
    chunks = _chunks(path, max_bytes)
    first = next(chunks, b"")
    encoding = guess_encoding(first)
    if encoding != "utf-8-sig":
        decoder = codecs.getincrementaldecoder(encoding)(errors="replace")
        yield decoder.decode(first)
        yield from map(decoder.decode, chunks)
        return
    # UTF-8 or Latin-1: cut at line ends, so that no letter is cut in two.
    data = first
    for chunk in chunks:
        end = max(data.rfind(b"\n"), data.rfind(b"\r")) + 1 or len(data)
        yield decode_line(data[:end])
        data = data[end:] + chunk
    yield decode_line(data)


def _chunks(path: str, max_bytes: int) -> Iterator[bytes]:
    size = 0
    try:
        with ExitStack() as stack:
            file = _unpacked(path, stack)
            while chunk := file.read(CHUNK_BYTES):
                size += len(chunk)
                if size > max_bytes:
                    raise InputError(f"{path} holds more than the limit of {max_bytes:,} bytes of text")
                yield chunk
    except InputError:
        raise
    except (OSError, *DAMAGE) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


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
    return stack.enter_context(archive.open(members[0]))
