"""Where command lines, programs, cores and the limit on open files differ between Windows and POSIX."""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

from tilefish.engine.errors import InputError

if sys.platform == "win32":
    import psutil

    ESCAPE = ""  # a backslash is part of a path
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)
    HOW_TO_RUN = "name its interpreter in cmd"
    PROGRAM_SUFFIXES = (".exe", ".com", ".bat", ".cmd")

    def program_at(path: str) -> str | None:
        """The file that runs by this path, whose suffix may be left out."""
        names = [path] if path.lower().endswith(PROGRAM_SUFFIXES) else [path + suffix for suffix in PROGRAM_SUFFIXES]
        return next(filter(os.path.isfile, names), None)

    def installed_program(name: str) -> str | None:
        """From the PATH alone, where `shutil.which` would try the current folder first."""
        return next(filter(None, (program_at(os.path.join(folder, name)) for folder in os.get_exec_path())), None)

    def cores_to_share() -> list[int]:
        """Those that we may run on. Windows numbers those that share their hardware side by side."""
        return psutil.Process().cpu_affinity()

    def allow_open_files(needed: int) -> None:
        """Windows' limit is in the millions."""

else:
    import resource

    ESCAPE = "\\"
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    HOW_TO_RUN = "run chmod +x on it, or name its interpreter in cmd"
    GAMES_FOLDER = "/usr/games"  # Debian's place for chess engines, which is often not on the PATH

    def program_at(path: str) -> str | None:
        """The path, if it can be run."""
        return shutil.which(path)

    def installed_program(name: str) -> str | None:
        return shutil.which(name) or shutil.which(name, path=GAMES_FOLDER)

    def cores_to_share() -> list[int]:
        """Those that we may run on, with those that share their hardware side by side. macOS lends none."""
        return sorted(os.sched_getaffinity(0), key=_physical_core) if hasattr(os, "sched_setaffinity") else []

    def _physical_core(core: int) -> int:
        with suppress(OSError, ValueError):
            siblings = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list").read_text()
            return int(siblings.replace("-", ",").split(",")[0])
        return core

    def allow_open_files(needed: int) -> None:
        """The usual soft limit, of 256 or 1,024, is too low for a large machine's games."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if hard != resource.RLIM_INFINITY and hard < needed:
            raise InputError(
                f"so many games at once need {needed:,} open files, but the system allows {hard:,}; "
                "lower --concurrency, or raise 'ulimit -n'"
            )
        # An engine that is starting holds both ends of its pipes.
        ample = 2 * needed if hard == resource.RLIM_INFINITY else min(2 * needed, hard)
        if soft != resource.RLIM_INFINITY and soft < ample:
            with suppress(ValueError, OSError):  # macOS has a lower ceiling than the one it states
                resource.setrlimit(resource.RLIMIT_NOFILE, (ample, hard))
