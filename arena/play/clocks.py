"""The clock that keeps count of a player's time."""

from tilefish.arena.engines.move_limits import MoveLimits


class Clock:
    """One player's time in one game."""

    def __init__(self, limits: MoveLimits) -> None:
        self._control = limits.tc
        self._movetime = limits.movetime
        self._left = (limits.tc.seconds or limits.tc.increment) if limits.tc else 0.0
        self._moves_to_go = limits.tc.moves if limits.tc else None
        self._fixed_words = " ".join(
            f"{name} {value}" for name, value in limits._asdict().items() if name != "tc" and value
        )

    @property
    def allowance(self) -> float | None:
        """The seconds that the next move may take, or None if time does not limit it. A debt makes it negative."""
        if self._control:
            return self._left
        return self._movetime / 1000 if self._movetime else None

    def charge(self, seconds: float) -> None:
        """An overrun stays on the clock, as a debt that increments pay off."""
        if not self._control:
            return
        self._left += self._control.increment - seconds
        if self._moves_to_go:
            self._moves_to_go -= 1
            if not self._moves_to_go:
                self._moves_to_go = self._control.moves
                self._left += self._control.seconds

    def go_words(self, side: int, other: "Clock", protocol: str) -> str:
        """What follows `go`. An opponent without a clock is shown with ours, since engines expect both."""
        if not self._control:
            return self._fixed_words
        clocks = [other if other._control else self] * 2
        clocks[side] = self
        times, increments = [], []
        for player, clock in zip(("p1", "p2") if protocol == "ugi" else "wb", clocks, strict=True):
            assert clock._control
            # Never 0, which some engines take for no clock at all.
            times.append(f"{player}time {max(int(clock._left * 1000), 1)}")
            increments.append(f"{player}inc {round(clock._control.increment * 1000)}")
        to_go = [f"movestogo {self._moves_to_go}"] if self._moves_to_go else []
        return " ".join([*times, *increments, *to_go, self._fixed_words]).rstrip()
