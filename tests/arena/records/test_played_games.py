"""`read_games` and `write_games`."""

import gzip
import io
from dataclasses import replace

import chess.pgn
import pytest
from random_play import random_board

from tilefish.arena import PlayedGame, match, read_games, write_games
from tilefish.engine import GAMES, IllegalMoveError, InputError, Score

ANNOTATED = """[Event "Café \\"Open\\""]
[White "Ann"]
[Black "Bob"]
[Result "1-0"]
[ECO "C20"]

1. e4 {+0.31/12 0.05s} e5 $2 (1... c5 {sharper} 2. Nf3) 2. Qh5 {-M4/9} Nc6 1-0
"""


@pytest.mark.parametrize("name", GAMES)
def test_boards_make_a_round_trip(name, tmp_path):
    boards = [random_board(name, seed, 10 * seed) for seed in range(6)]
    write_games(tmp_path / "games.pgn", iter(boards))
    read = [game.board() for game in read_games(tmp_path / "games.pgn")]
    assert [(board.game, board.root_fen, board.moves) for board in read] == [
        (board.game, board.root_fen, board.moves) for board in boards
    ]


def test_a_run_its_pgn_and_a_rewritten_pgn_say_the_same(tmp_path):
    def facts(path):
        return [replace(game, tags={"Round": game.tags["Round"]}) for game in read_games(path)]

    match("gryphon", ["name=a", "name=b"], games=2, nodes=300, out=tmp_path)
    write_games(tmp_path / "again.pgn", read_games(tmp_path))
    assert facts(tmp_path) == facts(tmp_path / "games.jsonl") == facts(tmp_path / "games.pgn")
    assert facts(tmp_path) == facts(tmp_path / "again.pgn")
    game = facts(tmp_path)[0]
    assert (game.termination, game.scores[-1], game.board().result()) == ("rules", Score(mate=1), game.result)


@pytest.mark.parametrize(
    "saved",
    [
        ANNOTATED.encode(),
        ("My games\n\n" + ANNOTATED).replace("\n", "\r\n").encode("utf-8-sig"),
        ANNOTATED.encode("utf-16"),
        ANNOTATED.encode("cp1252"),
        gzip.compress(ANNOTATED.encode()),
    ],
    ids=range(5),
)
def test_a_file_is_read_however_it_was_saved_and_rewritten_in_place_with_nothing_lost(saved, tmp_path):
    path = tmp_path / "games.pgn"
    path.write_bytes(saved)
    (game,) = read_games(path)
    assert (game.white, game.result, game.tags) == ("Ann", "1-0", {"Event": 'Café "Open"', "ECO": "C20"})
    assert game.scores == [Score(cp=31), None, Score(mate=-2), None]
    write_games(path, (replace(game, black="Bea") for game in read_games(path)))
    before, after = (chess.pgn.read_game(io.StringIO(text)) for text in (ANNOTATED, path.read_text()))
    assert (str(after.mainline_moves()), after.headers["Black"]) == (str(before.mainline_moves()), "Bea")
    assert "( 1... c5 { sharper } 2. Nf3 )" in str(after)


def test_a_user_s_text_stays_text(tmp_path):
    game = PlayedGame("chess", "startpos", ["e2e4", "e7e5"], white='"]\n[x', comments=["} 1-0 {", "a\nb"])
    write_games(tmp_path / "games.pgn", [game])
    (read,) = read_games(tmp_path / "games.pgn")
    assert (read.moves, read.result, read.comments) == (game.moves, "*", ["} 1-0 {", "a b"])


@pytest.mark.parametrize(
    ("game", "error", "message"),
    [
        (PlayedGame("chess", "startpos", ["e2e5"]), IllegalMoveError, r"games\[1\]: illegal move 'e2e5'"),
        (PlayedGame("chess", "startpos", [], "won"), InputError, "the result is 1-0"),
        (PlayedGame("chess", "startpos", [], tags={"a b": ""}), InputError, "a tag cannot be called 'a b'"),
        ("1. e4", TypeError, r"games\[1\] must be a PlayedGame"),
    ],
)
def test_a_bad_game_leaves_the_file_as_it_was(tmp_path, game, error, message):
    (tmp_path / "games.pgn").write_text("before")
    with pytest.raises(error, match=message):
        write_games(tmp_path / "games.pgn", [PlayedGame("iro", "startpos", []), game])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["before"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1. e4 e5\n2. Ke3 *", r"games\.pgn, line 2: illegal move 'Ke3'"),
        ('[Variant "Atomic"]\n1. e4 *', "line 1: unknown"),
    ],
)
def test_a_fault_in_a_file_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "games.pgn").write_text(text)
    with pytest.raises(InputError, match=message):
        list(read_games(tmp_path / "games.pgn"))
