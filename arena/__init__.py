"""Matches, tournaments and their records. The names below are public; every other module is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilefish.arena.analysis.findings import Review, ReviewedGame, ReviewedPlayer
    from tilefish.arena.analysis.mistakes import Mistake
    from tilefish.arena.api.contests import match, tournament
    from tilefish.arena.api.results import PlayerResult, Results, Tally
    from tilefish.arena.api.reviews import review
    from tilefish.arena.records.played_games import PlayedGame, read_games, write_games
    from tilefish.engine.errors import RunError

__all__ = [
    "Mistake",
    "PlayedGame",
    "PlayerResult",
    "Results",
    "Review",
    "ReviewedGame",
    "ReviewedPlayer",
    "RunError",
    "Tally",
    "match",
    "read_games",
    "review",
    "tournament",
    "write_games",
]

_HOMES = (
    "arena.api.results",
    "arena.records.played_games",
    "arena.api.contests",
    "arena.analysis.findings",
    "arena.api.reviews",
    "engine.errors",
)


def __getattr__(name: str) -> object:
    """Commands that need only a part of the arena start sooner without the rest."""
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"tilefish.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
