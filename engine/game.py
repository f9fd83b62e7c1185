"""The descriptor through which every layer above the rules knows a game."""

from __future__ import annotations

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from tilefish.engine.core.position import Position
from tilefish.engine.errors import InputError, SetupError
from tilefish.engine.files import StrPath
from tilefish.engine.files.reading import read_package_text
from tilefish.engine.notation import PLAYERS, first_board_field, square_name
from tilefish.engine.search.tuning import Tuning
from tilefish.engine.search.wdl import WdlModel

try:
    from _blake2 import blake2b  # hashlib would load OpenSSL, which takes a twentieth of the engine's start-up
except ImportError:
    from hashlib import blake2b

if TYPE_CHECKING:
    from random import Random

    from tilefish.engine.board import Board
    from tilefish.engine.learning.spaces import Spaces
    from tilefish.engine.network.features import FeatureSet
    from tilefish.engine.piece_values import PieceValues
    from tilefish.engine.symmetry import Symmetries
    from tilefish.engine.view.model import Collection, Drawing
    from tilefish.engine.view.svg import Artwork
    from tilefish.engine.view.xboard import Mapping

T = TypeVar("T")
Warn = Callable[[str], None]


def digest_of(rules: tuple[Any, ...]) -> str:
    """Sixteen hexadecimal digits, for a fingerprint."""
    return blake2b(repr(rules).encode(), digest_size=8).hexdigest()


