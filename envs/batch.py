"""Many games that move together, for learners."""

import threading
import weakref
from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tilefish.engine.arguments import check_whole, wrong_type
from tilefish.engine.board import Board, resolve_game
from tilefish.engine.core.threads import MAX_THREADS, Worker
from tilefish.engine.errors import IllegalMoveError, InputError, check_range
from tilefish.engine.files import StrPath
from tilefish.engine.learning.stepping import Games
from tilefish.envs.starts import MOST_STARTS, Setups, Starts

MAX_SIZE = 1 << 16


class Batch:
    """So many games, stepped in compiled code. The same seed and actions give the same games, on any threads.

    `observations`, `masks` and `turns` (0 for White) have a row for each game, and each step rewrites them in place.
    `setups` is "random", "default" or a list of FENs. Random ones are drawn from `variety` starts, or all differ if
    that is None.

    >>> batch = Batch("iro", 64)
    >>> batch.observations.shape, batch.masks.shape
    ((64, 38, 8, 6), (64, 3072))
    """

    def __init__(
        self,
        game: str,
        size: int,
        seed: int = 0,
        setups: Setups = "random",
        threads: int = 1,
        *,
        variety: int | None = 256,
        roster: StrPath | None = None,
    ) -> None:
        rules = resolve_game(game, roster)
        size = check_range("size", check_whole("size", size), 1, MAX_SIZE)
        threads = min(check_range("threads", check_whole("threads", threads), 1, MAX_THREADS), size)
        if variety is not None:
            variety = check_range("variety", check_whole("variety", variety), 1, MOST_STARTS)
        spaces = rules.spaces()
        self._starts = Starts(rules, setups, variety, check_whole("seed", seed))
        self._busy = threading.Lock()
        self.observations: NDArray[np.float32] = np.zeros((size, *spaces.planes), np.float32)
        self.masks: NDArray[np.bool_] = np.zeros((size, spaces.actions), np.bool_)
        self.turns: NDArray[np.int8] = np.zeros(size, np.int8)
        self._actions = np.zeros(size, np.int64)
        self._rewards, self._done = np.zeros(size, np.float32), np.zeros(size, np.bool_)
        arrays = self.observations.reshape(size, -1), self.masks, self.turns, self._actions, self._rewards, self._done
        self._games = Games(Board(rules).position, arrays, threads, self._starts.rng.getrandbits(64))
        weakref.finalize(self, self._games.dismiss)
        for thread in range(1, threads):
            Worker(partial(self._games.serve, thread))
        self.reset()

    def __len__(self) -> int:
        return len(self._actions)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Plays an action in each game. Returns the movers' rewards (1, 0 or -1), and which games have ended.

        Those start again. An illegal action raises IllegalMoveError, and then no game is stepped.

        >>> batch = Batch("chess", 2)
        >>> batch.step(batch.random_actions())
        (array([0., 0.], dtype=float32), array([False, False]))
        """
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise wrong_type("each action", given.flat[0] if given.size else None, "an int")
        if given.shape != self._actions.shape:
            raise InputError(f"actions must have the shape {(len(self),)}, one for each game, not {given.shape}")
        with self._busy:
            self._actions[...] = given
            if not self._games.step():
                game = next(game for game, each in enumerate(given) if each not in self._games.legal_actions(game))
                raise IllegalMoveError(f"game {game}: illegal action {given[game]} in {self._board(game).fen()}")
            return self._rewards.copy(), self._done.copy()

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action for each game, all being equally likely.

        >>> batch = Batch("linkit", 3)
        >>> batch.masks[range(3), batch.random_actions()]
        array([ True,  True,  True])
        """
        with self._busy:
            self._games.draw_actions()
            return self._actions.copy()

    def board(self, index: int) -> Board:
        """A copy of one game, with its moves.

        >>> batch = Batch("chess", 1)
        >>> _ = batch.step([Board("chess").action("e2e4")])
        >>> batch.board(0).moves
        ['e2e4']
        """
        index = check_whole("index", index)
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no game {index} in a batch of {len(self)}")
        with self._busy:
            return self._board(index % len(self))

    def reset(self) -> None:
        """Starts every game again. Random setups are now drawn from new ones.

        >>> Batch("sitrang", 8).reset()
        """
        with self._busy:
            self._games.reset(self._starts.draws())

    def _board(self, game: int) -> Board:
        board = self._games.roots[game].copy()
        board.extend(map(board.game.write_move, self._games.played(game)))
        return board
