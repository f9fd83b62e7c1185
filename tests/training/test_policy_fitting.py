import numpy as np
import pytest
from random_play import random_board

from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.network.policy import POLICY_SLOTS
from tilefish.engine.network.sampling import move_inputs_of
from tilefish.training.samples import SampleStore, samples_of
from tilefish.training.selfplay import SelfPlayGame, play_games


@pytest.fixture
def torch(python_package):
    return python_package("torch")


def test_a_sample_has_every_move_with_the_played_one_first_unless_that_was_random():
    board = Board("chess")
    played = SelfPlayGame(board.fen(), ["g1f3", "a7a5"], [0, 0], [1], "*")
    rows = samples_of(board.game, [played], for_policy=True).features.reshape(-1, POLICY_SLOTS).tolist()
    inputs = move_inputs_of(board.position, 1)
    assert rows[0] == inputs[board.game.read_move("g1f3")]
    assert sorted(rows) == sorted(inputs.values())


@pytest.mark.parametrize("name", GAMES)
def test_the_quantised_policy_follows_pytorch_s(name, torch):
    from tilefish.training.policy import PolicyModel

    board, model = random_board(name, 1, 8), PolicyModel(find_game(name), 0, torch.device("cpu"))
    with torch.no_grad():
        model.rows *= 10
        inputs, ratings = move_inputs_of(board.position, 1), model.export().ratings(board.position)
        logits = model.logits(np.array(list(inputs.values()), np.uint16)).numpy()
    assert logits.std() > 0.3
    assert [ratings[code] for code in inputs] == pytest.approx(100 * logits, abs=2.5)


def test_both_kinds_of_layers_give_a_policy_the_same_gradient(torch):
    from tilefish.training.layers import CompiledLayers, TorchLayers
    from tilefish.training.rows import Bags

    bags, gradients = Bags(np.array([0, 2, 2, 1], np.int32), np.array([0, 3, 4], np.int32)), []
    for layers in (CompiledLayers, TorchLayers):
        rows = torch.linspace(-1, 1, 48).view(3, 16).requires_grad_()
        layers.sums(bags, rows).square().sum().backward()
        gradients.append(rows.grad.numpy())
    assert gradients[0] == pytest.approx(gradients[1])


def test_a_fit_learns_what_searches_choose(torch, tmp_path):
    from tilefish.training.policy import PolicyModel, fit_policy

    game = find_game("gryphon")
    samples = samples_of(game, play_games(game, EvalFile(None).evaluator(game), 30, 150, "seed"), for_policy=True)
    with open(tmp_path / "scratch", "w+b") as scratch:
        store = SampleStore(scratch)
        store.add(samples)
        perplexity = fit_policy(PolicyModel(game, 0, torch.device("cpu")), store, 4, 0, lambda *_: None)
    guessing = np.exp(np.log(store.held_out().table["feature_count"] / POLICY_SLOTS).mean())
    assert perplexity < 0.6 * guessing
