from dataclasses import replace
from typing import Any

import click

from tilefish.arena.engines.players import Words, parse_player
from tilefish.arena.settings import FORMATS
from tilefish.cli import options
from tilefish.cli.run_options import contest_options, contest_settings
from tilefish.cli.run_output import play_and_show
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game


@click.command("tournament")
@options.game_argument
@click.option(
    "--format",
    type=click.Choice(FORMATS, False),
    default=FORMATS[0],
    show_default=True,
    help="In a gauntlet the first engine plays each of the others.",
)
@contest_options
def command(game: Game, engine: tuple[str | Words, ...], each: tuple[str | Words, ...], **flags: Any) -> None:
    """Play a round robin or a gauntlet, and rate the engines.

    Engines are described as for 'tilefish match'. Every pairing gets the same openings.

    \b
    Example:
      tilefish tournament linkit --engine "name=a depth=1" --engine "name=b depth=2" --engine "name=c depth=3"
    """
    if len(engine) < 2:
        raise InputError("a tournament needs --engine at least twice")
    settings = contest_settings(game, [parse_player(spec, each) for spec in engine], flags)
    play_and_show(replace(settings, format=flags["format"]), flags)
