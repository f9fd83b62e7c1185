"""The games as PettingZoo environments. It needs the `pettingzoo` extra."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.board import Board, resolve_game
from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath
from tilefish.envs.extras import needs_extra
from tilefish.envs.starts import Setups, Starts

with needs_extra("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["env"]

AGENTS = ("player_0", "player_1")
RENDER_MODES = ("ansi", "human")
REWARDS = {"1-0": (1, -1), "0-1": (-1, 1), "1/2-1/2": (0, 0), "*": (0, 0)}


def env(
    game: str, *, setups: Setups = "random", roster: StrPath | None = None, render_mode: str | None = None
) -> AECEnv:
    """An AEC environment, in which `player_0` is White. Its `unwrapped.board` is the game so far.

    >>> table = env("iro")
    >>> table.reset(seed=1)
    >>> for agent in table.agent_iter():
    ...     seen, reward, ended, _, _ = table.last()
    ...     table.step(None if ended else table.action_space(agent).sample(seen["action_mask"]))
    """
    return OrderEnforcingWrapper(_Environment(game, setups, roster, render_mode))


class _Environment(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {"render_modes": list(RENDER_MODES), "is_parallelizable": False}

    def __init__(self, game: str, setups: Setups, roster: StrPath | None, render_mode: str | None) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise InputError(f"render_mode is None, {' or '.join(map(repr, RENDER_MODES))}, not {render_mode!r}")
        rules = resolve_game(game, roster)
        planes, rows, columns = rules.spaces().planes
        self._starts, self._actions = Starts(rules, setups, None, None), rules.spaces().actions
        self.board = Board(rules)
        self.metadata = self.metadata | {"name": f"tilefish_{rules.name}_v0"}  # type: ignore[misc]
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.Discrete(self._actions) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (planes, rows, columns), np.float32),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for agent in AGENTS
        }

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._starts.rng.seed(int(seed))
        self.board = next(self._starts.draws()).copy()
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self.board.position.side]
        self.rewards, self._cumulative_rewards = dict.fromkeys(AGENTS, 0), dict.fromkeys(AGENTS, 0)
        self.terminations, self.truncations = dict.fromkeys(AGENTS, False), dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in AGENTS}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Both agents see the position from the mover's side, but only the mover has legal actions."""
        mask = np.zeros(self._actions, np.int8)
        if agent == AGENTS[self.board.position.side] and self.board.result() == "*":
            mask[self.board.legal_actions()] = 1
        return {"observation": self.board.observation(), "action_mask": mask}

    def step(self, action: int) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.board.push(self.board.move(action))
        self.rewards = dict(zip(AGENTS, REWARDS[self.board.result()], strict=True))
        self._accumulate_rewards()
        self.agent_selection = AGENTS[self.board.position.side]
        if ending := self.board.ending():
            self.terminations = dict.fromkeys(AGENTS, True)
            self.infos = {agent: {"ending": ending} for agent in AGENTS}
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board)
        return str(self.board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass
