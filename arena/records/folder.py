"""A run's folder. The journal is the truth; the PGN, the standings and the report are made from it."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Protocol, Self

from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import pair_of
from tilefish.arena.pgn.writer import count_whole_games, write_game
from tilefish.arena.records import identity
from tilefish.arena.records.journal import Appender, is_record, repair_last_line, stored_lines
from tilefish.arena.records.report import RunReport
from tilefish.arena.records.resuming import Resumption
from tilefish.arena.records.standings_csv import render_standings
from tilefish.arena.records.stored_run import JOURNAL, OPENINGS, PGN, REPORT, RUN, STANDINGS, StoredRun, read_run
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.board import Board
from tilefish.engine.errors import FileInUse, InputError
from tilefish.engine.files.writing import locked_folder, replace_file
from tilefish.engine.game import Warn

SUMMARY_SECONDS = 30


class Report(Protocol):
    """What a folder keeps as report.html."""

    def add(self, record: GameRecord) -> None:
        """A game that has just ended."""

    def write(self, standings: Standings) -> None:
        """Replaces the file."""

    def close(self) -> None:
        """It does not write."""


class Folder:
    """Entering it takes the lock and checks the settings. Nothing is written before `begin`."""

    def __init__(self, path: str, settings: Settings, warn: Warn, amend: bool = False) -> None:
        self.newcomers = [player.name for player in settings.players]  # whom the folder has not seen before
        self.gone: dict[str, str] = {}  # with --keep-going: a missing file, in words, by the player whose it was
        self._path, self._warn = path, warn
        self._settings, self._amend = settings, amend
        self._stack = ExitStack()
        self._is_new = True
        self._told: set[str] = set()
        self._openings: Appender | None = None
        self._last_summary = time.perf_counter()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(locked_folder(self._path))
            self._is_new = not os.path.exists(self._file(RUN))
            if self._is_new:
                self._refuse_to_overwrite()
                self.run = StoredRun(
                    identity.describe(self._settings), identity.digests(self._settings), opening_moves=True
                )
            else:
                resumption = Resumption(self._path, read_run(self._path), self._settings, self._amend, self._warn)
                self.run, self.newcomers, self.gone = resumption.run, resumption.newcomers, resumption.gone
                if resumption.is_amended:
                    self.run.amended_after = 2 * pair_of(max((game.number for game in self.earlier_games()), default=0))
            self._tags = self.run.tags
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def earlier_games(self) -> Iterator[GameRecord]:
        """The journal's games, in the order in which they ended. Raises InputError for a damaged line."""
        return self.run.games(self._path)

    def begin(self, standings: Standings, earlier_games: int) -> None:
        """Call it once the engines have started."""
        if self.newcomers:
            # A file that starting the engines has changed is their output, not their input.
            now, files = identity.digests(self._settings), self.run.files
            for label in [label for label in files if self._is_new or identity.owner(label, self.newcomers)]:
                if now.get(label) != files[label]:
                    del files[label]
        self.run.write(self._path)
        repair_last_line(self._file(JOURNAL), is_record)
        if self._settings.book is None:
            repair_last_line(self._file(OPENINGS), lambda line: False)
        if count_whole_games(self._file(PGN)) != earlier_games:
            replace_file(self._file(PGN), map(self._as_pgn, self.earlier_games()))
        self._journal, self._pgn = self._appender(JOURNAL), self._appender(PGN)
        self._report = self._stack.enter_context(closing(self._new_report(self._file(REPORT))))
        # The first summary loads the report's libraries, which should not happen while clocks run.
        self.summarise(standings)

    def stored_openings(self) -> list[str]:
        """The FENs that earlier invocations generated."""
        path, known = self._file(OPENINGS), []
        for number, line, is_whole in stored_lines(path):
            try:
                known += [Board(self._settings.game, line).root_fen] if is_whole else []
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
        return known

    def store_opening(self, fen: str) -> None:
        """Before it is played, so that a later invocation has the same."""
        self._openings = self._openings or self._appender(OPENINGS)
        self._openings.append(fen + "\n")

    def add(self, game: GameRecord) -> None:
        """Appends the game to the journal, after which a kill cannot lose it."""
        self._journal.append(game.to_line())

    def publish(self, game: GameRecord, standings: Standings) -> None:
        """Brings the PGN up to date with an added game, and now and then the rest."""
        self._pgn.append(self._as_pgn(game))
        self._report.add(game)
        if time.perf_counter() - self._last_summary > SUMMARY_SECONDS:
            self.summarise(standings)

    def summarise(self, standings: Standings) -> None:
        """Syncs the journal to the disk, and writes the standings and the report afresh."""
        self._journal.sync()
        with self._unless_in_use():
            replace_file(self._file(STANDINGS), [render_standings(standings)])
        with self._unless_in_use():
            self._report.write(standings)
        self._last_summary = time.perf_counter()

    @contextmanager
    def _unless_in_use(self) -> Iterator[None]:
        """A summary that is open in a spreadsheet must not end the run."""
        try:
            yield
        except FileInUse as error:
            if error.cause not in self._told:
                self._told.add(error.cause)
                self._warn(f"{error.cause}, so it falls behind until that program closes it")

    def _new_report(self, path: str) -> Report:
        return RunReport(path, self._settings, self.earlier_games())

    def _file(self, name: str) -> str:
        return os.path.join(self._path, name)

    def _appender(self, name: str) -> Appender:
        return self._stack.enter_context(closing(Appender(self._file(name))))

    def _as_pgn(self, game: GameRecord) -> str:
        try:
            return write_game(self._settings.game, self._tags, game)
        except InputError as error:
            raise InputError(f"{self._file(JOURNAL)}, game {game.number}: {error}") from None

    def _refuse_to_overwrite(self) -> None:
        for name in (JOURNAL, OPENINGS, PGN, STANDINGS, REPORT):
            if name == OPENINGS and self._settings.book is not None:
                continue
            if os.path.isfile(self._file(name)) and os.path.getsize(self._file(name)):
                raise InputError(f"{self._path} holds a {name} but no {RUN}; choose another --out")
