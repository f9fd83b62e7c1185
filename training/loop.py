"""The training loop. Each generation is self-play, a fit, and a gating match that says whether to keep the network."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, cast

from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import Player
from tilefish.arena.play.waiting import map_interruptibly
from tilefish.arena.run import Run
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError
from tilefish.engine.files.reading import read_bytes
from tilefish.engine.files.writing import replace_file
from tilefish.engine.game import Game, Warn
from tilefish.engine.network.eval_file import HAND_WRITTEN, EvalFile
from tilefish.engine.network.inference import HIDDEN_STEP, MOST_HIDDEN, Network
from tilefish.engine.network.policy import Policy
from tilefish.engine.network.tfnet import MAX_FILE_BYTES, decode_network, encode_network
from tilefish.training.batches import Order, play_batches, play_on_cluster
from tilefish.training.processes import process_pool
from tilefish.training.samples import Samples, SampleStore
from tilefish.training.selfplay import batch_sizes
from tilefish.training.training_folder import Generation, TrainingFolder, read_batch

FEWEST_SAMPLES = 100
BATCHES_READ_PER_CORE = 16
MOST_POLICY_POSITIONS = 2_000_000  # the newest; each takes 16 bytes a move

OnProgress = Callable[[str, int, int], None]  # the stage, and the parts of it done and in all


class TrainingPlan(NamedTuple):
    """The flags of `tilefish train`. They are not stored, so a resumed run may change them."""

    game: Game
    generations: int
    games: int  # of self-play, in each generation
    nodes: int
    epochs: int
    hidden: int | None  # None: as many as the network that the run begins with
    match_games: int
    match_nodes: int
    cores: int
    seed: int
    start: str | None  # the evaluation to begin with, as the EvalFile option names it
    scheduler: str | None  # the address of a Dask cluster for the self-play
    policy_only: bool = False  # the evaluation stays that of the network that the run begins with


def train(plan: TrainingPlan, folder: TrainingFolder, report: OnProgress, warn: Warn) -> Iterator[Generation]:
    """Every generation of the plan, those that the folder has finished included."""
    if not plan.game.feature_sets():
        raise InputError(f"{plan.game.name} gives a network no features")
    if plan.policy_only and not (plan.game.move_features and _parent(plan)):
        raise InputError("--policy-only needs a game with a policy, and a network of format 2 to start from")
    best = plan.start
    for number in range(1, plan.generations + 1):
        if number > len(folder.generations):
            with process_pool(plan.cores) as pool:
                _self_play(plan, folder, pool, number, best, report, warn)
                with _samples(plan, folder, pool, False, report) as store:
                    network, positions, by_hand, by_network = _fit_evaluation(plan, store, report)
                policy, perplexity = None, None
                if plan.game.move_features:
                    with _samples(plan, folder, pool, True, report) as store:
                        policy, perplexity = _fit_policy(plan, store, report)
            replace_file(folder.network(number), [encode_network(network.shape, network.arrays(), policy)])
            score, error = _gating_match(plan, str(folder.network(number)), best, number, report)
            folder.finish_generation(
                Generation(number, positions, by_hand, by_network, score, error, score > 0.5, perplexity)
            )
        generation = folder.generations[number - 1]
        if generation.kept:
            best = str(folder.network(number))
            replace_file(folder.best, [folder.network(number).read_bytes()])
        yield generation


def _self_play(
    plan: TrainingPlan,
    folder: TrainingFolder,
    pool: Executor,
    generation: int,
    network: str | None,
    report: OnProgress,
    warn: Warn,
) -> None:
    evaluation = network if network is None or network == HAND_WRITTEN else read_bytes(network, MAX_FILE_BYTES)
    orders = {
        number: Order(plan.game, evaluation, plan.nodes, size, f"{plan.seed} {generation} {number}")
        for number, size in enumerate(batch_sizes(plan.games))
        if not folder.batch(generation, number).exists()
    }
    done = plan.games - sum(order.games for order in orders.values())
    if plan.scheduler and orders:
        played = play_on_cluster(plan.scheduler, orders, warn)
    else:
        played = play_batches(pool, lambda: plan.cores, orders)
    for number, data in played:
        folder.save_batch(generation, number, data)
        done += orders[number].games
        report("self-play", done, plan.games)


@contextmanager
def _samples(
    plan: TrainingPlan, folder: TrainingFolder, pool: Executor, for_policy: bool, report: OnProgress
) -> Iterator[SampleStore]:
    """The newest first, since those are what the fit is judged by; and a few at a time, to bound the memory."""
    paths, step = folder.batches()[::-1], BATCHES_READ_PER_CORE * plan.cores
    read = partial(read_batch, plan.game, for_policy=for_policy)
    with TemporaryFile(dir=folder.path) as scratch:
        store = SampleStore(scratch)
        for done, samples in enumerate(_in_turns(pool, read, paths, step), 1):
            store.add(samples)
            report("replaying", done, len(paths))
            if for_policy and store.positions >= MOST_POLICY_POSITIONS:
                break
        positions = store.positions + store.held_out_positions
        if positions < FEWEST_SAMPLES:
            raise InputError(f"self-play gave only {positions} positions to learn from; ask for more --games")
        yield store


def _in_turns(pool: Executor, read: Callable[[Path], Samples], paths: list[Path], step: int) -> Iterator[Samples]:
    for first in range(0, len(paths), step):
        yield from map_interruptibly(pool, read, paths[first : first + step])


def _fit_evaluation(plan: TrainingPlan, store: SampleStore, report: OnProgress) -> tuple[Network, int, float, float]:
    """With the number of positions, and the errors."""
    import torch

    from tilefish.training.fitting import fit, judge
    from tilefish.training.layers import best_device
    from tilefish.training.torch_model import Model

    torch.set_num_threads(1)  # the compiled layers have one thread, and the rest is too small to share
    positions, parent = store.positions + store.held_out_positions, _parent(plan)
    model = Model(plan.game, plan.hidden or (parent.shape.hidden if parent else HIDDEN_STEP), plan.seed, best_device())
    if parent:
        model.inherit(parent)
    if parent and plan.policy_only:
        return parent, positions, *judge(model, store.held_out())
    errors = fit(model, store, plan.epochs, plan.seed, partial(report, "fitting"))
    return cast(Network, decode_network(model.export())), positions, *errors


def _fit_policy(plan: TrainingPlan, store: SampleStore, report: OnProgress) -> tuple[Policy, float]:
    from tilefish.training.layers import best_device
    from tilefish.training.policy import PolicyModel, fit_policy

    model = PolicyModel(plan.game, plan.seed, best_device())
    perplexity = fit_policy(model, store, plan.epochs, plan.seed, partial(report, "fitting the policy"))
    return model.export(), perplexity


def _parent(plan: TrainingPlan) -> Network | None:
    """The network that the run began with, if a fit can go on from it."""
    network = EvalFile(plan.start).network(plan.game)
    if isinstance(network, Network) and network.shape.feature_version == plan.game.feature_sets()[-1].version:
        return network if network.shape.hidden <= (plan.hidden or MOST_HIDDEN) else None
    return None


def _gating_match(
    plan: TrainingPlan, network: str, rival: str | None, generation: int, report: OnProgress
) -> tuple[float, float | None]:
    paths = {"new": network, "old": rival}
    search = (("Search", "mcts"),) if plan.policy_only else ()
    settings = Settings(
        plan.game,
        tuple(Player(name, options=search + ((("EvalFile", path),) if path else ())) for name, path in paths.items()),
        games=plan.match_games,
        limits=MoveLimits(nodes=plan.match_nodes),
        setup_mode="random",
        seed=plan.seed + generation,
    )
    played = iter(range(1, plan.match_games + 2))
    standings = Run(settings, concurrency=plan.cores).play(lambda _: report("match", next(played), plan.match_games))
    return standings.estimate.score or 0.0, standings.estimate.score_error
