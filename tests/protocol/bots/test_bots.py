"""A Python function as an engine, in real processes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from engine_pipe import ERROR, EnginePipe

from tilefish.arena import match
from tilefish.engine import Board, InputError
from tilefish.protocol import serve_bot

SIMPLEST = "def choose(board, seconds):\n    return board.legal_moves[0]\n"
TALKATIVE = """
import os, random, sys
from tilefish.engine import Score, search
from tilefish.protocol import serve_bot

def choose(board, seconds, depth=2, greed=0.5, style="Calm", wild=False, *, cache=None):
    print("bestmove from print")
    os.system("echo bestmove from a child")
    assert sys.stdin.read() == ""
    print((round(seconds, 3), depth, greed, style, wild), file=open("heard", "w"))
    move = random.choice(board.legal_moves)
    board.push(move)
    return {"Calm": move, "scored": (move, 12.4), "mate": (move, Score(mate=3))}.get(style) or search(board.copy())

if __name__ == "__main__":
    serve_bot(choose, name="Mine", author="Me", game="chess")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def talkative():
    Path("mine.py").write_text(TALKATIVE)
    engine = EnginePipe(command=[sys.executable, "mine.py"])
    yield engine
    engine.send("quit")
    assert engine.exit_status() == 0
    engine.process.__exit__(None, None, None)


def heard():
    return eval(Path("heard").read_text())


def tilefish(*arguments):
    return subprocess.run([sys.executable, "-m", "tilefish.cli", *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(("game", "words"), [("linkit", "bot=mine.py"), ("chess", f"cmd='{sys.executable} mine.py'")])
def test_it_passes_verify(game, words):
    serving = "if __name__ == '__main__':\n    from tilefish.protocol import serve_bot\n    serve_bot(choose)\n"
    Path("mine.py").write_text(SIMPLEST + serving)
    steps = json.loads(tilefish("verify", game, "--engine", words, "--protocol", "--json").stdout)["steps"]
    assert len(steps) > 10
    assert [step for step in steps if not step["ok"]] == []


def test_its_parameters_are_options_and_what_it_prints_is_kept_apart(talkative):
    greeting = talkative.sync("ugi")
    assert greeting[-8:] == [
        "option name Move Overhead type spin default 10 min 0 max 5000",
        "option name Seed type spin default 0 min 0 max 2147483647",
        "option name Roster type string default <empty>",
        "option name depth type spin default 2 min -2147483647 max 2147483647",
        "option name greed type string default 0.5",
        "option name style type string default Calm",
        "option name wild type check default false",
        "ugiok",
    ]
    assert {"id name Mine", "id author Me"} <= set(greeting)
    assert len(talkative.go("depth 1")) == 1
    assert heard() == (0.1, 2, 0.5, "Calm", False)
    assert talkative.query("fen") == Board("chess").fen()
    settings = {"Depth": "-3", "greed": "1e-2", "style": "scored", "wild": "True"}
    assert talkative.sync(*(f"setoption name {name} value {value}" for name, value in settings.items())) == []
    info, bestmove = talkative.go("movetime 2000")
    assert heard() == (2.0, -3, 0.01, "scored", True)
    assert (info.split()[:6], info.split()[-1]) == (["info", "depth", "1", "score", "cp", "12"], bestmove.split()[1])
    for command in ("setoption name greed value much", "setoption name Hash value 1", "bench", "xboard"):
        assert talkative.sync(command)[0].startswith(ERROR)


def test_its_share_of_a_clock_its_seed_and_the_edges_of_go(talkative):
    talkative.go("wtime 60000 btime 1")
    assert 1 < heard()[0] < 4
    assert len({(talkative.sync("setoption name Seed value 5") or talkative.best("depth 1")) for _ in range(4)}) == 1
    assert talkative.best("searchmoves h2h3 depth 1") == "h2h3"
    talkative.send("position startpos moves f2f3 e7e5 g2g4 d8h4")
    assert talkative.best("depth 1") == "0000"


def test_a_match_with_a_bot_that_chooses_setups_can_be_carried_on_until_its_file_changes():
    Path("my bots").mkdir()
    Path("my bots/sets.py").write_text("def choose_setup(game, turn, seconds):\n    return 'ANSWKSNA'\n")
    bot = Path("my bots/mine.py")
    text = "from sets import choose_setup\nprint('bestsetup from the top', flush=True)\n" + SIMPLEST
    bot.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    flags = {"setup_mode": "engines", "out": "run", "depth": 1, "random_plies": 2}
    played, engines = [], ["bot='my bots/mine.py:choose'", "setup=RNBQKBNR"]
    assert match("gryphon", engines, games=2, on_game=played.append, **flags).players[0].name == "mine.py:choose"
    assert played[0].tags["WhiteSetup"] == played[1].tags["BlackSetup"] == "ANSWKSNA"
    assert match("gryphon", engines, games=4, **flags).terminations == {"rules": 4}
    bot.write_text(SIMPLEST)
    with pytest.raises(InputError, match=r"mine\.py' of engine 'mine\.py:choose' has changed"):
        match("gryphon", engines, games=6, **flags)


@pytest.mark.parametrize(
    ("body", "termination", "shown"),
    [
        ("return {}['key']", "crash", ['mine.py", line 2, in choose', "KeyError: 'key'"]),
        ("return None", "crash", ["the move that a bot returns must be a str, not None"]),
        ("return 'e2e4\\nquit'", "crash", ["must be one word"]),
        ("return board.legal_moves[0], float('nan')", "crash", ["not NaN"]),
        ("return 'a1a1'", "illegal", ["played the illegal move 'a1a1'"]),
    ],
)
def test_a_fault_loses_the_game_and_is_shown(body, termination, shown):
    Path("mine.py").write_text(f"def choose(board, seconds):\n    {body}\n")
    with pytest.warns(UserWarning, match="game [12], ") as warnings:
        found = match("chess", ["bot=mine.py"], games=2, nodes=1)
    assert (found.players[0].losses, found.terminations) == (2, {termination: 2})
    assert all(text in str(warnings[0].message) for text in shown)
    assert "session.py" not in str(warnings[0].message)


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (SIMPLEST, "bot=yours.py", "the bot's file 'yours.py' is not in the current folder"),
        (SIMPLEST, "bot=mine.py:chose", "no function 'chose'; did you mean 'choose'?"),
        (SIMPLEST, "bot=mine.py cmd=sh", "a bot takes neither cmd nor args"),
        ("def choose(board):\n    pass", "bot=mine.py", "must take (board, seconds)"),
        ("def choose(:", "bot=mine.py", "SyntaxError"),
    ],
)
def test_a_bot_that_cannot_start_is_refused(text, words, message):
    Path("mine.py").write_text(text)
    with pytest.raises(InputError) as refusal:
        match("iro", [words], games=2, nodes=1)
    assert message in str(refusal.value)


def test_serve_bot_checks_its_arguments_first():
    with pytest.raises(InputError, match="cannot be called 'seed'"):
        serve_bot(lambda board, seconds, seed=1: "")
    with pytest.raises(TypeError, match="choose must be a function"):
        serve_bot("choose")
