"""Events in which results decide who meets whom."""

from tilefish.arena.pairing.event import Event
from tilefish.arena.pairing.knockout import Knockout
from tilefish.arena.pairing.swiss import Swiss

EVENT_FORMATS = ("swiss", "knockout")


def new_event(format: str, players: int, pairs: int, rounds: int | None) -> Event | None:
    """None for a format whose games are all known beforehand. Each meeting plays so many pairs."""
    if format == "swiss":
        assert rounds
        return Swiss(players, pairs, rounds)
    return Knockout(players, pairs) if format == "knockout" else None
