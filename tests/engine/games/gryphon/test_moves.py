from random import Random

import pytest
from gryphon_reference import Reference
from gryphon_samples import random_game, random_play, scattered_board

from tilefish.engine import Board
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.notation import extra_win
from tilefish.engine.perft.counting import Perft

GAMES = {"chess": lambda rng: find_game("chess"), "gryphon": lambda rng: find_game("gryphon"), "odd": random_game}


def moves_from(fen, square):
    return {move for move in Board("gryphon", fen).legal_moves if move.startswith(square)}


@pytest.mark.parametrize("rules", ["gryphon", "odd"])
def test_moves_are_those_found_by_trying_each(rules):
    rng = Random(1)
    for _ in range(120):
        game = GAMES[rules](rng)
        for board in random_play(scattered_board(game, rng), rng, 3):
            if not extra_win(board.position.layout(), 1 - board.position.side):
                expected = Reference(board.fen(), game.roster).legal_moves()
                assert sorted(board.legal_moves) == sorted(expected), (board.fen(), game.roster)


@pytest.mark.parametrize("rules", GAMES)
def test_summed_replies_equal_those_of_moves_made_one_by_one(rules):
    rng = Random(2)
    for _ in range(300):
        game = GAMES[rules](rng)
        board = scattered_board(game, rng)
        assert board.perft(3) == Perft(plain=True).count(board.position, 3), (board.fen(), game.roster)


def test_a_gryphon_pins_round_its_corner():
    assert moves_from("4k3/p7/3g4/8/8/4L3/P7/4K3 w - -", "e3") == {"e3e2", "e3e4", "e3e5"}


def test_a_piece_on_the_corner_may_take_its_pinner_unless_a_rook_pins_it_too():
    assert moves_from("k7/8/3g4/4B3/8/8/P7/4K3 w - -", "e5") == {"e5d6"}
    assert moves_from("k3r3/8/3g4/4B3/8/8/P7/4K3 w - -", "e5") == set()


def test_one_move_blocks_a_bent_and_a_straight_check():
    assert moves_from("4r2k/8/3g4/8/8/R7/8/4K3 w - -", "a3") == {"a3e3"}


def test_an_escort_shields_its_king_from_the_check_that_it_answers():
    board = Board("gryphon", "k3r3/8/8/8/8/8/4K3/4L3 w - - 3+3 0 1 L3")
    board.push("e1e2")
    assert board.fen() == "k3r3/8/8/8/8/8/4L3/4K3 b - - 3+3 1 1 L3"


def test_an_escort_ends_both_castling_rights():
    board = Board("gryphon", "r3k3/8/8/8/8/8/4L3/T3K2T w KQq - 3+3 0 1 L3")
    board.push("e2e1")
    assert board.fen().split()[2] == "q"


def test_the_king_castles_with_a_stand_in():
    board = Board("gryphon", "r3k3/8/8/8/8/8/8/T3K2A w KQ -")
    board.push("e1g1")
    assert board.fen().startswith("r3k3/8/8/8/8/8/8/T4AK1 b -")


@pytest.mark.parametrize(
    ("fen", "move", "legal"),
    [
        ("7k/8/8/f7/8/R7/8/7K w - - 3+3 0 1 f3", "a3a5", True),
        ("7k/8/8/f7/8/8/R7/7K w - - 3+3 0 1 f3", "a2a5", False),
        ("7k/8/8/f7/8/8/R7/7K w - - 3+3 0 1 f2", "a2a5", True),
        ("7k/8/8/h7/1P6/8/8/7K w - - 3+3 0 1 h3", "b4a5", False),
        ("7k/8/8/h7/1P6/8/8/7K w - - 3+3 0 1 h2", "b4a5", True),
    ],
)
def test_elusive_and_armour(fen, move, legal):
    assert (move in Board("gryphon", fen).legal_moves) == legal


@pytest.mark.parametrize(
    ("name", "fen", "move", "result", "ending"),
    [
        ("gryphon", "7k/p7/8/8/8/4K3/P7/8 w - -", "e3e4", "1-0", "Hill"),
        ("gryphon", "7k/p7/8/8/4L3/4K3/8/8 w - - 3+3 0 1 L3", "e4e3", "1-0", "Hill"),
        ("gryphon", "r6k/8/8/8/8/8/P7/4K3 b - - 3+1 99 80", "a8e8", "0-1", "Siege"),
        ("gryphon", "k7/1p6/8/8/8/8/8/1R2K3 w - -", "b1b7", "1-0", "Rout"),
        ("gryphon", "7k/6pp/8/8/8/8/8/R3K3 w - -", "a1a8", "1-0", "checkmate"),
        ("gryphon", "7k/8/8/8/8/p7/P5Q1/4K3 w - -", "g2g6", "1/2-1/2", "stalemate"),
        ("chess", "k7/1n6/8/8/8/8/8/4K2B w - -", "h1b7", "1/2-1/2", "insufficient material"),
        ("chess", "7k/6pp/8/8/8/8/8/R3K3 w - - 99 80", "a1a8", "1-0", "checkmate"),
    ],
)
def test_endings(name, fen, move, result, ending):
    board = Board(name, fen)
    assert board.result() == "*"
    board.push(move)
    for finished in (board, Board(name, board.fen())):
        assert (finished.result(), finished.game.ending(finished)) == (result, ending)


def test_a_double_check_counts_once():
    board = Board("gryphon", "4k3/p7/8/8/4N3/8/8/K3R3 w - -")
    board.push("e4f6")
    assert board.fen().split()[4] == "2+3"


def test_the_key_covers_levels_checks_and_the_game():
    fen = "r3k3/8/8/8/8/8/8/R3K3 w - -"
    boards = [Board("gryphon", f"{fen} {rest}") for rest in ("3+3", "2+3", "3+2", "3+3 0 1 L2", "3+3 0 1 l2")]
    boards += [Board("chess", fen), Board(random_game(Random(0)), fen)]
    assert len({board.position.key for board in boards}) == len(boards)
