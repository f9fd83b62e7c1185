"""The compiled numbering of features, against the feature sets that say what the numbers mean."""

import zlib
from functools import cache
from random import Random

import pytest
from random_play import random_board, suite_fens

from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game
from tilefish.engine.network.sampling import inputs_of
from tilefish.training.rows import RowLayout

every_game = pytest.mark.parametrize("name", [name for name in GAMES if find_game(name).feature_sets()])


@cache
def layout_of(name):
    return RowLayout(find_game(name).feature_sets()[-1])


def varied_boards(name, count):
    boards = [Board(name, fen) for fen in suite_fens(name)]
    boards += [random_board(name, seed, seed % 90) for seed in range(count)]
    return [board for board in boards if board.result() == "*"]


def sights(board):
    """For each symmetry that training uses: the bucket, and the rows of the mover and of the other player."""
    layout = layout_of(board.game.name)
    known, mover = layout.feature_set, board.position.side
    features, bucket, views = inputs_of(board.position, known.version)
    return [
        (bucket, *(sorted(layout.row_numbers[views[side] + first, features]) for side in (mover, 1 - mover)))
        for first in range(0, known.views * known.symmetries, known.views)
    ]


@every_game
def test_every_feature_that_occurs_has_a_meaning(name, soak):
    known = layout_of(name).feature_set
    for board in varied_boards(name, 300 * soak):
        features, bucket, views = inputs_of(board.position, known.version)
        assert max(features) < known.features
        assert 0 <= bucket < known.buckets
        assert [view % 2 for view in views if 0 <= view < known.views] == [0, 1]
        assert layout_of(name).row_numbers[:, features].all(), board


@every_game
def test_a_position_s_images_look_like_it(name):
    symmetries, compared = find_game(name).symmetries(), 0
    for board in varied_boards(name, 60):
        for symmetry in symmetries.group[1:]:
            if fen := symmetries.map_fen(board.fen(), symmetry):
                assert sights(Board(name, fen))[0] in sights(board), (board, symmetry)
                compared += 1
    assert compared > 60


@every_game
def test_a_network_sees_nearly_every_move(name):
    board = random_board(name, 1, 12)
    seen = set()
    for move in board.legal_moves:
        board.push(move)
        seen.add(repr(sights(board)[0]) if board.result() == "*" else move)
        board.pop()
    assert len(seen) > 0.6 * len(board.legal_moves)


@pytest.mark.parametrize(
    ("name", "version", "checksum"),
    [
        ("iro", 1, 2992835334),
        ("linkit", 1, 3314030889),
        ("sitrang", 1, 3243430093),
        ("gryphon", 1, 4005207777),
        ("chess", 1, 711513748),
    ],
)
def test_a_version_of_the_features_keeps_its_numbers(name, version, checksum):
    """Stored networks were trained on them. To change a feature, add a version."""
    game, rng, seen = find_game(name), Random(0), []
    for _ in range(10):
        setups = [game.random_setup(rng) for _ in range(2)] if game.default_setups else None
        board = Board.from_setups(name, *setups) if setups else Board(name)
        while board.result() == "*":
            seen.append(inputs_of(board.position, version))
            board.push(rng.choice(sorted(board.legal_moves)))
    assert zlib.crc32(repr(seen).encode()) == checksum
