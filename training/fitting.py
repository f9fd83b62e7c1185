"""Fits a model to samples."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tilefish.training.samples import Samples
from tilefish.training.torch_model import Model

BATCH = 2048
LEARNING_RATE = 0.004
WARM_UP = 0.05
CENTRING_SAMPLES = 10_000
# Single squares' weights decay at this number over the samples', and so keep only what rank and plane cannot explain.
OWN_WEIGHT_DECAY = 1_500_000
MOST_DECAY = 10.0
HELD_OUT = 0.03


class Losses(NamedTuple):
    """Mean squared errors in the share of the point, on games that were not trained on."""

    hand_written: float
    with_network: float


def fit(model: Model, samples: Samples, epochs: int, seed: int, progress: Callable[[int, int], None]) -> Losses:
    rng = np.random.default_rng(seed)
    rows = np.arange(len(samples.side))
    split = len(rows) - max(int(HELD_OUT * len(rows)), 1)
    batches = max(split // BATCH, 1)
    steps = epochs * batches
    groups = [
        {"params": [model.own_weights], "weight_decay": min(OWN_WEIGHT_DECAY / split, MOST_DECAY)},
        {"params": model.shared_parameters, "weight_decay": 0.01},
    ]
    optimiser = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min(step / steps / WARM_UP, 1 - step / steps))
    model.centre_on(samples.planes[rng.choice(split, CENTRING_SAMPLES)])
    for epoch in range(epochs):
        for number, batch in enumerate(np.array_split(rng.permutation(split), batches)):
            optimiser.zero_grad()
            correction = model.predict(samples.planes[batch], samples.side[batch], mirrored=number % 2 == 1)
            _squared_errors(model, samples, batch, correction).mean().backward()
            optimiser.step()
            schedule.step()
            model.keep_exportable()
            progress(epoch * batches + number + 1, steps)

    held_out = rows[split:]
    with torch.no_grad():
        parts = np.array_split(held_out, len(held_out) // BATCH + 1)
        correction = torch.cat([model.predict(samples.planes[part], samples.side[part]) for part in parts])
        return Losses(
            *(float(_squared_errors(model, samples, held_out, share * correction).mean()) for share in (0, 1))
        )


def _squared_errors(model: Model, samples: Samples, rows: NDArray[np.int64], correction: Tensor) -> Tensor:
    hand_written = torch.from_numpy(samples.hand_score[rows]) / model.game.tuning.win_scale
    return (torch.sigmoid(hand_written + correction) - torch.from_numpy(samples.target[rows])).square()
