from typing import Any

import click

from tilefish.arena.engines.players import Words
from tilefish.arena.flags import tournament_settings
from tilefish.arena.settings import FORMATS
from tilefish.cli import options
from tilefish.cli.other_managers import ContestCommand
from tilefish.cli.output import warn
from tilefish.cli.run_options import choice, contest_options, flag, refuse_idle, switch
from tilefish.cli.run_output import play_and_show
from tilefish.cli.watch import watch_option, watched
from tilefish.engine.game import Game


@click.command("tournament", cls=ContestCommand)
@options.game_argument
@choice("format", FORMATS, "In a gauntlet the first engine plays each of the others.")
@flag("rounds", "Of a Swiss.  [default: the fewest that leave one engine unbeaten]")
@switch("amend", "Carry on a round robin or gauntlet with engines added or left out.")
@contest_options
@watch_option
def command(game: Game, engine: tuple[str | Words, ...], each: tuple[str | Words, ...], **flags: Any) -> None:
    """Play a round robin, gauntlet, Swiss or knockout, and rank the engines.

    Engines are described as for 'tilefish match'. Every pairing of a round gets the same openings.

    \b
    Example:
      tilefish tournament linkit --engine "name=a depth=1" --engine "name=b depth=2" --engine "name=c depth=3"
    """
    refuse_idle(flags)
    settings = tournament_settings(game, engine, each, flags, warn)
    with watched(game, flags) as flags:
        play_and_show(settings, flags)
