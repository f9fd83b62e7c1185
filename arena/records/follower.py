"""Reads a run's folder while the run writes to it. Each game is read once."""

import os
from contextlib import suppress

from tilefish.arena.game_record import GameRecord
from tilefish.arena.records.journal import LONGEST_RECORD
from tilefish.arena.records.report.attendance import Attendance
from tilefish.arena.records.report.game_list import MAX_GAMES, Row
from tilefish.arena.records.report.writer import row_of
from tilefish.arena.records.stored_run import JOURNAL, RUN, read_run
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.errors import InputError


class Follower:
    """Of the run as run.json has it now. Make another when `is_outdated`, or after an InputError."""

    def __init__(self, folder: str) -> None:
        self._folder, self._journal = folder, os.path.join(folder, JOURNAL)
        self.run = read_run(folder)
        self.standings = Standings(self.run.names, self.run.sprt, self.run.new_event())
        self.attendance = Attendance(self.run.names)
        self.rows: list[Row] = []  # of as many games as a report lists
        self._starts: list[int] = []  # of their lines
        self._bytes_read = self._lines_read = 0
        self._last_line = b""

    @property
    def is_outdated(self) -> bool:
        """Whether the run was carried on with other settings, or its journal is no longer the one that was read."""
        if not os.path.exists(os.path.join(self._folder, RUN)) or read_run(self._folder) != self.run:
            return True
        return self._line_at(self._bytes_read - len(self._last_line))[: len(self._last_line)] != self._last_line

    @property
    def is_complete(self) -> bool:
        """Whether the run has no more games to play."""
        standings, planned = self.standings, self.run.total_games
        if standings.event:
            return not standings.event.numbers
        return standings.verdict is not None or (planned is not None and standings.games >= planned)

    def catch_up(self) -> None:
        """A line that is still being written waits for the next time."""
        with suppress(FileNotFoundError), open(self._journal, "rb") as file:
            file.seek(self._bytes_read)
            while (line := file.readline(LONGEST_RECORD)).endswith(b"\n") or len(line) == LONGEST_RECORD:
                self._lines_read += 1
                try:
                    if line.strip():
                        self._add(self._record(line))
                except InputError as error:
                    raise InputError(f"{self._journal}, line {self._lines_read}: {error}") from None
                self._bytes_read, self._last_line = self._bytes_read + len(line), line

    def game(self, index: int) -> GameRecord:
        """One of `rows`."""
        return self._record(self._line_at(self._starts[index]))

    def _add(self, game: GameRecord) -> None:
        if self.attendance.admits(game):
            self.standings.add(game.outcome())
            if len(self.rows) < MAX_GAMES:
                self.rows.append(row_of(game))
                self._starts.append(self._bytes_read)

    def _record(self, line: bytes) -> GameRecord:
        return self.run.with_round(GameRecord.from_line(line.decode("utf-8-sig", errors="replace").strip()))

    def _line_at(self, start: int) -> bytes:
        with suppress(FileNotFoundError), open(self._journal, "rb") as file:
            file.seek(start)
            return file.readline(LONGEST_RECORD)
        return b""
