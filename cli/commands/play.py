import random
import signal
import sys
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib import import_module
from typing import TextIO

import click

from tilefish.cli import options
from tilefish.cli.output import wants_colour
from tilefish.cli.system import CLOSING_SIGNALS
from tilefish.cli.terminal_game import TerminalGame
from tilefish.engine.core.threads import interruptibly
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.games import free_play_rules
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.search.setups import choose_setup
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.protocol.options import MAX_SEED
from tilefish.web.levels import EASY_LEVEL, SETUP_MS
from tilefish.web.pgn_files import write_pgn

SIDES = {"white": (0,), "black": (1,), "both": (0, 1)}


@click.command("play")
@options.game_argument
@click.option(
    "--level",
    type=click.IntRange(0, FULL_SKILL),
    default=EASY_LEVEL,
    metavar="N",
    help=f"0 to {FULL_SKILL}; {EASY_LEVEL} unless told.",
)
@click.option(
    "--side", type=click.Choice(list(SIDES), case_sensitive=False), default="white", help="Yours; both for two people."
)
@click.option("--save", metavar="FILE", help="Add the game to this PGN file, however it ends.")
@click.option("--setup", metavar="TOKEN", help="Your setup. The engine chooses its own without seeing it.")
@options.position_options
@options.rules_file_option
@click.option("--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="For the engine's chance.")
def command(
    game: Game,
    level: int,
    side: str,
    save: str | None,
    setup: str | None,
    fen: str | None,
    setups: tuple[str, str] | None,
    moves: str,
    seed: int | None,
) -> None:
    """Play against the engine in the terminal.

    Type a move, or `help` for what else you can do. A new game of Gryphon Chess has the roster `even` unless told.

    \b
    Example:
      tilefish play iro --level 5 --side black --save game.pgn
    """
    if not (fen or moves):  # these come from a game that was begun under the usual rules
        game = free_play_rules(game)
    searcher = SearchManager()
    searcher.seed = random.randrange(MAX_SEED) if seed is None else seed
    if setup is not None:
        if fen or setups or side == "both":
            raise InputError("--setup is for one person against the engine, and goes with neither --fen nor --setups")
        setups = _against(searcher, game, setup, SIDES[side][0])
    board = options.make_board(game, fen, setups, moves)
    if sys.stdin.isatty():
        with suppress(ImportError):
            import_module("readline")
    for ending in CLOSING_SIGNALS:  # a closed terminal still saves the game
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    played = TerminalGame(board, searcher, SIDES[side], level, wants_colour())
    with _appending(save) as file:
        try:
            played.run()
        finally:
            if file:
                gap = "\n" if file.seekable() and file.tell() else ""
                file.write(gap + write_pgn(board, played.names, played.result))


def _appending(path: str | None) -> AbstractContextManager[TextIO | None]:
    """The file is opened before the game, so that a bad path costs none."""
    try:
        return nullcontext() if path is None else open(path, "a", encoding="utf-8")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from None


def _against(searcher: SearchManager, game: Game, own: str, side: int) -> tuple[str, str]:
    own, request = game.check_setup(own), SearchRequest(Limits(movetime=SETUP_MS))
    other = interruptibly(lambda: choose_setup(searcher, game, 1 - side, request), request.stop)
    assert other
    return (other, own) if side else (own, other)
