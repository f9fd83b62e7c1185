"""From a game's features to a network's rows of weights, and from samples to the rows that they add up."""

from collections.abc import Hashable
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.network.features import FeatureSet
from tilefish.engine.network.sparse import list_rows


class Bags(NamedTuple):
    """Bag n is the rows that `rows[ends[n] : ends[n + 1]]` number."""

    rows: NDArray[np.int32]
    ends: NDArray[np.int32]


class RowLayout:
    """Row 0 stands for no feature. Every other has weights of its own, and adds those of its shared factors."""

    def __init__(self, feature_set: FeatureSet) -> None:
        self.feature_set = feature_set
        rows: dict[Hashable, int] = {None: 0}
        factors: dict[Hashable, int] = {}
        shared: list[list[int]] = [[]]
        self.row_numbers = np.zeros((feature_set.views * feature_set.symmetries, feature_set.features), np.uint16)
        for view, numbers in enumerate(self.row_numbers):
            for feature, found in enumerate(feature_set.factors(view)):
                name, *others = found or [None]
                if name not in rows:
                    rows[name] = len(rows)
                    shared.append([factors.setdefault(factor, len(factors)) for factor in others])
                numbers[feature] = rows[name]
        self.rows, self.factors = len(rows), len(factors)
        self.shared = Bags(np.fromiter(chain(*shared), np.int32), np.cumsum([0, *map(len, shared)], dtype=np.int32))

    def bags(
        self,
        table: NDArray[np.void],
        features: NDArray[np.uint16],
        starts: NDArray[np.int64],
        rng: np.random.Generator | None,
    ) -> Bags:
        """The mover's and the other player's, for each of a table's samples. With `rng`, each in a random symmetry."""
        views = table["views"].astype(np.int64)
        if rng:
            views += self.feature_set.views * rng.integers(self.feature_set.symmetries, size=(len(table), 1))
        ends = np.append(0, table["feature_count"].repeat(2)).cumsum(dtype=np.int32)
        rows = np.empty(ends[-1], np.int32)
        list_rows(features, starts, views, self.row_numbers, ends, rows)
        return Bags(rows, ends)
