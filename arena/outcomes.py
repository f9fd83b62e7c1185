"""How a game can end, and as much of one as the statistics need."""

from collections.abc import Sequence
from typing import NamedTuple

FORFEITS = ("time", "illegal", "crash", "hang")
TERMINATIONS = ("rules", "adjudication", *FORFEITS)
UNKNOWN = "unknown"  # the termination of another manager's game, if its words are not known
WHITE_POINTS = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}  # in halves


def pair_of(number: int) -> int:
    """Games 2n - 1 and 2n make pair n."""
    return (number + 1) // 2


class Outcome(NamedTuple):
    """As much of a game as the standings need."""

    number: int
    white: str
    black: str
    result: str
    termination: str
    plies: int
    fingerprint: int  # the same for games with the same players, start and moves
    overruns: Sequence[int] = ()
    replays: int = 0
