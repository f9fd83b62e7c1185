import re
import shlex
import sys
from pathlib import Path

import pytest
from arena_support import match, tilefish, unruly

from tilefish.engine import GAMES, Board

ONLY_PERFT = "unanswered=moves fen result"
ONLY_MOVES = ["no-perft", "unanswered=fen result"]


@pytest.fixture(autouse=True)
def patience_for_a_busy_machine(monkeypatch):
    monkeypatch.setattr("tilefish.arena.verify.protocol_check.LATENESS", 10)


def verify(game, *faults, flags=()):
    """With time enough for the busiest machine, since a fault ends the check."""
    result = tilefish(
        "verify", game, unruly("x", *faults, words="proto=ugi"), "--seconds=100", "--timeout=60", "--json", [*flags]
    )
    assert (result.status, result.json["ok"]) == (1, False)
    board = Board(game, result.json["root_fen"])
    board.extend(result.json["moves"])
    assert board.fen() == result.json["fen"]
    return result.json, board


@pytest.mark.parametrize("abilities", [[ONLY_PERFT], ONLY_MOVES], ids=["perft", "moves"])
@pytest.mark.parametrize(
    ("fault", "key"), [("missing-move", "missing"), ("extra-move=a1a1", "extra"), ("repeated-move", "duplicates")]
)
def test_a_wrong_list_of_moves_is_found(abilities, fault, key):
    found, board = verify("iro", fault, *abilities)
    wrong = ["a1a1"] if key == "extra" else [min(board.legal_moves)]
    assert {name: found[name] for name in ("missing", "extra", "duplicates") if found[name]} == {key: wrong}


@pytest.mark.parametrize(
    ("branch", "total"), [("{} : {:,}", "Nodes searched: {:,}"), ("{} {}", "Nodes: {}  Time: 3 ms")]
)
def test_counts_are_read_as_engines_print_them(branch, total):
    engine = unruly("x", ONLY_PERFT, f"branch={branch}", f"total={total}")
    flags = ["--fen=startpos", "--games=0", "--depth=2", "--seconds=100", "--timeout=60", "--json"]
    found, moves = tilefish("verify", "iro", engine, flags).json, len(Board("iro").legal_moves)
    assert (found["ok"], found["positions"], found["nodes"]) == (True, 1 + moves, Board("iro").perft(2))


def test_flags_that_a_protocol_check_would_ignore_are_refused():
    result = tilefish("verify", "iro", unruly("x"), "--protocol", "--suite=mine.epd")
    assert (result.status, result.err) == (2, "error: --suite does not go with --protocol\n")


def test_a_count_is_followed_down_to_one_position():
    found, board = verify("linkit", "missing-move", ONLY_PERFT, flags=["--games", "0", "--fen", Board("linkit").fen()])
    assert (board.ply, found["missing"]) == (2, [min(board.legal_moves)])


@pytest.mark.parametrize(("abilities", "kind"), [([], "fen"), ([ONLY_PERFT], "moves"), (ONLY_MOVES, "moves")])
def test_a_wrong_make_move_is_found_and_named(abilities, kind):
    found, _ = verify("chess", "wrong-make", *abilities)
    assert found["rule"].startswith("A pawn")
    assert found["kind"] == kind
    assert re.search(r"how it plays \w{4}q$", found["hint"])


@pytest.mark.parametrize("game", ["iro", "sitrang", "chess"])
@pytest.mark.parametrize(("fault", "reason"), [("missed-draw", "repetition"), ("missed-clock", "100 plies")])
def test_a_missed_draw_is_found(game, fault, reason):
    """In Iro the random games must find it, and elsewhere the rule cases do."""
    found, board = verify(game, fault, "no-perft", flags=["--fen=startpos"] * (game == "iro"))
    assert (found["kind"], board.result()) == ("result", "1/2-1/2")
    assert reason in found["message"]


def test_a_count_that_no_position_explains():
    found, _ = verify("linkit", "bad-count", flags=["--fen", Board("linkit").fen()])
    assert found["kind"] == "count"
    assert "'go perft 3' counts" in found["message"]


def test_a_difference_is_shown_with_its_board():
    result = tilefish("verify", "chess", unruly("x", "missing-move", words="proto=ugi"), "--moves", "e2e4 e7e5")
    assert re.search(r"a +b +c +d +e +f +g +h", result.out)
    assert re.search(r"Moves +e2e4 e7e5\nFEN +rnbqkbnr/pppp1ppp.*\nMissing +a2a3\n", result.out)


def test_an_engine_that_shows_no_moves_is_refused():
    result = tilefish("verify", "iro", unruly("x", "no-perft", ONLY_PERFT))
    assert result.status == 2
    assert "neither 'go perft 1' nor 'query moves'" in result.err


def test_a_crash_is_reported_with_its_position():
    found, board = verify("chess", "no-perft", "dies-at-ply=3")
    assert (found["kind"], board.ply) == ("crash", 3)


@pytest.mark.parametrize("game", GAMES)
def test_our_own_engine_has_sound_rules(game):
    result = tilefish("verify", game, "--engine", "", "--seconds", 0.3, "--json")
    assert (result.status, result.json["ok"], len(result.json["used"])) == (0, True, 6)


@pytest.mark.parametrize("game", ["linkit", "chess"])
def test_our_own_engine_passes_the_protocol_checks(game):
    steps = tilefish("verify", game, "--engine", "", "--protocol", "--json").json["steps"]
    assert [step for step in steps if not step["ok"]] == []


def test_stockfish_agrees_with_us(system_program):
    engine = ["--engine", f"cmd={system_program('stockfish')}"]
    result = tilefish("verify", "chess", engine, "--seconds", 1, "--json")
    assert (result.json["ok"], result.json["used"]) == (True, ["go perft"])
    assert match(engine, "--nodes", 50, game="chess").json["terminations"] == {"rules": 2}


@pytest.mark.parametrize(
    ("fault", "failed"),
    [
        ("impatient", ["holds go infinite until stop, and answers isready meanwhile"]),
        ("score=cp ten", ["writes info lines that can be read"]),
        ("dies-at-new-game", ["starts a new game"]),
        ("dies-at-start", ["greets, takes its options and answers isready"]),
    ],
)
def test_a_protocol_fault_fails_its_own_step(fault, failed):
    result = tilefish("verify", "linkit", unruly("x", fault), "--protocol", "--json")
    assert result.status == 1
    assert [step["name"] for step in result.json["steps"] if not step["ok"]] == failed


def test_the_manuals_tiny_engine(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "verify.md").read_text()
    (tmp_path / "tiny.py").write_text(re.search(r"```python\n(.*?)```", manual, re.S)[1])
    engine = ["--engine", shlex.join([f"cmd={sys.executable}", f"arg={tmp_path / 'tiny.py'}"])]
    assert tilefish("verify", "iro", engine, "--seconds", 0.3).status == 0
    assert tilefish("verify", "iro", engine, "--protocol").status == 0
    assert match(engine, "--nodes", 10, game="iro").json["terminations"] == {"rules": 2}
