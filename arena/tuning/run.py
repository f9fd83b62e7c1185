"""A tuning as a run: a match of the engine against itself, whose options change from pair to pair."""

from dataclasses import replace
from typing import Any

from tilefish.arena.engines.players import Player, named_apart
from tilefish.arena.engines.pool import start_engine
from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import WHITE_POINTS, pair_of
from tilefish.arena.play.schedule import OpeningAt, ScheduledGame, pair_of_games, unplayed
from tilefish.arena.records.folder import Folder
from tilefish.arena.run import Run
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.spsa import Spsa
from tilefish.arena.tuning.options import OptionRange, as_setting, parameters_of
from tilefish.arena.tuning.report import TuningReport
from tilefish.engine.game import Warn

PLAYER_NAMES = ("plus", "minus")


def tuning_settings(settings: Settings, player: Player, ranges: list[OptionRange]) -> Settings:
    """Starts the engine on this machine, to hear what it offers."""
    (player,) = named_apart([player])
    with start_engine(player, settings.game, settings.timeout) as engine:
        tuned = parameters_of(ranges, player, engine.options)
    return replace(settings, players=tuple(replace(player, name=name) for name in PLAYER_NAMES), tuned=tuned)


class TuningRun(Run):
    """`spsa` has the values so far."""

    def __init__(self, settings: Settings, **arguments: Any) -> None:
        super().__init__(settings, **arguments)
        self.spsa = Spsa(settings.tuned, settings.pairs or 0, settings.seed)

    def _new_schedule(self) -> "TuningSchedule":
        return TuningSchedule(self.spsa)

    def _new_folder(self, path: str) -> Folder:
        return TuningFolder(path, self.settings, self._warn, self.spsa)


class TuningFolder(Folder):
    """Its report is of the options."""

    def __init__(self, path: str, settings: Settings, warn: Warn, spsa: Spsa) -> None:
        super().__init__(path, settings, warn)
        self._spsa = spsa

    def _new_report(self, path: str) -> TuningReport:
        return TuningReport(path, self._settings, self._spsa)


class TuningSchedule:
    """The journal's results are all that a resumed tuning needs."""

    def __init__(self, spsa: Spsa) -> None:
        self._spsa = spsa
        self._played: set[int] = set()
        self._halves: dict[int, int] = {}  # by pair, the first player's half points in the game that has ended
        self._next_pair = 1

    def add(self, game: GameRecord) -> None:
        """The values move once both games of a pair are in."""
        self._played.add(game.number)
        pair, points = pair_of(game.number), WHITE_POINTS[game.result]
        points = points if game.white == PLAYER_NAMES[0] else 2 - points
        if pair in self._halves:
            self._spsa.add(pair - 1, (self._halves.pop(pair) + points) / 2 - 1)
        else:
            self._halves[pair] = points

    def next_pair(self, opening_at: OpeningAt, decided: bool) -> list[ScheduledGame] | None:
        """Each has an opening of its own."""
        spsa = self._spsa
        while (pair := max(self._next_pair, spsa.counted + 1)) <= spsa.pairs and (trial := spsa.trial(pair - 1)):
            self._next_pair = pair + 1
            names = [parameter.name for parameter in spsa.parameters]
            options = [tuple(zip(names, map(as_setting, values), strict=True)) for values in trial]
            if games := unplayed(pair_of_games(pair, pair, (0, 1), pair - 1), self._played, opening_at):
                return [game._replace(options=(options[game.players[0]], options[game.players[1]])) for game in games]
        return None
