"""The library's SQLite file. Nothing is cached and each change is one transaction, so tabs and servers can share it."""

import json
import os
import re
import sqlite3
import time
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import msgspec

from tilefish.engine.errors import InputError, quoted
from tilefish.engine.games import find_game
from tilefish.web.library.saved_game import SavedGame
from tilefish.web.storage import Unavailable

FORMAT_VERSION = 1
FILE_NAME = "library.sqlite"
NEWEST = "changed DESC, rowid DESC"  # on Windows many games may share one tick of the clock
LOCK_SECONDS = 20
# A list reads only `games`, whose rows are short.
SCHEMA = (
    """CREATE TABLE games (
        id TEXT PRIMARY KEY, game TEXT, revision INTEGER, spent INTEGER, changed REAL,
        listed INTEGER, deleted INTEGER, finished INTEGER, owed INTEGER, summary TEXT, words TEXT
    )""",
    "CREATE TABLE documents (id TEXT PRIMARY KEY, packed_json BLOB)",
    "CREATE INDEX in_order ON games (listed, deleted, finished, changed DESC)",
    "CREATE INDEX latest ON games (game, deleted, listed, changed)",
    "CREATE INDEX owed ON games (owed) WHERE owed",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
UNWRITABLE = "cannot be written: its disk or its folder is read-only"
DAMAGED = "is damaged; put back a copy, or move it away to start afresh"
CAUSES = {
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be written or read: the disk is full, or it is failing",
    sqlite3.SQLITE_READONLY: UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: its disk is full or read-only, or its folder is not yours",
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
_ACCENTS = re.compile("[\u0300-\u036f]")


class Library:
    """The file is made at the first change. No game is ever erased from it: a deleted one is only marked."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.path = os.path.join(folder, FILE_NAME)

    def read(self, identity: str) -> SavedGame:
        """Raises InputError if there is no such game."""
        with self._reading() as connection:
            return self._load(connection, identity)

    def read_each(self, identities: Iterable[str]) -> Iterator[SavedGame]:
        """Changes may come between the games, so that a long export holds nobody up."""
        with self._reading() as connection:
            yield from (self._load(connection, identity) for identity in identities)

    def add(self, games: Iterable[SavedGame]) -> None:
        """All or none. A game whose id is there already is left as it is, so a request may be repeated."""
        with self._writing() as connection:
            for saved in games:
                if not connection.execute("SELECT 1 FROM games WHERE id = ?", [saved.id]).fetchone():
                    _store(connection, saved)

    @contextmanager
    def changing(self, identity: str) -> Iterator[SavedGame]:
        """The game as it now is, to be stored whole or not at all. Other tabs and other servers wait their turn."""
        with self._writing() as connection:
            saved = self._load(connection, identity)
            before = msgspec.json.encode(saved)
            yield saved
            if msgspec.json.encode(saved) != before:
                saved.revision += 1
                _store(connection, saved)

    def progress(self, identity: str) -> tuple[int, int] | None:
        """A game's revision, and the milliseconds that the player to move has used."""
        with self._reading() as connection:
            return connection.execute("SELECT revision, spent FROM games WHERE id = ?", [identity]).fetchone() or None

    def spend(self, identity: str, revision: int, spent: int) -> None:
        """Notes the running clock, unless the game has changed meanwhile."""
        with self._writing() as connection:
            query = "UPDATE games SET spent = max(spent, ?) WHERE id = ? AND revision = ?"
            connection.execute(query, [spent, identity, revision])

    def latest(self, game: str) -> str | None:
        """The id of the game of that kind that changed last; one that is not listed, only for want of another."""
        with self._reading() as connection:
            query = f"SELECT id FROM games WHERE game = ? AND deleted = 0 ORDER BY listed DESC, {NEWEST} LIMIT 1"
            return next((identity for (identity,) in connection.execute(query, [game])), None)

    def owed(self) -> list[str]:
        """The ids of the games whose wins the collection does not have yet."""
        with self._reading() as connection:
            return [identity for (identity,) in connection.execute("SELECT id FROM games WHERE owed")]

    def find(self, words: list[str], deleted: bool, start: int = 0, most: int = -1) -> tuple[int, list[dict[str, Any]]]:
        """How many games have all the words, and the summaries of some: the unfinished first, and then the latest."""
        matching = "FROM games WHERE listed = 1 AND deleted = ?" + " AND instr(words, ?)" * len(words)
        values = [deleted, *map(_folded, words)]
        with self._reading() as connection:
            (total,) = connection.execute(f"SELECT count(*) {matching}", values).fetchone()
            query = f"SELECT summary {matching} ORDER BY finished, {NEWEST} LIMIT ? OFFSET ?"
            return total, [json.loads(summary) for (summary,) in connection.execute(query, [*values, most, start])]

    def _load(self, connection: sqlite3.Connection, identity: str) -> SavedGame:
        query = "SELECT packed_json, spent FROM documents JOIN games USING (id) WHERE id = ?"
        if not (rows := connection.execute(query, [identity]).fetchall()):
            raise InputError(f"the library {self.path} has no game {quoted(identity)}")
        try:
            saved = msgspec.json.decode(zlib.decompress(rows[0][0]), type=SavedGame)
        except (zlib.error, msgspec.DecodeError):
            raise InputError(f"the game {quoted(identity)} in {self.path} is damaged") from None
        saved.spent = rows[0][1]
        return saved

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        if os.path.exists(self.path):
            with self._connected(self.path) as connection:
                if self._has_tables(connection):
                    yield connection
                    return
        with self._connected(":memory:") as empty:
            _make_tables(empty)
            yield empty

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        try:
            os.makedirs(self.folder, exist_ok=True)
        except OSError as error:
            raise Unavailable(f"the data folder {self.folder} cannot be made: {error.strerror}") from None
        with self._connected(self.path) as connection:
            connection.execute("BEGIN IMMEDIATE")
            if not self._has_tables(connection):
                _make_tables(connection)
            yield connection
            connection.execute("COMMIT")

    @contextmanager
    def _connected(self, path: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)) as connection:
                yield connection
        except sqlite3.DatabaseError as error:
            cause = CAUSES.get(error.sqlite_errorcode & 0xFF, f"cannot be used: {error}")
            raise Unavailable(f"the library {self.path} {cause}") from None

    def _has_tables(self, connection: sqlite3.Connection) -> bool:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise Unavailable(
                f"the library {self.path} has format version {version}, but this Tilefish reads only {FORMAT_VERSION}"
            )
        return bool(version)


def _make_tables(connection: sqlite3.Connection) -> None:
    for statement in SCHEMA:
        connection.execute(statement)


def _store(connection: sqlite3.Connection, saved: SavedGame) -> None:
    now = time.time()
    summary = {
        "id": saved.id,
        "game": saved.game,
        "names": saved.names,
        "event": saved.tags.get("Event", "").strip("?"),
        "plies": len(saved.tree.path(saved.head)),
        "outcome": saved.outcome and vars(saved.outcome),
        "kind": _kind(saved),
        "changed": now,
    }
    is_owed = bool(saved.stake and saved.stake.beaten is not None and not saved.stake.counted)
    flags = [saved.is_listed, saved.deleted, saved.outcome is not None, is_owed]
    row = [saved.id, saved.game, saved.revision, saved.spent, now, *flags, json.dumps(summary), _words(saved)]
    connection.execute("REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    connection.execute("REPLACE INTO documents VALUES (?, ?)", [saved.id, zlib.compress(msgspec.json.encode(saved))])


def _kind(saved: SavedGame) -> str:
    if saved.draft:
        return "Editing a position" if saved.draft.kind == "position" else "Setting up"
    return "Study" if saved.study else "Collection game" if saved.stake else ""


def _words(saved: SavedGame) -> str:
    """All that a search can find a game by."""
    texts = [saved.game, find_game(saved.game).title, _kind(saved), *saved.names, *saved.tags.values()]
    texts += [saved.outcome.result, saved.outcome.ending] if saved.outcome else ["unfinished"]
    texts += [time.strftime("%Y-%m-%d", time.localtime(saved.created)), *(node.comment for node in saved.tree.nodes)]
    return " ".join(dict.fromkeys(_folded(" ".join(texts)).split()))


def _folded(text: str) -> str:
    """Without letter case or accents, however those were typed."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
