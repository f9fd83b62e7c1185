"""Sets: a back rank, and the levels of its pieces."""

from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from tilefish.engine.errors import SetupError, quoted
from tilefish.engine.games.gryphon.evaluation.weights import STANDARD_VALUES
from tilefish.engine.games.gryphon.notation import (
    SIEGE_CHECKS,
    Layout,
    check_levels,
    format_fen,
    format_levels,
    parse_levels,
)
from tilefish.engine.games.gryphon.roster import Faction, Roster
from tilefish.engine.notation import FILES

if TYPE_CHECKING:
    from random import Random

STANDARD_RANK = "RNBQKBNR"
SHORTLIST = 6  # how many of each faction's most valuable sets are sensible


class Set(NamedTuple):
    """One player's back rank, and the levels of its faction pieces."""

    rank: str  # the letters from a to h
    levels: dict[str, int]

    @property
    def cost(self) -> int:
        """The upgrades that it takes from the roster's budget."""
        return sum(self.levels.get(letter, 1) - 1 for letter in self.rank)

    @property
    def token(self) -> str:
        """Its canonical text, such as `RLIQKILT:L3T3`."""
        return f"{self.rank}:{format_levels(self.levels)}".rstrip(":")


def parse_set(token: str) -> Set:
    rank, colon, levels = token.strip().partition(":")
    if len(rank) != len(STANDARD_RANK) or not token.isascii():
        raise SetupError(f"a set begins with the 8 letters of its back rank, as TLBGKINR:G3L2 does, not {quoted(rank)}")
    return Set(rank.upper(), parse_levels(levels.upper(), SetupError) if colon else {})


def check_set(chosen: Set, roster: Roster) -> Set:
    pieces = roster.pieces
    for file, letter, role in zip(FILES, chosen.rank, STANDARD_RANK, strict=True):
        allowed = [role, *(piece.letter for piece in pieces.values() if piece.role == role)]
        if letter not in allowed:
            wanted = "the King" if role == "K" else " or ".join(allowed)
            raise SetupError(f"{file}1 must hold {wanted}, not {quoted(letter)}")
    names = [faction.name for faction in roster.factions if any(p.letter in chosen.rank for p in faction.pieces)]
    if len(names) > 1:
        raise SetupError(f"a set takes its pieces from one faction, but this one mixes {' and '.join(names)}")
    check_levels(chosen.levels, roster, SetupError)
    for letter in chosen.levels:
        if letter not in chosen.rank:
            raise SetupError(f"the set gives a level to the {pieces[letter].name}, but has none")
    if chosen.cost > roster.budget:
        raise SetupError(f"the set's levels cost {chosen.cost}, but the budget is {roster.budget}")
    return chosen


def join_sets(white: Set, black: Set) -> str:
    ranks = {0: white.rank, 1: "P" * 8, 6: "p" * 8, 7: black.rank.lower()}
    board = {8 * rank + file: letter for rank, row in ranks.items() for file, letter in enumerate(row)}
    levels = white.levels | {letter.lower(): level for letter, level in black.levels.items()}
    return format_fen(Layout(board, 0, "KQkq", None, (SIEGE_CHECKS, SIEGE_CHECKS), 0, 1, levels))


def full_set(faction: Faction) -> Set:
    """All of a faction's pieces, at level 1."""
    stand_ins = {piece.role: piece.letter for piece in faction.pieces}
    return Set("".join(stand_ins.get(role, role) for role in STANDARD_RANK), {})


def random_set(roster: Roster, rng: "Random") -> Set:
    faction = rng.choice(roster.factions)
    pairs = zip(STANDARD_RANK, full_set(faction).rank, strict=True)
    rank = "".join(rng.choice((standard, stand_in, stand_in)) for standard, stand_in in pairs)
    return rng.choice(_affordable_sets(rank, faction, roster.budget))


def valuable_sets(roster: Roster) -> list[Set]:
    """For each faction, the sets of most value among those that spend all they can of the budget."""
    pieces = roster.pieces

    def merit(chosen: Set) -> tuple[int, int]:
        return chosen.cost, sum(
            pieces[letter].values[chosen.levels.get(letter, 1) - 1] if letter in pieces else STANDARD_VALUES[letter]
            for letter in chosen.rank
        )

    shortlist = []
    for faction in roster.factions:
        sets = [chosen for rank in _ranks(faction) for chosen in _affordable_sets(rank, faction, roster.budget)]
        shortlist += sorted(sets, key=merit, reverse=True)[:SHORTLIST]
    most = max(chosen.cost for chosen in shortlist)
    return [chosen for chosen in shortlist if chosen.cost == most]


def finished_sets(faction: Faction, budget: int) -> list[Set]:
    """Those with a piece of the faction that can afford no further level. Of two wings, the queen's is filled first."""
    tops = {piece.letter: piece.top_level for piece in faction.pieces}

    def is_finished(chosen: Set) -> bool:
        open_letters = (letter for letter, level in chosen.levels.items() if level < tops[letter])
        return all(chosen.cost + chosen.rank.count(letter) > budget for letter in open_letters)

    ranks = [
        rank for rank in _ranks(faction) if all(rank[file] in tops or rank[~file] not in tops for file in range(3))
    ]
    sets = (chosen for rank in ranks if rank != STANDARD_RANK for chosen in _affordable_sets(rank, faction, budget))
    return list(filter(is_finished, sets))


def _ranks(faction: Faction) -> list[str]:
    return sorted(set(map("".join, product(*zip(STANDARD_RANK, full_set(faction).rank, strict=True)))))


def _affordable_sets(rank: str, faction: Faction, budget: int) -> list[Set]:
    choices = [
        [(piece.letter, level) for level in range(1, piece.top_level + 1)]
        for piece in faction.pieces
        if piece.letter in rank
    ]
    sets = (Set(rank, dict(levels)) for levels in product(*choices))
    return [chosen for chosen in sets if chosen.cost <= budget]
