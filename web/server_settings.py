"""What the command line has given the server. A page can choose among these, and name no others."""

from dataclasses import dataclass, field

from tilefish.arena.engines.players import Player
from tilefish.engine.game import Game
from tilefish.engine.games import canonical_name
from tilefish.web.library.database import Library
from tilefish.web.library.rules_files import RulesFiles
from tilefish.web.library.saved_game import SavedGame
from tilefish.web.storage import Storage


@dataclass(frozen=True)
class ServerSettings:
    """Shared by all requests and tabs. Games and engines are by name, and `runs` are folders."""

    games: dict[str, Game]
    engines: dict[str, Player]  # Tilefish itself comes first
    runs: list[str]
    storage: Storage
    library: Library
    rules_files: RulesFiles
    unplayed: dict[str, set[str]] = field(default_factory=dict)  # the games that an engine does not play

    def game(self, name: str) -> Game:
        """The name may be in any letter case, or be the game's UCI_Variant. Raises InputError if it is unknown."""
        return self.games[canonical_name(name)]

    def rules_of(self, saved: SavedGame) -> Game:
        """Those that it was begun under, whatever rules file this server has."""
        return self.rules_files.game(saved.game, saved.rules)

    def engines_for(self, game: str) -> list[str]:
        """The names of the engines to offer in that game."""
        return [name for name in self.engines if game not in self.unplayed.get(name, ())]
