"""XBoard's time controls."""

import re

from tilefish.engine.search.limits import Limits
from tilefish.protocol.options import LARGEST_COUNT, LARGEST_PLIES

_COUNT = r"(\d{1,30})"
_AMOUNT = r"(\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})"


class ParameterError(Exception):
    """The message is what the command needs, for CECP's `Error (…): COMMAND`."""


class TimeControl:
    """Times are in milliseconds. Until it is told, it has XBoard's own default: 40 moves in 5 minutes."""

    def __init__(self) -> None:
        self._session_moves = 40
        self._base = 300_000.0
        self._increment = 0.0
        self._movetime: float | None = None
        self.reset()

    def reset(self) -> None:
        """For a new game: the full time again, and no limit on the depth."""
        self.left = self._base
        self._session_start = 0
        self._depth: int | None = None

    def level(self, arguments: str, moves_made: int) -> None:
        """The moves count from now. CECP asks that whatever is appended to the time be passed over."""
        pattern = rf"{_COUNT}\s+{_AMOUNT}(?::{_AMOUNT})?\S*\s+{_AMOUNT}"
        moves, minutes, seconds, increment = _numbers(pattern, arguments, "moves, minutes and an increment")
        self._session_moves, self._session_start = int(moves), moves_made
        self.left = self._base = minutes * 60_000 + seconds * 1000
        self._increment = increment * 1000
        self._movetime = None

    def st(self, arguments: str) -> None:
        """So many seconds for each move, until the next `level`."""
        self._movetime = _numbers(_AMOUNT, arguments, "seconds")[0] * 1000

    def sd(self, arguments: str) -> None:
        """A limit on the depth, besides the time, until the next game."""
        self._depth = int(_numbers(_COUNT, arguments, "a depth")[0])

    def time(self, arguments: str) -> None:
        """What is left on our clock, in centiseconds."""
        self.left = 10 * _numbers(r"(-?\d{1,30})", arguments, "centiseconds", LARGEST_COUNT)[0]

    def limits(self, moves_made: int, overhead: int, used: float) -> Limits:
        """`used` is what earlier plies of the same turn took. A turn may go on, so each gets half of what is left."""
        if self._movetime is not None:
            left = max(self._movetime - overhead - used, 0)
            return Limits(depth=self._depth, movetime=left / 2 if used else left)
        session = self._session_moves
        to_go = session - (moves_made - self._session_start) % session if session else None
        increment = 0 if used else self._increment
        return Limits(depth=self._depth, clock=max(self.left - used, 0), increment=increment, moves_to_go=to_go)


def _numbers(pattern: str, arguments: str, wanted: str, most: int = LARGEST_PLIES) -> list[float]:
    found = re.fullmatch(pattern, arguments, re.ASCII)
    if not found:
        raise ParameterError(f"needs {wanted}")
    return [min(float(number), most) for number in found.groups("0")]
