"""The hand-written evaluation's numbers, as `tilefish tune linkit evaluation` fitted them."""

from typing import NamedTuple


class Weights(NamedTuple):
    """The hand-written evaluation's numbers."""

    tile: int = 92
    tempo: int = 47
    last_tile: int = 50  # instead, near the end, if the last tile would be the mover's
    # Pairs: the worth for the mover, and for the other player. tally.pxd says what is counted.
    first_link: tuple[int, int] = (123, 46)
    further_links: tuple[int, int] = (118, 96)
    straight_turnits: tuple[int, int] = (170, 85)
    slanted_turnits: tuple[int, int] = (66, 56)
    threes: tuple[int, int] = (-38, -30)
    threatened: tuple[int, int] = (-110, -115)
    open: tuple[int, int] = (11, -34)
    flanked: tuple[int, int] = (-40, -44)
