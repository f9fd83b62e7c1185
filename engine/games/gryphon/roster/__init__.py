"""A roster as plain data: factions, their pieces and the budget of a set."""

from typing import NamedTuple

from tilefish.engine.game import digest_of

ROLES = {"knight": "N", "bishop": "B", "rook": "R", "queen": "Q"}
ABILITIES = ("escort", "elusive", "armour")
STANDARD_LETTERS = "PNBRQK"
MAX_LEVEL = 3
MAX_PIECES = 16  # a side


class Piece(NamedTuple):
    """A faction piece, at all of its levels."""

    name: str
    letter: str
    stands_in_for: str  # a key of ROLES
    moves: tuple[str, ...]  # Betza, for each level
    values: tuple[int, ...]  # hundredths of a pawn, for each level
    ability: str | None  # gained at the top level

    @property
    def role(self) -> str:
        """The letter of the standard piece that it stands in for."""
        return ROLES[self.stands_in_for]

    @property
    def top_level(self) -> int:
        """Levels count from 1."""
        return len(self.moves)

    def ability_at(self, level: int) -> str | None:
        """None below the top level."""
        return self.ability if level == self.top_level else None


class Faction(NamedTuple):
    """Pieces that can stand in one set."""

    name: str
    pieces: tuple[Piece, ...]


class Roster(NamedTuple):
    """The factions, and how many upgrades a set may buy."""

    factions: tuple[Faction, ...]
    budget: int

    @property
    def pieces(self) -> dict[str, Piece]:
        """Every faction's pieces, by capital letter."""
        return {piece.letter: piece for faction in self.factions for piece in faction.pieces}

    @property
    def letters(self) -> str:
        """The capital letters that a board may hold."""
        return STANDARD_LETTERS + "".join(self.pieces)

    def digest(self, levels: str = "") -> str:
        """Sixteen hexadecimal digits that change with anything that affects play, which names do not."""
        factions = [[tuple(piece._replace(name="")) for piece in faction.pieces] for faction in self.factions]
        return digest_of((factions, self.budget, levels))


NO_FACTIONS = Roster((), 0)
