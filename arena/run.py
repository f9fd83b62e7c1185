"""A match or tournament from start to end.

players = (parse_player("name=new option.EvalFile=new.tfnet"), parse_player("name=old"))
standings = Run(Settings(find_game("iro"), players, games=200, limits=MoveLimits(nodes=5000))).play()
standings.estimate.score, standings.estimate.score_error
"""

import math
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import repeat
from typing import Any

from tilefish.arena.books.book import Book, Opening
from tilefish.arena.books.generator import UNCHECKED, level_openings, standard_for
from tilefish.arena.engines.log import TrafficLog
from tilefish.arena.engines.pool import Pool
from tilefish.arena.game_record import GameRecord
from tilefish.arena.play.executors import Executor, LocalExecutor
from tilefish.arena.play.forfeits import HELD_TERMINATIONS, HOLD_SECONDS
from tilefish.arena.play.schedule import Schedule
from tilefish.arena.records.folder import Folder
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
        warn: Warn = lambda message: None,
    ) -> None:
        if log is not None and scheduler is not None:
            raise InputError("--log needs the engines on this machine, so it does not go with --scheduler")
        self.settings = settings.checked(warn)
        self.standings = Standings([player.name for player in self.settings.players], settings.sprt)
        self.resumed_games = 0
        self._concurrency, self._out, self._scheduler = concurrency, out, scheduler
        self._log_path, self._warn = log, warn
        self._folder: Folder | None = None
        self._log: TrafficLog | None = None
        self._held: deque[tuple[float, GameRecord]] = deque()  # forfeits, each with the time when it is believed

    def play(self, on_game: Callable[[GameRecord], None] = lambda game: None) -> Standings:
        """Raises InputError before the first game, and RunError after it."""
        settings = self.settings
        with ExitStack() as stack:
            played: set[int] = set()
            if self._out is not None:
                self._folder = stack.enter_context(Folder(self._out, settings, self._warn))
                for game in self._folder.earlier_games():
                    played.add(game.number)
                    self.standings.add(game.outcome())
                self.resumed_games = len(played)
                self._refuse_fewer_games(max(played, default=0))
            schedule = Schedule(settings, self._openings(), played)
            if self._log_path is not None:
                self._log = TrafficLog(self._log_path)
                stack.callback(self._log.close)
            executor = self._open_executor()
            try:
                executor.check_engines()
                if self._folder:
                    self._folder.begin(self.standings)
            except BaseException:
                executor.close()
                raise
            with _signals_put_off() as signals:
                try:
                    self._play_schedule(schedule, executor, signals, on_game)
                except BaseException as error:
                    with suppress(RunError, InputError):
                        self._wind_up(executor, is_signalled=bool(signals) or not isinstance(error, Exception))
                    raise
                self._wind_up(executor, is_signalled=bool(signals))
        return self.standings

    def _refuse_fewer_games(self, last_played: int) -> None:
        if last_played > (self.settings.total_games or last_played):
            least = 2 * math.ceil(last_played / (2 * len(self.settings.pairings)))
            raise InputError(f"{self._out} already holds game {last_played}, so --games must be at least {least}")

    def _openings(self) -> Iterator[Opening | None]:
        settings = self.settings
        if settings.book is not None:
            book = Book(settings.book, settings.game, settings.book_plies, self._warn)
            # An SPRT's --games is only a cap, and a run that has begun could not go on with a corrected book.
            is_open_ended = settings.sprt is not None or self.resumed_games > 0
            return book.openings(settings.seed, None if is_open_ended else settings.rounds)
        if settings.setup_mode == "engines":
            return repeat(None)

        def generate(known: list[str]) -> Iterator[str]:
            random_setups = settings.setup_mode == "random"
            standard = standard_for(settings.players, random_setups) if settings.level_openings else UNCHECKED
            return level_openings(settings.game, settings.seed, random_setups, settings.random_plies, standard, known)

        return map(Opening, self._folder.stored_openings(generate) if self._folder else generate([]))

    def _open_executor(self) -> Executor:
        if self._scheduler is not None:
            from tilefish.arena.play.cluster import DaskExecutor

            return DaskExecutor(self.settings, self._scheduler, self._concurrency, self._warn)
        settings, concurrency = self.settings, self._concurrency or 1
        log_for = self._log.for_process if self._log else None
        pool = Pool(settings.game, settings.players, settings.timeout, concurrency, log_for)
        return LocalExecutor(settings, pool, concurrency, self._warn)

    def _play_schedule(
        self, schedule: Schedule, executor: Executor, signals: list[int], on_game: Callable[[GameRecord], None]
    ) -> None:
        """Pairs under way when the SPRT decides are finished and counted. If they undo the verdict, play goes on."""
        under_way = 0
        while not signals:
            while under_way < executor.capacity and (pair := schedule.next_pair(self.standings.verdict is not None)):
                executor.submit(pair)
                under_way += len(pair)
            if not under_way and not self._held:
                return
            games = executor.collect(POLL_SECONDS) if under_way else []
            under_way -= len(games)
            for game in self._believed(games, is_last=not under_way and not games and not signals):
                self._record(game)
                on_game(game)
            if self._log:
                self._log.check()

    def _believed(self, games: list[GameRecord], is_last: bool = False) -> Iterator[GameRecord]:
        """While play goes on, a forfeit is held back a little: if a signal to us follows, it was the shutdown's."""
        for game in games:
            if game.termination in HELD_TERMINATIONS:
                self._held.append((time.monotonic() + HOLD_SECONDS, game))
            else:
                yield game
        while self._held and (is_last or self._held[0][0] < time.monotonic()):
            yield self._held.popleft()[1]

    def _record(self, game: GameRecord) -> None:
        if self._folder:
            self._folder.add(game)
        self.standings.add(game.outcome())
        if self._folder:
            self._folder.publish(game, self.standings)

    def _wind_up(self, executor: Executor, is_signalled: bool) -> None:
        executor.close()
        games: list[GameRecord] = []
        while more := executor.collect(0):
            games += more
        for game in self._believed(games, is_last=not is_signalled):
            self._record(game)
        if self._folder:
            self._folder.summarise(self.standings)


@contextmanager
def _signals_put_off() -> Iterator[list[int]]:
    """Lists the signals that ask us to stop, and acts on the first afterwards, so that no record is left half made."""
    received: list[int] = []
    usual: dict[int, Any] = {}

    def note(number: int, _: object) -> None:
        received.append(number)
        signal.signal(number, usual[number])  # whoever asks twice does not want to wait

    if threading.current_thread() is threading.main_thread():
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(stop) not in (signal.SIG_IGN, None):
                usual[int(stop)] = signal.getsignal(stop)
                signal.signal(stop, note)
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])
