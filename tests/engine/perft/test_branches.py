"""Merging the top plies changes no count, below any root move."""

from itertools import product
from pathlib import Path

import pytest
from random_play import random_board, suite_fens

from tilefish.engine import GAMES, Board
from tilefish.engine.errors import InputError
from tilefish.engine.games import find_game
from tilefish.engine.games.linkit.notation import CENTRE, format_fen, parse_fen
from tilefish.engine.perft import branches, merged
from tilefish.engine.perft.branches import Frontier
from tilefish.engine.perft.counting import Perft
from tilefish.engine.perft.transpositions import is_symmetric, merge_key
from tilefish.engine.symmetry import Symmetry

ROSTER = Path(__file__).with_name("lopsided.toml")
EVERY_IMAGE = [Symmetry(*flags) for flags in product((False, True), repeat=4)]


def merged_divide(board, plies, depth, threads=1):
    frontier = Frontier(board, use_symmetries=True)
    for _ in range(plies):
        frontier.expand()
    return frontier.divide(merged.count_branches(frontier.root, frontier.branches, depth - plies, threads, 1))


def key_of(board):
    return merge_key(board.game, board.position, board.game.symmetries())


@pytest.mark.parametrize("game", GAMES)
def test_the_suite_s_positions_keep_their_counts(game):
    for fen in suite_fens(game)[:: 1 if game == "linkit" else 3]:
        board = Board(game, fen)
        plies = 2 if board.perft(2) < 30 else 1
        assert merged_divide(board, plies, 3) == Perft().divide(board.position, 3), fen


@pytest.mark.parametrize(
    ("game", "fen", "plies"),
    [
        ("linkit", "startpos", 3),
        ("linkit", "NsN 49,50 b - -", 1),
        ("linkit", "EssssW 48,50 b - -", 1),
        ("sitrang", "8/8/8/3wc3/3cw3/8/8/8 7k/8/5r2/8/8/2R5/8/K7 b - 0 1", 3),
        ("chess", "4k3/2p5/8/3P4/8/8/8/4K2R w K - 0 1", 3),
        ("chess", "8/8/3k4/8/8/3K4/8/8 w - - 0 1", 4),
        ("gryphon", "4k3/p7/8/8/8/8/1P6/4K1L1 w - - 2+3 0 1 L2", 3),
        ("iro", "yyyyyy/yyyyyy/yyyyyy/yyyyyy/yyyyyy/yyyyyy/yyyyyy/yyyyyy 6/6/6/6/6/6/b5/5A w 0 1", 3),
    ],
)
def test_merged_lines_keep_their_counts(game, fen, plies):
    board = Board(game, fen)
    frontier = Frontier(board, use_symmetries=game != "iro")
    for _ in range(plies):
        frontier.expand()
    assert len(frontier.branches) < board.perft(plies)
    counts = merged.count_branches(frontier.root, frontier.branches, 2, 2, 1)
    assert frontier.divide(counts) == Perft().divide(board.position, plies + 2)


def test_a_custom_roster_keeps_its_counts():
    board = Board("gryphon", "c3k3/8/8/8/8/8/8/3K3C w - - 3+3 0 1 C2", roster=ROSTER)
    assert merged_divide(board, 3, 5) == Perft().divide(board.position, 5)


@pytest.mark.parametrize(
    ("game", "images"), [("chess", 4), ("gryphon", 4), ("roster", 4), ("iro", 4), ("sitrang", 16), ("linkit", 16)]
)
def test_an_image_is_merged_if_and_only_if_it_keeps_perft(game, images):
    if game == "roster":
        boards = [Board("gryphon", "1c2k3/2p5/8/1P6/8/6p1/8/3K2C1 w - - 3+2 0 1 C2", roster=ROSTER)]
    else:
        boards = [random_board(game, seed, 30) for seed in range(3)]
        boards += [Board(game, fen) for fen in suite_fens(game)[1:7] if game == "linkit"]
    rules = boards[0].game
    keeps_perft, is_merged = set(EVERY_IMAGE), set(EVERY_IMAGE)
    for board, symmetry in product(boards, EVERY_IMAGE):
        try:
            if (fen := rules.symmetries().map_fen(board.fen(), symmetry)) is None:
                continue
            image = Board(rules, fen, warn=lambda message: None)
        except (InputError, KeyError):
            image = None
        if image is None or image.perft(3) != board.perft(3):
            keeps_perft.discard(symmetry)
        if image is None or key_of(image) != key_of(board):
            is_merged.discard(symmetry)
    assert is_merged == keeps_perft
    assert len(is_merged) == images


