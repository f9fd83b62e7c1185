import gzip
import json
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace
from random_play import random_board

from tilefish.engine import GAMES, InputError
from tilefish.engine.games import find_game
from tilefish.engine.network.inference import Evaluator
from tilefish.engine.network.sampling import features_of
from tilefish.engine.network.sparse import spread_rows, sum_rows
from tilefish.engine.network.tfnet import decode_network, feature_planes, read_network
from tilefish.training.samples import samples_of, td_targets
from tilefish.training.selfplay import SelfPlayGame, play_games
from tilefish.training.training_folder import open_training_folder, read_batch


@pytest.fixture
def torch(python_package):
    return python_package("torch")


def test_self_play_is_repeatable_and_its_targets_follow_the_evaluation():
    game = find_game("sitrang")
    games = play_games(game, None, 200, 12, "seed")
    assert games == play_games(game, None, 200, 12, "seed")
    samples = samples_of(game, games)
    assert set(samples.side) == {0, 1}
    for side in (0, 1):
        own = samples.side == side
        assert np.corrcoef(samples.hand_score[own], samples.target[own])[0, 1] > 0.3


def test_a_target_leans_on_what_followed_but_not_past_a_random_move():
    game, moves = find_game("chess"), ["f2f3", "e7e5", "g2g4", "d8h4"]
    played = SelfPlayGame(game.start_fen, moves, [0, 0, 0, 0], [], "0-1")
    assert td_targets(game, played) == pytest.approx(
        {ply: 0.5 - (-1) ** ply * 0.88 ** (4 - ply) / 2 for ply in range(4)}
    )
    assert td_targets(game, replace(played, explored=[2])) == pytest.approx({0: 0.5, 1: 0.5, 3: 0.94})


def test_the_sparse_product_and_its_gradient_equal_the_dense_ones():
    rng = np.random.default_rng(0)
    planes = rng.integers(0, 1 << 64, (9, 3), np.uint64)
    bits = np.unpackbits(planes.view(np.uint8), axis=1, bitorder="little")
    weights, sums = rng.random((192, 128), np.float32), np.zeros((9, 128), np.float32)
    sum_rows(planes, weights, sums)
    assert sums == pytest.approx(bits @ weights, rel=1e-4)
    gradient = np.zeros_like(weights)
    spread_rows(planes, sums, gradient)
    assert gradient == pytest.approx(bits.T @ sums, rel=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[" * 100_000,
        '[{"fen": "x"}]',
        '[{"fen": 5, "moves": [], "scores": [], "explored": [], "result": "*"}]',
        '[{"fen": "- 50,50 w - -", "moves": ["N@1,1"], "scores": [0], "explored": [], "result": "*"}]',
        '[{"fen": "- 50,50 w - -", "moves": ["N@50,50"], "scores": [], "explored": [], "result": "*"}]',
        " " * (17 << 20) + "[]",
    ],
    ids=["empty", "nested", "incomplete", "mistyped", "illegal", "unscored", "huge"],
)
def test_a_damaged_batch_of_games_is_named(tmp_path, text):
    path = tmp_path / "batch.json.gz"
    for data in (gzip.compress(text.encode()), gzip.compress(text.encode())[:-9], text.encode()):
        path.write_bytes(data)
        with pytest.raises(InputError, match=r"batch\.json\.gz is damaged"):
            read_batch(find_game("linkit"), path)


@pytest.mark.parametrize("name", [name for name in GAMES if any(feature_planes(find_game(name)))])
def test_the_quantised_network_follows_pytorch(name, torch):
    from tilefish.training.torch_model import Model

    game = find_game(name)
    model, generator = Model(game, 64, seed=1), torch.Generator().manual_seed(0)
    with torch.no_grad():
        model.rank_weights.normal_(0, 0.02, generator=generator)
        model.output_weights.normal_(0, 0.5, generator=generator)
    positions = [random_board(name, seed, seed).position for seed in range(40)]
    planes = np.array([np.frombuffer(features_of(position), np.uint64) for position in positions])
    predicted = model.predict(planes, np.array([position.side for position in positions], np.uint8))
    expected = predicted.detach().numpy() * game.tuning.win_scale
    evaluator = Evaluator(decode_network(model.export()))
    corrections = np.array([evaluator.score(position) - position.static_score() for position in positions])
    assert expected.std() > 30
    assert (corrections - expected).std() < 0.1 * expected.std()
    assert abs((corrections - expected).mean()) < 0.2 * expected.std()


def test_fitting_learns_what_the_hand_written_evaluation_lacks(torch):
    from tilefish.training.fitting import fit
    from tilefish.training.torch_model import Model

    game = find_game("linkit")
    samples = samples_of(game, play_games(game, "none", 50, 300, "seed"))
    blind = samples._replace(hand_score=np.zeros_like(samples.hand_score))
    errors = fit(Model(game, 32, 0), blind, 60, 0, lambda done, total: None)
    assert errors.with_network < 0.7 * errors.hand_written


def test_train_makes_a_network_for_a_user_s_roster_and_carries_on_where_it_stopped(tmp_path, torch):
    roster, out = tmp_path / "my roster.toml", tmp_path / "my run"
    with open(find_game("gryphon").data_file("roster.toml")) as file:
        roster.write_text(file.read().replace('"WD"', '"WA"'))

    def train(generations):
        sizes = "--games 12 --nodes 100 --epochs 2 --match-games 2 --match-nodes 50 --cores 1 --json"
        command = ["train", "gryphon", "--roster", roster, "--out", out, "--generations", str(generations)]
        return json.loads(subprocess.check_output([sys.executable, "-m", "tilefish.cli", *command, *sizes.split()]))

    first = train(1)["generations"]
    written = (out / "generation-1.tfnet").stat().st_mtime_ns
    both = train(2)["generations"]
    assert both[:1] == first
    assert both[1]["positions"] > first[0]["positions"]
    assert (out / "generation-1.tfnet").stat().st_mtime_ns == written
    assert read_network(out / "generation-2.tfnet").fingerprint == find_game("gryphon", roster).fingerprint
    assert (out / "best.tfnet").exists() == any(generation["kept"] for generation in both)


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ('{"version": 2}', "has format version 2"),
        ('{"version": 1, "game": "linkit", "generations": []}', "holds training for linkit"),
        ('{"version": 1, "ga', "is damaged"),
        ("[]", "is damaged"),
        ('{"version": 1, "game": "iro", "generations": [{"number": 1}]}', "is damaged"),
    ],
)
def test_a_folder_of_another_run_is_refused_and_left_alone(tmp_path, record, message):
    (tmp_path / "training.json").write_text(record)
    with pytest.raises(InputError, match=message), open_training_folder(tmp_path, "iro"):
        pass
    assert (tmp_path / "training.json").read_text() == record


def test_a_folder_in_use_is_refused(tmp_path):
    with (
        open_training_folder(tmp_path, "iro"),
        pytest.raises(InputError, match="in use by another run"),
        open_training_folder(tmp_path, "iro"),
    ):
        pass


def test_a_folder_that_cannot_be_written_ends_training_with_its_cause(tmp_path, torch):
    (tmp_path / "training.json.part").mkdir()
    command = [sys.executable, "-m", "tilefish.cli", "train", "iro", "--out", tmp_path]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == 1
    assert finished.stderr.startswith(f"error: cannot write {tmp_path}")


def test_self_play_refuses_another_game_s_network():
    with pytest.raises(InputError, match="trained for 'iro', not for 'linkit'"):
        play_games(find_game("linkit"), find_game("iro").data_file("iro.tfnet"), 10, 1, "seed")
