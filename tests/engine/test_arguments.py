"""A wrong argument to the public API raises an error that names it, and changes nothing."""

import pickle
from math import inf, nan

import numpy as np
import pytest

from tilefish.engine import GAMES, Board, InputError, Line, MalformedMoveError, search

WRONG_TYPES = {
    "game must be a str, not None": lambda board: Board(None),
    "game must be a str, not bytes": lambda board: Board.from_setups(b"iro", "", ""),
    "fen must be a str, not list": lambda board: Board("chess", []),
    "roster must be a file's path, not int": lambda board: Board("gryphon", roster=0),
    "white must be a str, not None": lambda board: Board.from_setups("iro", None, ""),
    "black must be a str, not int": lambda board: Board.from_setups("iro", "", 1),
    "move must be a str, not int": lambda board: board.push(12),
    "moves must be a list of moves, not None": lambda board: board.extend(None),
    r"moves\[2\] must be a str, not None": lambda board: board.extend(["e2e4", "e7e5", None]),
    "depth must be a number, not str": lambda board: board.perft("2"),
    "threads must be a number, not None": lambda board: board.perft(2, threads=None),
    "board must be a Board, not str": lambda board: search("chess"),
    "algorithm must be a str, not None": lambda board: search(board, algorithm=None),
}
NUMBERS = ["depth", "nodes", "movetime", "mate", "threads", "hash_mb", "multipv", "seed", "skill"]


@pytest.mark.parametrize("message", WRONG_TYPES)
def test_an_argument_of_the_wrong_type(message):
    board = Board("chess")
    with pytest.raises(TypeError, match=message):
        WRONG_TYPES[message](board)
    assert (board.moves, board.fen()) == ([], board.root_fen)


@pytest.mark.parametrize("name", NUMBERS)
@pytest.mark.parametrize(("value", "error"), [("3", TypeError), (1j, TypeError), (nan, InputError)])
def test_a_setting_of_the_search_that_is_no_number(name, value, error):
    with pytest.raises(error, match=f"^{name} must be a number"):
        search(Board("chess"), **{name: value})


@pytest.mark.parametrize("name", ["depth", "threads", "hash_mb", "multipv", "seed"])
def test_a_count_of_the_search_that_is_not_whole(name):
    with pytest.raises(InputError, match=rf"^{name} must be a whole number, not 2\.5"):
        search(Board("chess"), **{name: 2.5})


@pytest.mark.parametrize("name", ["depth", "threads", "hash_mb"])
@pytest.mark.parametrize("value", [2.5, inf])
def test_a_count_of_perft_that_is_not_whole(name, value):
    with pytest.raises(InputError, match=f"^{name} must be a whole number"):
        Board("chess").perft(**{"depth": 2, name: value})


def test_whole_floats_numpy_s_numbers_and_limits_out_of_reach_are_taken():
    board = Board("chess")
    assert board.perft(2.0) == board.perft(np.int8(2), threads=np.float32(2)) == 400
    assert search(board, nodes=1e3, depth=inf, movetime=10**400, seed=np.uint64(7)).nodes == 1000


def test_one_string_is_not_a_list_of_moves():
    with pytest.raises(MalformedMoveError, match="not the one string 'e2e4 e7e5'"):
        Board("chess").extend("e2e4 e7e5")


def test_no_move_is_played_if_their_source_fails():
    def moves():
        yield "e2e4"
        raise KeyboardInterrupt

    board = Board("chess")
    with pytest.raises(KeyboardInterrupt):
        board.extend(moves())
    assert board.moves == []


@pytest.mark.parametrize("name", GAMES)
def test_startpos_stands_for_the_start_position(name):
    assert Board(name, "startpos").fen() == Board(name, " StartPos\n").root_fen == Board(name).fen()


def test_a_line_with_a_bound_unpacks_and_pickles_like_any_other():
    board = Board("chess", "8/8/8/3k4/8/8/8/QR2K3 w - - 0 1")
    line = next(line for nodes in range(500, 30_000, 500) if (line := search(board, nodes=nodes).lines[0]).bound)
    score, pv = line
    assert line == Line(score, pv)
    assert (pickle.loads(pickle.dumps(line)).bound, Line(score, pv).bound) == ("lower", None)
