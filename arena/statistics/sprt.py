"""Van den Bergh's generalised sequential probability ratio test.

Each hypothesis stands for the likeliest distribution of outcomes that has its Elo.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tilefish.arena.statistics import elo
from tilefish.engine.errors import InputError

MODELS = ("normalized", "logistic")
LARGEST_ELO = 500
UNSEEN = 0.001  # stands in for a count of zero, so that no outcome is impossible
MAX_STEPS = 200


@dataclass(frozen=True)
class Sprt:
    """H0 is a difference of `elo0`, and H1 of `elo1`. Making one raises InputError for senseless values."""

    elo0: float
    elo1: float
    model: str = "normalized"
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if not -LARGEST_ELO <= self.elo0 < self.elo1 <= LARGEST_ELO:
            raise InputError(
                f"--sprt needs ELO0 below ELO1, both within ±{LARGEST_ELO}, not {self.elo0:g},{self.elo1:g}"
            )
        if not (self.alpha > 0 and self.beta > 0 and self.alpha + self.beta < 1):
            raise InputError("--alpha and --beta must be above 0, and their sum below 1")

    @property
    def bounds(self) -> tuple[float, float]:
        """Wald's bounds for the LLR: the lower accepts H0, and the upper H1."""
        return math.log(self.beta) - math.log1p(-self.alpha), math.log1p(-self.beta) - math.log(self.alpha)

    def llr(self, counts: Sequence[int]) -> float:
        """The log-likelihood ratio of H1 to H0, for three counts of games or five of pairs, the worst first."""
        if not any(counts):
            return 0.0
        weights = [count or UNSEEN for count in counts]
        total = sum(weights)
        seen = [weight / total for weight in weights]
        under_h0, under_h1 = self._likeliest(seen, self.elo0), self._likeliest(seen, self.elo1)
        return sum(weight * math.log(p1 / p0) for weight, p0, p1 in zip(weights, under_h0, under_h1, strict=True))

    def verdict(self, llr: float) -> str | None:
        """`H0` or `H1`, or None while the LLR is between the bounds."""
        lower, upper = self.bounds
        return "H1" if llr >= upper else "H0" if llr <= lower else None

    def _likeliest(self, seen: list[float], difference: float) -> list[float]:
        scores = elo.outcome_scores(seen)
        if self.model == "logistic":
            return _likeliest_with_mean_zero(seen, [score - elo.expected_score(difference) for score in scores])
        # Wanted: mean - 1/2 = t * deviation. That is not linear, so solve for its tangent until it settles.
        t = difference / elo.NELO_PER_DEVIATION * math.sqrt(elo.games_per_outcome(seen))
        win = (1 + t / math.hypot(1, t)) / 2
        fit = [1 - win, *[0.0] * (len(seen) - 2), win]  # one distribution that has this t
        for _ in range(MAX_STEPS):
            mean, deviation = elo.mean_and_deviation(fit)
            tangent = [score - 0.5 - t * (deviation + (score - mean) ** 2 / deviation) / 2 for score in scores]
            fit, previous = _likeliest_with_mean_zero(seen, tangent), fit
            if math.dist(fit, previous) < 1e-10:
                break
        return fit


def _likeliest_with_mean_zero(seen: list[float], values: list[float]) -> list[float]:
    """The distribution is `seen / (1 + x * value)`. Newton's method finds x, and bisection keeps it in range."""
    low, high = -1 / max(values), -1 / min(values)
    x = 0.0
    for _ in range(MAX_STEPS):
        mean = slope = 0.0
        for share, value in zip(seen, values, strict=True):
            term = value / (1 + x * value)
            mean += share * term
            slope += share * term * term
        step = mean / slope
        if abs(mean) < 1e-14 or x + step == x:
            break
        low, high = (x, high) if mean > 0 else (low, x)
        following = x + step if low < x + step < high else (low + high) / 2
        if min(1 + following * value for value in values) <= 0:
            break
        x = following
    return [share / (1 + x * value) for share, value in zip(seen, values, strict=True)]
