"""Rules and search. The names below are Tilefish's public Python API; every other module is internal."""

from tilefish.engine.core import simd

simd.install()

# The imports below load compiled modules, so they must follow the choice of build.
# ruff: noqa: E402
from tilefish.engine.board import Board
from tilefish.engine.errors import FenError, IllegalMoveError, InputError, MalformedMoveError, SetupError
from tilefish.engine.games import GAMES
from tilefish.engine.search.results import Line, Score, SearchResult
from tilefish.engine.search.searcher import Searcher, search
from tilefish.engine.version import VERSION as __version__

__all__ = [
    "GAMES",
    "Board",
    "FenError",
    "IllegalMoveError",
    "InputError",
    "Line",
    "MalformedMoveError",
    "Score",
    "SearchResult",
    "Searcher",
    "SetupError",
    "__version__",
    "search",
]
