"""The frame of the command line, and the commands that stand on the engine alone."""

import json
import subprocess
import sys

import click
import pytest
from engine_pipe import PATIENCE, EnginePipe
from systems import INTERRUPTIBLE, press_ctrl_c

from tilefish.cli import output
from tilefish.cli.main import run, tilefish
from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game

TILEFISH = [sys.executable, "-m", "tilefish.cli"]
MATE_IN_TWO = "2r3k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1"


@pytest.fixture
def cli(capsys):
    def call(*arguments, status=0):
        got = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert got == status, err
        return json.loads(out) if "--json" in arguments else err if status == 2 else out

    return call


@pytest.mark.parametrize("command", ["", *tilefish.list_commands(click.Context(tilefish))])
def test_every_help_ends_with_an_example(cli, command):
    last = cli(*command.split(), "--help").strip().split("\n\n")[-1]
    assert last.lstrip().startswith("Example")
    assert f"tilefish {command}".strip() in last


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("perf iro 1", "did you mean 'perft'"),
        ("perft sitrung 1", "did you mean 'sitrang'"),
        ("perft iro", "give a depth"),
        ("perft iro deep", "'deep'"),
        ("perft iro 1 --devide", "--divide"),
        ("perft iro 1 --threads 0", "--threads"),
        ("perft iro 1 --plain --hash 4", "--plain"),
        ("perft iro 1 --hash 1048576", "cannot allocate"),
        ("perft iro 1 --max-nodes 5", "goes with --suite"),
        ("perft iro 1 --suite", "its own positions"),
        ("perft iro --suite /no/such/file", "cannot read /no/such/file"),
        ("perft iro 1 --roster any.toml", "has no roster"),
        ("perft iro 1 --fen x --setups a b", "not both"),
        ("analyse chess --moves e2e5", "ply 1: illegal move 'e2e5'"),
        ("analyse chess --fen 8/8", "FEN"),
        ("analyse chess --search minimax", "alphabeta"),
        ("setup linkit", "has no setups"),
        ("setup gryphon --check TLIGKILT:L3T3", "6"),
        ("engine --game go", "unknown game"),
        ("xboard linkit --watch", "only when you play White"),
        ("xboard gryphon --moves e2e4", "White to move"),
        ("xboard iro --tc soon", "300+3"),
    ],
)
def test_bad_input_gets_a_line_or_two(cli, arguments, cause):
    complaint = cli(*arguments.split(), status=2)
    assert cause in complaint
    assert complaint.count("\n") <= 2


def test_games(cli):
    assert [line.split()[0] for line in cli("games").splitlines()] == list(GAMES)
    assert [game["name"] for game in cli("games", "--json")["games"]] == list(GAMES)
    for name in GAMES:
        assert "FEN" in cli("games", name.upper())


@pytest.mark.parametrize("flags", ["", "--plain", "--hash 4 --threads 2"])
def test_perft(cli, flags):
    result = cli("perft", "Chess", 4, "--divide", "--json", *flags.split())
    assert (result["nodes"], result["moves"]["e2e4"], len(result["moves"])) == (197281, 13160, 20)
    assert result["seconds"] > 0


def test_perft_takes_a_position(cli):
    assert "Nodes searched: 600\n" in cli("perft", "chess", 2, "--moves", "e2e4")
    assert cli("perft", "chess", 0, "--json")["nodes"] == 1
    white, black = "RNBQKBNR", "EFOUKOFE"
    moves = cli("perft", "gryphon", 1, "--setups", white, black, "--moves", "e2e4", "--divide", "--json")["moves"]
    board = Board.from_setups("gryphon", white, black)
    board.push("e2e4")
    assert list(moves) == board.legal_moves


def test_a_suite_reports_each_wrong_count(cli, tmp_path):
    path = tmp_path / "suite.epd"
    fen = Board("chess").fen()
    path.write_text(f"# start\n{fen} ;D1 20 ;D2 401 ;D9 2439530234167\n")
    result = cli("perft", "chess", "--suite", path, "--max-nodes", 1000, "--json", status=1)
    assert (result["positions"], result["checked"]) == (1, 2)
    assert result["failures"] == [{"fen": fen, "depth": 2, "expected": 401, "got": 400}]
    assert "line 2, depth 2" in cli("perft", "chess", "--suite", path, "--max-nodes", 1000, status=1)
    assert "nothing would be checked" in cli("perft", "chess", "--suite", path, "--max-nodes", 5, status=2)


