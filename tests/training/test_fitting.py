import numpy as np
import pytest

from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.network.tfnet import decode_network
from tilefish.training.samples import SampleStore, samples_of
from tilefish.training.selfplay import play_games


@pytest.fixture
def torch(python_package):
    return python_package("torch")


def scrambled_model(game, hidden, torch):
    from tilefish.training.torch_model import Model

    model, generator = Model(game, hidden, 1, torch.device("cpu")), torch.Generator().manual_seed(0)
    with torch.no_grad():
        model.own_weights.normal_(0, 0.04, generator=generator)
        for each in (model.output_weights, model.bucket_weights, model.output_biases):
            each.normal_(0, 0.3, generator=generator)
    return model


def predictions(model, samples):
    bags = model.layout.bags(samples.table, samples.features, samples.starts(), None)
    model.centre_on(bags)
    return model.predict(bags, samples.table["bucket"].astype(np.int64))


def scores_of(network, name, played, samples):
    evaluator, scores = network.evaluator(), []
    for ply in samples.table["ply"]:
        board = Board(name, played.fen)
        board.extend(played.moves[:ply])
        scores.append(evaluator.score(board.position))
    return scores


@pytest.mark.parametrize("name", [name for name in GAMES if find_game(name).feature_sets()])
def test_the_quantised_network_follows_pytorch(name, torch):
    game = find_game(name)
    model = scrambled_model(game, 96, torch)
    played = max(play_games(game, Evaluator(), 30, 3, "seed"), key=lambda played: len(played.moves))
    samples = samples_of(game, [played])
    expected = predictions(model, samples).detach().numpy() * game.tuning.win_scale
    scores = scores_of(decode_network(model.export()), name, played, samples)
    assert expected.std() > 50
    assert np.abs(scores - expected).max() < 0.03 * expected.std()


@pytest.mark.parametrize(("name", "further_units"), [("iro", 0), ("linkit", 32), ("gryphon", 64)])
def test_a_model_begins_with_the_scores_of_the_network_that_it_inherits(name, further_units, torch):
    from tilefish.training.torch_model import Model

    game = find_game(name)
    parent = EvalFile(None).network(game)
    model = Model(game, parent.shape.hidden + further_units, 1, torch.device("cpu"))
    model.inherit(parent)
    played = max(play_games(game, Evaluator(), 30, 3, "seed"), key=lambda played: len(played.moves))
    samples = samples_of(game, [played])
    predictions(model, samples)
    inherited = scores_of(parent, name, played, samples)
    assert len(set(inherited)) > 5
    assert scores_of(decode_network(model.export()), name, played, samples) == inherited


def test_the_compiled_layers_and_their_gradients_equal_those_for_a_gpu(torch):
    from tilefish.training.layers import CompiledLayers, TorchLayers

    game = find_game("sitrang")
    model, samples = scrambled_model(game, 96, torch), samples_of(game, play_games(game, Evaluator(), 30, 2, "seed"))
    parameters = [model.own_weights, model.factor_weights, model.biases, model.output_weights, model.bucket_weights]
    found = []
    for model.layers in (CompiledLayers, TorchLayers):
        scores = predictions(model, samples)
        found.append([scores, *torch.autograd.grad(scores.sin().sum(), parameters)])
    for compiled, general in zip(*found, strict=True):
        assert general.abs().max() > 0.1
        torch.testing.assert_close(compiled, general, rtol=1e-3, atol=1e-3)


def test_a_fit_predicts_games_that_it_has_not_seen(tmp_path, torch):
    from tilefish.training.fitting import fit
    from tilefish.training.torch_model import Model

    game = find_game("iro")
    with open(tmp_path / "scratch", "w+b") as scratch:
        store = SampleStore(scratch)
        store.add(samples_of(game, play_games(game, Evaluator(), 30, 1200, "seed")))
        errors = fit(Model(game, 32, 0, torch.device("cpu")), store, 3, 0, lambda done, total: None)
    assert errors.with_network < 0.7 * store.held_out().table["target"].var()
