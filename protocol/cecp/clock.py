"""XBoard's time controls."""

from tilefish.engine.errors import InputError, quoted
from tilefish.engine.search.job import Limits
from tilefish.protocol.go import LARGEST_COUNT, LARGEST_PLIES
from tilefish.protocol.options import parse_integer


class Clock:
    """Times are in milliseconds. Until it is told, it has XBoard's own default: 40 moves in 5 minutes."""

    def __init__(self) -> None:
        self._session_moves = 40
        self._base = 300_000.0
        self._increment = 0.0
        self._movetime: float | None = None
        self.reset()

    def reset(self) -> None:
        self.left = self._base
        self._depth: int | None = None

    def level(self, arguments: str) -> None:
        words = arguments.split()
        if len(words) < 3:
            raise InputError("level takes moves, minutes and seconds")
        minutes, _, seconds = words[1].partition(":")
        self._session_moves, self._base, self._increment = (
            _count("level", words[0]),
            _number(minutes) * 60_000 + _number(seconds or "0") * 1000,
            _number(words[2]) * 1000,
        )
        self._movetime = None
        self.left = self._base

    def st(self, arguments: str) -> None:
        self._movetime = _number(arguments) * 1000

    def sd(self, arguments: str) -> None:
        self._depth = _count("sd", arguments)

    def time(self, arguments: str) -> None:
        self.left = min(10 * parse_integer("time", arguments), LARGEST_COUNT)

    def limits(self, moves_made: int, overhead: int, used: float) -> Limits:
        """`used` is what earlier plies of the same turn took. A turn may go on, so each gets half of what is left."""
        if self._movetime is not None:
            left = max(self._movetime - overhead - used, 0)
            return Limits(depth=self._depth, movetime=left / 2 if used else left)
        to_go = self._session_moves - moves_made % self._session_moves if self._session_moves else None
        increment = 0 if used else self._increment
        return Limits(depth=self._depth, clock=max(self.left - used, 0), increment=increment, moves_to_go=to_go)


def _count(what: str, text: str) -> int:
    return max(0, min(parse_integer(what, text), LARGEST_PLIES))


def _number(text: str) -> float:
    if not (text.isascii() and text.replace(".", "", 1).isdigit()):
        raise InputError(f"a time is a number, not {quoted(text)}")
    return min(float(text), LARGEST_PLIES)
