"""A run's folder. The journal is the truth; the PGN, the standings and the report are made from it."""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

from tilefish.arena.game_record import GameRecord
from tilefish.arena.pgn.writer import count_whole_games, write_game
from tilefish.arena.records import identity
from tilefish.arena.records.journal import (
    Appender,
    is_record,
    read_journal,
    repair_last_line,
    stored_lines,
)
from tilefish.arena.records.report import render_report, render_standings
from tilefish.arena.settings import MAX_PLAYERS, Settings
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.files.stored import conforming, read_versioned
from tilefish.engine.files.writing import locked_folder, replace_file
from tilefish.engine.game import Warn
from tilefish.engine.version import VERSION

FORMAT_VERSION = 1
RUN, JOURNAL, OPENINGS = "run.json", "games.jsonl", "openings.epd"
PGN, STANDINGS, REPORT = "games.pgn", "standings.csv", "report.html"
MAX_RUN_BYTES = 16 << 20
SUMMARY_SECONDS = 30
CHANGES_SHOWN = 4
LONGEST_CHANGE = 200


@dataclass
class StoredRun:
    """What run.json holds."""

    settings: dict[str, Any]
    files: dict[str, str]
    tilefish: str = VERSION  # the version that last played in the folder


@dataclass
class _Engine:
    name: str


def read_run(folder: str) -> StoredRun:
    """It is checked as far as its readers rely on it."""
    path = os.path.join(folder, RUN)
    if run := read_versioned(path, MAX_RUN_BYTES, FORMAT_VERSION, StoredRun):
        names = [engine.name for engine in conforming(run.settings.get("engines"), list[_Engine]) or []]
        if 2 <= len(set(names)) == len(names) <= MAX_PLAYERS and names == list(map(printable, names)):
            return run
    raise InputError(f"{path} is damaged, or is not the settings of a Tilefish run")


class Folder:
    """Entering it takes the lock and checks the settings. Nothing is written before `begin`."""

    def __init__(self, path: str, settings: Settings, warn: Warn) -> None:
        self._path, self._warn = path, warn
        self._settings = settings
        self._names = [player.name for player in settings.players]
        self._stack = ExitStack()
        self._is_new = True
        self._last_summary = time.monotonic()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(locked_folder(self._path))
            self._files = identity.digests(self._settings)
            self._is_new = not os.path.exists(self._file(RUN))
            if self._is_new:
                self._refuse_to_overwrite()
            else:
                self._refuse_changes()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def earlier_games(self) -> Iterator[GameRecord]:
        """The journal's games, in the order in which they ended. Raises InputError for a damaged line."""
        return read_journal(self._file(JOURNAL), self._names)

    def begin(self, standings: Standings) -> None:
        """Call it once the engines have started."""
        if self._is_new:
            # A file that starting the engines has changed is their output, not their input.
            now = identity.digests(self._settings)
            self._files = {label: digest for label, digest in self._files.items() if now.get(label) == digest}
        run = {
            "version": FORMAT_VERSION,
            "tilefish": VERSION,
            "settings": identity.describe(self._settings),
            "files": self._files,
        }
        replace_file(self._file(RUN), [json.dumps(run, indent=2), "\n"])
        repair_last_line(self._file(JOURNAL), is_record)
        if count_whole_games(self._file(PGN)) != standings.games:
            replace_file(self._file(PGN), map(self._as_pgn, self.earlier_games()))
        self._journal, self._pgn = self._appender(JOURNAL), self._appender(PGN)
        # The first summary loads the report's libraries, which should not happen while clocks run.
        self.summarise(standings)

    def stored_openings(self, generate: Callable[[list[str]], Iterator[str]]) -> Iterator[str]:
        """The openings of earlier invocations, then new ones, each stored before it is played."""
        path, known = self._file(OPENINGS), []
        for number, line, is_whole in stored_lines(path):
            try:
                known += [Board(self._settings.game, line).root_fen] if is_whole else []
            except InputError as error:
                raise InputError(f"{path}, line {number}: {error}") from None

        def fresh() -> Iterator[str]:
            repair_last_line(path, lambda line: False)
            store = self._appender(OPENINGS)
            for fen in generate(known):
                store.append(fen + "\n")
                yield fen

        return chain(known, fresh())

    def add(self, game: GameRecord) -> None:
        """Appends the game to the journal, after which a kill cannot lose it."""
        self._journal.append(game.to_line())

    def publish(self, game: GameRecord, standings: Standings) -> None:
        """Brings the PGN up to date with an added game, and now and then the rest."""
        self._pgn.append(self._as_pgn(game))
        if time.monotonic() - self._last_summary > SUMMARY_SECONDS:
            self.summarise(standings)

    def summarise(self, standings: Standings) -> None:
        """Syncs the journal to the disk, and writes the standings and the report afresh."""
        self._journal.sync()
        replace_file(self._file(STANDINGS), [render_standings(standings)])
        replace_file(self._file(REPORT), [render_report(self._settings, standings)])
        self._last_summary = time.monotonic()

    def _file(self, name: str) -> str:
        return os.path.join(self._path, name)

    def _appender(self, name: str) -> Appender:
        return self._stack.enter_context(closing(Appender(self._file(name))))

    def _as_pgn(self, game: GameRecord) -> str:
        try:
            return write_game(self._settings, game)
        except InputError as error:
            raise InputError(f"{self._file(JOURNAL)}, game {game.number}: {error}") from None

    def _refuse_to_overwrite(self) -> None:
        for name in (JOURNAL, OPENINGS, PGN, STANDINGS, REPORT):
            if name == OPENINGS and self._settings.book is not None:
                continue
            if os.path.isfile(self._file(name)) and os.path.getsize(self._file(name)):
                raise InputError(f"{self._path} holds a {name} but no {RUN}; choose another --out")

    def _refuse_changes(self) -> None:
        run = read_run(self._path)
        files = run.files if run.tilefish == VERSION else self._with_this_version(run.files)
        changes = identity.differences(run.settings, identity.describe(self._settings))
        changes = changes or [
            f"{label} has changed" for label, digest in files.items() if self._files.get(label) != digest
        ]
        if changes:
            listed = "; ".join(map(_shortened, changes[:CHANGES_SHOWN]))
            raise InputError(f"cannot carry on the run in {self._path}: {listed}. Undo that, or choose another --out")
        if run.tilefish != VERSION:
            changed = "the referee and Tilefish's own engine" if identity.OWN_ENGINE in files else "the referee"
            self._warn(
                f"the run in {self._path} was played by Tilefish {quoted(run.tilefish)} and goes on with {VERSION!r}: "
                f"{changed} may have changed, so its results mix the two. Choose another --out to keep them apart"
            )
        self._files = files

    def _with_this_version(self, stored: dict[str, str]) -> dict[str, str]:
        """The stored digests, with today's for Tilefish's own files."""
        own = identity.own_labels(self._settings)
        others = {label: digest for label, digest in stored.items() if label not in own}
        return others | {label: digest for label, digest in self._files.items() if label in own}


def _shortened(change: str) -> str:
    half = LONGEST_CHANGE // 2
    return change if len(change) <= LONGEST_CHANGE else f"{change[:half]}...{change[-half:]}"
