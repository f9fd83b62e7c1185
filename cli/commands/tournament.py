from typing import Any

import click

from tilefish.arena.engines.players import Words
from tilefish.arena.flags import tournament_settings
from tilefish.arena.settings import FORMATS
from tilefish.cli import options
from tilefish.cli.run_options import choice, contest_options, refuse_idle
from tilefish.cli.run_output import play_and_show
from tilefish.engine.game import Game


@click.command("tournament")
@options.game_argument
@choice("format", FORMATS, "In a gauntlet the first engine plays each of the others.")
@contest_options
def command(game: Game, engine: tuple[str | Words, ...], each: tuple[str | Words, ...], **flags: Any) -> None:
    """Play a round robin or a gauntlet, and rate the engines.

    Engines are described as for 'tilefish match'. Every pairing gets the same openings.

    \b
    Example:
      tilefish tournament linkit --engine "name=a depth=1" --engine "name=b depth=2" --engine "name=c depth=3"
    """
    refuse_idle(flags)
    play_and_show(tournament_settings(game, engine, each, flags), flags)
