"""What ends a game early: an engine's own fault, which loses it, or something from outside, which voids it."""

from typing import Literal

from tilefish.protocol.client.process import cause_of_death
from tilefish.protocol.client.session import Client, EngineError
from tilefish.protocol.client.system import is_from_outside

GRACE_SECONDS = 0.25  # signals to several processes do not arrive at once
HOLD_SECONDS = 5.0  # a shutdown may reach the manager so long after its engines
HELD_TERMINATIONS = ("crash", "time", "hang")


class Forfeit(Exception):
    """The player who is being heard has lost. The arguments are the termination and what the player did."""


class Interruption(Exception):
    """The game must be played again. A `suspect` is the side whose engine may have been at fault after all."""

    def __init__(self, cause: str, *, is_death: bool = False, suspect: int | None = None) -> None:
        super().__init__(cause)
        self.is_death, self.suspect = is_death, suspect


def blame_for_death(status: int | None, witness: Client, patience: float) -> Literal["outside", "unsure", "engine"]:
    """Who ended an engine that exited with this status, or closed its output (None).

    Its opponent is the witness, since a shutdown ends both. The status alone does not tell: an engine that catches a
    signal may exit with any, and one that takes too much memory brings SIGKILL on itself.
    """
    if (other := death_of(witness, patience)) is not None:
        return "outside" if not other or is_from_outside(other) or is_from_outside(status) else "unsure"
    return "engine" if status and not is_from_outside(status) else "unsure"


def death_of(engine: Client, patience: float) -> int | None:
    """The exit status of an engine that is not searching, if it is dead or dying. One that is deaf is ended."""
    try:
        engine.synchronise(patience)
    except EngineError:
        status = engine.process.own_status
        engine.kill()
        return status
    return None


def ended_from_outside(name: str, status: int | None) -> Interruption:
    """The interruption for an engine's death."""
    return Interruption(f"engine {name!r} {cause_of_death(status)}", is_death=True)
