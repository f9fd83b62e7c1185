"""A search's limits, and the request that adds a clock and a stop flag to them."""

from typing import NamedTuple

from tilefish.engine.core.control import Control

DEFAULT_MOVETIME_MS = 1000


class Limits(NamedTuple):
    """Times are in milliseconds and the mover's own. With no limit the search goes on until it is stopped or solved."""

    depth: int | None = None
    nodes: int | None = None
    movetime: float | None = None
    mate: int | None = None
    clock: float | None = None
    increment: float = 0
    moves_to_go: int | None = None
    root_moves: tuple[str, ...] = ()  # legal and canonical; empty for all

    @property
    def bounded(self) -> bool:
        """Whether the search ends by itself."""
        return any(limit is not None for limit in (self.depth, self.nodes, self.movetime, self.mate, self.clock))


class SearchRequest:
    """Its time runs from its making, or from `ponderhit`. Any thread may call its methods, before or during the work.

    The search returns once it has nothing left to do, even while pondering; the caller holds the answer back.
    """

    def __init__(self, limits: Limits, ponder: bool = False) -> None:
        self.limits = limits
        self.control = Control(ponder)

    def stop(self) -> None:
        """Ends the search soon, with the best move so far."""
        self.control.stop()

    def ponderhit(self) -> None:
        """The expected move was played: the clock starts now."""
        self.control.ponderhit()