@pytest.mark.parametrize("game", GAMES)
def test_a_bare_suite_is_the_built_in_one(cli, game):
    result = cli("perft", game, "--suite", "--max-nodes", 20000, "--json")
    assert (result["checked"] > 5, result["failures"]) == (True, [])


def test_analyse(cli):
    result = cli("analyse", "chess", "--fen", MATE_IN_TWO, "--depth", 8, "--multipv", 2, "--json")
    assert (result["bestmove"], result["score"], result["pv"][0]) == ("e2e8", {"mate": 2}, "e2e8")
    assert (len(result["lines"]), result["nodes"] > 0, result["depth"] > 0) == (2, True, True)
    text = cli("analyse", "chess", "--fen", MATE_IN_TWO, "--search", "mcts", "--nodes", 20000)
    assert all(part in text for part in (MATE_IN_TWO, "mate 2", "Best move: e2e8"))


def test_analyse_a_finished_game(cli):
    arguments = "analyse", "chess", "--moves", "f2f3 e7e5 g2g4 d8h4"
    assert "0-1 by checkmate" in cli(*arguments)
    result = cli(*arguments, "--json")
    assert (result["bestmove"], result["pv"], result["score"]) == (None, [], {"mate": 0})


@pytest.mark.parametrize("game", [name for name in GAMES if find_game(name).default_setups])
def test_setup(cli, game):
    token = cli("setup", game, "--seed", 3, "--json")["setup"]
    assert cli("setup", game, "--seed", 3) == cli("setup", game, "--check", token) == f"{token}\n"


def test_bench_counts_the_same_each_time(cli):
    result = cli("bench", "linkit", "--json")
    assert [row["search"] for row in result["searches"]] == ["alphabeta", "mcts"]
    assert cli("bench", "linkit").splitlines()[-1].startswith(f"{result['nodes']} nodes ")


def test_engine():
    with EnginePipe("engine", "--game", "linkit", command=TILEFISH) as engine:
        assert engine.best("depth 2") in Board("linkit").legal_moves
        engine.send("quit")
        assert engine.exit_status() == 0


# It writes a NUL when the work's thread starts, and says where it stands if it hangs.
TELLING = """
import faulthandler, sys, threading
from tilefish.cli.main import main
faulthandler.dump_traceback_later(50, exit=True)
threading.settrace(lambda *_: sys.settrace(None) or print(end=chr(0), flush=True))
main()
"""


@pytest.mark.parametrize(
    "arguments", ["perft iro 30", "analyse iro --depth 99", "analyse iro --search mcts --movetime 600000"]
)
def test_ctrl_c_ends_deep_work_with_130(arguments):
    command, pipe = [sys.executable, "-c", TELLING, *arguments.split()], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, bufsize=0, **INTERRUPTIBLE) as process:
        try:
            while process.stdout.read(1).strip(b"\0"):
                pass
            press_ctrl_c(process)
            complaints = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    assert (process.returncode, complaints) == (130, b"")


@pytest.mark.parametrize("arguments", ["games iro", "analyse iro --depth 99"])
def test_a_closed_pipe_ends_a_command_quietly(arguments):
    with subprocess.Popen([*TILEFISH, *arguments.split()], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait(PATIENCE)) == (b"", 141)


def test_json_has_null_for_what_is_not_a_number(capsys):
    output.print_json({"elo": float("inf"), "rows": [{"error": float("nan")}, 1.5]})
    assert json.loads(capsys.readouterr().out) == {"elo": None, "rows": [{"error": None}, 1.5]}


def test_progress_without_a_terminal_is_an_occasional_line(capsys, monkeypatch):
    with output.Progress("games", 2000) as progress:
        progress.update(1)
        monkeypatch.setattr(output, "SECONDS_BETWEEN_LINES", 0)
        progress.update(1000, note="level")
    assert capsys.readouterr() == ("", "games: 1,000 of 2,000  level\n")