@pytest.mark.parametrize("fen", suite_fens("linkit")[1:])
def test_linkit_is_the_same_wherever_its_first_tile_was(fen):
    board, layout = Board("linkit", fen), parse_fen(fen)
    for first in (min(layout.tiles), max(layout.tiles)):

        def shifted(cell, first=first):
            return cell[0] - first[0] + CENTRE[0], cell[1] - first[1] + CENTRE[1]

        tiles = {shifted(cell): tile for cell, tile in layout.tiles.items()}
        image = Board("linkit", format_fen(layout._replace(tiles=tiles, choices=list(map(shifted, layout.choices)))))
        assert (key_of(image), image.perft(3)) == (key_of(board), board.perft(3))


@pytest.mark.parametrize(
    ("game", "fen", "other"),
    [
        ("chess", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "4k3/8/8/8/8/8/8/4K2R w - - 0 1"),
        ("chess", "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "4k3/8/8/3pP3/8/8/8/4K3 w - - 0 1"),
        ("gryphon", "4k1l1/8/8/8/8/8/8/4K1L1 w - - 3+3 0 1", "4k1l1/8/8/8/8/8/8/4K1L1 w - - 1+3 0 1"),
        ("gryphon", "4k1l1/8/8/8/8/8/8/4K1L1 w - - 3+3 0 1 L2", "4k1l1/8/8/8/8/8/8/4K1L1 w - - 3+3 0 1 l2"),
        ("linkit", "NNNN 50,50 w - -", "NNNN 50,50 b - -"),
        ("linkit", "NNNN 50,50 w - -", "NNNN 50,50 w ~50,50/51,50/52,50/53,50 -"),
        ("linkit", "NNNN 50,50 w ~50,50/51,50/52,50/53,50 +", "NNNN 50,50 w ~50,50/51,50/52,50/53,50 -"),
    ],
)
def test_what_the_board_does_not_show_keeps_positions_apart(game, fen, other):
    assert key_of(Board(game, fen)) != key_of(Board(game, other))


def test_clocks_and_move_numbers_do_not():
    fen = "4k1l1/8/8/8/8/8/8/4K1L1 w - - 3+3 {} L2"
    assert key_of(Board("gryphon", fen.format("0 1"))) == key_of(Board("gryphon", fen.format("17 40")))


def test_only_linkit_starts_from_a_position_that_is_its_own_image():
    assert [name for name in GAMES if is_symmetric(find_game(name), find_game(name).start_fen)] == ["linkit"]


def test_the_frontier_stops_growing_at_its_limit(monkeypatch):
    monkeypatch.setattr(branches, "MOST_POSITIONS", 500)
    frontier = Frontier(Board("chess"))
    while frontier.can_expand:
        frontier.expand()
    assert (frontier.plies, len(frontier.branches)) == (2, 400)


@pytest.mark.parametrize("threads", [1, 3])
def test_a_deep_count_with_a_table_is_merged(threads):
    board, reports = Board("linkit"), []
    counts = merged.divide(board, 7, threads, 16, lambda done, total: reports.append((done, total)))
    assert counts == dict.fromkeys(board.position.move_codes(), 2554268256 // 4)
    assert reports[-1] == (len(reports), len(reports))


def test_a_branch_that_overflows_ends_the_count():
    frontier = Frontier(Board("chess", "8/8/3k4/8/8/3K4/8/8 w - - 0 1"))
    for _ in range(3):
        frontier.expand()
    with pytest.raises(InputError, match="64 bits"):
        list(merged.count_branches(frontier.root, frontier.branches, 40, 2, 16))


@pytest.mark.parametrize(("game", "fen", "depth"), [("linkit", None, 5), ("chess", "4k3/8/8/8/8/8/8/4K3 w - - 0 1", 9)])
def test_a_shallow_count_and_a_root_without_symmetry_are_left_to_the_table(game, fen, depth, monkeypatch):
    monkeypatch.delattr(Frontier, "expand")
    board = Board(game, fen)
    assert merged.divide(board, depth, 1, 1, lambda done, total: None) == Perft(1, 1).divide(board.position, depth)
