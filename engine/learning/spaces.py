"""The sizes that a learner needs to know of a game."""

from typing import NamedTuple


class Spaces(NamedTuple):
    """They are those that the game's `write_observation` and `number_moves` keep to."""

    planes: tuple[int, int, int]  # how many, and each one's rows and columns
    actions: int
