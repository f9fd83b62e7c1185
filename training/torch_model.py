"""The network in PyTorch, and its export for the engine."""

from io import BytesIO
from math import prod

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tilefish.engine.game import Game
from tilefish.engine.network.inference import HIDDEN_UNIT_ONE, OUTPUT_BIAS_ONE, OUTPUT_WEIGHT_ONE, Network
from tilefish.engine.network.tfnet import Shape, encode_network
from tilefish.training.layers import layers_for
from tilefish.training.rows import Bags, RowLayout


class Model:
    """Its output is the mover's score, in units of the game's `win_scale`.

    A row's weights are the sum of its own and its factors', and a bucket's of its own and those that all share.
    Inherited weights are added to both and are not trained, so weight decay draws the model back to them.
    """

    def __init__(self, game: Game, hidden: int, seed: int, device: torch.device) -> None:
        self.game = game
        self.device = device
        self.layout = RowLayout(game.feature_sets()[-1])
        self.layers = layers_for(device)
        generator = torch.Generator().manual_seed(seed)

        def parameter(mean: float, deviation: float, *shape: int) -> Tensor:
            return torch.normal(mean, deviation, shape, generator=generator).to(device).requires_grad_()

        self.own_weights = parameter(0, 0.01, self.layout.rows, hidden)
        self.factor_weights = parameter(0, 0.01, max(self.layout.factors, 1), hidden)
        self.biases = parameter(0.25, 0, hidden)
        self.output_weights = parameter(0, 0.1, 2 * hidden)
        self.bucket_weights = parameter(0, 0, self.layout.feature_set.buckets, 2 * hidden)
        self.output_biases = parameter(0, 0, self.layout.feature_set.buckets)
        self._mean_counts = torch.zeros(self.layout.rows, device=device)
        self._inherited_rows = torch.zeros_like(self.own_weights)
        self._inherited_buckets = torch.zeros_like(self.bucket_weights)

    def inherit(self, parent: Network) -> None:
        """Starts from a network of the same features and no more units. Further units begin with no effect."""
        shape, data = parent.shape, BytesIO(parent.arrays())

        def read(one: int, dtype: str, *sizes: int) -> Tensor:
            numbers = np.frombuffer(data.read(prod(sizes) * np.dtype(dtype).itemsize), dtype)
            return torch.from_numpy(numbers / one).float().view(sizes).to(self.device)

        rows = read(HIDDEN_UNIT_ONE, "<i2", shape.rows, shape.hidden)
        biases = read(HIDDEN_UNIT_ONE, "<i2", shape.hidden)
        by_bucket = read(OUTPUT_WEIGHT_ONE, "<i2", shape.buckets, 2, shape.hidden)
        output_biases = read(OUTPUT_BIAS_ONE, "<i4", shape.buckets)
        parent_rows = read(1, "<u2", shape.views, shape.features).long()
        own_rows = torch.from_numpy(self.layout.row_numbers[: shape.views].astype(np.int64))
        units, scale = slice(shape.hidden), shape.output_scale / self.game.tuning.win_scale
        with torch.no_grad():
            self.own_weights[:, units] = self.factor_weights[:, units] = self.output_weights[:] = 0
            self._inherited_rows[own_rows, units] = rows[parent_rows]
            self._inherited_buckets.view(shape.buckets, 2, -1)[..., units] = scale * by_bucket
            self.biases[units], self.output_biases[:] = biases, scale * output_biases

    def centre_on(self, bags: Bags) -> None:
        """Measures each row from its mean count. Else the common ones push every unit out of its range together."""
        counts = np.bincount(bags.rows, minlength=self.layout.rows) / (len(bags.ends) - 1)
        mean_counts = torch.from_numpy(counts).float().to(self.device)
        with torch.no_grad():
            self.biases += (mean_counts - self._mean_counts) @ self._inherited_rows
        self._mean_counts = mean_counts

    def predict(self, bags: Bags, buckets: NDArray[np.int64]) -> Tensor:
        """The score of each position, given as the mover's bag and the other player's."""
        outputs = self.layers.outputs(bags, buckets, *self._weights())
        return outputs + self.output_biases[torch.from_numpy(buckets).to(self.device)]

    def export(self) -> bytes:
        """The bytes of a `.tfnet` file."""
        with torch.no_grad():
            weights, biases, by_bucket = self._weights()
            weights[0] = 0
        feature_set = self.layout.feature_set
        arrays = (
            quantised(weights, HIDDEN_UNIT_ONE, "<i2"),
            quantised(biases, HIDDEN_UNIT_ONE, "<i2"),
            quantised(by_bucket, OUTPUT_WEIGHT_ONE, "<i2"),
            quantised(self.output_biases, OUTPUT_BIAS_ONE, "<i4"),
            self.layout.row_numbers[: feature_set.views].astype("<u2").tobytes(),
        )
        sizes = feature_set.features, feature_set.views, feature_set.buckets, len(weights), len(biases)
        shape = Shape(self.game.fingerprint, feature_set.version, *sizes, self.game.tuning.win_scale)
        return encode_network(shape, b"".join(arrays))

    def _weights(self) -> tuple[Tensor, Tensor, Tensor]:
        """As the engine has them: the rows, the biases, and each bucket's output weights."""
        weights = self._inherited_rows + self.own_weights + self.layers.sums(self.layout.shared, self.factor_weights)
        by_bucket = self._inherited_buckets + self.output_weights + self.bucket_weights
        return weights, self.biases - self._mean_counts @ weights, by_bucket


def quantised(numbers: Tensor, one: int, dtype: str) -> bytes:
    """What does not fit wraps round, as the engine's sums do; so a unit is right whenever its whole sum fits."""
    return np.asarray((numbers.detach().cpu().double() * one).round().long()).astype(dtype).tobytes()
