"""The bytes of a large file, which may be packed with gzip, bzip2, xz, zstd or zip."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

from tilefish.engine.errors import InputError
from tilefish.engine.files.reading import cannot_read
from tilefish.engine.files.system import BINARY

BLOCK_BYTES = 1 << 18
WIDEST_LETTER = 4
OTHER_PACKINGS = {b"7z\xbc\xaf": "7-Zip", b"Rar!\x1a": "RAR"}


def unpacked_blocks(path: str) -> Iterator[bytes]:
    """Each block ends in four ASCII bytes if any are near, so that in no encoding is a letter cut in two."""
    try:
        with ExitStack() as stack:
            file = _open(path, stack)
            while block := bytearray(file.read(BLOCK_BYTES)):
                while len(block) < 2 * BLOCK_BYTES and not block[-WIDEST_LETTER:].isascii():
                    if not (more := file.read(WIDEST_LETTER)):
                        break
                    block += more
                yield bytes(block)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each unpacker that xopen may choose has errors of its own
        raise cannot_read(path, error) from None


def _open(path: str, stack: ExitStack) -> IO[bytes]:
    from xopen import xopen

    # Opened by number, so that xopen goes by what the file holds: a download may be unpacked and keep its name.
    descriptor = os.open(path, os.O_RDONLY | BINARY)
    stack.callback(os.close, descriptor)
    file = stack.enter_context(open(descriptor, "rb", closefd=False))  # noqa: SIM115
    start = file.peek()
    for mark, packing in OTHER_PACKINGS.items():
        if start.startswith(mark):
            raise InputError(f"{path} is packed with {packing}; unpack it")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        archive = stack.enter_context(zipfile.ZipFile(file))
        return stack.enter_context(archive.open(_only_member(path, archive)))
    return stack.enter_context(xopen(file, "rb", threads=0))


def _only_member(path: str, archive: zipfile.ZipFile) -> str:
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
    return members[0]
