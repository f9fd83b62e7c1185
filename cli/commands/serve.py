import os

import click
from platformdirs import user_data_dir

from tilefish.arena.engines.players import Player, named_apart, parse_player
from tilefish.arena.records.live import is_in_use
from tilefish.arena.records.stored_run import RUN, read_run
from tilefish.cli import serving
from tilefish.cli.output import warn
from tilefish.cli.serving import USUAL_PORT
from tilefish.engine.files.printable import printable
from tilefish.engine.games import GAMES, find_game, games_under
from tilefish.web.library.database import Library
from tilefish.web.library.rules_files import RulesFiles
from tilefish.web.server_settings import ServerSettings
from tilefish.web.storage import Storage
from tilefish.web.supported_games import unplayed_games


@click.command("serve")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=f"{USUAL_PORT}, or any free one, unless told.")
@click.option("--engine", "specs", multiple=True, metavar="SPEC", help="Another engine to offer, as for `match`.")
@click.option("--run", "runs", multiple=True, metavar="DIR", help="A run's folder, to follow it and replay its games.")
@click.option("--roster", "rosters", multiple=True, metavar="FILE", help="For new games: a game's file, or `classic`.")
@click.option("--data-dir", metavar="DIR", help="Where games, setups and the collection live, if not the usual place.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(
    port: int | None,
    specs: tuple[str, ...],
    runs: tuple[str, ...],
    rosters: tuple[str, ...],
    data_dir: str | None,
    no_browser: bool,
) -> None:
    """Play every game in a browser, and follow runs.

    The board is served to this machine only. Ctrl-C ends it.

    \b
    Example:
      tilefish serve --engine "name=mine cmd=./my-engine" --run runs/nightly
    """
    serving.require_web_extra("the browser board")
    from tilefish.web.server import serve

    players = named_apart([Player(), *map(parse_player, specs)])
    for player in players:
        player.command()
    for folder in runs:
        if os.path.exists(os.path.join(folder, RUN)) or not _is_awaited(folder):
            read_run(folder)
    games = {name: find_game(name) for name in GAMES}
    for path in rosters:
        games |= games_under(path)
    data = data_dir or user_data_dir("tilefish", appauthor=False)
    stores = Storage(data), Library(data), RulesFiles(data, games.values())
    unplayed = unplayed_games(players[1:], games)
    for name, names in unplayed.items():
        if len(names) == len(games):
            warn(f"engine {name!r} plays none of the games as it is set up, so it is not offered")
    settings = ServerSettings(games, {player.name: player for player in players}, list(runs), *stores, unplayed)
    with serving.listen(port) as listener:
        address = serving.address_of(listener.getsockname()[1])
        pages = {folder: f"{address}runs/{number}/" for number, folder in enumerate(runs, 1)}
        click.echo(f"The board is at {address} (Ctrl-C ends it)")
        for folder, page in pages.items():
            click.echo(f"The run {printable(folder)} is at {page}")
        if not no_browser:
            serving.open_browser(next((pages[folder] for folder in runs if _is_awaited(folder)), address))
        serve(settings, listener)


def _is_awaited(folder: str) -> bool:
    """Whether a run has the folder, or has yet to begin in it."""
    return is_in_use(folder) or (os.path.isdir(folder) and not os.listdir(folder))
