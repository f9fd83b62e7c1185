"""Copies of the rules files that games were begun under, so that a game outlasts its roster's file and flag."""

import os
import re
from collections.abc import Iterable
from hashlib import sha256

from tilefish.engine.errors import InputError, WriteError, quoted
from tilefish.engine.files.reading import read_bytes
from tilefish.engine.files.system import sync_folder
from tilefish.engine.files.writing import locked_folder, replace_file
from tilefish.engine.game import Game
from tilefish.engine.games import find_game, free_play_rules
from tilefish.web.storage import Unavailable

MAX_BYTES = 1 << 20
DIGEST_LENGTH = 16


class RulesFiles:
    """They are files rather than rows of the library, since engines are given their paths."""

    def __init__(self, data_folder: str, games: Iterable[Game]) -> None:
        self._folder = os.path.join(data_folder, "rules")
        self._offered = {game.name: read_bytes(game.rules_file, MAX_BYTES) for game in games if game.rules_file}
        self._games: dict[tuple[str, str], Game] = {}

    def keep(self, name: str) -> str:
        """The digest of the rules file that the server has for a game, which is copied; empty if it has none."""
        return self._copy(self._offered[name]) if name in self._offered else ""

    def keep_for_free_play(self, name: str) -> str:
        """As `keep`, for a new game outside the collection."""
        return self.keep(name) or self.keep_built_in(free_play_rules(find_game(name)))

    def keep_built_in(self, game: Game) -> str:
        """The digest of a roster that comes with Tilefish, which is copied too."""
        return self._copy(read_bytes(game.rules_file, MAX_BYTES)) if game.rules_file else ""

    def has(self, digest: str) -> bool:
        """The digest may be any text."""
        return bool(re.fullmatch(f"[0-9a-f]{{{DIGEST_LENGTH}}}", digest)) and os.path.exists(self._path(digest))

    def game(self, name: str, digest: str) -> Game:
        """The game under those rules, or with no digest under its own."""
        if not digest:
            return find_game(name)
        if not self.has(digest):
            raise InputError(f"the rules file {quoted(digest)} of that game is missing from {self._folder}")
        if (name, digest) not in self._games:
            self._games[name, digest] = find_game(name, self._path(digest))
        return self._games[name, digest]

    def _copy(self, rules: bytes) -> str:
        digest = sha256(rules).hexdigest()[:DIGEST_LENGTH]
        if not self.has(digest):
            try:
                with locked_folder(self._folder, wait=True):
                    replace_file(self._path(digest), [rules])
                    sync_folder(self._folder)
            except WriteError as error:
                raise Unavailable(error.cause) from None
        return digest

    def _path(self, digest: str) -> str:
        return os.path.join(self._folder, f"{digest}.toml")
