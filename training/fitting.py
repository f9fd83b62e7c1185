"""Fits a model to a store of samples."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tilefish.training.rows import Bags
from tilefish.training.samples import Samples, SampleStore
from tilefish.training.torch_model import Model

LEAST_BATCH, MOST_BATCH = 256, 8192
LEAST_STEPS = 2500  # batches are as large as leaves so many
LEARNING_RATE = 0.0025
WARM_UP = 0.03
# Weights decay at these numbers over the samples'. A row's own thus keep only what its factors cannot explain.
OWN_DECAY, FACTOR_DECAY = 40_000_000, 6_000_000
MOST_OWN_DECAY, MOST_FACTOR_DECAY = 20.0, 4.0
# All of a game's targets share its luck, which a network would learn by heart; a position's own score does not.
OWN_SCORE_WEIGHT = 0.75
# A share of the point cannot tell a great lead from a greater one, so scores are compared on a wider scale too.
WIDE_SCALE, WIDE_WEIGHT = 4, 0.25


class Losses(NamedTuple):
    """Mean squared errors in the share of the point, on games that were not trained on."""

    hand_written: float
    with_network: float


class Batch(NamedTuple):
    """Some samples, and the rows that they add up."""

    table: NDArray[np.void]
    bags: Bags


def fit(model: Model, store: SampleStore, epochs: int, seed: int, progress: Callable[[int, int], None]) -> Losses:
    """By AdamW."""
    torch.set_flush_denormal(True)  # weights that no sample touches decay to where a CPU is slow
    rng, total, done = np.random.default_rng(seed), epochs * store.positions, 0
    size = min(max(total // LEAST_STEPS, LEAST_BATCH), MOST_BATCH)
    optimiser = _optimiser(model, store.positions)
    model.centre_on(next(_batches(model, next(store.windows(rng)), MOST_BATCH, rng)).bags)
    for window in (window for _ in range(epochs) for window in store.windows(rng)):
        for batch in _batches(model, window, size, rng):
            set_learning_rate(optimiser, LEARNING_RATE, done / total, size / total)
            optimiser.zero_grad()
            _loss(model, batch).backward()
            optimiser.step()
            done += len(batch.table)
            progress(done, total)
    return judge(model, store.held_out())


def set_learning_rate(optimiser: torch.optim.Optimizer, peak: float, done: float, step: float) -> None:
    """It warms up, and then falls in a straight line to zero. `done` and `step` are shares of the whole fit."""
    for group in optimiser.param_groups:
        group["lr"] = peak * min((done + step) / WARM_UP, 1 - done)


def judge(model: Model, samples: Samples) -> Losses:
    with torch.no_grad():
        scores = [_predict(model, batch) for batch in _batches(model, samples, MOST_BATCH, None)]
    hand_scores = _column(model, samples.table, "hand_score") / model.game.tuning.win_scale
    target = _column(model, samples.table, "target")
    return Losses(*(float((each.sigmoid() - target).square().mean()) for each in (hand_scores, torch.cat(scores))))


def _optimiser(model: Model, positions: int) -> torch.optim.AdamW:
    own, shared = min(OWN_DECAY / positions, MOST_OWN_DECAY), min(FACTOR_DECAY / positions, MOST_FACTOR_DECAY)
    groups = [
        {"params": [model.own_weights, model.bucket_weights], "weight_decay": own},
        {"params": [model.factor_weights], "weight_decay": shared},
        {"params": [model.biases, model.output_weights, model.output_biases], "weight_decay": 0.01},
    ]
    return torch.optim.AdamW(groups, LEARNING_RATE, fused=True)


def _batches(model: Model, samples: Samples, size: int, rng: np.random.Generator | None) -> Iterator[Batch]:
    starts = samples.starts()
    order = rng.permutation(len(starts)) if rng else np.arange(len(starts))
    for chosen in np.array_split(order, -(-len(order) // size)):
        table = samples.table.take(chosen)
        yield Batch(table, model.layout.bags(table, samples.features, starts[chosen], rng))


def _loss(model: Model, batch: Batch) -> Tensor:
    predicted, searched = _predict(model, batch), _column(model, batch.table, "score") / model.game.tuning.win_scale
    near = predicted.sigmoid() - _column(model, batch.table, "target").lerp(searched.sigmoid(), OWN_SCORE_WEIGHT)
    wide = (predicted / WIDE_SCALE).sigmoid() - (searched / WIDE_SCALE).sigmoid()
    return (near.square() + WIDE_WEIGHT * wide.square()).mean()


def _predict(model: Model, batch: Batch) -> Tensor:
    return model.predict(batch.bags, batch.table["bucket"].astype(np.int64))


def _column(model: Model, table: NDArray[np.void], name: str) -> Tensor:
    return torch.from_numpy(table[name].astype(np.float32)).to(model.device)
