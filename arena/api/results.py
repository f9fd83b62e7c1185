"""A run's results, under the keys of `--json`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tally:
    """One player's games against one opponent.

    >>> Tally(wins=3, draws=1, losses=0).wins
    3
    """

    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class PlayerResult(Tally):
    """One player's games against everyone, its Elo with a 95% margin, and where it stands.

    >>> PlayerResult(3, 1, 0, "mine", 120.0, 95.0, points=3.5, rank=1, tiebreak=1.75).rating
    120.0
    """

    name: str
    rating: float | None
    rating_error: float | None
    points: float
    rank: int
    tiebreak: float


@dataclass(frozen=True)
class Results:
    """`players` are in the order given. From `pentanomial` on, figures are the first player's of two, and else None.

    >>> from tilefish.arena import match
    >>> found = match("linkit", ["name=deep nodes=2000", "name=shallow depth=1"], games=2)
    >>> found.games, found.players[0].name
    (2, 'deep')
    """

    games: int
    players: list[PlayerResult]
    groups: list[list[str]]
    crosstable: list[list[Tally | None]]
    distinct_games: int
    overruns: dict[str, int]
    replays: int
    terminations: dict[str, int]
    pentanomial: list[int] | None = None
    score: float | None = None
    score_error: float | None = None
    elo: float | None = None
    elo_error: float | None = None
    nelo: float | None = None
    nelo_error: float | None = None
    los: float | None = None
    llr: float | None = None
    verdict: str | None = None
