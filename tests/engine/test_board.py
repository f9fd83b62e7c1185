"""What a board tells of its position, and how it keeps small."""

import copy
import gc
from random import Random

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_play import boards, play_on

from tilefish.engine import GAMES, Board, IllegalMoveError, InputError
from tilefish.engine import board as board_module
from tilefish.engine.core.position import Position
from tilefish.engine.game import Game
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.view import view_of


@given(boards("chess"))
def test_chess_pieces_and_san_are_python_chess_s(board):
    theirs = chess.Board(board.fen())
    assert board.pieces() == {chess.square_name(square): str(piece) for square, piece in theirs.piece_map().items()}
    assert board.pieces() == Game.pieces(board.game, board.position)
    for move in board.legal_moves:
        text = theirs.san(chess.Move.from_uci(move))
        assert (board.san(move), board.push_san(text), board.pop()) == (text, move, move)


@pytest.mark.parametrize("name", GAMES)
@given(data=st.data())
def test_the_pieces_and_the_reserve_are_those_that_are_drawn(name, data):
    board = data.draw(boards(name))
    view, pieces = view_of(board), board.pieces()
    drawn = {piece.place: piece.letter.lower() if piece.side else piece.letter for piece in view.pieces}
    assert pieces.items() <= drawn.items()
    assert board.reserve() == [letter for place, letter in drawn.items() if place not in pieces]
    assert all(board.piece_at(cell.name.upper()) == pieces.get(cell.name) for cell in view.cells[::5])


def test_terrain_follows_a_ruined_fortress():
    board = Board("sitrang", "8/8/8/8/8/8/c7/7m 7k/8/8/8/8/8/r7/R3K3 w - 0 1")
    board.push("a1a2")
    assert board.terrain() == {"h1": "m", "a2": "r"}
    assert (len(Board("iro").terrain()), Board("chess").terrain(), Board("chess").levels()) == (48, {}, {})


@pytest.mark.parametrize(("name", "cell"), [("iro", "g1"), ("chess", "a9"), ("linkit", "e4"), ("sitrang", "")])
def test_a_cell_that_the_game_lacks_is_refused(name, cell):
    with pytest.raises(InputError, match=f"'{cell}' is not a cell in {name}"):
        Board(name).piece_at(cell)


def test_bad_san_changes_nothing():
    board = Board("chess")
    with pytest.raises(IllegalMoveError, match="'Nf6'"):
        board.push_san("Nf6")
    assert board.moves == []


@pytest.mark.parametrize("name", GAMES)
def test_evaluate_ending_and_text(name):
    board, rng = Board(name), Random(1)
    while board.result() == "*":
        assert board.ending() is None
        board.push(rng.choice(board.legal_moves))
        if board.ply == 9:
            assert board.evaluate() == SearchManager(1).evaluate(board) != 0
            assert len(str(board).splitlines()) > 4
    assert len(board.ending()) > 3


@pytest.mark.parametrize("name", GAMES)
def test_boards_that_gave_up_their_positions_carry_on_unchanged(name, monkeypatch):
    monkeypatch.setattr(board_module, "MOST_POSITIONS", 3)
    monkeypatch.setattr(board_module, "_holders", board_module.deque())
    many = [play_on(Board(name), Random(seed), 30) for seed in range(4)]
    facts = [(board.fen(), board.key, board.moves, board.position.times_repeated()) for board in many]
    many += [copy.deepcopy(board) for board in many]
    assert sum(isinstance(held, Position) for board in many for held in vars(board).values()) == len(many) + 3
    for board, known in zip(many, facts * 2, strict=True):
        assert (board.fen(), board.key, board.moves, board.position.times_repeated()) == known
    while any(board.ply for board in many):
        for board in many:
            if board.ply:
                board.pop()
    assert {board.fen() for board in many} == {Board(name).fen()}


def test_a_board_is_freed_at_once():
    gc.disable()
    try:
        assert Board("iro").legal_moves
        assert board_module._holders[-1]() is None
    finally:
        gc.enable()
