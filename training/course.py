"""Training, generation by generation: self-play, a fit, and a match that says whether to keep the network."""

import multiprocessing
import os
import shlex
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from typing import NamedTuple

from tilefish.arena.errors import RunError
from tilefish.arena.limits import MoveLimits
from tilefish.arena.players import parse_player
from tilefish.arena.records.journal import replace_file
from tilefish.arena.run import Run
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.network.files import feature_planes
from tilefish.training.selfplay import play_games
from tilefish.training.workshop import Workshop

GAMES_PER_BATCH = 100
FEWEST_SAMPLES = 100

Report = Callable[[str, int, int], None]  # the stage, and the parts of it done and in all


class Plan(NamedTuple):
    game: Game
    roster: str | None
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


class Generation(NamedTuple):
    number: int
    positions: int
    hand_written_error: float
    network_error: float
    score: float  # against the best evaluation before it
    score_error: float | None
    kept: bool


def train(plan: Plan, workshop: Workshop, report: Report) -> Iterator[Generation]:
    """Every generation of the plan, those that the workshop has finished included."""
    if not sum(feature_planes(plan.game)):
        raise InputError(f"{plan.game.name} gives a network no features")
    best = plan.start
    for number in range(1, plan.generations + 1):
        if number > len(workshop.generations):
            _play(plan, workshop, number, best, report)
            fitted = _fit(plan, workshop, number, report)
            score, error = _match(plan, str(workshop.network(number)), best, number, report)
            workshop.finish_generation(Generation(number, *fitted, score, error, score > 0.5)._asdict())
        generation = Generation(**workshop.generations[number - 1])
        if generation.kept:
            best = str(workshop.network(number))
            replace_file(workshop.best, [workshop.network(number).read_bytes()])
        yield generation


def _play(plan: Plan, workshop: Workshop, generation: int, network: str | None, report: Report) -> None:
    sizes = [min(GAMES_PER_BATCH, plan.games - first) for first in range(0, plan.games, GAMES_PER_BATCH)]
    missing = [number for number in range(len(sizes)) if not workshop.batch(generation, number).exists()]
    done = plan.games - sum(sizes[number] for number in missing)
    context = multiprocessing.get_context("spawn")
    lifeline, held_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(plan.cores, context, _live_while_open, (lifeline,))
    try:
        batches = {
            pool.submit(play_games, plan.game, network, plan.nodes, sizes[n], f"{plan.seed} {generation} {n}"): n
            for n in missing
        }
        for future in as_completed(batches):
            number = batches.pop(future)
            workshop.save_batch(generation, number, future.result())
            done += sizes[number]
            report("self-play", done, plan.games)
    except BrokenProcessPool:
        raise RunError("a self-play process died; the same command carries on") from None
    finally:
        held_end.close()
        pool.shutdown(cancel_futures=True)


def _live_while_open(lifeline: "multiprocessing.connection.Connection[None, None]") -> None:
    """A self-play process ends when the trainer lets go of the pipe, even by being killed."""

    def watch() -> None:
        wait([lifeline])
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _fit(plan: Plan, workshop: Workshop, generation: int, report: Report) -> tuple[int, float, float]:
    import torch

    from tilefish.training.fitting import fit
    from tilefish.training.model import Model

    samples = workshop.samples()
    if len(samples.side) < FEWEST_SAMPLES:
        raise InputError(f"self-play gave only {len(samples.side)} positions to learn from; ask for more --games")
    torch.set_num_threads(plan.cores)
    model = Model(plan.game, plan.hidden, plan.seed)
    errors = fit(model, samples, plan.epochs, plan.seed, lambda done, total: report("fitting", done, total))
    replace_file(workshop.network(generation), [model.export()])
    return len(samples.side), *errors


def _match(plan: Plan, network: str, rival: str | None, generation: int, report: Report) -> tuple[float, float | None]:
    specs = [f"option.EvalFile={shlex.quote(path)}" if path else "" for path in (network, rival)]
    settings = Settings(
        plan.game,
        (parse_player(f"name=new {specs[0]}"), parse_player(f"name=old {specs[1]}")),
        games=plan.match_games,
        limits=MoveLimits(nodes=plan.match_nodes),
        roster=plan.roster,
        setup_mode="random",
        seed=plan.seed + generation,
    )
    played = iter(range(1, plan.match_games + 2))
    standings = Run(settings, concurrency=plan.cores).play(lambda _: report("match", next(played), plan.match_games))
    return standings.estimate.score or 0.0, standings.estimate.score_error
