from random import Random

import chess
import pytest
from gryphon_samples import scattered_board

from tilefish.engine import Board, IllegalMoveError, MalformedMoveError
from tilefish.engine.games import find_game

CHESS = find_game("chess")


def judged_result(judge):
    if judge.is_checkmate():
        return "0-1" if judge.turn else "1-0"
    drawn = judge.is_stalemate() or judge.is_insufficient_material() or judge.halfmove_clock >= 100
    return "1/2-1/2" if drawn or judge.is_repetition(3) else "*"


def test_random_games_agree_to_their_ends():
    rng = Random(3)
    endings = set()
    for _ in range(60):
        board, judge = Board("chess"), chess.Board()
        while board.result() == "*":
            assert sorted(board.legal_moves) == sorted(move.uci() for move in judge.legal_moves), board.fen()
            move = rng.choice(board.legal_moves)
            san = CHESS.write_record_move(board, move)
            assert san == judge.san(chess.Move.from_uci(move))
            assert CHESS.read_record_move(board, san) == move
            board.push(move)
            judge.push_uci(move)
            assert (board.fen(), board.result()) == (judge.fen(), judged_result(judge))
        endings.add(CHESS.ending(board))
    assert endings >= {"checkmate", "stalemate", "insufficient material", "100 plies without progress"}


def test_every_move_of_crowded_positions_has_the_same_san():
    rng = Random(4)
    for _ in range(150):
        board = scattered_board(CHESS, rng)
        judge = chess.Board(board.fen())
        expected = {move.uci(): judge.san(move) for move in judge.legal_moves}
        assert {move: CHESS.write_record_move(board, move) for move in board.legal_moves} == expected, board.fen()
        assert {CHESS.read_record_move(board, san): san for san in expected.values()} == expected


FEN = "r3k3/1P6/8/3pP3/8/2n5/1P1B4/RN2K2R w KQq d6 0 1"


@pytest.mark.parametrize(
    ("move", "spellings"),
    [
        ("e1g1", ["O-O", "0-0", "o-o", "OO", "O-O+!", "e1g1", "Kg1", "O\N{EN DASH}O"]),
        ("e5d6", ["exd6", "ed6", "exd6 e.p.", "exd6ep", "e5xd6", "E5D6", "Pexd6", "exd6?!"]),
        ("b7b8q", ["b8=Q", "b8Q", "b8=q+", "b8(Q)", "b7b8q", "B7B8Q", "b7-b8/Q"]),
        ("b7a8n", ["bxa8=N", "ba8N"]),
        ("b2c3", ["bxc3", "bc3", "b2c3", "B2C3"]),
        ("d2c3", ["Bxc3", "Bc3", "B:c3", "Bd2xc3", "♗xc3"]),
        ("b1c3", ["Nxc3", "nxc3", "Nbxc3", "N1c3", "Nb1-c3", "NXC3"]),
    ],
)
def test_moves_are_read_as_people_write_them(move, spellings):
    board = Board("chess", FEN)
    assert {text: CHESS.read_record_move(board, text) for text in spellings} == dict.fromkeys(spellings, move)


@pytest.mark.parametrize("text", ["O-O-O", "Qd4", "b8", "d6", "Bb3", "e6=Q"])
def test_an_impossible_move_is_illegal(text):
    with pytest.raises(IllegalMoveError, match="illegal move"):
        CHESS.read_record_move(Board("chess", FEN), text)


@pytest.mark.parametrize("text", ["", "+", "e9", "Ze4", "O-O-O-O", "1-0", "b8=K", "é4"])
def test_other_text_is_malformed(text):
    with pytest.raises(MalformedMoveError):
        CHESS.read_record_move(Board("chess", FEN), text)


def test_an_ambiguous_move_names_its_readings():
    with pytest.raises(IllegalMoveError, match="a1d1 or h1d1"):
        CHESS.read_record_move(Board("chess", "4k3/8/8/8/8/8/4K3/R6R w - -"), "Rd1")
