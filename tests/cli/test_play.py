"""`tilefish play`, through its standard input and output."""

import os
import signal
import subprocess

import pytest
from board_server import TILEFISH
from systems import INTERRUPTIBLE, WINDOWS, needs_signals, press_ctrl_c

from tilefish.arena import read_games
from tilefish.engine import GAMES, Board

MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"


def play(typed, *arguments, status=0, **environment):
    command = [*TILEFISH, "play", *arguments]
    ended = subprocess.run(command, input=typed, capture_output=True, env=os.environ | environment, timeout=120)
    assert ended.returncode == status, ended.stderr
    return (ended.stderr if status else ended.stdout).decode()


@pytest.mark.parametrize("game", GAMES)
def test_the_engine_answers_and_undo_takes_both_moves_back(game):
    board = Board(game)
    output = play(f"moves\n{board.legal_moves[0].lower()}\r\nundo\nfen\n".encode(), game, "--level", "0")
    assert {board.game.write_record_move(board, move) for move in board.legal_moves} <= set(output.split())
    assert "Tilefish plays" in output
    assert board.fen() in output
    assert "\x1b" not in output


def test_a_hint_wins_and_each_game_is_added_to_the_file(tmp_path):
    saved = tmp_path / "games.pgn"
    output = play(b"hint\nRa8\n", "chess", "--fen", MATE_IN_ONE, "--save", str(saved), FORCE_COLOR="1")
    assert "Try Ra8#" in output
    assert "White wins, 1-0: checkmate." in output
    assert "\x1b[" in output
    play(b"resign\n", "chess", "--save", str(saved))
    assert [line for line in saved.read_text().split("\n") if line.endswith(("1-0", "0-1"))] == ["1. Ra8# 1-0", "0-1"]


def test_a_cells_name_explains_its_piece():
    output = " ".join(play(b"B3\n", "sitrang").split())
    assert "White Crossbowman. Moves up to 2 straight or 1 diagonally. Shoots" in output
    assert "Forest. Entering it" in output
    assert "[%X]" in output
    assert "X Crossbowman" in output


def test_bad_input_is_explained_and_play_goes_on():
    output = play(b"e2e5\nudno\n\xff\n\ne4\nhistory\n", "chess", "--side", "both")
    assert "'e2e5' is not a legal move" in output
    assert "did you mean 'undo'?" in output
    assert "1.e4" in output


def test_ones_own_setup_meets_the_engines():
    assert "> rnbgkbnr/" in play(b"fen\n", "gryphon", "--side", "black", "--setup", "RNBGKBNR")
    assert "e1 must hold the King" in play(b"", "gryphon", "--setup", "RNBQQBNR", status=2)


def test_a_file_that_cannot_be_written_is_refused_before_the_game(tmp_path):
    assert "cannot write" in play(b"", "iro", "--save", str(tmp_path / "absent" / "game.pgn"), status=2)


@pytest.mark.parametrize("ending", ["SIGINT", pytest.param("SIGHUP", marks=needs_signals)])
def test_an_interrupted_game_is_saved(tmp_path, ending):
    command = [*TILEFISH, "play", "chess", "--side", "both", "--save", str(tmp_path / "game.pgn")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", **INTERRUPTIBLE
    ) as process:
        print("d4\nhistory", file=process.stdin, flush=True)
        next(line for line in process.stdout if "1.d4" in line)
        press_ctrl_c(process) if ending == "SIGINT" else process.send_signal(signal.SIGHUP)
        if WINDOWS:  # Ctrl-C ends a read from a console, but not from a pipe, whose writer it would end too
            process.stdin.close()
        assert process.wait(60) == 128 + signal.Signals[ending]
    assert "1. d4 *" in (tmp_path / "game.pgn").read_text()


@pytest.mark.parametrize(("flags", "move"), [("", "b1c2"), ("--roster classic", "f1c4"), ("--fen startpos", "f1c4")])
def test_a_new_game_of_gryphon_is_even_and_its_record_replays(tmp_path, flags, move):
    moves = ["c2c3", "c7c6", "e2e3", "e7e6", move]  # the last is legal in only one of the rosters
    typed = "\n".join([*moves, "quit\n"]).encode()
    play(typed, "gryphon", "--side", "both", "--save", str(tmp_path / "game.pgn"), *flags.split())
    [game] = read_games(tmp_path / "game.pgn")
    assert list(game.moves) == moves
