import os
import struct
from random import Random

import numpy as np
import pytest
from networks import searcher_with
from random_play import random_board

from tilefish.engine import GAMES, Board, InputError, search
from tilefish.engine.games import find_game
from tilefish.engine.network.eval_file import shipped_network
from tilefish.engine.network.inference import Network
from tilefish.engine.network.tfnet import Shape, decode_network, encode_network
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import ALGORITHMS, SearchManager

WITH_FEATURES = [name for name in GAMES if find_game(name).feature_sets()]
WITH_NETWORKS = ["iro", "linkit", "sitrang", "gryphon", "chess"]


def random_network(name, hidden=64, largest=60, rows=300, last_row=299, **changes):
    game = find_game(name)
    known, rng = game.feature_sets()[-1], np.random.default_rng(0)
    shape = Shape(game.fingerprint, known.version, known.features, known.views, known.buckets, rows, hidden, 2000)
    shape = shape._replace(**changes)
    weights = rng.integers(-largest, largest + 1, (rows + 1 + 2 * shape.buckets) * hidden + 2 * shape.buckets, np.int16)
    weights[-2 * shape.buckets :] *= largest > 1000  # the output biases, which have 32 bits
    row_numbers = rng.integers(0, last_row + 1, shape.views * shape.features, np.uint16)
    return encode_network(shape, weights.tobytes() + row_numbers.tobytes())


@pytest.mark.parametrize("hidden", [32, 160])
@pytest.mark.parametrize("name", WITH_FEATURES)
def test_the_updated_network_equals_a_refreshed_one(name, hidden):
    """As in a search: down and up the tree, with some positions left out. The board's own caches start afresh too."""
    network, rng = decode_network(random_network(name, hidden)), Random(hidden)
    updated, scores = network.evaluator(), set()
    for seed in range(4):
        board = random_board(name, seed, 15 * seed)
        for _ in range(60):
            if board.ply and (rng.random() < 0.35 or board.result() != "*"):
                board.pop()
            else:
                board.push(rng.choice(board.legal_moves))
            if board.result() == "*" and rng.random() < 0.8:
                scores.add(score := updated.score(board.position))
                assert score == network.evaluator().score(Board(name, board.fen()).position), board
    assert len(scores) > 20


def test_a_loaded_network_serves_only_its_own_game(tmp_path):
    iro, sitrang = Board("iro"), Board("sitrang")
    searcher = searcher_with(random_network("iro"), tmp_path)
    searcher.check_network(iro.game)
    assert searcher.evaluate(iro) != SearchManager(1).evaluate(iro)
    assert searcher.evaluate(sitrang) == SearchManager(1).evaluate(sitrang)
    with pytest.raises(InputError, match="trained for 'iro', not for 'sitrang'"):
        searcher.check_network(sitrang.game)
    searcher.load_network("none")
    assert searcher.evaluate(iro) == iro.position.static_score()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"feature_version": 99}, "has version 99 of iro's features, which is unknown"),
        ({"features": 100}, "inputs are not those of iro"),
        ({"views": 1}, "inputs are not those of iro"),
        ({"buckets": 1}, "inputs are not those of iro"),
    ],
)
def test_a_network_with_other_inputs_is_not_used(tmp_path, changes, message):
    searcher, board = searcher_with(random_network("iro", **changes), tmp_path), Board("iro")
    with pytest.raises(InputError, match=message):
        searcher.check_network(board.game)
    assert searcher.evaluate(board) == SearchManager(1).evaluate(board)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is not a Tilefish network"),
        (lambda data: data[:12], "ends within its header"),
        (lambda data: data[:20], "ends within its header"),
        (lambda data: data[:-2], "checksum"),
        (lambda data: data.replace(b"\n", b"\r\n"), "checksum"),
        (lambda data: data[:8] + struct.pack("<I", 3) + data[12:], "has network format 3"),
        (lambda data: data[:8] + struct.pack("<I", 1) + data[12:], "sizes do not agree"),
        (lambda data: random_network("iro", hidden=48), "sizes do not agree"),
        (lambda data: random_network("iro", hidden=544), "sizes do not agree"),
        (lambda data: random_network("iro", last_row=300), "sizes do not agree"),
        (lambda data: random_network("iro", output_scale=10_001), "sizes do not agree"),
    ],
)
def test_a_damaged_file_is_refused_and_changes_nothing(tmp_path, damage, message):
    path = tmp_path / "bad.tfnet"
    path.write_bytes(damage(random_network("iro")))
    searcher, board = SearchManager(1), Board("iro")
    before = searcher.evaluate(board)
    with pytest.raises(InputError, match=f"bad.tfnet .*{message}"):
        searcher.load_network(path)
    assert searcher.evaluate(board) == before


def test_no_flipped_bit_gets_through(soak):
    data, rng = random_network("linkit", 32), Random(0)
    for _ in range(300 * soak):
        damaged = bytearray(data)
        damaged[rng.randrange(rng.choice([130, len(data)]))] ^= 1 << rng.randrange(8)
        with pytest.raises(InputError):
            decode_network(bytes(damaged))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", WITH_FEATURES)
def test_a_network_of_nonsense_can_be_searched_with(name, algorithm, soak, tmp_path):
    searcher = searcher_with(random_network(name, 512, largest=32767, output_scale=10_000), tmp_path)
    searcher.algorithm = algorithm
    for seed in range(3 * soak):
        board = random_board(name, seed, 10)
        searcher.check_network(board.game)
        assert searcher.run(board, SearchRequest(Limits(nodes=3000))).best_move in board.legal_moves


@pytest.mark.parametrize("name", WITH_NETWORKS)
def test_a_small_network_that_stands_alone_ships(name):
    game = find_game(name)
    assert isinstance(shipped_network(game), Network)
    assert os.path.getsize(game.data_file(f"{name}.tfnet")) <= 2_000_000


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", WITH_NETWORKS)
def test_every_search_plays_with_the_shipped_network(name, algorithm):
    def lines(eval_file):
        searcher = SearchManager(1)
        searcher.algorithm = algorithm
        searcher.load_network(eval_file)
        return searcher.run(Board(name), SearchRequest(Limits(nodes=2000))).lines

    assert lines(None) == lines(find_game(name).data_file(f"{name}.tfnet")) != lines("none")


def test_the_chess_network_tells_a_great_lead_from_a_greater():
    ranks = ["rnbqkbnr", "r1bqkbnr", "r1b1kbnr", "r3kb1r", "4k3"]
    boards = [Board("chess", f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1") for rank in ranks]
    scores = list(map(SearchManager(1).evaluate, boards))
    assert scores == sorted(set(scores))


@pytest.mark.parametrize("army", ["R3K3", "1BB1K3"])
def test_a_bare_king_is_mated(army):
    board = Board("chess", f"8/8/8/3k4/8/8/8/{army} w - - 0 1")
    while board.result() == "*":
        board.push(search(board, nodes=20_000 if board.turn == "w" else 2000).best_move)
    assert board.result() == "1-0"


def test_a_changed_roster_gets_the_hand_written_evaluation(tmp_path):
    built_in = find_game("gryphon")
    path = tmp_path / "mine.toml"
    with open(built_in.data_file("roster.toml")) as file:
        path.write_text(file.read().replace('"WD"', '"WA"'))
    board = Board("gryphon", roster=path)
    assert shipped_network(board.game) is None
    assert SearchManager(1).evaluate(board) == board.position.static_score()
