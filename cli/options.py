"""The arguments and options that commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from tilefish.cli.output import warn
from tilefish.engine.board import Board
from tilefish.engine.epd import given_position
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.games import canonical_name, find_game

F = TypeVar("F", bound=Callable[..., Any])


def chosen_game(name: str) -> Game:
    """The game under the command line's rules file, if it names one. Raises InputError if the game takes none."""
    return find_game(name, click.get_current_context().meta.get("rules_file"))


def _to_game(ctx: click.Context, parameter: click.Parameter, name: str | None) -> Game | None:
    if name is None:
        return None
    name = canonical_name(name)
    if (configured := canonical_name((ctx.default_map or {}).get("game", name))) != name:
        raise InputError(f"{ctx.meta['config']} is for {configured}, not {name}")
    return chosen_game(name)


def _note_rules_file(ctx: click.Context, parameter: click.Parameter, path: str | None) -> None:
    ctx.meta["rules_file"] = path


game_argument = click.argument("game", callback=_to_game)
optional_game_argument = click.argument("game", required=False, callback=_to_game)
# Read before the game argument, which takes it in, so a command gets only the Game.
rules_file_option = click.option(
    "--roster",
    metavar="FILE",
    is_eager=True,
    expose_value=False,
    callback=_note_rules_file,
    help="A TOML file of Gryphon's factions or Sitrang's army; or Gryphon's `even` or `classic`.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def position_options(function: F) -> F:
    """Passes `fen`, `setups` and `moves`, for `make_board`."""
    fen = click.option("--fen", metavar="FEN", help="A FEN or an EPD line, instead of the start position.")
    setups = click.option("--setups", nargs=2, metavar="WHITE BLACK", help="The position that two setups make.")
    moves = click.option("--moves", metavar='"MOVE ..."', default="", help="Moves to play from the position.")
    return fen(setups(moves(function)))


def refuse_given(why: str, *names: str) -> None:
    """Refuses any of these flags, which would be ignored, if the command line has it."""
    ctx = click.get_current_context()
    for name in names:
        if ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            raise InputError(f"--{name.removeprefix('as_').replace('_', '-')} {why}")


def make_board(game: Game, fen: str | None, setups: tuple[str, str] | None, moves: str) -> Board:
    """The position that `position_options` describe."""
    return given_position(game, fen, setups, moves, warn)
