"""Where an environment's games begin."""

from collections.abc import Iterable
from random import Random

from tilefish.engine.arguments import check_type, wrong_type
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game

Setups = str | Iterable[str]
MOST_STARTS = 100_000


class Starts:
    """A random start takes as long to make as a thousand plies to play, so `variety` of them are used again."""

    def __init__(self, game: Game, setups: Setups, variety: int | None, seed: int | None) -> None:
        self.rng = Random(seed)
        self._game, self._variety = game, variety
        self._made: dict[int, Board] = {}
        self._given = _given_starts(game, setups)

    def renew(self) -> None:
        """Later random starts are new ones."""
        self._made.clear()

    def draw(self) -> Board:
        """A board with no moves, which is not to be changed."""
        if self._given:
            return self.rng.choice(self._given)
        if self._variety is None:
            return self._random_start()
        number = int(self.rng.random() * self._variety)  # far quicker than `randrange`
        if number not in self._made:
            self._made[number] = self._random_start()
        return self._made[number]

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
