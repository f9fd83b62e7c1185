"""What the options have set. The reader keeps the rules; the searcher is the worker's, and is changed in turn."""

from tilefish.engine.game import Game
from tilefish.engine.games import find_game, games_under
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.search.tuning import RANGES
from tilefish.protocol.options import Option, Value
from tilefish.protocol.task_queue import TaskQueue

_SEARCHER_ATTRIBUTES = {
    "Search": "algorithm",
    "Threads": "threads",
    "MultiPV": "multipv",
    "Move Overhead": "move_overhead",
    "Seed": "seed",
    "Skill Level": "skill",
    "UCI_LimitStrength": "limits_strength",
    "UCI_Elo": "elo",
    "Show Move Stats": "move_stats",
}
_REBUILDING = ("Search", "Hash", "EvalFile", *RANGES)


class GameChoice:
    """The game and the options' values, which all dialects share."""

    def __init__(self, queue: TaskQueue, game_name: str, options: tuple[Option, ...]) -> None:
        self.values = {option.name: option.default for option in options}
        self.game_name = game_name
        self._queue = queue
        self._games_from_file: dict[str, Game] = {}

    @property
    def game(self) -> Game:
        """With the rules of the `Roster` file, if one is set and the game takes it."""
        return self._games_from_file.get(self.game_name) or find_game(self.game_name)

    @property
    def threads(self) -> int:
        """How many perft may use."""
        return int(self.values.get("Threads", 1))

    def set_game(self, name: str) -> None:
        """Takes a canonical name."""
        if name != self.game_name:
            self.game_name = name
            self._rules_changed()

    def set(self, name: str, value: Value) -> None:
        """Any option but the game."""
        if name == "Roster":
            self._set_rules_file(str(value))
        self.values[name] = value

    def forget(self) -> None:
        """A new game begins."""

    def prepare(self) -> None:
        """The options are all set."""

    def _set_rules_file(self, path: str) -> None:
        from_file = games_under(path) if path else {}
        if from_file or self._games_from_file:
            self._games_from_file = from_file
            self._rules_changed()

    def _rules_changed(self) -> None:
        self.forget()


class EngineState(GameChoice):
    """With the searcher, which the options are passed on to."""

    def __init__(self, queue: TaskQueue, game_name: str, options: tuple[Option, ...]) -> None:
        super().__init__(queue, game_name, options)
        self.searcher = SearchManager()
        self._changed = True

    def set(self, name: str, value: Value) -> None:
        """An error that only the worker can find is told in its turn."""
        super().set(name, value)
        if name == "Hash":
            self._queue.do(lambda: self.searcher.set_hash(int(value)))
        elif name == "Clear Hash":
            self.forget()
        elif name == "EvalFile":
            self._queue.do(lambda: self.searcher.load_network(str(value) or None))
        elif name in RANGES:
            self._queue.do(lambda: self.searcher.tune(name, int(value)))
        elif name in _SEARCHER_ATTRIBUTES:
            self._queue.do(lambda: setattr(self.searcher, _SEARCHER_ATTRIBUTES[name], value))
        self._changed = self._changed or name in _REBUILDING

    def forget(self) -> None:
        """Clears what earlier searches learnt."""
        self._queue.do(self.searcher.clear)

    def prepare(self) -> None:
        """Readies the searcher once the options are all set, since a game and its network may come in either order."""
        if self._changed:
            self._changed = False
            game = self.game
            self._queue.do(lambda: self._prepare(game))

    def _prepare(self, game: Game) -> None:
        self.searcher.prepare(game)
        self.searcher.check_network(game)

    def _rules_changed(self) -> None:
        self._changed = True
        super()._rules_changed()
