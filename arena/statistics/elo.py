"""What the results between two players say of their difference in strength.

Counts run from the worst outcome to the best: losses, draws and wins of games, or LL, LD, WL+DD, WD and WW of pairs.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)
NELO_PER_DEVIATION = 800 / math.log(10)


class Estimate(NamedTuple):
    """For the first player. Errors are half the 95% interval. A figure that the results do not define is None."""

    score: float | None = None
    score_error: float | None = None
    elo: float | None = None
    elo_error: float | None = None
    nelo: float | None = None
    nelo_error: float | None = None
    los: float | None = None


def outcome_scores(counts: Sequence[float]) -> list[float]:
    return [index / (len(counts) - 1) for index in range(len(counts))]


def games_per_outcome(counts: Sequence[float]) -> int:
    return len(counts) // 2


def mean_and_deviation(weights: Sequence[float]) -> tuple[float, float]:
    total, scores = sum(weights), outcome_scores(weights)
    mean = sum(weight * score for weight, score in zip(weights, scores, strict=True)) / total
    variance = sum(weight * (score - mean) ** 2 for weight, score in zip(weights, scores, strict=True)) / total
    return mean, math.sqrt(variance)


def expected_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float | None:
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else None


def estimate(counts: Sequence[int]) -> Estimate:
    samples = sum(counts)
    if not samples:
        return Estimate()
    score, deviation = mean_and_deviation(counts)
    if not deviation:
        return Estimate(score, elo=elo_of(score))
    standard_error = deviation / math.sqrt(samples)
    low, high = elo_of(score - Z95 * standard_error), elo_of(score + Z95 * standard_error)
    scale = NELO_PER_DEVIATION / (deviation * math.sqrt(games_per_outcome(counts)))
    return Estimate(
        score,
        Z95 * standard_error,
        elo_of(score),
        None if low is None or high is None else (high - low) / 2,
        (score - 0.5) * scale,
        Z95 * standard_error * scale,
        NormalDist().cdf((score - 0.5) / standard_error),
    )
