"""Where Windows' files differ from POSIX's."""

import os
import sys
import time
from contextlib import suppress

from tilefish.engine.files import StrPath

if sys.platform == "win32":
    BINARY = os.O_BINARY  # for `os.open`, which would translate line ends
    REPLACING_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)

    def sync_folder(path: StrPath) -> None:
        """Windows cannot open a folder as a file, and NTFS journals its names."""

    def replace(draft: StrPath, path: StrPath) -> None:
        """A file that is open cannot be replaced, so a passing reader or a virus scanner is waited for."""
        for seconds in REPLACING_PAUSES:
            with suppress(PermissionError):
                return os.replace(draft, path)
            time.sleep(seconds)
        os.replace(draft, path)

    def is_held_open(path: StrPath, error: OSError) -> bool:
        """Whether `replace` failed only because another program has the file open."""
        return error.filename2 is not None and os.path.isfile(path) and os.access(path, os.W_OK)

else:
    BINARY = 0
    replace = os.replace

    def sync_folder(path: StrPath) -> None:
        """Puts the names of its files beyond the reach of a power cut."""
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

    def is_held_open(path: StrPath, error: OSError) -> bool:
        """Never the cause: a file that is open can be replaced."""
        return False
