"""MCTS under a clock: less than the usual time for an obvious move, and more while the best one is unsettled."""

from tilefish.engine.core.control import Control

MOST_TIME_SCALE = 2.5
LEAST_STEP = 64  # simulations between two looks; and a further eighth of those so far
CHANGE_SCALE = 1.4  # if the best move changed in the second half of the search


class Pace:
    """Decides when one search has had enough time."""

    def __init__(self, control: Control, soft_limit: float) -> None:
        self._control, self._soft_limit = control, soft_limit
        self._leader, self._leads_since = 0, 0
        self.next_look = LEAST_STEP

    def is_time_up(self, leader: int, share: float) -> bool:
        """Given the move that would be played now, and its share of the visits."""
        simulations = self._control.nodes
        self.next_look = simulations + LEAST_STEP + simulations // 8
        if leader != self._leader:
            self._leader, self._leads_since = leader, simulations
        scale = (2 - 1.6 * share) * (CHANGE_SCALE if 2 * self._leads_since > simulations else 1)
        return self._control.clock_used > scale * self._soft_limit
