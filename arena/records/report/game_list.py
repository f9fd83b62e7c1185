"""The games that a report lists. Each is packed once, and then waits on the disk."""

import json
import zlib
from base64 import b64encode
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any, NamedTuple

MAX_GAMES = 20_000
MAX_REPLAY_BYTES = 64 << 20
CHUNK_BYTES = 1 << 20


class Row(NamedTuple):
    """A game in the list."""

    number: int
    white: str
    black: str
    result: str
    termination: str
    plies: int
    round: int | None


def packed(replay: dict[str, Any]) -> bytes:
    """Base64, which no text in it can break out of."""
    return b64encode(zlib.compress(json.dumps(replay, separators=(",", ":")).encode()))


class GameList:
    """The rows, and a line for each with its replay."""

    def __init__(self, folder: str) -> None:
        self.count = 0
        self.names: dict[str, int] = {}
        self.games: set[str] = set()  # those whose artwork is needed
        self._rows = bytearray()
        self._waiting = bytearray()
        self._size = 0
        self._file = TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115

    @property
    def is_full(self) -> bool:
        """Beyond this a browser would be slow to open the report, and a run to write it."""
        return self.count >= MAX_GAMES or self._size + len(self._waiting) >= MAX_REPLAY_BYTES

    def add(self, row: Row, game: str | None, line: bytes) -> None:
        """With no `game`, it has no board."""
        white, black = (self.names.setdefault(name, len(self.names)) for name in (row.white, row.black))
        text = json.dumps([row.number, white, black, *row[3:]], separators=(",", ":")).replace("<", "\\u003c")
        self._rows += f"{',' if self.count else ''}{text}".encode()
        self._waiting += line + b"\n"
        self.games |= {game} if game else set()
        self.count += 1
        if len(self._waiting) >= CHUNK_BYTES:
            self._store()

    def rows(self) -> str:
        """As JSON that can stand in HTML."""
        return f"[{self._rows.decode()}]"

    def lines(self) -> Iterator[bytes]:
        """In chunks."""
        for start in range(0, self._size, CHUNK_BYTES):
            self._file.seek(start)
            yield self._file.read(min(CHUNK_BYTES, self._size - start))
        yield bytes(self._waiting)

    def close(self) -> None:
        """Its file goes with it."""
        self._file.close()

    def _store(self) -> None:
        self._file.seek(self._size)
        while self._waiting:
            written = self._file.write(self._waiting)
            self._size += written
            del self._waiting[:written]
