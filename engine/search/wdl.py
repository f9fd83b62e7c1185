"""From a score to the chances of a win, a draw and a loss."""

import math
from typing import Any, NamedTuple

USUAL_PIECES = 24


class WdlModel(NamedTuple):
    """A win's chance is logistic in the lead less a draw margin, and a loss's likewise. `tune GAME wdl` fits it.

    All but `power` are logarithms, and add up to those of the lead's weight and of the margin.
    """

    weight: float = 0.0
    weight_by_pieces: float = 0.0
    power: float = 1.0  # to which the lead is raised
    margin: float = -1.0
    margin_by_pieces: float = 0.0
    margin_by_clock: float = 0.0
    margin_if_level: float = 0.0  # a score of exactly 0 is often a draw that the search has found

    def chances(self, lead: Any, pieces: Any, clock: Any, maths: Any = math) -> tuple[Any, Any]:
        """Of a win and of a loss. `lead` is the score over `win_scale`. With numpy for `maths`, all may be arrays."""
        crowd = pieces / USUAL_PIECES - 1
        edge = maths.copysign(abs(lead) ** self.power, lead) * maths.exp(self.weight + self.weight_by_pieces * crowd)
        margin = maths.exp(
            self.margin
            + self.margin_by_pieces * crowd
            + self.margin_by_clock * clock / 100
            + self.margin_if_level * (lead == 0)
        )
        return (1 + maths.tanh((edge - margin) / 2)) / 2, (1 - maths.tanh((edge + margin) / 2)) / 2
