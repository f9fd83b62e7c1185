"""The results of several runs and files together, whose players are matched by name."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence

from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import Outcome, pair_of
from tilefish.arena.records.sources import Source, are_mostly_paired, check_players
from tilefish.arena.records.stored_run import JOURNAL, PGN, RUN
from tilefish.arena.statistics.sprt import Sprt
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.errors import InputError, check_range, quoted, suggestion
from tilefish.engine.game import Warn

MAX_SOURCES = 10_000


class StoredResults:
    """Each source's games are numbered on from those before, so that no pair is made of two sources."""

    def __init__(
        self,
        paths: Sequence[str],
        excluded: Iterable[str],
        warn: Warn,
        progress: Callable[[int], None] = lambda games: None,
    ) -> None:
        check_range("the number of files and runs", len(paths), 1, MAX_SOURCES)
        _refuse_repeats(paths)
        self.sources = [Source(path, warn, progress) for path in paths]
        self.names = list(dict.fromkeys(name for source in self.sources for name in source.names))
        self.excluded = {self._named("--exclude", name) for name in excluded}
        self.names = [name for name in self.names if name not in self.excluded]
        self.numbers_before: dict[Source, int] = {}  # known once the standings are
        self._whole = paths[0] if len(paths) == 1 else "the whole"
        check_players(self._whole, len(self.names))
        if len(self.names) < 2:
            raise InputError("--exclude leaves fewer than two players")
        if len(games := {str(source.run.settings.get("game")) for source in self.sources if source.run}) > 1:
            warn(f"the ratings mix runs of different games: {', '.join(map(quoted, sorted(games)))}")

    def standings(self, sprt: Sprt | None = None, anchor: tuple[str, float] | None = None) -> Standings:
        """A run alone keeps its ranking, and its SPRT unless another is given."""
        run = self.sources[0].run if len(self.sources) == 1 and not self.excluded else None
        sprt = sprt or (run.sprt if run else None)
        if sprt and len(self.names) != 2:
            raise InputError(f"--sprt compares two players, but {self._whole} has {len(self.names)}")
        standings = self._counted(Standings(self.names, sprt, run.new_event() if run else None), self._outcomes())
        if len(self.sources) > 1 and not are_mostly_paired(standings.games, standings.single_games):
            singly = (game._replace(number=2 * index + 1) for index, game in enumerate(self._outcomes()))
            standings = self._counted(Standings(self.names, sprt), singly)
        schedules = {standings.total(place).games for place in range(len(self.names))}
        standings.by_points = bool(run) or len(standings.groups()) == len(schedules) == 1
        if anchor:
            standings.anchor = self._place_of_anchor(anchor[0], standings), anchor[1]
        return standings

    def counts(self, source: Source, game: Outcome | GameRecord) -> bool:
        """Not if one of its players is excluded, or was withdrawn from that run."""
        return all(name in source.names and name not in self.excluded for name in (game.white, game.black))

    def _outcomes(self) -> Iterator[Outcome]:
        last = 0
        for source in self.sources:
            before = self.numbers_before[source] = 2 * pair_of(last)
            for game in source.outcomes():
                last = max(last, before + game.number)
                if self.counts(source, game):
                    yield game._replace(number=before + game.number) if before else game

    def _counted(self, standings: Standings, games: Iterable[Outcome]) -> Standings:
        for game in games:
            try:
                standings.add(game)
            except InputError as error:  # only a run's own event refuses a game
                raise InputError(f"{os.path.join(self._whole, JOURNAL)}: {error}") from None
        return standings

    def _named(self, flag: str, typed: str) -> str:
        for name in (typed, unicodedata.normalize("NFC", typed.strip())):
            if name in self.names:
                return name
        raise InputError(f"{flag}: no player is called {quoted(typed)}{suggestion(typed, self.names)}")

    def _place_of_anchor(self, typed: str, standings: Standings) -> int:
        if typed in self.excluded:
            raise InputError(f"--anchor names {quoted(typed)}, whom --exclude leaves out")
        place = self.names.index(self._named("--anchor", typed))
        if not standings.total(place).games:
            raise InputError(f"--anchor names {quoted(typed)}, who has no games")
        return place


def _refuse_repeats(paths: Sequence[str]) -> None:
    """A run's files stand for the run."""
    seen: dict[str, str] = {}
    for path in paths:
        folder, name = os.path.split(real := os.path.realpath(path))
        if name in (RUN, JOURNAL, PGN) and os.path.exists(os.path.join(folder, RUN)):
            real = folder
        if real in seen:
            raise InputError(f"{seen[real]} and {path} are the same games, which would count twice")
        seen[real] = path
