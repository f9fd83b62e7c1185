"""`tilefish review`, and `review` for Python."""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import chess.pgn
import pytest

from tilefish.arena import PlayedGame, RunError, match, read_games, review, write_games
from tilefish.arena.analysis.mistakes import find_mistakes
from tilefish.engine import GAMES, Board, InputError, Score, search

SCHOLARS_MATE = '[White "Ann"]\n[Black "Bob"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 {hm} (3... Qe7) 4. Qxf7# 1-0\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("games.pgn").write_text(SCHOLARS_MATE)


def tilefish(*arguments):
    return subprocess.run([sys.executable, "-m", "tilefish.cli", *arguments], capture_output=True, text=True)


def planted(name):
    """A game of best moves, but for one in an open position, which a deep search finds to lose much."""
    board, ply = Board(name), None
    scale = board.game.tuning.win_scale

    def loses(move):
        score = search(board, nodes=30_000, searchmoves=[move]).score
        return score.mate < 0 if score.cp is None else score.cp < -2 * scale

    while board.result() == "*" and board.ply < (ply or 200) + 3:
        lines = search(board, depth=4, multipv=1 if ply or board.ply < 6 else 512).lines
        is_open = lines[0].score.cp is not None and lines[0].score.cp > -scale / 4
        is_due = not ply and len(lines) > 1 and is_open and loses(lines[-1].pv[0])
        board.push(lines[-is_due].pv[0])
        ply = board.ply if is_due else ply
    return board, ply


@pytest.mark.parametrize("name", GAMES)
def test_it_finds_a_planted_blunder(name):
    board, ply = planted(name)
    write_games("games.pgn", [board])
    found = review(name, "games.pgn", nodes=3000, out="marked.pgn")
    mistake = next(mistake for mistake in found.games[0].mistakes if mistake.ply == ply)
    assert (mistake.kind, mistake.move) == ("blunder", board.moves[ply - 1])
    assert mistake.move != mistake.better == mistake.line[0]
    (marked,) = read_games("marked.pgn")
    assert (marked.moves, marked.comments[ply - 1][:8]) == (board.moves, "Blunder:")


def test_within_a_run_of_linkit_plies_the_loss_falls_on_the_ply_that_caused_it():
    game = PlayedGame("linkit", "startpos", ["N@50,50", "N@51,50", "S@50,51", "N@49,50", "N@52,50"], white="W")
    assert [game.board(ply).turn for ply in range(6)] == list("wbwwbw")
    movers_scores = [900, -900, 900, -900, 900, -900]
    found = find_mistakes(game, None, lambda board, _: (Score(cp=movers_scores[board.ply]), board.legal_moves[-1:]))
    assert [(mistake.ply, mistake.player, mistake.kind) for mistake in found] == [(3, "W", "blunder")]


def test_the_command_its_json_and_its_files():
    done = tilefish("review", "chess", "games.pgn", "--nodes=2000", "--out=marked.pgn", "--positions=worst.epd")
    assert "Game 1, Ann against Bob, 1-0\n  ply 6: Nf6 by Bob lost " in done.stdout
    found = json.loads(tilefish("review", "chess", "games.pgn", "--nodes=2000", "--json").stdout)
    assert found == asdict(review("chess", "games.pgn", nodes=2000))
    assert [player["kinds"]["blunder"] for player in found["players"]] == [0, 1]
    with open("marked.pgn") as file:
        game = chess.pgn.read_game(file)
    played, *others = list(game.mainline())[4].variations
    assert (game.errors, played.nags, "hm Blunder" in str(game)) == ([], {chess.pgn.NAG_BLUNDER}, True)
    assert {"d8e7", found["games"][0]["mistakes"][-1]["better"]} == {other.move.uci() for other in others}
    heard = []
    match("chess", ["name=a"], book="worst.epd", games=2, nodes=1, max_plies=2, on_game=heard.append)
    assert heard[0].fen in Path("worst.epd").read_text().splitlines()


def test_a_run_is_summed_up_for_each_player_whatever_the_concurrency():
    match("iro", ["name=strong", "name=weak option.'Skill Level'=0"], games=4, nodes=1000, out="run")
    found = review("iro", "run", nodes=1000, concurrency=3)
    assert found == review("iro", "run/games.pgn", nodes=1000, concurrency=1)
    strong, weak = found.players
    assert (strong.games, weak.loss > strong.loss) == (4, True)
    assert sum(weak.phases.values()) == sum(weak.kinds.values()) > 0
    assert all(mistake.better == mistake.line[0] for mistake in found.worst())
    assert max(len(mistake.line) for mistake in found.worst()) > 1
    assert review("iro", "run", nodes=1000, player="weak").players[0].name == "weak"


def test_stockfish_can_be_the_judge(system_program):
    worst = review("chess", "games.pgn", engine={"cmd": system_program("stockfish")}, depth=6).worst()[0]
    assert (worst.move, worst.player) == ("g8f6", "Bob")


@pytest.mark.parametrize(
    ("game", "flags", "message"),
    [
        ("chess", {"player": "Anne"}, "'Anne' plays no game in games.pgn; did you mean 'Ann'"),
        ("chess", {"out": "./games.pgn"}, "--out would overwrite"),
        ("chess", {"positions": "no/such"}, "cannot write no/such: No such file"),
        ("chess", {"out": "."}, "is a folder"),
        ("chess", {"engine": "tc=1+0"}, "no clock"),
        ("chess", {"engine": "cmd=./none"}, "is not in the current folder"),
        ("chess", {"nodes": 0}, "nodes: '0' is not"),
        ("iro", {}, "line 4: 'e4' is not a move in iro's notation"),
    ],
)
def test_bad_input_is_named(game, flags, message):
    with pytest.raises(InputError, match=message):
        review(game, "games.pgn", **flags)
    assert Path("games.pgn").read_text() == SCHOLARS_MATE


def test_an_engine_that_gives_no_score_is_named():
    Path("mute.py").write_text("def choose(board, seconds):\n    return board.legal_moves[0]\n")
    with pytest.raises(RunError, match=r"engine 'mute\.py:choose' gave no score in"):
        review("chess", "games.pgn", engine="bot=mute.py")
