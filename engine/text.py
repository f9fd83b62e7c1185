"""Text files as people really save them."""

import codecs
import os

from tilefish.engine.errors import InputError

StrPath = str | os.PathLike[str]


def guess_encoding(start: bytes) -> str:
    """The Unicode encoding that a file's first bytes show. For `utf-8-sig`, fall back on `decode_line`."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2] and start[:2].strip(b"\0"):
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def decode_line(line: bytes) -> str:
    """UTF-8 where it is that, else Windows' form of Latin-1."""
    try:
        return line.decode("utf-8-sig")
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def decode_text(data: bytes) -> str:
    """The text, whatever its encoding, with line feeds for line ends."""
    encoding = guess_encoding(data)
    text = decode_line(data) if encoding == "utf-8-sig" else data.decode(encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: StrPath, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {os.fspath(path)}: {getattr(error, 'strerror', None) or error}") from error
    if len(data) > limit:
        raise InputError(f"{os.fspath(path)} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: StrPath, limit: int) -> str:
    return decode_text(read_bytes(path, limit))
