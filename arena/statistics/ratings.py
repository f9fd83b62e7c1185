"""Ratings for any number of players: the Bradley-Terry model by maximum likelihood, with a draw as half a win.

Each pairing is given one more game, half won and half lost, which keeps a perfect score finite.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tilefish.arena.statistics.elo import Z95, games_per_outcome, outcome_scores

ELO_PER_LOGIT = 400 / math.log(10)
MAX_STEPS = 200


class Rating(NamedTuple):
    """Against the mean of the field. Both are None for a player with no games."""

    elo: float | None
    error: float | None


def fit_ratings(players: int, results: Mapping[tuple[int, int], Sequence[Sequence[int]]]) -> list[Rating]:
    """`results` gives each pairing's tallies, of games or of pairs, for its first player. No game stands in two."""
    # A row for each kind of outcome: the two players, how often it came, its games, and the first player's share.
    rows = [
        (*pairing, count, games_per_outcome(counts), score)
        for pairing, tallies in results.items()
        for counts in (*tallies, (0.5, 0, 0.5))
        for count, score in zip(counts, outcome_scores(counts), strict=True)
        if count
    ]
    if not rows:
        return [Rating(None, None)] * players
    first, second, count, games, score = map(np.array, zip(*rows, strict=True))

    def laplacian(weights: np.ndarray) -> np.ndarray:
        matrix = np.zeros((players, players))
        np.add.at(matrix, (first, second), -weights)
        np.add.at(matrix, (second, first), -weights)
        np.fill_diagonal(matrix, -matrix.sum(axis=1))
        return matrix

    strengths = np.zeros(players)
    for _ in range(MAX_STEPS):
        expected = 1 / (1 + np.exp(strengths[second] - strengths[first]))
        surplus = count * games * (score - expected)
        inverse = np.linalg.pinv(laplacian(count * games * expected * (1 - expected)), 1e-12, hermitian=True)
        step = inverse @ (np.bincount(first, surplus, players) - np.bincount(second, surplus, players))
        largest = float(np.abs(step).max())
        strengths += step / max(largest, 1)
        if largest < 1e-9:
            break
    # The spread that was seen, not the model's own, so that draws and pairing narrow the errors as they should.
    covariance = inverse @ laplacian(count * (games * (score - expected)) ** 2) @ inverse
    errors = Z95 * np.sqrt(np.maximum(covariance.diagonal(), 0))
    rated = {player for pairing in results for player in pairing}
    return [
        Rating(ELO_PER_LOGIT * float(strengths[i]), ELO_PER_LOGIT * float(errors[i]))
        if i in rated
        else Rating(None, None)
        for i in range(players)
    ]
