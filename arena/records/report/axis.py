"""The axis of a chart."""

import math
from typing import NamedTuple


class Axis(NamedTuple):
    """The range of values that a chart shows."""

    low: float
    high: float

    def share(self, value: float) -> float:
        """How far along the axis a value lies, in percent."""
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    def ticks(self, least_step: float = 0) -> list[float]:
        """At most eight round values, 1, 2 or 5 times a power of ten apart."""
        rough = max((self.high - self.low) / 7, least_step)
        unit = math.pow(10, math.floor(math.log10(rough)))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        return [step * index for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]

    @classmethod
    def around(cls, values: list[float]) -> "Axis":
        """One that holds the values with a margin, and is never empty."""
        margin = (max(values) - min(values)) / 12 or 1
        return cls(min(values) - margin, max(values) + margin)
