"""Real XBoard under Xvfb. Each test ends by comparing XBoard's own board with the game's."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from real_xboard import XBoard, virtual_screen
from systems import not_on_windows

from tilefish.engine import Board
from tilefish.engine.view.xboard import mapping_for
from tilefish.protocol.cecp.moves import read_move

FAST = ["-depth", "2"]
IRO_COLOURS = Board("iro").fen().split()[0]


@pytest.fixture(scope="module")
def display(system_program):
    system_program("xboard")
    system_program("xdotool")
    with virtual_screen(system_program("Xvfb")) as name:
        yield name


@pytest.fixture
def start(display, tmp_path):
    def start(game, fen=None, *arguments, flags=FAST):
        mapping = mapping_for(Board(game, fen))
        return mapping, XBoard(display, tmp_path, mapping, "--level", "20", *arguments, flags=flags)

    return start


def follow(mapping, text):
    move, _ = read_move(text, mapping)
    mapping.push(move)
    return move


def our_move(xboard, mapping):
    return follow(mapping, xboard.wait_for(r">first : usermove (?:\d+ >first : )?(\S+)$")[1])


def their_move(xboard, mapping):
    legs = [xboard.wait_for(r"<first : move (\S+)$")[1]]
    while legs[-1].endswith(","):
        legs.append(xboard.wait_for(r"<first : move (\S+)$")[1])
    return follow(mapping, "".join(legs))


def shown(mapping):
    return mapping.write_squares(mapping.pieces())


def editing(start, game, fen):
    """XBoard with nobody but its user to move."""
    mapping, xboard = start(game, fen)
    xboard.wait_for("<first : pong")
    xboard.key("ctrl+e")
    xboard.wait_for(">first : force")
    return mapping, xboard


def final_edited_board(xboard, mapping):
    """XBoard saves only a game that is being played, so the engine is asked for one more move."""
    xboard.key("ctrl+w" if mapping.board.turn == "w" else "ctrl+b")
    their_move(xboard, mapping)
    return xboard.final_board()


@pytest.mark.parametrize("side", ["white", "black"])
@pytest.mark.parametrize("game", ["iro", "sitrang", "gryphon", "chess"])
def test_a_person_plays_either_side(start, game, side):
    mapping, xboard = start(game, None, "--side", side)
    with xboard:
        xboard.wait_for("<first : pong")
        if side == "black":
            their_move(xboard, mapping)
        for _ in range(2):
            move, (form, *_) = next(item for item in mapping.forms().items() if len(item[1][0].path) == 2)
            xboard.move(*form.path)
            assert our_move(xboard, mapping) == move
            their_move(xboard, mapping)
        assert xboard.final_board() == shown(mapping)


@pytest.mark.parametrize("game", ["iro", "sitrang", "gryphon", "chess"])
def test_two_engines_play_a_whole_game(start, game):
    match = "-matchGames 1 -matchPause 10 -checkMates false -materialDraws false"
    mapping, xboard = start(game, None, "--watch", flags=[*FAST, *match.split()])
    with xboard:
        board = xboard.final_board(quit=False)
    sent = re.findall(r"<(?:first |second): move (\S+)$", xboard.log(), re.MULTILINE)
    for text in " ".join(sent).replace(", ", ",").split():
        follow(mapping, text)
    assert mapping.board.result() != "*"
    assert f'[Result "{mapping.board.result()}"]' in (xboard.folder / "game.pgn").read_text()
    if "{Draw claim" in xboard.log():
        mapping.pop()  # XBoard grants a claim, and saves its board, before it shows the move
    assert board == shown(mapping)
    assert not re.search("Illegal move|Error|tellusererror", xboard.log())


def test_iro_swaps_with_the_shelf_and_with_captured_pieces(start):
    mapping, xboard = editing(start, "iro", f"{IRO_COLOURS} a5/6/6/6/6/6/6/A5 w")
    with xboard:
        for squares, move in [
            ("a1 h1", "B@a1"),
            ("a8 h7", "C@a8"),
            ("a1 j1", "P@a1"),
            ("a8 i2", "M@a8"),
            ("a1 h1", "A@a1"),
        ]:
            xboard.move(*squares.split())
            assert our_move(xboard, mapping) == move
        assert final_edited_board(xboard, mapping) == shown(mapping)


def test_sitrang_shots_and_passes(start):
    mapping, xboard = editing(start, "sitrang", "7w/8/8/8/8/8/8/8 7k/8/8/8/r7/8/8/T6K w h8")
    with xboard:
        xboard.move("a1", "a4")
        assert our_move(xboard, mapping) == "a1a4"
        xboard.click_white_clock()
        xboard.wait_for(">first : setboard")
        mapping.push("pass")
        assert final_edited_board(xboard, mapping) == shown(mapping)


def test_a_person_passes_by_the_opponents_clock(start):
    mapping, xboard = start("sitrang", "7w/8/8/8/8/8/8/8 7k/8/8/8/8/8/8/7K w h8", "--side", "black")
    # Black's King is stuck for one ply, whatever White does.
    with xboard:
        their_move(xboard, mapping)
        xboard.click_white_clock()
        assert our_move(xboard, mapping) == "pass"
        their_move(xboard, mapping)
        assert xboard.final_board() == shown(mapping)


def test_a_new_game_clocks_retracting_and_analysis(start):
    mapping, xboard = start("iro", None, "--tc", "600+1.5")
    with xboard:
        xboard.wait_for(r">first : level 0 10 1\.5")
        xboard.wait_for("<first : pong")
        xboard.key("ctrl+n")
        xboard.wait_for("<first : setup")
        xboard.wait_for("<first : pong")
        for _ in range(2):
            xboard.move("b2", "h1")
            xboard.wait_for(r">first : time \d{5}")
            assert our_move(xboard, mapping) == "D@b2"
            their_move(xboard, mapping)
            xboard.key("ctrl+x")
            xboard.wait_for(">first : remove")
            mapping.pop()
            mapping.pop()
        xboard.key("ctrl+a")
        xboard.wait_for(">first : analyze")
        xboard.move("b2", "h2")
        our_move(xboard, mapping)
        xboard.wait_for(r"<first : 1 -?\d+ ")
        assert final_edited_board(xboard, mapping) == shown(mapping)


def test_a_roster_reaches_the_engine_whatever_its_path(start, tmp_path):
    roster = tmp_path / 'my "own", \\new.toml'
    roster.write_text(Path(Board("gryphon").game.data_file("roster.toml")).read_text().replace('"WD"', '"N"'))
    _, xboard = start("gryphon", None, "--roster", str(roster))
    with xboard:
        xboard.wait_for("StartChildProcess .* -P -m tilefish")  # so that no file of the user's is imported
        xboard.wait_for("<first : piece L& N$")


@not_on_windows("Windows allows no control character in a file's name")
def test_a_path_cannot_add_commands_to_the_engines_input(tmp_path):
    roster = shutil.copy(Board("gryphon").game.data_file("roster.toml"), tmp_path / "mine\nquit")
    command = [sys.executable, "-m", "tilefish.cli", "xboard", "gryphon", "--roster", roster]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "a path with a line break" in done.stderr) == (2, True)


def test_chess_from_a_position_with_black_to_move(start):
    mapping, xboard = start("chess", "r3k3/8/8/8/8/8/5PPP/6K1 b - - 0 1")
    with xboard:
        assert their_move(xboard, mapping) == "a8a1"


def test_sitrang_attacks_on_fortresses_are_entered_for_the_user(start):
    mapping, xboard = editing(start, "sitrang", "8/8/2c5/3c4/c3c3/8/8/8 t6k/8/2r5/2Sr4/R3R3/4s3/3H4/K7 w -")
    with xboard:
        for move in ["d2d5", "a8a4", "c5c6", "e3e4"]:
            xboard.move(move[:2], move[2:])
            xboard.wait_for("<first : Illegal move")
            assert our_move(xboard, mapping) == move
        assert "c" not in mapping.board.fen().split()[0]
        assert final_edited_board(xboard, mapping) == shown(mapping)


def test_gryphon_castling_escort_en_passant_and_promotion(start):
    mapping, xboard = editing(start, "gryphon", "t3k3/3p4/8/4P3/8/8/p5LP/2B1K2T w Kq - 3+3 0 1 L3")
    with xboard:
        for move in ["e1g1", "d7d5", "e5d6", "e8c8", "g2g1", "a2a1q"]:
            xboard.move(move[:2], move[2:4])
            assert our_move(xboard, mapping) == move
        assert final_edited_board(xboard, mapping) == shown(mapping)


def test_a_person_moves_second_in_linkit_with_the_colours_exchanged(start):
    _, xboard = start("linkit", None, "--side=black")
    with xboard:
        fen = xboard.wait_for(r">first : option Position=(.+)$")[1]
        assert re.fullmatch("[nesw] 50,50 w - -", fen)
        mapping = mapping_for(Board("linkit", fen))
        xboard.wait_for("<first : pong")
        xboard.move("n1", mapping.forms()["N@49,50"][0].path[1])
        assert our_move(xboard, mapping) == "N@49,50"
        assert xboard.wait_for("<first : (move|setboard|Illegal)")[1] != "Illegal"


def test_linkit_is_redrawn_for_a_take_and_for_a_turning(start):
    mapping, xboard = start("linkit", "Enn 50,50 w - -")
    with xboard:
        xboard.wait_for("<first : pong")
        xboard.move("n4", "i7")
        assert our_move(xboard, mapping) == "W@53,50"
        assert xboard.wait_for(r"<first : setboard ([^\[]+)")[1] == shown(mapping)
        xboard.wait_for("<first : highlight")
        xboard.move("f7", "f8")
        assert our_move(xboard, mapping) == "N~50,50"
        redrawn = xboard.wait_for(r"<first : setboard (\S+)")[1]
        before, mapping = mapping.pieces(), mapping.from_fen([redrawn, "w"])
        assert before.keys() < mapping.pieces().keys()
        xboard.wait_for("<first : highlight")
        move = next(move for move in mapping.forms() if move[0] == "N")
        xboard.move("n1", mapping.forms()[move][0].path[1])
        assert our_move(xboard, mapping) == move
