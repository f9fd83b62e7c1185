"""What the numbers mean that a game's `write_inputs` gives. Playing needs only their count; training needs the rest."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

# What a player sees in a feature. The first factor names it: features that are named alike share a row of weights,
# which is how a network knows the game's symmetries. The others are what it has in common with other features.
# Training learns weights for each factor and adds them up, so a rare feature is as well known as its factors.
Factors = Sequence[Hashable]


class Block(NamedTuple):
    """Features that are numbered in a row, by digits with these bases."""

    bases: tuple[int, ...]
    factors: Callable[..., Factors]  # of a view and the digits; none for a feature that cannot occur


class FeatureSet(NamedTuple):
    """One version of a game's features. Once a network is stored with it, its numbering may never change."""

    version: int
    blocks: tuple[Block, ...]  # from feature 1 on
    buckets: int = 1
    views: int = 2  # even ones are White's, and odd ones Black's
    symmetries: int = 1  # training also sees each position in the view that is `views` higher, and so on

    @property
    def features(self) -> int:
        """How many there are, with 0, which is none."""
        return 1 + sum(prod(block.bases) for block in self.blocks)

    def factors(self, view: int) -> Iterator[Factors]:
        """Those of each feature in turn."""
        yield ()
        for number, block in enumerate(self.blocks):
            for digits in product(*map(range, block.bases)):
                yield [(number, factor) for factor in block.factors(view, *digits)]


def is_own(view: int, side: int) -> bool:
    return view & 1 == side


def gauges(given: Hashable, *counts: int) -> list[Hashable]:
    """For each count, a factor for each value up to its own, so that neighbouring values are learnt together."""
    return [(given, place, value) for place, count in enumerate(counts) for value in range(1, count + 1)]


def side_counts(*bases: int, given: int = 1) -> Block:
    """Features whose digits are a side, one of `given` cases, and some counts."""

    def factors(view: int, side: int, case: int, *counts: int) -> Factors:
        own = is_own(view, side)
        by_case = [(own, case), *gauges((own, case), *counts)] if given > 1 else []
        return [(own, case, counts), *gauges(own, *counts), *by_case]

    return Block((2, given, *bases), factors)


def plane_features(board_planes: int, fact_planes: int) -> FeatureSet:
    """Those that `Position.write_inputs` makes of a game's planes, unless the game has its own."""
    return FeatureSet(
        0, (Block((board_planes + fact_planes, 16, 16), partial(_bit_factors, board_planes)),), symmetries=2
    )


def _bit_factors(board_planes: int, view: int, plane: int, quarter: int, bits: int) -> Factors:
    places = [4 * quarter + bit for bit in range(4) if bits >> bit & 1]
    seen = plane ^ view & 1
    shared: list[Hashable] = []
    if plane < board_planes:
        places = sorted(place ^ (56 if view & 1 else 0) ^ (7 if view & 2 else 0) for place in places)
        shared = [factor for place in places for factor in (("rank", seen, place >> 3), ("plane", seen))]
    return [(seen, tuple(places)), *((seen, place) for place in places), *shared] if places else ()
