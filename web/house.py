"""What the command line has given the server. A page can choose among these, and name no others."""

from dataclasses import dataclass

from tilefish.arena.players import Player
from tilefish.engine.game import Game
from tilefish.engine.games import canonical_name
from tilefish.web.storage import Storage


@dataclass(frozen=True)
class House:
    games: dict[str, Game]
    engines: dict[str, Player]  # Tilefish itself comes first
    runs: list[str]
    roster: str | None
    storage: Storage

    def game(self, name: str) -> Game:
        return self.games[canonical_name(name)]
