import gzip
import json
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

from tilefish.engine import InputError
from tilefish.engine.games import find_game
from tilefish.engine.network.eval_file import EvalFile, mismatch
from tilefish.engine.network.tfnet import read_network
from tilefish.training import samples as sample_store
from tilefish.training.samples import SampleStore, joined, samples_of
from tilefish.training.selfplay import SelfPlayGame, decisive_score, play_games
from tilefish.training.training_folder import encode_batch, open_training_folder, read_batch


@pytest.fixture
def torch(python_package):
    return python_package("torch")


def self_play(name, nodes, games):
    game = find_game(name)
    return play_games(game, EvalFile(None).evaluator(game), nodes, games, "seed")


def test_self_play_is_repeatable_and_its_targets_follow_the_evaluation():
    games = self_play("sitrang", 200, 12)
    assert games == self_play("sitrang", 200, 12)
    table = samples_of(find_game("sitrang"), games).table
    assert set(table["side"]) == {0, 1}
    for side in (0, 1):
        own = table[table["side"] == side]
        assert np.corrcoef(own["hand_score"], own["target"])[0, 1] > 0.3


def test_self_play_explores_and_plays_some_games_out_and_is_stored_in_a_few_bytes_a_position():
    games, decisive = self_play("chess", 30, 100), decisive_score(find_game("chess"))
    plies = sum(len(game.moves) for game in games)
    assert 0.01 < sum(len(game.explored) for game in games) / plies < 0.03
    assert 0 < sum(any(abs(score) >= decisive for score in game.scores[:-1]) for game in games) < 25
    assert len(encode_batch(games)) < 6 * plies


def test_a_target_leans_on_what_followed_but_not_past_a_random_move():
    def targets(played):
        return dict(samples_of(game, [played]).table[["ply", "target"]].tolist())

    game, moves = find_game("chess"), ["f2f3", "e7e5", "g2g4", "d8h4"]
    played = SelfPlayGame(game.start_fen, moves, [0, 0, 0, 0], [], "0-1")
    assert targets(played) == pytest.approx({ply: 0.5 - (-1) ** ply * 0.88 ** (4 - ply) / 2 for ply in range(4)})
    assert targets(replace(played, explored=[2])) == pytest.approx({0: 0.5, 1: 0.5, 3: 0.94})


def test_a_store_gives_each_sample_once_in_small_windows(tmp_path, monkeypatch):
    def each_of(samples):
        features = np.split(samples.features, samples.starts()[1:])
        return [row.tobytes() + own.tobytes() for row, own in zip(samples.table, features, strict=True)]

    monkeypatch.setattr(sample_store, "WINDOW_BYTES", 50_000)
    parts = [samples_of(find_game("chess"), [played]) for played in self_play("chess", 30, 40)]
    with open(tmp_path / "scratch", "w+b") as scratch:
        store, rng = SampleStore(scratch), np.random.default_rng(0)
        for part in parts:
            store.add(part)
        first, second = list(store.windows(rng)), list(store.windows(rng))
    assert len(first) > 3
    assert max(window.features.nbytes for window in first) < 100_000
    assert each_of(first[0]) != each_of(second[0])
    assert sorted(each_of(joined([*first, store.held_out()]))) == sorted(each_of(joined(parts)))
    assert 0 < store.held_out_positions < store.positions / 10


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[" * 100_000,
        '[{"fen": "x"}]',
        '[{"fen": 5, "moves": [], "scores": [], "explored": [], "result": "*"}]',
        '[{"fen": "- 50,50 w - -", "moves": ["N@1,1"], "scores": [0], "explored": [], "result": "*"}]',
        '[{"fen": "- 50,50 w - -", "moves": ["N@50,50"], "scores": [], "explored": [], "result": "*"}]',
        '[{"fen": "- 50,50 w - -", "moves": ["N@50,50"], "scores": [9999999999], "explored": [], "result": "*"}]',
        " " * (17 << 20) + "[]",
    ],
    ids=["empty", "nested", "incomplete", "mistyped", "illegal", "unscored", "overflowing", "huge"],
)
def test_a_damaged_batch_of_games_is_named(tmp_path, text):
    path = tmp_path / "batch.json.gz"
    for data in (gzip.compress(text.encode()), gzip.compress(text.encode())[:-9], text.encode()):
        path.write_bytes(data)
        with pytest.raises(InputError, match=r"batch\.json\.gz is damaged"):
            read_batch(find_game("linkit"), path)


