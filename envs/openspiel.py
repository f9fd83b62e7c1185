"""Importing this registers `tilefish_iro` and the rest with OpenSpiel. It needs the `openspiel` extra.

>>> import pyspiel
>>> len(pyspiel.load_game("tilefish_iro").new_initial_state().legal_actions())
111
"""

from functools import cache
from math import prod
from typing import Any, ClassVar

import numpy as np

from tilefish.engine import GAMES, Board, InputError
from tilefish.engine.arguments import check_type
from tilefish.engine.games import find_game
from tilefish.envs.extras import needs_extra

with needs_extra("openspiel"):
    import pyspiel

__all__ = ["state_of"]

LONGEST_GAME = 20_000  # plies; the draw rules end every game sooner
RETURNS = {"1-0": [1.0, -1.0], "0-1": [-1.0, 1.0], "1/2-1/2": [0.0, 0.0], "*": [0.0, 0.0]}


def state_of(board: Board) -> pyspiel.State:
    """A copy of a board as an OpenSpiel state. Its `board` attribute is the way back, and player 0 is White.

    >>> state = state_of(Board("chess"))
    >>> state.apply_action(state.string_to_action("e2e4"))
    >>> state.board.moves
    ['e2e4']
    """
    game = check_type("board", board, Board).game
    if game.rules_file is not None:
        raise InputError("OpenSpiel knows the games with their built-in rosters only")
    state = _State(_loaded(game.name), Board(game, board.root_fen))
    for move in board.moves:
        state.apply_action(state.board.action(move))
    return state


@cache
def _loaded(name: str) -> pyspiel.Game:
    return pyspiel.load_game(f"tilefish_{name}")


class _Game(pyspiel.Game):  # type: ignore[misc]
    name: ClassVar[str]

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        facts = pyspiel.GameInfo(
            num_distinct_actions=find_game(self.name).spaces().actions,
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=LONGEST_GAME,
        )
        super().__init__(_game_type(self.name), facts, params or {})

    def new_initial_state(self, fen: str | None = None) -> "_State":
        return _State(self, Board(self.name, fen))

    def make_py_observer(self, kind: pyspiel.IIGObservationType | None = None, params: object = None) -> Any:
        if kind is None or (kind.public_info and not kind.perfect_recall):
            return _Observer(find_game(self.name).spaces().planes)
        from open_spiel.python.observation import IIGObserverForPublicInfoGame

        return IIGObserverForPublicInfoGame(kind, params)


class _State(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: pyspiel.Game, board: Board) -> None:
        super().__init__(game)
        self.board = board

    def current_player(self) -> int:
        return int(pyspiel.PlayerId.TERMINAL) if self.is_terminal() else self.board.position.side

    def is_terminal(self) -> bool:
        return self.board.result() != "*"

    def returns(self) -> list[float]:
        return RETURNS[self.board.result()].copy()

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self.board.legal_actions())

    def _apply_action(self, action: int) -> None:
        self.board.push(self.board.move(action))

    def _action_to_string(self, player: int, action: int) -> str:
        """A number stands for a move only where that is legal."""
        return self.board.move(action) if action in self.board.legal_actions() else f"action {action}"

    def __str__(self) -> str:
        return self.board.fen()


class _Observer:
    """Both players see the position from the mover's side."""

    def __init__(self, planes: tuple[int, int, int]) -> None:
        self.tensor = np.zeros(prod(planes), np.float32)
        self.dict = {"observation": self.tensor.reshape(planes)}

    def set_from(self, state: _State, player: int) -> None:
        self.dict["observation"][...] = state.board.observation()

    def string_from(self, state: _State, player: int) -> str:
        return state.board.fen()


def _game_type(name: str) -> pyspiel.GameType:
    return pyspiel.GameType(
        short_name=f"tilefish_{name}",
        long_name=f"Tilefish {name}",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
        information=pyspiel.GameType.Information.PERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=2,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )


# Each game is a class of this module, where pickle can find it.
for _name in GAMES:
    globals()[f"_{_name}"] = type(f"_{_name}", (_Game,), {"name": _name, "__module__": __name__})
    pyspiel.register_game(_game_type(_name), globals()[f"_{_name}"])