class Game(ABC):
    """Immutable, and shared by all of a game's boards."""

    name: str
    title: str
    summary: str
    rules_file: str | None = None  # the path of the roster that these rules came from, which engines are given
    free_play_roster: str | None = None  # one of NAMED_ROSTERS, for people's new games; programs get the usual rules
    default_setups: tuple[str, str] | None = None
    setup_mixing = 0.01  # a setup that expects so much less of the point is chosen e times less often
    protocol = "ugi"  # what other engines for this game speak, unless told
    standard_pgn = False  # records need no Variant tag, and no FEN tag for the start position
    mate_counts_both_players = False
    usual_plies = 80  # for sharing out a clock
    bench_opening = ""  # the moves along which `tilefish bench` takes its positions; random ones follow
    tuning = Tuning()
    wdl = WdlModel()
    algorithms_without_network: tuple[str, ...] = ()  # the searches that the shipped network would weaken
    weights: Any = ()  # the hand-written evaluation's whole numbers, in nested tuples and dicts, for `tilefish tune`
    move_features: tuple[int, ...] = ()  # how many a policy may see, in version 1 and on; training uses the last

    @property
    def start_fen(self) -> str:
        """A game without setups overrides this."""
        assert self.default_setups
        return self.join_setups(*self.default_setups)

    @abstractmethod
    def read_fen(self, fen: str, warn: Warn) -> Position:
        """Raises FenError. What is corrected rather than refused goes to `warn`."""

    @abstractmethod
    def write_fen(self, position: Any) -> str:
        """The canonical FEN of a position that `read_fen` made, after any moves."""

    @abstractmethod
    def read_move(self, text: str) -> int | None:
        """The code (see position.pxd) of a move written in lower case, or None if it is malformed."""

    @abstractmethod
    def write_move(self, code: int) -> str:
        """The canonical text of a move's code."""

    def by_move_text(self, by_code: dict[int, T]) -> dict[str, T]:
        """The same values, with each move's text for its code."""
        return {self.write_move(code): value for code, value in by_code.items()}

    def write_record_move(self, board: Board, move: str) -> str:
        """A legal move as PGN has it."""
        return move

    def read_record_move(self, board: Board, text: str) -> str:
        """The legal move that PGN's text stands for. Raises MalformedMoveError or IllegalMoveError."""
        return board.parse_move(text)

    def ending(self, board: Board) -> str:
        """Why a finished game is over, such as "threefold repetition". Games add their own wins."""
        if board.result() != "1/2-1/2":
            return "the rules"
        return "threefold repetition" if board.position.times_repeated() >= 2 else "100 plies without progress"

    def pieces(self, position: Any) -> dict[str, str]:
        """The letter on each filled cell. The default reads the FEN's first field that is written as boards are."""
        ranks = reversed(first_board_field(self.write_fen(position)))
        return {square_name(x, y): letter for y, rank in enumerate(ranks) for x, letter in enumerate(rank) if letter}

    def read_cell(self, text: str) -> str | None:
        """The canonical name of a cell that is written in lower case, or None if the game has no such cell."""
        return text if text in self._cells else None

    @cached_property
    def _cells(self) -> set[str]:
        ranks = first_board_field(self.start_fen)
        return {square_name(x, y) for y, rank in enumerate(ranks) for x in range(len(rank))}

    def terrain(self, position: Any) -> dict[str, str]:
        """The letter of each cell whose ground the FEN gives."""
        return {}

    def reserve(self, position: Any) -> list[str]:
        """The letters of the pieces that are off the board and may come on."""
        return []

    def levels(self, position: Any) -> dict[str, int]:
        """The level of each kind of piece that is above the first, by its letter."""
        return {}

    def check_setup(self, token: str) -> str:
        """The setup in canonical form. Raises SetupError, which names the broken rule."""
        raise self._no_setups()

    def join_setups(self, white: str, black: str) -> str:
        """The FEN that two checked setups make."""
        raise self._no_setups()

    def random_setup(self, rng: Random) -> str:
        """Any legal setup."""
        raise self._no_setups()

    def sensible_setups(self, rng: Random) -> Iterator[str]:
        """Endless setups that look sound without a search; `go setup` picks among them."""
        while True:
            yield self.random_setup(rng)

    def repertoire(self) -> list[str]:
        """Setups that long searches chose, from the folder's `repertoire.txt`; `go setup` starts from them."""
        return [word for word in self._repertoire_words() if not word.endswith("%")]

    def setup_mix(self) -> dict[str, float]:
        """The repertoire, if a percentage follows each of its setups; `go setup` then only draws one by these."""
        words = self._repertoire_words()
        return {setup: float(share[:-1]) / 100 for setup, share in pairwise(words) if share.endswith("%")}

    def _repertoire_words(self) -> list[str]:
        path = self.default_setups and self.trained_file("repertoire.txt")  # games may share a folder
        return read_package_text(path).split() if path and os.path.exists(path) else []

    def mirror_setup(self, token: str) -> str:
        """The setup with its wings exchanged, where the rules make that just as good."""
        return token

    def vary_setup(self, token: str, rng: Random) -> str:
        """A legal setup that differs little from this one; `go setup` evolves its candidates so."""
        return next(self.sensible_setups(rng))

    def balance_sides(self) -> dict[str, str]:
        """The setups, by name, that `tilefish balance` compares when none are named, such as a roster's factions."""
        return {}

    def faction_setups(self) -> dict[str, list[str]]:
        """By faction, the setups among which `tilefish balance --best` looks for its best."""
        return {}

    def fen_from_setups(self, white: str, black: str) -> str:
        """Checks both setups and joins them. A SetupError names the player."""
        checked = []
        for player, token in zip(PLAYERS, (white, black), strict=True):
            try:
                checked.append(self.check_setup(token))
            except SetupError as error:
                raise SetupError(f"{player}'s setup: {error}") from None
        return self.join_setups(*checked)

    @property
    def takes_rules_file(self) -> bool:
        """Whether a user's file, such as a Gryphon roster, can replace some of the rules."""
        return type(self).with_rules_file is not Game.with_rules_file

    def with_rules_file(self, path: StrPath) -> Game:
        """This game under the rules of a user's file, with `rules_file` set. The result must pickle."""
        raise InputError(f"{self.name} has no roster")

    def with_weights(self, weights: Any) -> Game:
        """A copy whose hand-written evaluation uses these numbers."""
        from copy import copy

        twin = copy(self)
        twin.weights = weights
        return twin

    @property
    def fingerprint(self) -> str:
        """Names the rules in force, a roster included. A network serves only the fingerprint it was trained on."""
        return self.name

    @property
    def roster_name(self) -> str | None:
        """Which of NAMED_ROSTERS these rules are, unless they are the usual ones. A user's file may hold them too."""
        return None

    def trained_file(self, name: str) -> str | None:
        """Where a network or a repertoire for these very rules would be shipped; None if they are a user's own."""
        return self.data_file(name)

    def data_file(self, name: str) -> str:
        """The path of a file in the game's folder."""
        return os.path.join(os.path.dirname(sys.modules[type(self).__module__].__file__ or ""), name)

    # The optional parts. A game imports each within its method, so that an engine starts without them.

    def feature_sets(self) -> tuple[FeatureSet, ...]:
        """Every version of what a network may see of the game. Training uses the last."""
        from tilefish.engine.network.features import plane_features

        position = self.read_fen(self.start_fen, print)
        planes = position.board_planes, position.fact_planes
        return (plane_features(*planes),) if any(planes) else ()

    def spaces(self) -> Spaces:
        """The sizes of its observations and actions. Raises InputError for a game that has none."""
        raise InputError(f"{self.name} has no observations and no numbering of its moves")

    def piece_values(self) -> PieceValues:
        """Those of its roster, for `tilefish tune`. Raises InputError for a game that has none."""
        raise InputError(f"{self.name} has no factions whose pieces' values could be measured")

    def artwork(self) -> Artwork | None:
        """Its pictures for `Board.svg`. Without them pieces are lettered discs."""
        return None

    def drawing(self) -> Drawing | None:
        """How people see the game. Without one they get a plain board, which is read off the FEN."""
        return None

    def xboard_mapping(self, board: Board) -> Mapping | None:
        """The board in XBoard's terms, if XBoard can show the game."""
        return None

    def symmetries(self) -> Symmetries | None:
        """The reflections and rotations that keep the rules; `verify` tries its cases under each."""
        return None

    def collection(self) -> Collection | None:
        """What a person can win in the browser, to use in their setups."""
        return None

    def module_beside(self, name: str) -> ModuleType | None:
        """A module of the game's folder, if it is there. A view.py and an xboard.py serve without being declared."""
        if not os.path.exists(self.data_file(f"{name}.py")):
            return None
        return import_module(f"{type(self).__module__.rpartition('.')[0]}.{name}")

    def _no_setups(self) -> SetupError:
        return SetupError(f"{self.name} has no setups")
