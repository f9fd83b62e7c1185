import os
import struct
import zlib
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from random_play import random_board

from tilefish.engine import GAMES, Board, InputError
from tilefish.engine.games import find_game
from tilefish.engine.network.inference import Evaluator
from tilefish.engine.network.tfnet import (
    Shape,
    decode_network,
    encode_network,
    feature_planes,
    mismatch,
    shipped_network,
)
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.searcher import ALGORITHMS, Searcher


def random_network(game, hidden=64):
    shape = Shape(game.fingerprint, *feature_planes(game), hidden, 12345, 200)
    weights = np.random.default_rng(0).integers(-25, 26, shape.weight_count, np.int16)
    return encode_network(shape, weights.tobytes())


@pytest.mark.parametrize("name", [name for name in GAMES if any(feature_planes(find_game(name)))])
def test_the_updated_network_equals_a_refreshed_one(name):
    network = decode_network(random_network(find_game(name)))
    updated, corrections = Evaluator(network), set()
    for seed in range(10):
        board = random_board(name, seed, 30)
        while board.ply:
            score = updated.score(board.position)
            assert score == Evaluator(network).score(board.position)
            corrections.add(score - board.position.static_score())
            board.pop()
    assert len(corrections) > 10


@pytest.mark.parametrize(
    ("name", "checksum"),
    [("iro", 2239137998), ("linkit", 2156871270), ("sitrang", 2652461619), ("gryphon", 1591403024)],
)
def test_a_network_of_format_1_keeps_its_meaning(name, checksum):
    """Users' networks were trained on these features and on this hand-written score, so neither may change."""
    game, rng, scores = find_game(name), Random(0), []
    shape = Shape(game.fingerprint, *feature_planes(game), 32, 0, 2000)
    weights = [int(41 * rng.random()) - 19 for _ in range(shape.weight_count)]
    evaluator = Evaluator(decode_network(encode_network(shape, struct.pack(f"<{len(weights)}h", *weights))))
    for _ in range(10):
        board = Board(name)
        while board.result() == "*":
            scores.append(evaluator.score(board.position))
            moves = sorted(board.legal_moves)
            board.push(moves[int(len(moves) * rng.random())])
    assert zlib.crc32(repr(scores).encode()) == checksum


def test_a_loaded_network_serves_only_its_own_game(tmp_path):
    path = tmp_path / "iro.tfnet"
    path.write_bytes(random_network(find_game("iro")))
    searcher, iro, sitrang = Searcher(1), Board("iro"), Board("sitrang")
    shipped = searcher.evaluate(iro), searcher.evaluate(sitrang)
    searcher.load_network(path)
    searcher.check_network(iro.game)
    assert searcher.evaluate(iro) != shipped[0]
    assert searcher.evaluate(sitrang) == shipped[1]
    with pytest.raises(InputError, match="trained for 'iro', not for 'sitrang'"):
        searcher.check_network(sitrang.game)
    searcher.load_network("none")
    assert searcher.evaluate(iro) == iro.position.static_score()


def test_a_network_with_other_inputs_is_refused(tmp_path):
    shape = Shape("iro", 2, 0, 32, 0, 100)
    path = tmp_path / "odd.tfnet"
    path.write_bytes(encode_network(shape, bytes(2 * shape.weight_count)))
    searcher = Searcher(1)
    searcher.load_network(path)
    with pytest.raises(InputError, match="inputs are not those of iro"):
        searcher.check_network(find_game("iro"))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "is not a Tilefish network"),
        (lambda data: data[:20], "ends within its header"),
        (lambda data: data[:-2], "checksum"),
        (lambda data: data.replace(b"\n", b"\r\n"), "checksum"),
        (lambda data: data[:8] + struct.pack("<I", 2) + data[12:], "has network format 2"),
        (lambda data: encode_network(Shape("iro", 24, 2, 48, 0, 100), data), "sizes do not agree"),
    ],
)
def test_a_damaged_file_is_refused_and_changes_nothing(tmp_path, damage, message):
    path = tmp_path / "bad.tfnet"
    path.write_bytes(damage(random_network(find_game("iro"))))
    searcher, board = Searcher(1), Board("iro")
    before = searcher.evaluate(board)
    with pytest.raises(InputError, match=f"bad.tfnet .*{message}"):
        searcher.load_network(path)
    assert searcher.evaluate(board) == before


def test_no_flipped_bit_gets_through(soak):
    data, rng = random_network(find_game("linkit"), 32), Random(0)
    for _ in range(300 * soak):
        damaged = bytearray(data)
        damaged[rng.randrange(rng.choice([130, len(data)]))] ^= 1 << rng.randrange(8)
        with pytest.raises(InputError):
            decode_network(bytes(damaged))


@pytest.mark.parametrize("name", [name for name in GAMES if any(feature_planes(find_game(name)))])
def test_a_well_sealed_file_of_nonsense_is_refused_or_can_be_searched_with(name, soak, tmp_path):
    game, rng, path, searched = find_game(name), Random(name), tmp_path / "odd.tfnet", 0
    for seed in range(12 * soak):
        planes = feature_planes(game) if rng.random() < 0.8 else (rng.randrange(70), rng.randrange(70))
        hidden, bias = rng.choice([0, 1, 32, 32, 32, 96, 512, 544]), rng.choice([-(2**31), 0, 2**31 - 1])
        shape = Shape(game.fingerprint, *planes, hidden, bias, rng.choice([-1, 0, 300, 10_000, 10_000]))
        path.write_bytes(encode_network(shape, rng.randbytes(2 * shape.weight_count)))
        searcher, board = Searcher(1), random_board(name, seed, 10)
        searcher.algorithm = rng.choice(ALGORITHMS)
        with suppress(InputError):
            searcher.load_network(path)
            searcher.check_network(game)
            assert searcher.run(board, SearchRequest(Limits(nodes=200))).best_move in board.legal_moves
            searched += 1
    assert 0 < searched < 12 * soak


@pytest.mark.parametrize("name", ["iro", "linkit", "sitrang", "gryphon"])
def test_a_network_ships(name):
    game = find_game(name)
    assert mismatch(shipped_network(game), game) is None
    assert os.path.getsize(game.data_file(f"{name}.tfnet")) <= 2_000_000


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
@pytest.mark.parametrize("name", ["iro", "linkit", "sitrang", "gryphon"])
def test_every_search_but_linkit_s_alpha_beta_plays_with_the_shipped_network(name, algorithm):
    def lines(eval_file):
        searcher = Searcher(1)
        searcher.algorithm = algorithm
        searcher.load_network(eval_file)
        return searcher.run(Board(name), SearchRequest(Limits(nodes=2000))).lines

    network, hand_written = lines(find_game(name).data_file(f"{name}.tfnet")), lines("none")
    assert network != hand_written
    assert lines(None) == (hand_written if (name, algorithm) == ("linkit", "alphabeta") else network)


def test_a_changed_roster_gets_the_hand_written_evaluation(tmp_path):
    built_in = find_game("gryphon")
    path = tmp_path / "mine.toml"
    with open(built_in.data_file("roster.toml")) as file:
        path.write_text(file.read().replace('"WD"', '"WA"'))
    board = Board("gryphon", roster=path)
    assert shipped_network(board.game) is None
    assert Searcher(1).evaluate(board) == board.position.static_score()
