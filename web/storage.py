"""What a player keeps: for each game, one JSON file of saved setups and the collection."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Annotated

from msgspec import Meta

from tilefish.engine.errors import InputError, WriteError
from tilefish.engine.files.stored import read_versioned
from tilefish.engine.files.system import sync_folder
from tilefish.engine.files.writing import locked_folder, replace_file

FORMAT_VERSION = 1
MAX_BYTES = 4 << 20

Level = Annotated[int, Meta(ge=0)]


class Unavailable(InputError):
    """The data folder cannot be used just now. Nothing in it has changed, and the same request may work later."""


@dataclass
class PlayerData:
    """One game's file. The fields' names are the JSON's keys, so they must stay."""

    setups: dict[str, str]  # by the player's names for them
    owned: dict[str, Level]  # the level of each item of the collection
    wins: list[Level]  # the engine's level in each win that is not spent yet
    counted: list[str]  # the games that gave the latest wins
    deleted: list[tuple[str, str]] = field(default_factory=list)  # the latest setups to be deleted, with their names


class Storage:
    """The data folder, which is made at the first change. Nothing is cached, so servers can share it."""

    def __init__(self, folder: str) -> None:
        self.folder = folder

    def read(self, game: str) -> PlayerData:
        """A file that cannot be understood is refused, and so never written over."""
        path = self._path(game)
        if not os.path.exists(path):
            return PlayerData({}, {}, [], [])
        if data := read_versioned(path, MAX_BYTES, FORMAT_VERSION, PlayerData):
            return data
        raise InputError(f"the file {path} is damaged; repair it, or move it away to start afresh")

    @contextmanager
    def changing(self, game: str) -> Iterator[PlayerData]:
        """Stores what the caller has changed, whole or not at all. Other tabs and other servers wait their turn."""
        try:
            with locked_folder(self.folder, wait=True):
                data = self.read(game)
                yield data
                text = json.dumps({"version": FORMAT_VERSION, **asdict(data)}, indent=2) + "\n"
                if len(text) > MAX_BYTES:
                    raise InputError(f"{self._path(game)} would grow past the limit of {MAX_BYTES:,} bytes")
                replace_file(self._path(game), [text])
                sync_folder(self.folder)
        except WriteError as error:
            raise Unavailable(error.cause) from None

    def _path(self, game: str) -> str:
        return os.path.join(self.folder, f"{game}.json")
