"""Fits a policy to the moves that searches chose."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tilefish.engine.game import Game
from tilefish.engine.network.policy import POLICY_OUTPUT_ONE, POLICY_SLOTS, POLICY_UNIT_ONE, POLICY_UNITS, Policy
from tilefish.training.fitting import set_learning_rate
from tilefish.training.layers import layers_for
from tilefish.training.rows import Bags
from tilefish.training.samples import Samples, SampleStore
from tilefish.training.torch_model import quantised

BATCH = 256
LEARNING_RATE = 0.006
DECAY, MOST_DECAY = 40_000, 2.0  # weights decay at the first over the samples' number


class Choices(NamedTuple):
    """Some positions' moves, one position after another, each with the move that was played first."""

    features: NDArray[np.uint16]  # a row for each move
    counts: NDArray[np.int64]  # of each position's moves


class PolicyModel:
    """The policy in PyTorch."""

    def __init__(self, game: Game, seed: int, device: torch.device) -> None:
        generator = torch.Generator().manual_seed(seed)
        rows = torch.normal(0.01, 0.03, (game.move_features[-1], POLICY_UNITS), generator=generator)
        self.rows = rows.to(device).requires_grad_()
        self.output_weights = torch.tensor([0.5, -0.5] * (POLICY_UNITS // 2), device=device, requires_grad=True)
        self._version, self._layers = len(game.move_features), layers_for(device)

    def logits(self, features: NDArray[np.uint16]) -> Tensor:
        """One for each row of features."""
        ends = np.arange(0, features.size + 1, POLICY_SLOTS, dtype=np.int32)
        return self._layers.sums(Bags(features.ravel().astype(np.int32), ends), self.rows).relu() @ self.output_weights

    def losses(self, choices: Choices) -> Tensor:
        """The cross-entropy of each position's choice."""
        is_move = torch.from_numpy(np.arange(choices.counts.max()) < choices.counts[:, None]).to(self.rows.device)
        logits = torch.full(is_move.shape, -1e9, device=self.rows.device)
        return -logits.masked_scatter(is_move, self.logits(choices.features)).log_softmax(1)[:, 0]

    def export(self) -> Policy:
        """As the engine runs it."""
        arrays = quantised(self.output_weights, POLICY_OUTPUT_ONE, "<i2") + quantised(self.rows, POLICY_UNIT_ONE, "<i2")
        return Policy(self._version, arrays)


def fit_policy(
    model: PolicyModel, store: SampleStore, epochs: int, seed: int, progress: Callable[[int, int], None]
) -> float:
    """By AdamW. Returns the perplexity on held-out games: among how many moves it might as well be guessing."""
    torch.set_flush_denormal(True)
    rng, total, done = np.random.default_rng(seed), epochs * store.positions, 0
    rows = {"params": [model.rows], "weight_decay": min(DECAY / store.positions, MOST_DECAY)}
    optimiser = torch.optim.AdamW([rows, {"params": [model.output_weights]}], weight_decay=0.01, fused=True)
    for window in (window for _ in range(epochs) for window in store.windows(rng)):
        for choices in _batches(window, rng):
            set_learning_rate(optimiser, LEARNING_RATE, done / total, len(choices.counts) / total)
            optimiser.zero_grad()
            model.losses(choices).mean().backward()
            optimiser.step()
            done += len(choices.counts)
            progress(done, total)
    with torch.no_grad():
        return float(torch.cat([model.losses(choices) for choices in _batches(store.held_out(), rng)]).mean().exp())


def _batches(samples: Samples, rng: np.random.Generator) -> Iterator[Choices]:
    moves, firsts = samples.features.reshape(-1, POLICY_SLOTS), samples.starts() // POLICY_SLOTS
    all_counts = samples.table["feature_count"].astype(np.int64) // POLICY_SLOTS
    for chosen in np.array_split(rng.permutation(len(firsts)), -(-len(firsts) // BATCH)):
        counts = all_counts[chosen]
        places = (firsts[chosen] - counts.cumsum() + counts).repeat(counts) + np.arange(counts.sum())
        yield Choices(moves.take(places, axis=0), counts)
