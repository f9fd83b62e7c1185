"""The training loop. Each generation is self-play, a fit, and a gating match that says whether to keep the network."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, as_completed
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import Player
from tilefish.arena.run import Run
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError
from tilefish.engine.files.writing import replace_file
from tilefish.engine.game import Game
from tilefish.engine.network.tfnet import feature_planes
from tilefish.training.processes import process_pool
from tilefish.training.samples import Samples, joined
from tilefish.training.selfplay import batch_sizes, play_games
from tilefish.training.training_folder import Generation, TrainingFolder, read_batch

FEWEST_SAMPLES = 100

OnProgress = Callable[[str, int, int], None]  # the stage, and the parts of it done and in all


class TrainingPlan(NamedTuple):
    """The flags of `tilefish train`. They are not stored, so a resumed run may change them."""

    game: Game
    generations: int
    games: int  # of self-play, in each generation
    nodes: int
    epochs: int
    hidden: int
    match_games: int
    match_nodes: int
    cores: int
    seed: int
    start: str | None  # the evaluation to begin with, as the EvalFile option names it


def train(plan: TrainingPlan, folder: TrainingFolder, report: OnProgress) -> Iterator[Generation]:
    """Every generation of the plan, those that the folder has finished included."""
    if not sum(feature_planes(plan.game)):
        raise InputError(f"{plan.game.name} gives a network no features")
    best = plan.start
    samples: dict[Path, Samples] = {}
    for number in range(1, plan.generations + 1):
        if number > len(folder.generations):
            with process_pool(plan.cores) as pool:
                _self_play(plan, folder, pool, number, best, report)
                _read_new_batches(plan, folder, pool, samples, report)
            fitted = _fit(plan, joined(samples.values()), folder.network(number), report)
            score, error = _gating_match(plan, str(folder.network(number)), best, number, report)
            folder.finish_generation(Generation(number, *fitted, score, error, score > 0.5))
        generation = folder.generations[number - 1]
        if generation.kept:
            best = str(folder.network(number))
            replace_file(folder.best, [folder.network(number).read_bytes()])
        yield generation


def _self_play(
    plan: TrainingPlan, folder: TrainingFolder, pool: Executor, generation: int, network: str | None, report: OnProgress
) -> None:
    sizes = batch_sizes(plan.games)
    missing = [number for number in range(len(sizes)) if not folder.batch(generation, number).exists()]
    done = plan.games - sum(sizes[number] for number in missing)
    batches = {
        pool.submit(play_games, plan.game, network, plan.nodes, sizes[n], f"{plan.seed} {generation} {n}"): n
        for n in missing
    }
    for future in as_completed(batches):
        number = batches.pop(future)
        folder.save_batch(generation, number, future.result())
        done += sizes[number]
        report("self-play", done, plan.games)


def _read_new_batches(
    plan: TrainingPlan, folder: TrainingFolder, pool: Executor, samples: dict[Path, Samples], report: OnProgress
) -> None:
    paths = [path for path in folder.batches() if path not in samples]
    for done, found in enumerate(pool.map(partial(read_batch, plan.game), paths)):
        samples[paths[done]] = found
        report("replaying", done + 1, len(paths))


def _fit(plan: TrainingPlan, samples: Samples, path: Path, report: OnProgress) -> tuple[int, float, float]:
    import torch

    from tilefish.training.fitting import fit
    from tilefish.training.torch_model import Model

    if len(samples.side) < FEWEST_SAMPLES:
        raise InputError(f"self-play gave only {len(samples.side)} positions to learn from; ask for more --games")
    torch.set_num_threads(plan.cores)
    model = Model(plan.game, plan.hidden, plan.seed)
    errors = fit(model, samples, plan.epochs, plan.seed, lambda done, total: report("fitting", done, total))
    replace_file(path, [model.export()])
    return len(samples.side), *errors


def _gating_match(
    plan: TrainingPlan, network: str, rival: str | None, generation: int, report: OnProgress
) -> tuple[float, float | None]:
    paths = {"new": network, "old": rival}
    settings = Settings(
        plan.game,
        tuple(Player(name, options=(("EvalFile", path),) if path else ()) for name, path in paths.items()),
        games=plan.match_games,
        limits=MoveLimits(nodes=plan.match_nodes),
        setup_mode="random",
        seed=plan.seed + generation,
    )
    played = iter(range(1, plan.match_games + 2))
    standings = Run(settings, concurrency=plan.cores).play(lambda _: report("match", next(played), plan.match_games))
    return standings.estimate.score or 0.0, standings.estimate.score_error
