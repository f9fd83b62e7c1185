"""The process behind --watch. It serves one run's page until its input ends, as that does when the run has gone.

python -m tilefish.web.live.watcher HOST FOLDER keep|remove GAME [RULES_FILE]

It prints its port once it is ready.
"""

import os
import shutil
import socket
import sys
import threading
from contextlib import suppress

import uvicorn
from starlette.applications import Starlette

from tilefish.arena.records.report.page import render_standings
from tilefish.arena.records.report.replays import replay_of
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.games import find_game
from tilefish.protocol import pipes
from tilefish.web import system
from tilefish.web.assets import file_routes
from tilefish.web.guard import SameOriginGuard
from tilefish.web.live.routes import routes_of
from tilefish.web.live.state import LiveRun

LAST_LOOK_SECONDS = 3  # for an open page to fetch the final standings


def main(host: str, folder: str, afterwards: str, name: str, rules_file: str | None = None) -> None:
    game = find_game(name, rules_file)
    run = LiveRun(folder, lambda stored: game if stored == game.name else find_game(stored))
    app = SameOriginGuard(Starlette(routes=[*routes_of(run), *file_routes([game])]))
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=2))

    def end_with_the_run() -> None:
        next(pipes.read_lines())
        if run.asked.is_set():
            run.asked.clear()
            run.asked.wait(LAST_LOOK_SECONDS)
        server.should_exit = True

    _warm_up(game)
    system.lower_priority()
    listener = socket.create_server((host, 0))
    with suppress(OSError):  # the run has gone already
        os.write(sys.stdout.fileno(), b"%d\n" % listener.getsockname()[1])
    pipes.prepare_to_read()
    threading.Thread(target=end_with_the_run, daemon=True).start()
    system.run_server(server, listener)
    if afterwards == "remove":
        shutil.rmtree(folder, ignore_errors=True)


def _warm_up(game: Game) -> None:
    """Loads what the page needs before any clock runs. Afterwards, on a full machine, that could take minutes."""
    render_standings(Standings(["a", "b"]))
    replay_of(Board(game), [], [])


if __name__ == "__main__":
    main(*sys.argv[1:])