def train(*arguments):
    sizes = "--games 12 --nodes 100 --epochs 2 --match-games 2 --match-nodes 50 --cores 1"
    command = [sys.executable, "-m", "tilefish.cli", "train", *sizes.split(), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_train_makes_a_network_for_another_army_of_sitrang(tmp_path, torch):
    (roster := tmp_path / "horde.toml").write_text('game = "sitrang"\n[[unit]]\nname = "Rabble"\narmy = 13')
    train("sitrang", "--roster", roster, "--out", tmp_path / "out", "--generations", 1).check_returncode()
    assert not mismatch(read_network(tmp_path / "out/generation-1.tfnet"), find_game("sitrang", roster))
    assert mismatch(read_network(tmp_path / "out/generation-1.tfnet"), find_game("sitrang"))


def test_train_makes_a_network_for_a_user_s_roster_and_carries_on_where_it_stopped(tmp_path, torch):
    roster, out = tmp_path / "my roster.toml", tmp_path / "my run"
    with open(find_game("gryphon").data_file("roster.toml")) as file:
        roster.write_text(file.read().replace('"WD"', '"WA"'))

    def generations(count):
        finished = train("gryphon", "--roster", roster, "--out", out, "--generations", count, "--json")
        return json.loads(finished.stdout)["generations"]

    first = generations(1)
    written = (out / "generation-1.tfnet").stat().st_mtime_ns
    both = generations(2)
    assert both[:1] == first
    assert both[1]["positions"] > first[0]["positions"]
    assert (out / "generation-1.tfnet").stat().st_mtime_ns == written
    assert read_network(out / "generation-2.tfnet").fingerprint == find_game("gryphon", roster).fingerprint
    assert read_network(out / "generation-2.tfnet").policy
    assert both[1]["policy_perplexity"] > 1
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
    finished = train("iro", "--out", tmp_path)
    assert finished.returncode == 1
    assert finished.stderr.startswith(f"error: cannot write {tmp_path}")


def test_a_policy_can_be_trained_alone(tmp_path, torch):
    assert train("iro", "--out", tmp_path, "--generations", 1, "--policy-only").returncode == 0
    new, old = read_network(tmp_path / "generation-1.tfnet"), EvalFile(None).network(find_game("iro"))
    assert new.arrays() == old.arrays()
    assert new.policy.arrays != old.policy.arrays
    refused = train("iro", "--out", tmp_path, "--policy-only", "--start", "none")
    assert (refused.returncode, "--policy-only needs" in refused.stderr) == (2, True)


def test_training_refuses_another_game_s_network(tmp_path, torch):
    finished = train("linkit", "--out", tmp_path, "--start", find_game("iro").data_file("iro.tfnet"))
    assert finished.returncode == 2
    assert "trained for 'iro', not for 'linkit'" in finished.stderr


def test_a_cluster_plays_the_same_games(tmp_path, torch, python_package):
    flags = ["iro", "--generations", 1, "--games", 210, "--nodes", 20, "--epochs", 1]
    flags += ["--start", find_game("iro").data_file("iro.tfnet")]
    with python_package("distributed").LocalCluster(1, 2, dashboard_address=None, host="127.0.0.1") as cluster:
        finished = train(*flags, "--out", tmp_path, "--scheduler", cluster.scheduler_address)
        assert finished.returncode == 0, finished.stderr
        assert cluster.scheduler.n_tasks == 3
    game = find_game("iro")
    for number, size in enumerate((100, 100, 10)):
        here = play_games(game, EvalFile(None).evaluator(game), 20, size, f"0 1 {number}")
        assert (tmp_path / "games" / f"001-{number:06}.json.gz").read_bytes() == encode_batch(here)
