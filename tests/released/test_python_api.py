"""The names that `tilefish.engine` exports, and their documented members."""

import pickle
import shutil
from pathlib import Path

import pytest
import released_support
from released_support import CHESS, CORSAIRS, MATE_IN_ONE, MATED, ROSTER, STORED, stored_json

import tilefish.engine
from tilefish.engine import (
    GAMES,
    Board,
    FenError,
    IllegalMoveError,
    InputError,
    Line,
    MalformedMoveError,
    Score,
    SearchResult,
    SetupError,
    search,
)

STARTS = stored_json("answers/games.json")
every_game = pytest.mark.parametrize("game", released_support.GAMES)
both_searches = pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])


def test_the_exports():
    names = "GAMES Board FenError IllegalMoveError InputError Line MalformedMoveError Score SearchResult SetupError"
    assert set(tilefish.engine.__all__) >= {*names.split(), "search", "__version__"}
    assert set(GAMES) >= set(released_support.GAMES)
    assert tilefish.engine.__version__[0].isdigit()


@every_game
def test_the_start_position(game):
    board, start = Board(game), STARTS[game]
    assert board.fen() == board.root_fen == Board(game=game.upper(), fen=start["startpos"]).fen() == start["startpos"]
    assert (board.turn, board.moves, board.result()) == ("w", [], "*")
    assert isinstance(board.legal_moves, list)
    assert sorted(board.legal_moves) == start["legal_moves"]
    assert board.perft(3) == board.perft(depth=3, threads=2, hash_mb=1) == start["perft_3"]
    assert board.perft(0) == 1


@pytest.mark.parametrize("game", ["iro", "sitrang", "gryphon"])
def test_setups(game):
    white, black = STARTS[game]["setups"]
    assert Board.from_setups(game, white, black).fen() == STARTS[game]["setups_fen"]
    assert Board.from_setups(game=game, white=white, black=black, roster=None).root_fen == STARTS[game]["setups_fen"]


@every_game
def test_moves_are_played_and_taken_back(game):
    board, released = Board(game), stored_json("answers/boards.json")[game]
    first, *rest = released["moves"]
    board.push(move=first.swapcase())
    assert board.turn == "b"
    twin = board.copy()
    board.extend(moves=iter(rest))
    assert (board.fen(), board.moves, twin.moves) == (released["fen"], released["moves"], [first])
    assert pickle.loads(pickle.dumps(board)).moves == released["moves"]
    assert (twin.pop(), twin.fen()) == (first, board.root_fen)
    with pytest.raises(IndexError):
        twin.pop()


def test_boards_compare_by_identity():
    board = Board("chess")
    assert len({board, board, board.copy()}) == 2


def test_a_linkit_player_may_move_twice_running():
    board = Board("linkit")
    board.extend(["N@50,50", "N@51,50", "S@50,51"])
    assert board.turn == "w"


def test_results():
    drawn, lost = Board("chess"), Board("chess")
    drawn.extend(["g1f3", "g8f6", "f3g1", "f6g8"] * 2)
    lost.extend(["f2f3", "e7e5", "g2g4", "d8h4"])
    found = [(board.result(), len(board.legal_moves)) for board in (drawn, lost, Board("chess", MATED))]
    assert found == [("1/2-1/2", 20), ("0-1", 0), ("1-0", 0)]


def test_a_corrected_fen_warns():
    with pytest.warns(Warning, match="."):
        assert Board("chess", MATE_IN_ONE.replace(" w - ", " w K ")).fen() == MATE_IN_ONE


def test_rosters_live_side_by_side_and_in_pickles():
    path = Path(shutil.copy(ROSTER, "."))
    own, usual = Board("gryphon", roster=path), Board("gryphon")
    assert (own.fen(), usual.fen()) == (CORSAIRS, STARTS["gryphon"]["startpos"])
    released = stored_json("answers/boards.json")["roster"]
    board = Board.from_setups("gryphon", "RCBMKBCR:C2M3", "RCBQKBCR", roster=str(path))
    board.extend(released["moves"])
    pickled = pickle.dumps(board)
    path.unlink()
    assert board.perft(3) == pickle.loads(pickled).perft(3) == released["perft_3"]


