from functools import partial
from pprint import pformat

import click

from tilefish.cli import options
from tilefish.cli.output import Progress
from tilefish.cli.param_types import whole
from tilefish.cli.run_options import seed_option
from tilefish.engine.core.threads import usable_cores
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.training.processes import process_pool
from tilefish.training.selfplay import batch_sizes
from tilefish.training.spsa import tune_search
from tilefish.training.texel import fit_weights, play_for_gradients

USUAL_NODES = {"evaluation": 250, "search": 2000}


@click.command("tune")
@options.game_argument
@click.argument("part", type=click.Choice(list(USUAL_NODES), case_sensitive=False))
@whole("--games", 1, 10**6, "Games of self-play.", 3000)
@whole("--nodes", 1, 10**9, "For each move. [default: 250 for the evaluation, 2000 for the search]")
@whole("--cores", 1, 1024, "How many to use. [default: all]")
@seed_option
def command(game: Game, part: str, games: int, nodes: int | None, cores: int | None, seed: int) -> None:
    """Fit the numbers of a game's hand-written evaluation, or of its search, and print them for its source.

    \b
    Example:
      tilefish tune sitrang evaluation
    """
    if part == "evaluation" and not game.weights:
        raise InputError(f"{game.name} has no weights to fit")
    nodes = nodes or USUAL_NODES[part]
    with process_pool(cores or usable_cores()) as pool, Progress("self-play", games) as progress:
        if part == "search":
            tuning = game.tuning
            for played, tuning in tune_search(game, pool, games, nodes, seed):
                progress.update(played, note=str(tuning))
            result = str(tuning)
        else:
            sizes, parts = batch_sizes(games), []
            seeds = (f"{seed} {number}" for number in range(len(sizes)))
            for gradients in pool.map(partial(play_for_gradients, game, nodes), sizes, seeds):
                parts.append(gradients)
                progress.update(sum(sizes[: len(parts)]))
            weights, before, after = fit_weights(game, parts)
            result = f"{pformat(weights._asdict(), width=120, sort_dicts=False)}\n# error {before:.5f} to {after:.5f}"
    click.echo(result)
