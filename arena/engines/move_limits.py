"""What a player may spend on a move."""

import re
from typing import NamedTuple

from tilefish.engine.errors import InputError, quoted

MAX_SECONDS = 10_000_000
_SECONDS = r"(\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})"
_TIME_CONTROL = re.compile(rf"(?:(\d{{1,6}})/)?(?:(\d{{1,6}}):)?{_SECONDS}(?:\+{_SECONDS})?", re.ASCII)


class TimeControl(NamedTuple):
    """A clock's setting, with the increment in seconds too."""

    seconds: float
    increment: float = 0
    moves: int | None = None  # the player's plies, after which `seconds` are added again

    @classmethod
    def parse(cls, text: str) -> "TimeControl":
        """Reads `[MOVES/][MINUTES:]SECONDS[+INC]`, or raises InputError."""
        found = _TIME_CONTROL.fullmatch("".join(text.split()))
        if not found:
            raise InputError(f"a time control is [MOVES/]SECONDS[+INC], such as 2+0.02 or 40/60, not {quoted(text)}")
        moves, minutes, seconds, increment = found.groups()
        control = cls(60 * int(minutes or 0) + float(seconds), float(increment or 0), int(moves) if moves else None)
        if control.moves == 0 or not 0.001 <= control.seconds + control.increment <= MAX_SECONDS:
            raise InputError(
                f"the time control {quoted(text)} must give from 0.001 to {MAX_SECONDS:,} s for 1 move or more"
            )
        return control

    def __str__(self) -> str:
        period = f"{self.moves}/" if self.moves else ""
        return f"{period}{self.seconds:.12g}" + (f"+{self.increment:.12g}" if self.increment else "")


def parse_clock(text: str) -> TimeControl | None:
    """None for `inf`, which is how other managers write no clock."""
    return None if text.strip().lower() in ("inf", "infinite") else TimeControl.parse(text)


class MoveLimits(NamedTuple):
    """The limits of each move. Those that are None do not apply."""

    tc: TimeControl | None = None
    movetime: int | None = None  # milliseconds
    nodes: int | None = None
    depth: int | None = None

    @property
    def is_timed(self) -> bool:
        """Whether a busy machine would change the moves."""
        return bool(self.tc or self.movetime)

    def overridden_by(self, own: "MoveLimits") -> "MoveLimits":
        """A clock and a time for each move replace one another; the other limits add up."""
        timed = own if own.is_timed else self
        return MoveLimits(timed.tc, timed.movetime, own.nodes or self.nodes, own.depth or self.depth)

    def __str__(self) -> str:
        return " ".join(f"{name}={value}" for name, value in self._asdict().items() if value)