def test_a_copy_of_the_built_in_roster_plays_as_it_does():
    released = stored_json("answers/boards.json")["gryphon-levels"]
    assert Board("gryphon", released["fen"], roster=STORED / "built-in-roster.toml").perft(3) == released["perft_3"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_in_each_encoding(encoding):
    text = ROSTER.read_text().replace("Cutter", "Frégate").replace("version = 1\n", "")
    Path("own.toml").write_text(text, encoding, newline="\r\n")
    assert Board("gryphon", roster="own.toml").fen() == CORSAIRS


@pytest.mark.parametrize(
    ("error", "mistake"),
    [
        (InputError, lambda: Board("no such game")),
        (InputError, lambda: Board("gryphon", roster="missing.toml")),
        (InputError, lambda: Board("chess").perft(-1)),
        (InputError, lambda: search(Board("chess"), depth=1, algorithm="no such search")),
        (FenError, lambda: Board("chess", "8/8 w")),
        (SetupError, lambda: Board.from_setups("gryphon", "KKKKKKKK", "RNBQKBNR")),
        (SetupError, lambda: Board.from_setups("gryphon", "TLIGKILT:T3L3I3G3", "RNBQKBNR")),
        (MalformedMoveError, lambda: Board("chess").push("?!")),
        (IllegalMoveError, lambda: Board("chess").push("e2e5")),
    ],
)
def test_errors(error, mistake):
    with pytest.raises(error) as raised:
        mistake()
    assert isinstance(raised.value, InputError)
    assert isinstance(raised.value, ValueError)
    assert str(raised.value)


def test_extend_plays_all_or_none():
    board = Board("chess")
    with pytest.raises(IllegalMoveError):
        board.extend(["e2e4", "e2e4"])
    assert (board.fen(), board.moves) == (CHESS, [])


@every_game
@both_searches
def test_a_search_s_result(game, algorithm):
    board = Board(game)
    found = search(board=board, nodes=2000, algorithm=algorithm, threads=1, hash_mb=1, multipv=2, seed=3, skill=20)
    assert isinstance(found, SearchResult)
    assert board.moves == []
    assert len({line.pv[0] for line in found.lines}) == 2
    assert (found.best_move, found.pv, found.score) == (found.pv[0], found.lines[0].pv, found.lines[0].score)
    for line in found.lines:
        assert isinstance(line, Line)
        assert isinstance(line.score, Score)
        assert (line.score.cp is None) != (line.score.mate is None)
        board.copy().extend(line.pv)
    assert min(found.depth, found.seldepth, found.nodes, found.seconds) > 0
    assert 0 <= found.hashfull <= 1000
    again = search(board, nodes=2000, algorithm=algorithm, hash_mb=1, multipv=2, seed=3)
    assert (again.lines, again.nodes) == (found.lines, found.nodes)


@both_searches
@pytest.mark.parametrize("limits", [{"depth": 4}, {"nodes": 3000}, {"mate": 1}, {"nodes": 3000, "threads": 2}])
def test_each_limit_finds_the_mate(algorithm, limits):
    found = search(Board("chess", MATE_IN_ONE), algorithm=algorithm, **limits)
    assert (found.best_move, found.score) == ("a1a8", Score(cp=None, mate=1))


@pytest.mark.parametrize("limits", [{}, {"movetime": 10}, {"depth": 2, "skill": 0}])
def test_a_search_ends_with_a_legal_move(limits):
    board = Board("chess")
    assert search(board, **limits).best_move in board.legal_moves


def test_no_legal_move():
    found = search(Board("chess", MATED), depth=1)
    assert (found.best_move, found.pv) == (None, [])
