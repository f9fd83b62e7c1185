"""The network in PyTorch, and its export for the engine."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from tilefish.engine.game import Game
from tilefish.engine.network.inference import HIDDEN_UNIT_ONE, OUTPUT_WEIGHT_ONE
from tilefish.engine.network.sparse import spread_rows, sum_rows
from tilefish.engine.network.tfnet import Shape, encode_network, feature_planes

LARGEST_OUTPUT_WEIGHT = 127 / OUTPUT_WEIGHT_ONE
SWAP_PLAYERS, FLIP_RANKS, MIRROR_FILES = 64, 56, 7  # as XORs on a feature's number


class _SumRows(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, planes: NDArray[np.uint64], weights: Tensor) -> Tensor:
        """For each position, the sum of the rows of `weights` whose features are set."""
        context.planes, context.shape = planes, weights.shape
        sums = torch.zeros(len(planes), weights.shape[1])
        sum_rows(planes, weights.detach().numpy(), sums.numpy())
        return sums

    @staticmethod
    def backward(context: Any, of_sums: Tensor) -> tuple[None, Tensor]:
        """Adds each sum's gradient to the rows that made it."""
        of_weights = torch.zeros(context.shape)
        spread_rows(context.planes, of_sums.contiguous().numpy(), of_weights.numpy())
        return None, of_weights


class Model:
    """Its output, in units of the game's `win_scale`, is added to the hand-written evaluation.

    A square's weights are the sum of its own, its rank's and its whole plane's, so that few games teach every square.
    """

    def __init__(self, game: Game, hidden: int, seed: int) -> None:
        self.game = game
        self.board_planes, self.fact_planes = feature_planes(game)
        planes = self.board_planes + self.fact_planes
        generator = torch.Generator().manual_seed(seed)
        self.own_weights = 0.015 * torch.randn(planes, 8, 8, hidden, generator=generator)
        self.rank_weights = torch.zeros(self.board_planes, 8, 1, hidden)
        self.plane_weights = torch.zeros(self.board_planes, 1, 1, hidden)
        self.biases = torch.full((hidden,), 0.4)
        self.output_weights = 0.1 * torch.randn(2, hidden, generator=generator)
        self.output_bias = torch.zeros(())
        self.shared_parameters = [
            self.rank_weights,
            self.plane_weights,
            self.biases,
            self.output_weights,
            self.output_bias,
        ]
        for parameter in (self.own_weights, *self.shared_parameters):
            parameter.requires_grad_()

        self._features = torch.arange(64 * planes)
        self._on_board = self._features < 64 * self.board_planes
        self._means = torch.zeros(64 * planes)
        self._rows = [torch.stack(self._views(mirrored), 1).flatten() for mirrored in (False, True)]

    def centre_on(self, planes: NDArray[np.uint64]) -> None:
        """Measures each feature from its mean. Else the many common ones push every unit out of its range together."""
        means = torch.from_numpy(np.unpackbits(planes.view(np.uint8), axis=1, bitorder="little").mean(0)).float()
        self._means = sum(means[view] for mirrored in (False, True) for view in self._views(mirrored)) / 4

    def _views(self, mirrored: bool) -> list[Tensor]:
        """Each feature's number as White sees it, and as Black does."""
        for_white = self._features ^ (MIRROR_FILES * mirrored * self._on_board)
        return [for_white, for_white ^ SWAP_PLAYERS ^ (FLIP_RANKS * self._on_board)]

    def input_weights(self) -> Tensor:
        """A row for each feature, with its rank's and its plane's weights added in, as the engine has them."""
        boards = self.own_weights[: self.board_planes] + self.rank_weights + self.plane_weights
        return torch.cat([boards, self.own_weights[self.board_planes :]]).flatten(0, 2)

    def predict(self, planes: NDArray[np.uint64], side: NDArray[np.uint8], mirrored: bool = False) -> Tensor:
        """Each position's correction, for the mover. `mirrored` reverses the files, to augment the data."""
        weights = self.input_weights()
        both_views = weights.index_select(0, self._rows[mirrored]).view(len(weights), -1)
        sums = _SumRows.apply(planes, both_views).view(len(planes), 2, -1) + (self.biases - self._means @ weights)
        units = sums.clamp(0, 1).square().flatten(1)
        white_moves = units @ self.output_weights.flatten()
        black_moves = units @ self.output_weights.flip(0).flatten()
        return torch.where(torch.from_numpy(side != 0), black_moves, white_moves) + self.output_bias

    def keep_exportable(self) -> None:
        """Clamps the output weights to the range that quantisation allows. Call it after each optimiser step."""
        with torch.no_grad():
            self.output_weights.clamp_(-LARGEST_OUTPUT_WEIGHT, LARGEST_OUTPUT_WEIGHT)

    def export(self) -> bytes:
        """The bytes of a `.tfnet` file: quantised to 16 bits, with the centring folded into the biases."""
        with torch.no_grad():
            biases = self.biases - self._means @ self.input_weights()
            hidden_layer = torch.cat([self.input_weights().flatten(), biases]) * HIDDEN_UNIT_ONE
            weights = torch.cat([hidden_layer, self.output_weights.flatten() * OUTPUT_WEIGHT_ONE])
            output_bias = round(float(self.output_bias) * HIDDEN_UNIT_ONE**2 * OUTPUT_WEIGHT_ONE)
        shape = Shape(
            self.game.fingerprint,
            self.board_planes,
            self.fact_planes,
            len(self.biases),
            output_bias,
            self.game.tuning.win_scale,
        )
        return encode_network(shape, weights.round().numpy().astype("<i2").tobytes())
