"""Describes a roster's pieces, at a game's levels, for tables.pyx to compile."""

from functools import lru_cache
from typing import NamedTuple

from tilefish.engine.errors import FenError
from tilefish.engine.games.gryphon.evaluation.weights import STANDARD_VALUES, Weights, pack
from tilefish.engine.games.gryphon.movegen.tables import Rulebook
from tilefish.engine.games.gryphon.notation import parse_levels
from tilefish.engine.games.gryphon.roster import STANDARD_LETTERS, Roster
from tilefish.engine.games.gryphon.roster.betza import Reach, reach_of

PAWN_CAPTURES = "fF"


class Kind(NamedTuple):
    """One side's pieces of one letter, seen as White's. The last three are packed pairs of scores."""

    letter: str
    role: str
    level: int
    reach: Reach
    ability: str | None
    value: int
    worth: int
    mobility: int
    placement: tuple[int, ...]


@lru_cache(maxsize=2)
def _placements(weights: Weights) -> dict[str, tuple[int, ...]]:
    return {role: tuple(weights.placement(role)) for role in STANDARD_LETTERS}


@lru_cache(maxsize=32)
def rulebook_for(roster: Roster, levels: str, extra_wins: bool, weights: Weights) -> Rulebook:
    level_of = parse_levels(levels, FenError) if levels else {}
    placements = _placements(weights)
    pieces = roster.pieces

    def describe(letter: str) -> Kind:
        level = level_of.get(letter, 1)
        if piece := pieces.get(letter.upper()):
            role, moves, value = piece.role, piece.moves[level - 1], piece.values[level - 1]
        else:
            role = letter.upper()
            moves, value = PAWN_CAPTURES if role == "P" else role, STANDARD_VALUES[role]
        ability = piece.ability_at(level) if piece else None
        worth, mobility = pack(weights.worth(role, value)), pack(weights.mobility[role])
        return Kind(letter, role, level, reach_of(moves), ability, value, worth, mobility, placements[role])

    kinds = [describe(letter) for capital in roster.letters for letter in (capital, capital.lower())]
    identity = int(roster.digest(levels), 16) if extra_wins else 0
    return Rulebook(kinds, level_of, weights.compiled(), identity, extra_wins)
