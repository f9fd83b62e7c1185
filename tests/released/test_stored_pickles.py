"""Boards and results that the release pickled."""

import pickle

import pytest
from released_support import STORED, stored_json

from tilefish.engine import Board, Line, Score, SearchResult, search

BOARDS = stored_json("answers/boards.json")
RESULTS = stored_json("answers/results.json")


def load(name):
    return pickle.loads((STORED / "pickles" / f"{name}.pickle").read_bytes())


def describe(board):
    assert isinstance(board, Board)
    return {
        "root_fen": board.root_fen,
        "moves": board.moves,
        "fen": board.fen(),
        "turn": board.turn,
        "result": board.result(),
        "legal_moves": sorted(board.legal_moves),
        "perft_3": board.perft(3),
    }


@pytest.mark.parametrize("name", BOARDS)
def test_a_board_comes_back_with_its_history(name):
    board, released = load(name), BOARDS[name]
    assert describe(board) == released
    assert describe(pickle.loads(pickle.dumps(board))) == released
    assert search(board, nodes=50, hash_mb=1).best_move in (released["legal_moves"] or [None])
    assert [board.pop() for _ in released["moves"]] == released["moves"][::-1]
    assert board.fen() == released["root_fen"]


def test_earlier_positions_count_for_a_repetition():
    board = load("repetition")
    board.push("f6g8")
    assert board.result() == "1/2-1/2"


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_comes_back_whole(name):
    result, released = load("results")[name], RESULTS[name]
    assert isinstance(result, SearchResult)
    for member in ("best_move", "pv", "depth", "seldepth", "nodes", "seconds", "hashfull"):
        assert getattr(result, member) == released[member]
    assert result.score == Score(**released["score"])
    assert result.lines == [Line(Score(**line["score"]), line["pv"]) for line in released["lines"]]
    assert all(isinstance(line, Line) and isinstance(line.score, Score) for line in result.lines)


def test_the_oldest_protocol_and_lone_scores_and_lines():
    roster, linkit, behind, mate, line = load("oldest-protocol")
    assert (describe(roster), describe(linkit)) == (BOARDS["roster"], BOARDS["linkit"])
    assert (behind.cp, behind.mate, mate.cp, mate.mate) == (-31, None, None, 2)
    assert (line.score.cp, line.pv) == (12, ["e2e4", "e7e5"])
