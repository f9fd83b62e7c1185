"""Policies: their features, their files, and what they know."""

import struct
import zlib
from math import exp

import numpy as np
import pytest
from networks import searcher_with
from random_play import random_board

from tilefish.engine import GAMES, Board, InputError, search
from tilefish.engine.games import find_game
from tilefish.engine.network.eval_file import EvalFile, shipped_network
from tilefish.engine.network.policy import POLICY_UNITS, Policy
from tilefish.engine.network.sampling import move_inputs_of
from tilefish.engine.network.tfnet import decode_network, encode_network
from tilefish.engine.search.limits import Limits, SearchRequest


def network_with(name, policy):
    network = shipped_network(find_game(name))
    return encode_network(network.shape, network.arrays(), policy)


def random_policy(name, version=1, extra_rows=0):
    rows = 1 + find_game(name).move_features[0] + extra_rows
    return Policy(version, np.random.default_rng(0).bytes(2 * POLICY_UNITS * rows))


def open_boards(name, count, step):
    boards = (random_board(name, seed, seed * step % 90) for seed in range(count))
    return [board for board in boards if board.result() == "*"]


@pytest.mark.parametrize("name", GAMES)
def test_each_slot_keeps_to_features_of_its_own_whatever_the_past(name, soak):
    rows = []
    for board in open_boards(name, 150 * soak, 7):
        inputs = move_inputs_of(board.position, 1)
        assert inputs == move_inputs_of(Board(name, board.fen()).position, 1)
        rows += inputs.values()
    least, greatest = np.min(rows, 0), np.max(rows, 0)
    assert greatest[-1] < find_game(name).move_features[0]
    shared_blocks = 1 if name == "linkit" else 0  # its two diagonals
    assert (greatest[:-1] >= least[1:]).sum() == shared_blocks
    assert all(len(set(column)) > 8 for column in zip(*rows, strict=True))


@pytest.mark.parametrize("name", GAMES)
def test_the_shipped_policy_foresees_the_search_s_move_on_random_setups(name):
    policy, times_chance = shipped_network(find_game(name)).policy, []
    for board in open_boards(name, 60, 1)[5:]:
        if weights := {code: exp(rating / 100) for code, rating in policy.ratings(board.position).items()}:
            best = board.game.read_move(search(board, nodes=1000).best_move.lower())
            times_chance.append(weights[best] / np.mean(list(weights.values())))
    assert np.median(times_chance) > 2


def test_a_policy_comes_back_from_its_file_and_a_network_needs_none():
    policy = random_policy("iro")
    assert decode_network(network_with("iro", policy)).policy.arrays == policy.arrays
    assert decode_network(network_with("iro", None)).policy is None


@pytest.mark.parametrize("tail", [b"\1", b"\1\0", b"\1\0" + bytes(33)])
def test_a_policy_that_is_cut_short_is_refused(tail):
    data = network_with("iro", None)
    body = data[16:] + tail
    with pytest.raises(InputError, match="sizes do not agree"):
        decode_network(data[:12] + struct.pack("<I", zlib.crc32(body)) + body)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 0}, "policy has version 0 of iro's features"),
        ({"version": 2}, "policy has version 2 of iro's features"),
        ({"extra_rows": -1}, "inputs are not those of iro"),
    ],
)
def test_a_policy_with_other_inputs_is_not_used(tmp_path, changes, message):
    data, game = network_with("iro", random_policy("iro", **changes)), find_game("iro")
    searcher = searcher_with(data, tmp_path, "mcts")
    with pytest.raises(InputError, match=message):
        searcher.check_network(game)
    assert searcher.evaluator(game).policy is shipped_network(game).policy


@pytest.mark.parametrize("policy", [random_policy, lambda name: None], ids=["nonsense", "none"])
@pytest.mark.parametrize("name", GAMES)
def test_mcts_plays_with_any_policy(name, policy, soak, tmp_path):
    searcher = searcher_with(network_with(name, policy(name)), tmp_path, "mcts")
    for board in open_boards(name, 3 * soak, 10):
        searcher.check_network(board.game)
        assert searcher.run(board, SearchRequest(Limits(nodes=1000))).best_move in board.legal_moves


def test_the_hand_written_evaluation_has_no_policy():
    assert EvalFile("none").evaluator(find_game("chess")).policy is None
