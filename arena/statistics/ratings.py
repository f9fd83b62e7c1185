"""Ratings for any number of players: the Bradley-Terry model by maximum likelihood, with a draw as half a win.

Each pairing is given one more game, half won and half lost, which keeps a perfect score finite.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tilefish.arena.statistics import laplacian
from tilefish.arena.statistics.elo import Z95, games_per_outcome, outcome_scores
from tilefish.arena.statistics.groups import connected_groups

ELO_PER_LOGIT = 400 / math.log(10)
MAX_STEPS = 400
MAX_HALVINGS = 60
TOLERANCE = 1e-10  # of the log-likelihood that is left to gain
LEAST_VARIANCE = 1e-12  # of a game, however lopsided, so that no player comes loose from the rest

Results = Mapping[tuple[int, int], Sequence[Sequence[int]]]


class Rating(NamedTuple):
    """Against the mean of the player's group. Both are None with no games, or if the fit did not converge."""

    elo: float | None
    error: float | None


def fit_ratings(players: int, results: Results, anchor: tuple[int, float] | None = None) -> list[Rating]:
    """`results` gives each pairing's tallies, of games or of pairs, for its first player. No game stands in two.

    An anchor is a player and its Elo. It takes the place of the mean in its group, so errors are of the gap to it.
    """
    groups = connected_groups(results)
    seats = {player: (number, seat) for number, group in enumerate(groups) for seat, player in enumerate(group)}
    by_group: list[dict[tuple[int, int], Sequence[Sequence[int]]]] = [{} for _ in groups]
    for (first, second), tallies in results.items():
        by_group[seats[first][0]][seats[first][1], seats[second][1]] = tallies
    ratings: dict[int, Rating] = {}
    for group, own_results in zip(groups, by_group, strict=True):
        fixed = (group.index(anchor[0]), anchor[1]) if anchor and anchor[0] in group else None
        ratings.update(zip(group, _Model(len(group), own_results, fixed).fit(), strict=True))
    return [ratings.get(player, Rating(None, None)) for player in range(players)]


class _Model:
    """The likelihood of one group's results. Strengths are in logits, and the first player's stays at zero."""

    def __init__(self, players: int, results: Results, anchor: tuple[int, float] | None) -> None:
        # A row for each kind of outcome: the two players, how often it came, its games, and the first player's share.
        rows = [
            (*pairing, count, games_per_outcome(counts), score)
            for pairing, tallies in results.items()
            for counts in (*tallies, (0.5, 0, 0.5))
            for count, score in zip(counts, outcome_scores(counts), strict=True)
            if count
        ]
        self._players, self._anchor = players, anchor
        self._first, self._second, count, self._length, self._score = map(np.array, zip(*rows, strict=True))
        self._games = count * self._length

    def fit(self) -> list[Rating]:
        """Newton's method, with a step halved until it gains."""
        strengths = np.zeros(self._players)
        for _ in range(MAX_STEPS):
            surplus, information = self._derivatives(strengths)
            gradient = self._by_player(self._games * surplus)
            step = self._solve(information, gradient)
            # Not the step's length: a player between two far others may be anywhere, as its error then shows.
            if abs(step @ gradient) < TOLERANCE:
                return self._ratings(strengths + step if np.abs(step).max() < 1 else strengths)
            least = self._log_likelihood(strengths) * (1 + 1e-13)  # a loss within rounding is none
            for _ in range(MAX_HALVINGS):
                if self._log_likelihood(strengths + step) >= least:
                    break
                step /= 2
            strengths += step
        return [Rating(None, None)] * self._players

    def _ratings(self, strengths: np.ndarray) -> list[Rating]:
        surplus, information = self._derivatives(strengths)
        base, base_elo = ([self._anchor[0]], self._anchor[1]) if self._anchor else (list(range(self._players)), 0)
        # How each rating, against the base's mean, moves with each player's points.
        response = self._solve(information, np.identity(self._players))
        response -= response[base].mean(axis=0)
        # The spread that was seen, not the model's own, so that draws and pairing narrow the errors as they should.
        spread = laplacian.matrix_of(self._players, self._first, self._second, self._games * self._length * surplus**2)
        errors = Z95 * np.sqrt(np.maximum((response @ spread * response).sum(axis=1), 0))
        elos = base_elo + ELO_PER_LOGIT * (strengths - strengths[base].mean())
        return list(map(Rating, elos.tolist(), (ELO_PER_LOGIT * errors).tolist()))

    def _log_chances(self, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of a win and of a loss, for each row's first player."""
        lead = strengths[self._first] - strengths[self._second]
        return -np.logaddexp(0, -lead), -np.logaddexp(0, lead)

    def _log_likelihood(self, strengths: np.ndarray) -> float:
        win, loss = self._log_chances(strengths)
        return float((self._games * (self._score * win + (1 - self._score) * loss)).sum())

    def _derivatives(self, strengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's score above the expected one, and its Fisher information."""
        win, loss = map(np.exp, self._log_chances(strengths))
        variance = np.maximum(win * loss, LEAST_VARIANCE)
        return self._score * loss - (1 - self._score) * win, self._games * variance

    def _by_player(self, points: np.ndarray) -> np.ndarray:
        return np.bincount(self._first, points, self._players) - np.bincount(self._second, points, self._players)

    def _solve(self, information: np.ndarray, points: np.ndarray) -> np.ndarray:
        return laplacian.solve(self._first, self._second, information, points)
