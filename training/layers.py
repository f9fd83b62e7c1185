"""The network's arithmetic, twice: in PyTorch's own operations for a GPU, and in compiled loops for a CPU."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import embedding_bag

from tilefish.engine.network import sparse
from tilefish.training.rows import Bags


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


class TorchLayers:
    """For any device."""

    @staticmethod
    def sums(bags: Bags, weights: Tensor) -> Tensor:
        """The sum of each bag's rows."""
        rows, ends = (torch.from_numpy(array).to(weights.device) for array in bags)
        return embedding_bag(rows, weights, ends, mode="sum", include_last_offset=True)

    @staticmethod
    def outputs(bags: Bags, buckets: NDArray[np.int64], weights: Tensor, biases: Tensor, by_bucket: Tensor) -> Tensor:
        """For each two bags, the product of their hidden units and their bucket's output weights."""
        units = (TorchLayers.sums(bags, weights) + biases).clamp(0, 1).square().view(len(buckets), -1)
        return (units @ by_bucket.T).gather(1, torch.from_numpy(buckets).to(weights.device)[:, None])[:, 0]


class _Sums(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, bags: Bags, weights: Tensor) -> Tensor:
        """See `TorchLayers.sums`."""
        context.bags, context.shape = bags, weights.shape
        sums = torch.empty(len(bags.ends) - 1, weights.shape[1])
        sparse.sum_bags(*bags, weights.detach().numpy(), sums.numpy())
        return sums

    @staticmethod
    def backward(context: Any, of_sums: Tensor) -> tuple[None, Tensor]:
        """Adds each sum's gradient to the rows that made it."""
        of_weights = torch.zeros(context.shape)
        sparse.spread_bags(context.bags.rows, context.bags.ends, of_sums.contiguous().numpy(), of_weights.numpy())
        return None, of_weights


class _Outputs(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, bags: Bags, buckets: NDArray[np.int64], *parameters: Tensor) -> Tensor:
        """See `TorchLayers.outputs`."""
        weights, biases, by_bucket = (parameter.detach().numpy() for parameter in parameters)
        units, outputs = np.empty((2 * len(buckets), len(biases)), np.float32), torch.zeros(len(buckets))
        sparse.forward(*bags, buckets, weights, biases, by_bucket, units, outputs.numpy())
        context.kept, context.shapes = (bags, buckets, by_bucket, units), [each.shape for each in parameters]
        return outputs

    @staticmethod
    def backward(context: Any, of_outputs: Tensor) -> tuple[Tensor | None, ...]:
        """Serves once."""
        bags, buckets, by_bucket, units = context.kept
        gradients = [torch.zeros(shape) for shape in context.shapes]
        arrays = [each.numpy() for each in (of_outputs.contiguous(), *gradients)]
        sparse.backward(bags.rows, bags.ends, buckets, by_bucket, units, *arrays)
        return None, None, *gradients


class CompiledLayers(TorchLayers):
    """For a CPU."""

    sums = _Sums.apply
    outputs = _Outputs.apply


def layers_for(device: torch.device) -> type[TorchLayers]:
    return CompiledLayers if device.type == "cpu" else TorchLayers
