"""How much of the time at hand one move gets."""

from math import inf
from typing import NamedTuple

from tilefish.engine.search.limits import Limits

ANSWERING_MS = 0.3  # from the deadline to the answer
MOST_TIMES_USUAL = 4


class Allowance(NamedTuple):
    """Seconds. No iteration starts much after the soft limit, and the search stops at the hard one."""

    soft: float | None
    hard: float


def allow_time(limits: Limits, overhead_ms: int, usual_plies: int) -> Allowance:
    """A move's share of the clock, within any `movetime`. Only a clock gives a soft limit."""
    most = inf if limits.movetime is None else max(limits.movetime - ANSWERING_MS, 0)
    if limits.clock is None:
        return Allowance(None, most / 1000)
    left = max(limits.clock - overhead_ms, 0)
    moves_left = min(limits.moves_to_go or inf, usual_plies / 4)
    safe_share = 0.8 if limits.moves_to_go == 1 else 0.4
    # Every move to come costs the overhead too, so a clock that lives on its increment keeps a reserve against stalls.
    share = left / moves_left - overhead_ms * (moves_left > 1) + 0.8 * max(limits.increment, 0)
    usual = min(max(share, left / moves_left / 4), safe_share * left)
    return Allowance(usual / 1000, min(most, MOST_TIMES_USUAL * usual, safe_share * left) / 1000)
