from contextlib import ExitStack
from dataclasses import asdict
from importlib.util import find_spec

import click

from tilefish.arena.play.cluster import require_dask
from tilefish.cli import options
from tilefish.cli.output import Progress, print_json, warn
from tilefish.cli.param_types import whole
from tilefish.cli.run_options import seed_option
from tilefish.engine.core.threads import usable_cores
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.network.inference import HIDDEN_STEP, MOST_HIDDEN
from tilefish.training.loop import TrainingPlan, train
from tilefish.training.training_folder import Generation, open_training_folder


@click.command("train")
@options.game_argument
@click.option(
    "--out", metavar="DIR", help="The run's folder; the same command carries on there. [default: GAME-training]"
)
@whole("--generations", 1, 999, "Rounds of self-play, fitting and a match.", 3)
@whole("--games", 1, 10**8, "Self-play games in each generation.", 10_000)
@whole("--nodes", 1, 10**9, "For each move of self-play; the last iteration is finished.", 250)
@whole("--epochs", 1, 10_000, "Passes over all generations' positions.", 6)
@whole("--hidden", HIDDEN_STEP, MOST_HIDDEN, f"Hidden units, a multiple of {HIDDEN_STEP}. [default: as at the start]")
@whole("--match-games", 2, 10**6, "Games against the best evaluation so far.", 200)
@whole("--match-nodes", 1, 10**9, "For each move of the match.", 1000)
@whole("--cores", 1, 1024, "How many to use. [default: all]")
@click.option("--start", metavar="FILE", help="The network to begin with, or 'none'. [default: the shipped evaluation]")
@click.option("--policy-only", is_flag=True, help="Keep the evaluation, and judge the new policy by MCTS.")
@click.option("--scheduler", metavar="ADDRESS", help="Play the self-play on a Dask cluster.")
@seed_option
@options.rules_file_option
@options.json_option
def command(
    game: Game,
    out: str | None,
    hidden: int | None,
    cores: int | None,
    start: str | None,
    scheduler: str | None,
    policy_only: bool,
    as_json: bool,
    **sizes: int,
) -> None:
    """Train an evaluation and a policy by self-play.

    \b
    Example:
      tilefish train gryphon --roster mine.toml --out mine
    """
    if hidden and hidden % HIDDEN_STEP:
        raise InputError(f"--hidden must be a multiple of {HIDDEN_STEP}, not {hidden}")
    if hidden and policy_only:
        raise InputError("--hidden changes the evaluation, which --policy-only keeps")
    if find_spec("torch") is None:
        raise InputError("training needs PyTorch: install Tilefish with its `train` extra")
    if scheduler:
        require_dask()
    EvalFile(start).check(game)

    cores = cores or usable_cores()
    plan = TrainingPlan(
        game=game, hidden=hidden, cores=cores, start=start, scheduler=scheduler, policy_only=policy_only, **sizes
    )
    generations = []
    with open_training_folder(out or f"{game.name}-training", game.fingerprint) as folder, _Stages() as stages:
        for generation in train(plan, folder, stages.report, warn):
            stages.close()
            generations.append(generation)
            if not as_json:
                click.echo(_describe(generation))
    network = str(folder.best) if any(generation.kept for generation in generations) else None
    if as_json:
        print_json({"network": network, "generations": list(map(asdict, generations))})
    else:
        click.echo(f"The best network is {network}; EvalFile loads it." if network else "No network was worth keeping.")


class _Stages(ExitStack):
    """One progress bar at a time."""

    _stage: str | None = None

    def report(self, stage: str, done: int, total: int) -> None:
        """A new stage closes the bar of the one before."""
        if stage != self._stage:
            self.close()
            self._stage, self._progress = stage, self.enter_context(Progress(stage, total))
        self._progress.update(done)


def _describe(generation: Generation) -> str:
    error = "" if generation.score_error is None else f" ± {generation.score_error:.1%}"
    policy = "" if generation.policy_perplexity is None else f", policy's perplexity {generation.policy_perplexity:.1f}"
    return (
        f"Generation {generation.number}: {generation.positions:,} positions, error {generation.network_error:.5f}"
        f" (hand-written {generation.hand_written_error:.5f}){policy}, scores {generation.score:.1%}{error}"
        f" against the best so far: {'kept' if generation.kept else 'not kept'}"
    )
