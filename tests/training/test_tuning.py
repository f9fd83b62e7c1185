import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tilefish.engine import GAMES
from tilefish.engine.games import find_game
from tilefish.engine.network.evaluator import Evaluator
from tilefish.training import spsa
from tilefish.training.selfplay import play_games
from tilefish.training.texel import fit_weights, gradients_of


def tune(*arguments):
    return subprocess.check_output(
        [sys.executable, "-m", "tilefish.cli", "tune", *arguments, "--cores", "1"], text=True
    )


@pytest.mark.parametrize("name", [name for name in GAMES if find_game(name).weights])
def test_the_weights_reach_the_evaluation(name):
    game = find_game(name)
    gradients = gradients_of(game, play_games(game, Evaluator(), 30, 2, "seed"))
    assert gradients.by_weight.any(0).mean() > 0.5


def test_fitting_finds_a_weight_that_was_spoilt():
    game = find_game("linkit")
    games = play_games(game, Evaluator(), 30, 60, "seed")
    true_share = 1 / (1 + np.exp(-gradients_of(game, games).score / game.tuning.win_scale))
    spoilt = game.with_weights(game.weights._replace(tile=10))
    fitted = fit_weights(spoilt, [gradients_of(spoilt, games)._replace(target=true_share)])
    assert fitted.weights.tile == pytest.approx(game.weights.tile, abs=3)
    assert fitted.error_after < fitted.error_before / 100


def test_spsa_follows_the_winner(monkeypatch):
    def nearer_wins(game, tunings, nodes, seed, algorithm):
        first, second = (abs(np.log(tuning.futility / 200)) for tuning in tunings)
        return float(np.sign(second - first))

    monkeypatch.setattr(spsa, "play_pair", nearer_wins)
    with ThreadPoolExecutor(1) as pool:
        *_, (played, tuning) = spsa.tune_search(find_game("chess"), pool, 1000, 1, 0)
    assert played == 1000
    assert tuning.futility == pytest.approx(200, rel=0.25)


def test_a_sound_search_beats_one_that_prunes_everything():
    game = find_game("chess")
    reckless = game.tuning._replace(futility=1, late_moves=1, quiescence_plies=0)
    assert sum(spsa.play_pair(game, [game.tuning, reckless], 500, seed) for seed in range(30)) >= 15


def test_tuning_one_search_leaves_the_other_s_parameters_alone(monkeypatch):
    monkeypatch.setattr(spsa, "play_pair", lambda *_: 1.0)
    game = find_game("chess")
    with ThreadPoolExecutor(1) as pool:
        alphabeta, mcts = (list(spsa.tune_search(game, pool, 20, 1, 0, name))[-1][1] for name in spsa.SEARCHES)
    assert alphabeta.exploration == game.tuning.exploration != mcts.exploration
    assert mcts.futility == game.tuning.futility != alphabeta.futility


def test_a_sound_mcts_beats_one_that_only_explores():
    game = find_game("gryphon")
    aimless = game.tuning._replace(exploration=10_000, policy_temperature=1000, minimax_weight=0)
    assert sum(spsa.play_pair(game, [game.tuning, aimless], 500, seed, "mcts") for seed in range(10)) >= 4


def test_tune_prints_numbers_for_the_source():
    assert tune("iro", "search", "--games", "2", "--nodes", "1").startswith("Tuning(win_scale=")
    assert "'closeness': (" in tune("iro", "Evaluation", "--games", "5", "--nodes", "30")
    assert tune("iro", "mcts", "--games", "2", "--nodes", "1").startswith("Tuning(win_scale=")
    assert tune("iro", "wdl", "--games", "5", "--nodes", "30").startswith("WdlModel(weight=")
