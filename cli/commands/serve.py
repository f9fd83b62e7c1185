import os
import socket
import sys
import threading
import webbrowser
from importlib.util import find_spec

import click
from platformdirs import user_data_dir

from tilefish.arena.engines.players import Player, named_apart, parse_player
from tilefish.arena.records.stored_run import read_run
from tilefish.cli import options
from tilefish.cli.output import warn
from tilefish.engine.errors import InputError
from tilefish.engine.games import GAMES, find_game
from tilefish.web.library.database import Library
from tilefish.web.library.rules_files import RulesFiles
from tilefish.web.server_settings import ServerSettings
from tilefish.web.storage import Storage
from tilefish.web.supported_games import unplayed_games

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8453
WEB_PACKAGES = ("starlette", "uvicorn", "websockets", "markdown_it")


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=f"{USUAL_PORT}, or any free one, unless told.")
@click.option("--engine", "specs", multiple=True, metavar="SPEC", help="Another engine to offer, as for `match`.")
@click.option("--run", "runs", multiple=True, metavar="DIR", help="A run's folder, whose games can then be replayed.")
@options.rules_file_option
@click.option("--data-dir", metavar="DIR", help="Where games, setups and the collection live, if not the usual place.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    port: int | None, specs: tuple[str, ...], runs: tuple[str, ...], data_dir: str | None, no_browser: bool
) -> None:
    """Play every game in a browser.

    The board is served to this machine only. Ctrl-C ends it.

    \b
    Example:
      tilefish serve --engine "name=mine cmd=./my-engine" --run runs/nightly
    """
    if not all(map(find_spec, WEB_PACKAGES)):
        raise click.ClickException("the browser board needs the web extra: run `make play`, or `pip install '.[web]'`")
    from tilefish.web.server import serve

    players = named_apart([Player(), *map(parse_player, specs)])
    for player in players:
        player.command()
    for folder in runs:
        read_run(folder)
    games = {name: options.chosen_game(name) if find_game(name).takes_rules_file else find_game(name) for name in GAMES}
    data = data_dir or user_data_dir("tilefish")
    stores = Storage(data), Library(data), RulesFiles(data, games.values())
    unplayed = unplayed_games(players[1:], games)
    for name, names in unplayed.items():
        if len(names) == len(games):
            warn(f"engine {name!r} plays none of the games as it is set up, so it is not offered")
    settings = ServerSettings(games, {player.name: player for player in players}, list(runs), *stores, unplayed)
    with _listen(port) as listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        click.echo(f"The board is at {address} (Ctrl-C ends it)")
        if not no_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        serve(settings, listener)


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(f"cannot listen on port {port}: {os.strerror(error.errno or 0)}") from None


def _has_desktop() -> bool:
    """Without one, Python would start a text browser, which cannot show the board."""
    return sys.platform == "darwin" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
