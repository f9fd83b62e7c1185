"""What a player keeps: for each game, one JSON file of saved setups and the collection."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from tilefish.engine.errors import InputError, WriteError
from tilefish.engine.files.stored import read_versioned
from tilefish.engine.files.writing import locked_folder, replace_file, sync_folder

FORMAT_VERSION = 1
MAX_BYTES = 4 << 20


@dataclass
class Belongings:
    setups: dict[str, str] = field(default_factory=dict)  # by the player's names for them
    owned: dict[str, int] = field(default_factory=dict)  # the level of each item of the collection
    wins: list[int] = field(default_factory=list)  # the engine's level in each win that is not spent yet
    counted: list[str] = field(default_factory=list)  # the games that gave the latest wins


class Storage:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def read(self, game: str) -> Belongings:
        """A file that cannot be understood is refused, and so never written over."""
        path = self._path(game)
        if not os.path.exists(path):
            return Belongings()
        match read_versioned(path, MAX_BYTES, FORMAT_VERSION):
            case {"setups": dict(setups), "owned": dict(owned), "wins": [*wins], "counted": [*counted]}:
                if _all_are(str, *setups.values(), *counted) and _all_are(int, *owned.values(), *wins):
                    return Belongings(setups, owned, wins, counted)
        raise InputError(f"{path} is damaged; mend it, or move it away to start afresh")

    @contextmanager
    def changing(self, game: str) -> Iterator[Belongings]:
        """Stores what the caller has changed, whole or not at all. Other tabs and other servers wait their turn."""
        try:
            with locked_folder(self.folder, wait=True):
                belongings = self.read(game)
                yield belongings
                text = json.dumps({"version": FORMAT_VERSION, **asdict(belongings)}, indent=2) + "\n"
                if len(text) > MAX_BYTES:
                    raise InputError(f"{self._path(game)} would grow past the limit of {MAX_BYTES:,} bytes")
                replace_file(self._path(game), [text])
                sync_folder(self.folder)
        except WriteError as error:
            raise InputError(error.cause) from None

    def _path(self, game: str) -> str:
        return os.path.join(self.folder, f"{game}.json")


def _all_are(kind: type, *values: Any) -> bool:
    return all(type(value) is kind and not (isinstance(value, int) and value < 0) for value in values)
