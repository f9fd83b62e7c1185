"""PettingZoo's and OpenSpiel's own conformance tests, and what they leave out."""

import doctest
import pickle
import subprocess
import sys
from importlib import import_module

import pytest

from tilefish.arena import match
from tilefish.engine import GAMES, Board, IllegalMoveError

OPENSPIEL_BOT = """
import numpy as np
from open_spiel.python.algorithms import mcts
from tilefish.envs.openspiel import state_of

def choose(board, seconds):
    state, rng = state_of(board), np.random.RandomState(0)
    bot = mcts.MCTSBot(state.get_game(), 2, 4, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    return board.move(bot.step(state))
"""


@pytest.fixture
def zoo(python_package):
    python_package("pettingzoo")
    return import_module("tilefish.envs.pettingzoo")


@pytest.fixture
def spiel(python_package):
    pyspiel = python_package("pyspiel")
    import_module("tilefish.envs.openspiel")
    return pyspiel


# PettingZoo exempts its own board games, by their names, from the advice against masks in a dictionary.
@pytest.mark.filterwarnings(
    "ignore:Observation (is not a Num|space for each|numpy array is all z)", "ignore:Action mask"
)
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoo_s_tests(name, zoo):
    from pettingzoo.test import api_test, render_test, seed_test

    api_test(zoo.env(name), num_cycles=100)
    seed_test(lambda: zoo.env(name), num_cycles=20)
    render_test(lambda render_mode: zoo.env(name, render_mode=render_mode))


def test_pettingzoo_rewards_the_winner_and_refuses_an_illegal_action(zoo):
    table = zoo.env("chess")
    table.reset()
    with pytest.raises(IllegalMoveError):
        table.step(0)
    for move in ["f2f3", "e7e5", "g2g4", "d8h4"]:
        waiting = next(agent for agent in table.agents if agent != table.agent_selection)
        assert table.observe(table.agent_selection)["action_mask"].sum() == len(table.unwrapped.board.legal_moves)
        assert not table.observe(waiting)["action_mask"].any()
        table.step(table.unwrapped.board.action(move))
    ends = {}
    for agent in table.agent_iter():
        ends[agent] = table.last()[1:]
        table.step(None)
    ending = True, False, {"ending": "checkmate"}
    assert ends == {"player_0": (-1, *ending), "player_1": (1, *ending)}


@pytest.mark.parametrize("name", GAMES)
def test_openspiel_s_test(name, spiel):
    game = spiel.load_game(f"tilefish_{name}")
    spiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)
    state = game.new_initial_state()
    state.apply_action(state.legal_actions()[0])
    assert state.observation_tensor(1) == state.board.observation().ravel().tolist()
    assert pickle.loads(pickle.dumps(state)).board.moves == state.board.moves


def test_a_state_has_its_board_s_past_and_result(spiel):
    from tilefish.envs.openspiel import state_of

    board = Board("chess", "6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1")
    board.extend(["g8h8", "a1a8"])
    state = state_of(board).clone()
    assert (state.is_terminal(), state.returns(), len(state.history())) == (True, [1, -1], 2)


def test_openspiel_s_mcts_plays_a_match(spiel, tmp_path):
    (tmp_path / "theirs.py").write_text(OPENSPIEL_BOT)
    found = match("iro", [{"bot": tmp_path / "theirs.py"}], games=2, nodes=1000)
    assert (found.terminations, found.players[1].wins) == ({"rules": 2}, 2)


@pytest.mark.parametrize("module", ["pettingzoo", "openspiel"])
def test_the_examples_hold_and_a_missing_extra_is_named(module, zoo, spiel):
    failed, tried = doctest.testmod(import_module(f"tilefish.envs.{module}"))
    assert (failed, tried > 0) == (0, True)
    script = f"import sys; sys.modules['pettingzoo'] = sys.modules['pyspiel'] = None; import tilefish.envs.{module}"
    assert (
        f"its `{module}` extra" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )
