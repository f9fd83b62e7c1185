"""A match or tournament from start to end.

players = (parse_player("name=new option.EvalFile=new.tfnet"), parse_player("name=old"))
standings = Run(Settings(find_game("iro"), players, games=200, limits=MoveLimits(nodes=5000))).play()
standings.estimate.score, standings.estimate.score_error
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress

from tilefish.arena.books.run_openings import BookOpenings, GeneratedOpenings
from tilefish.arena.engines.log import TrafficLog
from tilefish.arena.engines.pool import Pool
from tilefish.arena.game_record import GameRecord
from tilefish.arena.play.absences import walkover
from tilefish.arena.play.executors import Executor, LocalExecutor
from tilefish.arena.play.forfeits import HELD_TERMINATIONS, HOLD_SECONDS
from tilefish.arena.play.schedule import EventSchedule, FixedSchedule, OpeningAt, Schedule, ScheduledGame
from tilefish.arena.play.signals import signals_put_off
from tilefish.arena.records.folder import Folder
from tilefish.arena.records.live import Broadcast
from tilefish.arena.records.stored_run import JOURNAL
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.game import Warn

POLL_SECONDS = 0.1
MAX_CONCURRENCY = 1024


class Run:
    """`standings` holds the games that are finished, also after `play` has raised."""

    def __init__(
        self,
        settings: Settings,
        *,
        concurrency: int | None = None,
        out: str | None = None,
        scheduler: str | None = None,
        log: str | None = None,
        amend: bool = False,
        affinity: bool = False,
        warn: Warn = lambda message: None,
    ) -> None:
        for flag, is_given in (("--log", log is not None), ("--affinity", affinity)):
            if is_given and scheduler is not None:
                raise InputError(f"{flag} needs the engines on this machine, so it does not go with --scheduler")
        self.settings = settings = settings.checked(warn)
        self.standings = Standings([player.name for player in settings.players], settings.sprt, settings.new_event())
        if amend and (self.standings.event or settings.sprt):
            raise InputError("--amend is for a round robin or a gauntlet, with no --sprt")
        self.resumed_games = 0
        self.on_count: Callable[[GameRecord], None] = lambda game: None  # it hears of earlier runs' games too
        self._concurrency, self._out, self._scheduler = concurrency, out, scheduler
        self._log_path, self._amend, self._affinity, self._warn = log, amend, affinity, warn
        self._folder: Folder | None = None
        self._broadcast: Broadcast | None = None
        self._log: TrafficLog | None = None
        self._absent: set[str] = set()  # the players who forfeit the rest of their games
        self._held: deque[tuple[float, GameRecord]] = deque()  # forfeits, each with the time when it is believed

    @property
    def total_games(self) -> int | None:
        """As far as is known; None if only the SPRT ends the run."""
        return self.standings.event.total_games if self.standings.event else self.settings.total_games

    def play(self, on_game: Callable[[GameRecord], None] = lambda game: None) -> Standings:
        """Raises InputError before the first game, and RunError after it."""
        with ExitStack() as stack:
            if self._out is not None:
                self._folder = stack.enter_context(self._new_folder(self._out))
                self._broadcast = stack.enter_context(closing(Broadcast(self._out)))
            self._schedule = self._new_schedule()
            earlier_games = self._resume(self._folder) if self._folder else 0
            opening_at = self._openings()
            if self._log_path is not None:
                self._log = stack.enter_context(closing(TrafficLog(self._log_path)))
            executor = self._open_executor()
            try:
                executor.check_engines(self._players_to_check())
                if self._folder:
                    self._folder.begin(self.standings, earlier_games)
            except BaseException:
                executor.close()
                raise
            with signals_put_off() as signals:
                try:
                    self._play_schedule(opening_at, executor, signals, on_game)
                except BaseException as error:
                    with suppress(RunError, InputError):
                        self._wind_up(executor, is_signalled=bool(signals) or not isinstance(error, Exception))
                    raise
                self._wind_up(executor, is_signalled=bool(signals))
        return self.standings

    def _new_folder(self, path: str) -> Folder:
        return Folder(path, self.settings, self._warn, self._amend)

    def _new_schedule(self) -> Schedule:
        if self.standings.event:
            return EventSchedule(self.standings.event)
        return FixedSchedule(self.settings, self._folder.run.amended_after if self._folder else 0)

    def _resume(self, folder: Folder) -> int:
        """Takes in the journal's games, and says how many it has."""
        games = 0
        for games, game in enumerate(folder.earlier_games(), 1):  # noqa: B007
            self._refuse_shorter_run(folder, game.round)
            try:
                self._count(game)
            except InputError as error:
                raise InputError(f"{self._out}/{JOURNAL}: {error}") from None
            self._note_absent(dict.fromkeys(game.absent, "could not be started earlier"))
        self._note_absent(folder.gone)
        self.resumed_games = self.standings.games
        return games

    def _refuse_shorter_run(self, folder: Folder, round: int) -> None:
        flag, each, most = (
            ("rounds", 1, self.settings.rounds) if self.standings.event else ("games", 2, self.settings.pairs)
        )
        if most and round > most:
            last = max(folder.earlier_games(), key=lambda game: (game.round, game.number))
            raise InputError(
                f"{self._out} already holds game {last.number}, so --{flag} must be at least {each * last.round}"
            )

    def _players_to_check(self) -> list[int]:
        """With --keep-going, one that has started before and fails now only forfeits."""
        names = self.standings.names
        checked = self._folder.newcomers if self._folder and self.settings.keep_going else names
        return [place for place, name in enumerate(names) if name in checked]

    def _openings(self) -> OpeningAt:
        settings, folder = self.settings, self._folder
        if settings.book is not None:
            # An SPRT's --games is only a cap, and a run that has begun could not go on with a corrected book.
            if settings.pairs is None or settings.sprt or self.resumed_games:
                return BookOpenings(settings, None, self._warn)
            rounds = self.standings.event.total_rounds if self.standings.event else 1
            return BookOpenings(settings, settings.pairs * rounds, self._warn)
        if settings.setup_mode == "engines":
            return lambda index: None
        if folder:
            return GeneratedOpenings(settings, folder.stored_openings(), folder.store_opening, folder.run.opening_moves)
        return GeneratedOpenings(settings, [], lambda fen: None, with_moves=True)

    def _open_executor(self) -> Executor:
        if self._scheduler is not None:
            from tilefish.arena.play.cluster import DaskExecutor

            return DaskExecutor(self.settings, self._scheduler, self._concurrency, self._warn)
        settings, concurrency = self.settings, self._concurrency or 1
        log_for = self._log.for_process if self._log else None
        pool = Pool(settings.game, settings.players, settings.timeout, concurrency, log_for)
        return LocalExecutor(settings, pool, concurrency, self._warn, self._affinity)

    def _play_schedule(
        self, opening_at: OpeningAt, executor: Executor, signals: list[int], on_game: Callable[[GameRecord], None]
    ) -> None:
        """Pairs under way when the SPRT decides are finished and counted. If they undo the verdict, play goes on."""
        under_way = 0
        while not signals:
            games: list[GameRecord] = []
            while not games and under_way < executor.capacity:
                if not (pair := self._schedule.next_pair(opening_at, self.standings.verdict is not None)):
                    break
                if not (games := self._walkovers(pair)):
                    executor.submit(pair)
                    under_way += len(pair)
            if not games and under_way:
                games = executor.collect(POLL_SECONDS)
                under_way -= len(games)
            elif not games and not self._held:
                return
            for game in games:
                self._note_absent(dict.fromkeys(game.absent, "cannot be started again"))
            for game in self._believed(games, is_last=not under_way and not games and not signals):
                self._record(game)
                on_game(game)
            if self._log:
                self._log.check()
            if self._broadcast:
                self._broadcast.update(executor.in_play)

    def _walkovers(self, pair: list[ScheduledGame]) -> list[GameRecord]:
        """The pair's records, if one of its players is absent."""
        if self._absent.isdisjoint(self.standings.names[place] for place in pair[0].players):
            return []
        return [walkover(self.settings, scheduled, self._absent) for scheduled in pair]

    def _note_absent(self, causes: dict[str, str]) -> None:
        for name, cause in causes.items():
            if self.settings.keep_going and name not in self._absent and name in self.standings.names:
                self._absent.add(name)
                self._warn(f"engine {name!r} {cause}, so it forfeits the rest of its games")

    def _believed(self, games: list[GameRecord], is_last: bool = False) -> Iterator[GameRecord]:
        """While play goes on, a forfeit is held back a little: if a signal to us follows, it was the shutdown's."""
        for game in games:
            if game.termination in HELD_TERMINATIONS:
                self._held.append((time.perf_counter() + HOLD_SECONDS, game))
            else:
                yield game
        while self._held and (is_last or self._held[0][0] < time.perf_counter()):
            yield self._held.popleft()[1]

    def _record(self, game: GameRecord) -> None:
        if self._folder:
            self._folder.add(game)
        self._count(game)
        if self._folder:
            self._folder.publish(game, self.standings)

    def _count(self, game: GameRecord) -> None:
        self.standings.add(game.outcome())
        self._schedule.add(game)
        self.on_count(game)

    def _wind_up(self, executor: Executor, is_signalled: bool) -> None:
        executor.close()
        games: list[GameRecord] = []
        while more := executor.collect(0):
            games += more
        for game in self._believed(games, is_last=not is_signalled):
            self._record(game)
        if self._folder:
            self._folder.summarise(self.standings)
