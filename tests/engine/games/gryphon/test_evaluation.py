from random import Random

import pytest
from gryphon_samples import scattered_board

from tilefish.engine import Board
from tilefish.engine.games import find_game
from tilefish.engine.games.gryphon.notation import format_fen


def score(name, fen):
    return Board(name, fen).position.static_score()


def with_colours_swapped(layout):
    return layout._replace(
        board={square ^ 56: letter.swapcase() for square, letter in layout.board.items()},
        side=1 - layout.side,
        castling=layout.castling.swapcase(),
        checks=layout.checks and layout.checks[::-1],
        levels={letter.swapcase(): level for letter, level in layout.levels.items()},
    )


@pytest.mark.parametrize("name", ["chess", "gryphon"])
def test_neither_colour_is_favoured(name):
    rng = Random(8)
    for _ in range(300):
        board = scattered_board(find_game(name), rng)
        swapped = format_fen(with_colours_swapped(board.position.layout()))
        assert board.position.static_score() == score(name, swapped), board.fen()


def test_each_check_given_is_a_gain():
    fen = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - {}"
    scores = [score("gryphon", fen.format(checks)) for checks in ("3+1", "3+2", "3+3", "2+3", "1+3")]
    assert scores == sorted(set(scores))


def test_a_king_gains_as_it_nears_an_open_hill():
    ranks = ("8/8/4K3", "8/4K3/8", "4K3/8/8")
    scores = [score("gryphon", f"7k/p7/8/p7/P7/{near} b - -") for near in ranks]
    assert scores == sorted(set(scores), reverse=True)


def test_the_last_piece_is_dearer_than_in_chess():
    fen = "k7/p7/8/8/8/8/PPP5/K7 w - -"
    assert score("gryphon", fen) > score("chess", fen) > 0


@pytest.mark.parametrize("fen", ["7k/8/8/8/8/8/8/KNN5 w - -", "6bk/8/8/8/8/8/8/KR6 w - -", "7k/8/8/7P/8/8/8/KB6 w - -"])
def test_a_lead_that_cannot_win_scores_little(fen):
    assert abs(score("chess", fen)) < 80
