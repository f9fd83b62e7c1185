"""A request's JSON, checked field by field."""

import re
from typing import Any, TypeVar

from tilefish.engine.board import Board
from tilefish.engine.epd import read_position
from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.files.stored import conforming, json_object
from tilefish.engine.game import Game
from tilefish.web.library.saved_game import MAX_PLIES
from tilefish.web.server_settings import ServerSettings

MAX_REQUEST_BYTES = 1 << 20

T = TypeVar("T")
Answer = dict[str, Any]


class Fields:
    """A field is checked when it is read: one that is missing or mistyped raises an InputError that names it."""

    def __init__(self, settings: ServerSettings, body: str | bytes) -> None:
        values = json_object(body)
        if values is None:
            raise InputError("a request must be a JSON object")
        self.settings = settings
        self._values = values

    def __contains__(self, name: str) -> bool:
        return self._values.get(name) is not None

    def text(self, name: str) -> str:
        """Of any length that fits in a request."""
        return self.typed(name, str, "text")

    def identity(self, name: str) -> str:
        """The id of a game of the library."""
        if not re.fullmatch("[0-9a-z]{1,32}", identity := self.text(name)):
            raise InputError(f"{quoted(identity)} is not the address of a game")
        return identity

    def flag(self, name: str) -> bool:
        """Anything but `true`, a missing field included, is false."""
        return self._values.get(name) is True

    def number(self, name: str, least: int, most: int) -> int:
        """Both limits are included."""
        return check_range(name, self.typed(name, int, "a whole number"), least, most)

    def texts(self, name: str, least: int, most: int) -> list[str]:
        """`least` and `most` limit the length of the list."""
        texts = self.typed(name, list[str], "a list of texts")
        check_range(f"the number of {name}", len(texts), least, most)
        return texts

    def table(self, name: str) -> dict[str, str]:
        """A JSON object whose values are all texts."""
        return self.typed(name, dict[str, str], "an object that holds only texts")

    @property
    def game(self) -> Game:
        """The server's game that the `game` field names, under the `rules` of a game of the library if given."""
        game = self.settings.game(self.text("game"))
        return self.settings.rules_files.game(game.name, self.text("rules")) if "rules" in self else game

    def board(self, fen: str | None = None) -> Board:
        """The request's `moves`, played from its `fen` unless another is given."""
        board = read_position(self.game, self.text("fen") if fen is None else fen, lambda _: None)
        board.extend(self.texts("moves", 0, MAX_PLIES) if "moves" in self else [])
        return board

    def typed(self, name: str, kind: type[T], wanted: str) -> T:
        """`wanted` says in words what that type is."""
        if (value := conforming(self._values.get(name), kind)) is None:
            raise InputError(f"{name} must be {wanted}")
        return value
