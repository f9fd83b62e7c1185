"""`--watch`: a run's live page, served by a process of its own at the lowest priority."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory

import click

from tilefish.arena.flags import Flags
from tilefish.arena.records.stored_run import RUN
from tilefish.cli import serving, system
from tilefish.engine.errors import RunError
from tilefish.engine.game import Game

POLL_SECONDS = 0.1
ENDING_SECONDS = 10  # for the page's server to end by itself

watch_option = click.option("--watch", is_flag=True, help="Follow the games and the standings in a browser.")


@contextmanager
def watched(game: Game, flags: Flags) -> Iterator[Flags]:
    """The flags to play by. The page reads the run's folder, so with no --out there is a temporary one."""
    if not flags["watch"]:
        yield flags
        return
    serving.require_web_extra("--watch")
    with ExitStack() as stack:
        folder = flags["out"]
        if is_temporary := folder is None:
            folder = stack.enter_context(TemporaryDirectory(prefix="tilefish-", ignore_cleanup_errors=True))
        address = stack.enter_context(_served(game, folder, is_temporary))
        click.echo(f"The run is at {address}", err=True)
        has_ended = threading.Event()
        stack.callback(has_ended.set)
        opening = (address, folder, _begun_at(folder), has_ended)
        threading.Thread(target=_open_once_begun, args=opening, daemon=True).start()
        yield flags | {"out": folder}


@contextmanager
def _served(game: Game, folder: str, is_temporary: bool) -> Iterator[str]:
    """The server ends when its input does, so not even a kill of ours leaves it behind."""
    command = [sys.executable, "-P", "-m", "tilefish.web.live.watcher", serving.LOOPBACK, folder]
    command += ["remove" if is_temporary else "keep", game.name, *filter(None, [game.rules_file])]
    # Not detached: a session of its own would undo its priority on Linux.
    server = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # numpy's threads would keep the usual priority
        **system.APART,
    )
    try:
        if not (server.stdout and (port := server.stdout.readline())):
            raise RunError("the server of --watch could not start")
        yield serving.address_of(int(port))
    finally:
        with server:
            try:
                with suppress(subprocess.TimeoutExpired):
                    server.communicate(timeout=ENDING_SECONDS)
            finally:
                server.kill()


def _open_once_begun(address: str, folder: str, before: int | None, has_ended: threading.Event) -> None:
    """So a run that is refused opens no browser."""
    while not has_ended.wait(POLL_SECONDS):
        if _begun_at(folder) != before:
            serving.open_browser(address)
            return


def _begun_at(folder: str) -> int | None:
    """A run writes run.json each time that its engines have started."""
    with suppress(OSError):
        return os.stat(os.path.join(folder, RUN)).st_mtime_ns
    return None
