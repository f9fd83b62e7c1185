"""Where an environment's games begin."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import TypeVar

from tilefish.engine.arguments import check_type, wrong_type
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game

T = TypeVar("T")
Setups = str | Iterable[str]
MOST_STARTS = 100_000
DRAWS_AT_ONCE = 256


class Starts:
    """A random start takes as long to make as a thousand plies to play, so `variety` of them are used again."""

    def __init__(self, game: Game, setups: Setups, variety: int | None, seed: int | None) -> None:
        self.rng = Random(seed)
        self._game, self._variety = game, variety
        self._given = _given_starts(game, setups)

    def draws(self) -> Iterator[Board]:
        """Endless boards with no moves, which are not to be changed. Each call has random starts of its own.

        Most draws run no Python, which a batch's other threads would have to wait for.
        """
        if self._given:
            return self._chosen_from(self._given)
        if self._variety is None:
            return iter(self._random_start, None)
        made: dict[int, Board] = defaultdict(self._random_start)
        return map(made.__getitem__, self._chosen_from(range(self._variety)))

    def _chosen_from(self, choices: Sequence[T]) -> Iterator[T]:
        return chain.from_iterable(iter(lambda: self.rng.choices(choices, k=DRAWS_AT_ONCE), None))

    def _random_start(self) -> Board:
        game = self._game
        return Board(game, game.join_setups(game.random_setup(self.rng), game.random_setup(self.rng)))


def _given_starts(game: Game, setups: Setups) -> list[Board]:
    """None if they are random."""
    if isinstance(setups, str):
        if setups.lower() not in ("random", "default"):
            raise InputError(f'setups is "random", "default" or a list of FENs, not {quoted(setups)}')
        return [] if setups.lower() == "random" and game.default_setups else [Board(game)]
    if not isinstance(setups, Iterable):
        raise wrong_type("setups", setups, '"random", "default" or a list of FENs')
    boards: list[Board] = []
    for number, fen in enumerate(setups):
        if number == MOST_STARTS:
            raise InputError(f"setups has more than the limit of {MOST_STARTS:,} FENs")
        try:
            boards.append(Board(game, check_type(f"setups[{number}]", fen, str)))
        except InputError as error:
            raise type(error)(f"setups[{number}]: {error}") from None
        if ending := boards[-1].ending():
            raise InputError(f"setups[{number}]: the game is already over, by {ending}")
    if not boards:
        raise InputError("setups needs at least one FEN")
    return boards
