"""What folders of stored work share: one writer at a time, and files that are whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from tilefish.engine.errors import FileInUse, InputError, WriteError
from tilefish.engine.files import StrPath, system
from tilefish.engine.files.reading import cause_of

LOCK = ".lock"


def cannot_write(path: StrPath, error: OSError) -> WriteError:
    """The error to raise, in the system's words."""
    return WriteError(f"cannot write {path}: {cause_of(path, error)}")


@contextmanager
def locked_folder(path: StrPath, wait: bool = False) -> Iterator[None]:
    """Makes the folder, and keeps other writers out. The lock ends with us, however we end."""
    from filelock import FileLock, Timeout

    lock = FileLock(os.path.join(path, LOCK), blocking=wait)
    try:
        os.makedirs(path, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"{path} is in use by another run") from None
    except (FileExistsError, NotADirectoryError, FileNotFoundError):
        raise InputError(f"{os.fspath(path)!r} is not a folder") from None
    except OSError as error:
        raise cannot_write(path, error) from None
    try:
        yield
    finally:
        # A refused run leaves nothing behind. Whoever waits for the removed file sees that, and makes another.
        with suppress(OSError):
            os.remove(lock.lock_file)
        lock.release()


def replace_file(path: StrPath, parts: Iterable[str | bytes]) -> None:
    """The file is the old one or the new one, never a mixture."""
    draft = f"{path}.part"
    try:
        with open(draft, "wb") as file:
            file.writelines(part.encode(errors="replace") if isinstance(part, str) else part for part in parts)
            file.flush()
            os.fsync(file.fileno())
        system.replace(draft, path)
    except OSError as error:
        if system.is_held_open(path, error):
            raise FileInUse(f"cannot write {path}: another program has it open") from None
        raise cannot_write(path, error) from None
    finally:
        with suppress(OSError):
            os.remove(draft)
