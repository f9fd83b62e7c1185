import os
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from pprint import pformat
from typing import Any

import click
import numpy as np
from click.core import ParameterSource

from tilefish.arena.flags import MAX_GAMES
from tilefish.arena.play.waiting import map_interruptibly
from tilefish.arena.tuning.options import read_range
from tilefish.cli import options
from tilefish.cli.columns import columns
from tilefish.cli.option_tuning import tune_options
from tilefish.cli.other_managers import ContestCommand
from tilefish.cli.output import Progress
from tilefish.cli.param_types import Parsed, whole
from tilefish.cli.run_options import adjudication_options, opening_options, play_options, refuse_idle
from tilefish.engine.core.threads import usable_cores
from tilefish.engine.errors import InputError, SetupError, check_range
from tilefish.engine.files.writing import replace_file
from tilefish.engine.game import Game
from tilefish.engine.piece_values import Kind
from tilefish.training.piece_values import Worth, fit_values, play_for_material
from tilefish.training.processes import process_pool
from tilefish.training.repertoire import grow_repertoire, repertoire_text
from tilefish.training.selfplay import batch_sizes
from tilefish.training.spsa import tune_search
from tilefish.training.texel import fit_weights, play_for_gradients
from tilefish.training.wdl import fit_wdl, play_for_outcomes

USUAL_NODES = {"evaluation": 250, "search": 2000, "mcts": 4000, "wdl": 1000, "values": 250, "repertoire": 500}
OF_SOME_PARTS = {"values": ("roster", "out"), "repertoire": ("roster",)}
MORE_GAMES = {"values": 30_000, "repertoire": 10_000}  # a game tells little of a piece or a setup
OF_EVERY_PART = ("games", "nodes", "seed")


@click.command("tune", cls=ContestCommand)
@options.game_argument
@click.argument("part", type=click.Choice([*USUAL_NODES, "options"], case_sensitive=False))
@click.option("--engine", default="", metavar="SPEC", help="Whose options are tuned; Tilefish's unless told.")
@click.option("--option", multiple=True, type=Parsed(read_range), metavar="NAME=MIN..MAX", help="One to tune.")
@whole("--games", 1, MAX_GAMES, "Games of self-play.", 3000)
@whole("--cores", 1, 1024, "How many to use, but for an engine's options. [default: all]")
@play_options
@opening_options
@adjudication_options
def command(game: Game, part: str, cores: int | None, **flags: Any) -> None:
    """Tune any engine's options by SPSA; or fit a part of Tilefish, and print the numbers for its source.

    The evaluation, the search, mcts and wdl take only --games, --nodes (250, 2,000, 4,000 and 1,000 unless told),
    --cores and --seed. Two parts also take a --roster: the repertoire of setups (10,000 games of 500 nodes), and
    values (30,000 of 250), which prints the roster with its pieces' measured values; --out writes that to a new file.

    \b
    Example:
      tilefish tune chess options --engine cmd=./mine --option "Futility=20..300" --games 2000 --tc 2+0.02 --out tuning
      tilefish tune sitrang evaluation
      tilefish tune gryphon values --roster mine.toml --out measured.toml
    """
    if part == "options":
        options.refuse_given("is for Tilefish's own parts; give --concurrency", "cores")
        refuse_idle(flags)
        tune_options(game, flags)
        return
    idle = {*flags, "roster"} - {*OF_EVERY_PART, *OF_SOME_PARTS.get(part, ())}
    options.refuse_given("goes with 'tune GAME options'", *sorted(idle))
    if click.get_current_context().get_parameter_source("games") is ParameterSource.DEFAULT:
        flags["games"] = MORE_GAMES.get(part, flags["games"])
    if part == "values":
        game.piece_values()
        if flags["out"] and os.path.lexists(flags["out"]):
            raise InputError(f"{flags['out']} exists already; --out names a new file")
    if part == "repertoire" and not game.default_setups:
        raise SetupError(f"{game.name} has no setups")
    if part == "evaluation" and not game.weights:
        raise InputError(f"{game.name} has no weights to fit")
    games, nodes, seed = flags["games"], flags["nodes"] or USUAL_NODES[part], flags["seed"]
    check_range("--games", games, 1, 10**6)
    check_range("--nodes", nodes, 1, 10**9)
    with process_pool(cores or usable_cores()) as pool, Progress("self-play", games) as progress:
        if part == "evaluation":
            parts = _play(pool, progress, partial(play_for_gradients, game, nodes), games, seed)
            weights, before, after = fit_weights(game, parts)
            result = f"{pformat(weights._asdict(), width=120, sort_dicts=False)}\n# error {before:.5f} to {after:.5f}"
        elif part == "wdl":
            parts = _play(pool, progress, partial(play_for_outcomes, game, nodes), games, seed)
            result = str(fit_wdl(np.concatenate(parts)))
        elif part == "values":
            parts = _play(pool, progress, partial(play_for_material, game, nodes), games, seed)
            result = _measured_roster(game, fit_values(game, list(chain(*parts))), games, nodes)
        elif part == "repertoire":
            for played, mix in grow_repertoire(game, pool, games, nodes, seed):
                progress.update(played, note=f"{len(mix)} setups")
                result = repertoire_text(mix)
        else:
            tuning, algorithm = game.tuning, "alphabeta" if part == "search" else part
            for played, tuning in tune_search(game, pool, games, nodes, seed, algorithm):
                progress.update(played, note=str(tuning))
            result = str(tuning)
    click.echo(result)
    if flags["out"]:
        replace_file(flags["out"], [result, "\n"])


def _measured_roster(game: Game, found: dict[Kind, Worth], games: int, nodes: int) -> str:
    """Its file, which begins with the measurements as comments."""
    values = game.piece_values()
    rows: list[list[object]] = [["Piece", "Level", "Was", "Measured"]]
    for (letter, level), (value, error) in found.items():
        rows.append([values.names[letter], level, values.of_roster[letter, level], f"{value} +/- {error}"])
    heading = [f"Values from {games:,} games at {nodes:,} nodes a move, with 95% intervals.", *columns(rows, left=0)]
    roster = values.write_roster({kind: worth.value for kind, worth in found.items()})
    return "".join(f"# {line}\n" for line in heading) + roster


def _play(pool: Executor, progress: Progress, play: Callable[[int, str], Any], games: int, seed: int) -> list[Any]:
    """What `play` gives for each batch's size and seed."""
    sizes, parts = batch_sizes(games), []
    for part in map_interruptibly(pool, play, sizes, (f"{seed} {number}" for number in range(len(sizes)))):
        parts.append(part)
        progress.update(sum(sizes[: len(parts)]))
    return parts
