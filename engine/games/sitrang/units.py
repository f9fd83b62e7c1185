"""Sitrang's units and tiles, and the roster that says how many there are and what they do."""

from typing import NamedTuple


class Unit(NamedTuple):
    """Ranges are orthogonal, then diagonal."""

    name: str
    army: int
    moves: tuple[int, int]
    shoots: tuple[int, int] | None = None
    attacks_dragons: bool = False


class Tile(NamedTuple):
    """A kind of terrain, and how many tiles of it a homeland has."""

    name: str
    homeland: int


# In the order of `Kind` in state.pxd.
UNITS = {
    "R": Unit("Rabble", 3, (1, 0)),
    "S": Unit("Spearman", 2, (1, 1)),
    "L": Unit("Light Horse", 2, (0, 3)),
    "H": Unit("Heavy Horse", 2, (3, 0)),
    "E": Unit("Elephant", 1, (3, 3)),
    "X": Unit("Crossbowman", 2, (2, 1), (2, 1), True),
    "C": Unit("Catapult", 1, (1, 1), (3, 2), True),
    "T": Unit("Trebuchet", 1, (2, 1), (4, 3), True),
    "D": Unit("Dragon", 1, (7, 7), None, True),
    "K": Unit("King", 1, (1, 1), None, True),
}
TILES = {
    "m": Tile("mountain", 6),
    "w": Tile("water", 5),
    "f": Tile("forest", 6),
    "c": Tile("fortress", 1),
    "r": Tile("ruin", 0),
}
UNIT_LETTERS = "".join(UNITS)
TILE_LETTERS = "".join(TILES)


class Roster(NamedTuple):
    """Both are in the order of the built-in ones."""

    army: tuple[Unit, ...] = tuple(UNITS.values())
    homeland: tuple[Tile, ...] = tuple(TILES.values())

    @property
    def units(self) -> dict[str, Unit]:
        """By capital letter."""
        return dict(zip(UNIT_LETTERS, self.army, strict=True))

    @property
    def tiles(self) -> dict[str, Tile]:
        """By letter."""
        return dict(zip(TILE_LETTERS, self.homeland, strict=True))


BUILT_IN = Roster()
