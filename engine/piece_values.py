"""What `tilefish tune GAME values` needs to know of a roster."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

Kind = tuple[str, int]  # a capital letter, and a level


class PieceValues(NamedTuple):
    """The values that a roster gives, and those that set their scale."""

    standard: Mapping[Kind, int]
    of_roster: Mapping[Kind, int]
    names: Mapping[str, str]  # by letter
    write_roster: Callable[[Mapping[Kind, int]], str]  # its file with other values, each held to a roster's limits
