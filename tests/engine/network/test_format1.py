"""Networks of the first format, which tests/released also pins."""

import struct
import zlib
from contextlib import suppress
from random import Random

import pytest
from random_play import random_board

from tilefish.engine import Board, InputError
from tilefish.engine.games import find_game
from tilefish.engine.network.tfnet import decode_network
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import ALGORITHMS, SearchManager

GAMES = ("iro", "linkit", "sitrang", "gryphon", "chess")


def planes(name):
    position = Board(name).position
    return position.board_planes, position.fact_planes


def weight_count(planes, hidden):
    return (64 * sum(planes) + 3) * hidden


def encode(name, planes, hidden, bias, scale, weights):
    body = struct.pack("<96sHHHih", find_game(name).fingerprint.encode(), *planes, hidden, bias, scale) + weights
    return struct.pack("<8sII", b"TILEFISH", 1, zlib.crc32(body)) + body


def random_network(name, rng, hidden=32):
    weights = [int(41 * rng.random()) - 19 for _ in range(weight_count(planes(name), hidden))]
    return decode_network(encode(name, planes(name), hidden, 0, 2000, struct.pack(f"<{len(weights)}h", *weights)))


@pytest.mark.parametrize("name", GAMES)
def test_the_updated_correction_equals_a_refreshed_one(name):
    network = random_network(name, Random(0), 64)
    updated, corrections = network.evaluator(), set()
    for seed in range(4):
        board = random_board(name, seed, 30)
        while board.ply:
            score = updated.score(board.position)
            assert score == network.evaluator().score(board.position)
            corrections.add(score - board.position.static_score())
            board.pop()
    assert len(corrections) > 10


@pytest.mark.parametrize(
    ("name", "checksum"),
    [("iro", 2239137998), ("linkit", 2156871270), ("sitrang", 2652461619), ("gryphon", 1591403024)],
)
def test_a_network_keeps_its_meaning(name, checksum):
    """Users' networks were trained on these features and on this hand-written score, so neither may change."""
    rng, scores = Random(0), []
    evaluator = random_network(name, rng).evaluator()
    for _ in range(10):
        board = Board(name)
        while board.result() == "*":
            scores.append(evaluator.score(board.position))
            moves = sorted(board.legal_moves)
            board.push(moves[int(len(moves) * rng.random())])
    assert zlib.crc32(repr(scores).encode()) == checksum


def test_a_network_with_other_planes_is_refused(tmp_path):
    path = tmp_path / "odd.tfnet"
    path.write_bytes(encode("iro", (2, 0), 32, 0, 100, bytes(2 * weight_count((2, 0), 32))))
    searcher = SearchManager(1)
    searcher.load_network(path)
    with pytest.raises(InputError, match="inputs are not those of iro"):
        searcher.check_network(find_game("iro"))


@pytest.mark.parametrize("name", GAMES)
def test_a_well_sealed_correction_of_nonsense_is_refused_or_can_be_searched_with(name, soak, tmp_path):
    rng, path, searched = Random(name), tmp_path / "odd.tfnet", 0
    for seed in range(12 * soak):
        sizes = planes(name) if rng.random() < 0.8 else (rng.randrange(70), rng.randrange(70))
        hidden, bias = rng.choice([0, 1, 32, 32, 32, 96, 512, 544]), rng.choice([-(2**31), 0, 2**31 - 1])
        scale = rng.choice([-1, 0, 300, 10_000, 10_000])
        path.write_bytes(encode(name, sizes, hidden, bias, scale, rng.randbytes(2 * weight_count(sizes, hidden))))
        searcher, board = SearchManager(1), random_board(name, seed, 10)
        searcher.algorithm = rng.choice(ALGORITHMS)
        with suppress(InputError):
            searcher.load_network(path)
            searcher.check_network(board.game)
            assert searcher.run(board, SearchRequest(Limits(nodes=200))).best_move in board.legal_moves
            searched += 1
    assert 0 < searched < 12 * soak
