"""`tilefish tune GAME options`: its progress, its result, and the command that tests that."""

import shlex

import click
from click.core import ParameterSource

from tilefish.arena.engines.players import parse_player
from tilefish.arena.flags import Flags, contest_settings, run_arguments
from tilefish.arena.game_record import GameRecord
from tilefish.arena.records import figures
from tilefish.arena.statistics.spsa import Spsa
from tilefish.arena.tuning.options import as_setting
from tilefish.arena.tuning.run import TuningRun, tuning_settings
from tilefish.cli.columns import columns
from tilefish.cli.output import Progress, print_json, warn
from tilefish.cli.system import command_line
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.game import Game

TEST_BOUNDS = "0,10"
NOT_FOR_THE_TEST = ("game", "part", "engine", "option", "games", "seed", "out", "log", "as_json")
VALUES_IN_PROGRESS = 4


def tune_options(game: Game, flags: Flags) -> None:
    """The values so far are shown after Ctrl-C or a failure too."""
    if not flags["option"]:
        raise InputError('name an option to tune, as in --option "Futility=20..300"')
    settings = contest_settings(game, (), flags | {"sprt": None, "keep_going": False}, warn)
    settings = tuning_settings(settings, parse_player(flags["engine"]), flags["option"])
    run = TuningRun(settings, warn=warn, **run_arguments(flags))

    def hear(_: GameRecord) -> None:
        shown = list(run.spsa.values.items())[:VALUES_IN_PROGRESS]
        progress.update(run.standings.games, note=" ".join(f"{name}={as_setting(value)}" for name, value in shown))

    try:
        with Progress("games", run.total_games) as progress:
            run.play(hear)
    except (KeyboardInterrupt, RunError):
        if run.spsa.counted:
            _show(run, flags)
        raise
    _show(run, flags)


def _show(run: TuningRun, flags: Flags) -> None:
    spsa, command = run.spsa, _test_command(run.settings.game, flags, run.spsa)
    if flags["as_json"]:
        print_json({"options": spsa.values, "games": run.standings.games, "command": command})
    else:
        rows = [
            [each.name, *(as_setting(each.rounded(value)) for value in (each.start, spsa.values[each.name]))]
            for each in spsa.parameters
        ]
        click.echo("\n".join(columns([["Option", "Start", "Tuned"], *rows], left=0)))
        click.echo(f"\nAfter {run.standings.games:,} games. To test these values:\n{command}")
    for warning in figures.forfeits(run.standings):
        warn(warning)


def _test_command(game: Game, flags: Flags, spsa: Spsa) -> str:
    """A match under the tuning's conditions, on other openings."""
    tuned = ["name=tuned", *(f"option.{name}={as_setting(value)}" for name, value in spsa.values.items())]
    ctx, words = click.get_current_context(), ["tilefish", "match", game.name]
    words += ["--each", flags["engine"]] * bool(flags["engine"].strip())
    words += ["--engine", shlex.join(tuned), "--engine", "name=start"]
    for name, value in (ctx.params | {"roster": game.rules_file}).items():
        if name not in NOT_FOR_THE_TEST and ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE:
            words += _as_typed(name, value)
    return command_line([*words, f"--seed={(flags['seed'] + 1) % 2**64}", f"--sprt={TEST_BOUNDS}"])


def _as_typed(name: str, value: object) -> list[str]:
    flag = f"--{name.replace('_', '-')}"
    if name == "setups" and isinstance(value, tuple):
        return [flag, *value]
    return [] if value is None else [flag if value is True else f"{flag}={value}"]
