"""What folders of stored work share: one writer at a time, and files that are whole and of a known format."""

import fcntl
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tilefish.arena.errors import WriteError
from tilefish.engine.errors import InputError
from tilefish.engine.text import StrPath, read_text


def cannot_write(path: StrPath, error: OSError) -> WriteError:
    return WriteError(f"cannot write {path}: {error.strerror}")


@contextmanager
def locked_folder(path: StrPath, wait: bool = False) -> Iterator[int]:
    """Makes the folder, keeps other writers out, and gives its descriptor. The lock ends with us, however we end."""
    try:
        os.makedirs(path, exist_ok=True)
        descriptor = os.open(path, os.O_RDONLY)
    except (FileExistsError, NotADirectoryError, FileNotFoundError):
        raise InputError(f"{os.fspath(path)!r} is not a folder") from None
    except OSError as error:
        raise cannot_write(path, error) from None
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path} is in use by another run") from None
        yield descriptor
    finally:
        os.close(descriptor)


def replace_file(path: StrPath, parts: Iterable[str | bytes]) -> None:
    """The file is the old one or the new one, never a mixture."""
    draft = f"{path}.part"
    try:
        with open(draft, "wb") as file:
            file.writelines(part.encode(errors="replace") if isinstance(part, str) else part for part in parts)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            os.remove(draft)


def json_object(text: str | bytes) -> dict[str, Any] | None:
    """None unless the text is one."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_versioned(path: str, max_bytes: int, version: int) -> dict[str, Any] | None:
    """A file's JSON object, or None if it is damaged. One of a later format is refused."""
    # Editors on Windows may leave these marks at either end.
    match stored := json_object(read_text(path, max_bytes).strip("\ufeff\x1a")):
        case {"version": int(found)} if found > version:
            raise InputError(f"{path} has format version {found}, but this Tilefish reads only {version}")
        case {"version": found} if found == version:
            return stored
    return None
