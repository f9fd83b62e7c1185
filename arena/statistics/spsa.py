"""SPSA: two players with opposite perturbations play a pair of games, and the values move towards the winner's.

The perturbation and the gain decay with Spall's exponents, as in fishtest. The last gain falls with the square root of
the number of pairs, so that chance alone moves a value by about one step in a tuning of any length.
"""

import math
from collections import deque
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

GAIN_DECAY, STEP_DECAY, STABILITY = 0.602, 0.101, 0.1
LAST_GAIN = 0.7  # steps for a pair that is won outright, times the square root of the number of pairs
FEWEST_AHEAD, MOST_AHEAD, SHARE_AHEAD = 4, 256, 1 / 30  # pairs that may be under way at once
PATH_POINTS = 200

Values = list[float]


class Parameter(NamedTuple):
    """At the end of a tuning it is tried `step` higher and lower."""

    name: str
    start: float
    least: float
    most: float
    step: float
    is_whole: bool = True

    def clipped(self, value: float) -> float:
        """Within its range."""
        return min(max(value, self.least), self.most)

    def rounded(self, value: float, dither: float = 0.5) -> float:
        """As it can be set. With a random `dither` below 1, a whole number is right on average."""
        return math.floor(self.clipped(value) + dither) if self.is_whole else float(f"{self.clipped(value):.6g}")


class Spsa:
    """A pair's trial rests on the results of all but the last few before it, so their order does not matter."""

    def __init__(self, parameters: Sequence[Parameter], pairs: int, seed: int) -> None:
        self.parameters, self.pairs, self._seed = parameters, pairs, seed
        self.counted = 0  # the first so many pairs
        self._ahead = min(max(int(pairs * SHARE_AHEAD), FEWEST_AHEAD), MOST_AHEAD)
        self._recent = deque([[parameter.start for parameter in parameters]], self._ahead)
        self._waiting: dict[int, float] = {}
        self.path: list[tuple[int, Values]] = [(0, self._recent[-1])]  # by the number of pairs

    @property
    def values(self) -> dict[str, float]:
        """So far, as they can be set."""
        return {each.name: each.rounded(value) for each, value in zip(self.parameters, self._recent[-1], strict=True)}

    def trial(self, pair: int) -> tuple[Values, Values] | None:
        """The two players' values in an uncounted pair, from 0. None until enough earlier results are in."""
        basis = max(pair + 1 - self._ahead, 0)
        if basis > self.counted:
            return None
        values, reach = self._recent[basis - self.counted - 1], self._step_scale(pair)
        rows = list(zip(self.parameters, values, self._draws(pair), strict=True))
        plus, minus = (
            [each.rounded(value + way * sign * reach * each.step, dither) for each, value, (sign, dither) in rows]
            for way in (1, -1)
        )
        return plus, minus

    def add(self, pair: int, lead: float) -> None:
        """`lead` is the first player's points in the pair, less one."""
        self._waiting[pair] = lead
        while (lead_due := self._waiting.pop(self.counted, None)) is not None:
            steps = lead_due * self._gain(self.counted) / self._step_scale(self.counted)
            rows = zip(self.parameters, self._recent[-1], self._draws(self.counted), strict=True)
            self._recent.append([each.clipped(value + steps * sign * each.step) for each, value, (sign, _) in rows])
            self.counted += 1
            if self.counted % math.ceil(self.pairs / PATH_POINTS) == 0 or self.counted == self.pairs:
                self.path.append((self.counted, self._recent[-1]))

    def _draws(self, pair: int) -> list[tuple[int, float]]:
        """For each parameter, the way in which the first player's is moved, and a dither."""
        rng = Random(f"spsa {self._seed} {pair}")
        return [(1 if rng.random() < 0.5 else -1, rng.random()) for _ in self.parameters]

    def _step_scale(self, pair: int) -> float:
        return math.pow(self.pairs / (pair + 1), STEP_DECAY)

    def _gain(self, pair: int) -> float:
        decay = math.pow((1 + STABILITY) * self.pairs / (STABILITY * self.pairs + pair + 1), GAIN_DECAY)
        return LAST_GAIN / math.sqrt(self.pairs) * decay
