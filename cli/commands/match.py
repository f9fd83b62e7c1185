from dataclasses import replace
from typing import Any

import click

from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import Words, parse_player
from tilefish.cli import options
from tilefish.cli.run_options import DEFAULT_GAMES, contest_options, contest_settings
from tilefish.cli.run_output import play_and_show
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.search.searcher import ALGORITHMS

DEMO_MILLISECONDS = 28_000


@click.command("match")
@options.game_argument
@contest_options
def command(game: Game, engine: tuple[str | Words, ...], each: tuple[str | Words, ...], **flags: Any) -> None:
    """Play two engines against each other.

    With no engine named, alpha-beta plays MCTS; one alone plays Tilefish. An engine's words are name, cmd, args, dir,
    proto, option.NAME, tc, movetime, nodes, depth, timemargin, setup and restart.

    \b
    Example:
      tilefish match iro
      tilefish match iro --engine "name=new option.Threads=2" --engine "cmd='./old iro'" --games 200 --tc 2+0.02
    """
    if len(engine) > 2:
        raise InputError(f"a match has two engines, not {len(engine)}; use 'tilefish tournament'")
    specs = [*engine, ""][:2] if engine else [f"name={name} option.Search={name}" for name in ALGORITHMS]
    settings = contest_settings(game, [parse_player(spec, each) for spec in specs], flags)
    if not engine and not any(settings.limits) and not any(settings.players[0].limits):
        movetime = max(DEMO_MILLISECONDS // (DEFAULT_GAMES * game.usual_plies), 1)
        settings = replace(settings, limits=MoveLimits(movetime=movetime))
    play_and_show(settings, flags)
