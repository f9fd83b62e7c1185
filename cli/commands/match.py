from typing import Any

import click

from tilefish.arena.engines.players import Words
from tilefish.arena.flags import match_settings
from tilefish.cli import options
from tilefish.cli.other_managers import ContestCommand
from tilefish.cli.output import warn
from tilefish.cli.run_options import contest_options, refuse_idle
from tilefish.cli.run_output import play_and_show
from tilefish.cli.watch import watch_option, watched
from tilefish.engine.game import Game


@click.command("match", cls=ContestCommand)
@options.game_argument
@contest_options
@watch_option
def command(game: Game, engine: tuple[str | Words, ...], each: tuple[str | Words, ...], **flags: Any) -> None:
    """Play two engines against each other.

    With no engine named, alpha-beta plays MCTS; one alone plays Tilefish. An engine's words are name, cmd, bot, args,
    dir, proto, option.NAME, tc, movetime, nodes, depth, timemargin, setup and restart.

    \b
    Example:
      tilefish match iro
      tilefish match iro --engine "name=new option.Threads=2" --engine "cmd='./old iro'" --games 200 --tc 2+0.02
    """
    refuse_idle(flags)
    settings = match_settings(game, engine, each, flags, warn)
    with watched(game, flags) as flags:
        play_and_show(settings, flags)
