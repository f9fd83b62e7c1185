"""The collection's rules. `owned` has the level of each faction piece that the player has won, by its name."""

from collections.abc import Mapping
from random import Random

from tilefish.engine.errors import SetupError
from tilefish.engine.game import Game
from tilefish.engine.games.gryphon.family import roster_of
from tilefish.engine.games.gryphon.setups import STANDARD_RANK, Set, parse_set
from tilefish.engine.games.gryphon.view.portraits import portray
from tilefish.engine.view.model import Collection, Prize

# The least engine level to beat for a piece, for its level 2 and for its level 3.
LEVEL_TO_BEAT = (0, 4, 8)


def prizes(game: Game, owned: Mapping[str, int]) -> list[Prize]:
    roster = roster_of(game)
    found = []
    for faction in roster.factions:
        for piece in faction.pieces:
            held = min(owned.get(piece.name, 0), piece.top_level)
            offer = "" if held == piece.top_level else "Upgrade" if held else "Unlock"
            portrait = portray(roster, piece.letter, max(held, 1))
            needs, gained = (LEVEL_TO_BEAT[held], portray(roster, piece.letter, held + 1)) if offer else (0, None)
            found.append(Prize(piece.name, faction.name, portrait, held, offer, needs, gained))
    return found


def check_owned(game: Game, owned: Mapping[str, int], setup: str) -> None:
    """Raises SetupError if a legal set needs more than the player has."""
    chosen = parse_set(setup)
    for letter, piece in roster_of(game).pieces.items():
        held, wanted = owned.get(piece.name, 0), chosen.levels.get(letter, 1)
        if letter in chosen.rank and held < wanted:
            what = f"level {wanted} of the {piece.name}" if held else f"the {piece.name}"
            raise SetupError(f"you have not won {what} yet")


def suggest(game: Game, owned: Mapping[str, int], rng: Random) -> str:
    """All that the player has of one faction, upgraded as far as the collection and the budget allow."""
    roster = roster_of(game)
    armies = [[piece for piece in faction.pieces if owned.get(piece.name)] for faction in roster.factions]
    army = rng.choice([army for army in armies if army] or [[]])
    stand_ins = {piece.role: piece.letter for piece in army}
    chosen = Set("".join(stand_ins.get(role, role) for role in STANDARD_RANK), {})
    for piece in rng.sample(army, len(army)):
        for level in range(2, min(owned[piece.name], piece.top_level) + 1):
            if (upgraded := Set(chosen.rank, chosen.levels | {piece.letter: level})).cost <= roster.budget:
                chosen = upgraded
    return chosen.token


COLLECTION = Collection(STANDARD_RANK, prizes, check_owned, suggest)
