"""A perft job's folder: what is being counted, and a journal of the counts that are known."""

import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from typing import Self

from tilefish.arena.records.journal import Appender, repair_last_line, stored_lines
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.files.stored import conforming, json_object, read_versioned
from tilefish.engine.files.system import sync_folder
from tilefish.engine.files.writing import locked_folder, replace_file
from tilefish.engine.game import Warn
from tilefish.engine.perft.transpositions import without_counters
from tilefish.engine.version import VERSION

FORMAT_VERSION = 1
JOB, JOURNAL = "perft.json", "branches.jsonl"
MAX_JOB_BYTES = 1 << 20
SYNC_SECONDS = 5


@dataclass
class StoredJob:
    """What perft.json holds."""

    game: str
    rules: str  # the game's fingerprint
    fen: str
    depth: int
    tilefish: str  # the version that began the job

    @classmethod
    def of(cls, board: Board, depth: int) -> Self:
        """The job of counting this position."""
        return cls(board.game.name, board.game.fingerprint, board.fen(), depth, VERSION)


@dataclass
class Record:
    """A line of the journal."""

    moves: str
    nodes: int  # below those moves
    seconds: float  # that the job had run by then
    check: int


class Folder:
    """`counts` holds the nodes below each line of moves that is known, and `seconds` the time that they took."""

    def __init__(self, path: str, job: StoredJob, warn: Warn) -> None:
        self.counts: dict[str, int] = {}
        self.seconds = 0.0
        self._path, self._job, self._warn = path, job, warn
        self._job_file, self._journal_file = os.path.join(path, JOB), os.path.join(path, JOURNAL)
        self._job_check = zlib.crc32(f"{job.rules} {without_counters(job.fen)} {job.depth}".encode())
        self._journal: Appender | None = None
        self._last_sync = time.perf_counter()
        self._stack = ExitStack()

    @contextmanager
    def opened(self) -> Iterator[Self]:
        """Takes the lock, refuses another job's folder, and reads the journal. Only `add` writes."""
        with self._stack:
            self._stack.enter_context(locked_folder(self._path))
            if os.path.exists(self._job_file):
                self._refuse_changes()
            elif os.path.exists(self._journal_file):
                raise InputError(f"{self._path} holds a {JOURNAL} but no {JOB}; choose another --out")
            self._read_journal()
            yield self

    def add(self, moves: str, nodes: int, seconds: float) -> None:
        """Once this returns the count survives a kill, and a few seconds later a power cut."""
        journal = self._journal = self._journal or self._begin()
        record = Record(moves, nodes, round(seconds, 3), self._check(moves, nodes))
        journal.append(json.dumps(vars(record)) + "\n")
        if time.perf_counter() - self._last_sync > SYNC_SECONDS:
            journal.sync()
            self._last_sync = time.perf_counter()

    def _begin(self) -> Appender:
        if not os.path.exists(self._job_file):
            replace_file(self._job_file, [json.dumps({"version": FORMAT_VERSION, **asdict(self._job)}, indent=2), "\n"])
        repair_last_line(self._journal_file, lambda line: self._parse(line) is not None)
        journal = self._stack.enter_context(closing(Appender(self._journal_file)))
        self._stack.callback(journal.sync)
        sync_folder(self._path)
        return journal

    def _check(self, moves: str, nodes: int) -> int:
        return zlib.crc32(f"{moves} {nodes}".encode(errors="replace"), self._job_check)

    def _parse(self, line: str) -> Record | None:
        record = conforming(json_object(line), Record)
        return record if record and record.check == self._check(record.moves, record.nodes) else None

    def _read_journal(self) -> None:
        damaged = first_damaged = 0
        for number, line, is_whole in stored_lines(self._journal_file):
            if record := self._parse(line):
                self.counts[record.moves] = record.nodes
                self.seconds = max(self.seconds, record.seconds)
            elif is_whole:
                damaged, first_damaged = damaged + 1, first_damaged or number
        if damaged:
            lines = f"line {first_damaged}" + (f" and {damaged - 1:,} more" if damaged > 1 else "")
            self._warn(f"{self._journal_file}, {lines}: damaged, or another job's; what is missing is counted again")

    def _refuse_changes(self) -> None:
        stored = read_versioned(self._job_file, MAX_JOB_BYTES, FORMAT_VERSION, StoredJob)
        if stored is None:
            raise InputError(f"{self._job_file} is damaged, or does not describe a perft job")
        if change := _change(stored, self._job):
            raise InputError(f"cannot carry on the count in {self._path}: {change}. Undo that, or choose another --out")
        if stored.tilefish != VERSION:
            self._warn(f"the count in {self._path} was begun by Tilefish {quoted(stored.tilefish)}, not {VERSION!r}")


def _change(stored: StoredJob, wanted: StoredJob) -> str | None:
    if stored.game != wanted.game:
        return f"the game was {quoted(stored.game)} and is now {wanted.game!r}"
    if stored.rules != wanted.rules:
        return "it was begun under other rules, such as another --roster"
    if without_counters(stored.fen) != without_counters(wanted.fen):
        return f"the position was {printable(stored.fen)} and is now {wanted.fen}"
    if stored.depth != wanted.depth:
        return f"the depth was {stored.depth} and is now {wanted.depth}"
    return None
