"""`verify`: its flags, its JSON and its exit statuses."""

import shlex
import sys
from pathlib import Path

import pytest
from released_support import MATE_IN_ONE, MATED, ROSTER, STORED, assert_includes, heard, puppet, refused, tilefish_json

from tilefish.engine import Board

TINY = "cmd=" + shlex.quote(shlex.join([sys.executable, str(STORED / "tiny")]))


def test_a_right_engine_passes():
    line = "verify gryphon --setups RCBMKBCR RNBQKBNR --moves e2e4 --games 1 --depth 2 --seconds 200 --seed 3"
    found = tilefish_json(line, "--log=all.log", "--roster", ROSTER, puppet("right"))
    assert_includes(found, {"ok": True, "games": 1})
    assert min(found["positions"], found["nodes"]) > 0
    assert set(found["used"]) >= {"go perft", "query moves", "query fen", "query result"}
    assert max(int(line.split()[2]) for line in heard("right", "go perft")) == 2
    assert "RCBMKBCR" in Path("all.log").read_text()


def test_the_manual_s_tiny_engine_passes_both_checks():
    assert tilefish_json("verify iro --seconds 0.3 --engine", TINY)["ok"] is True
    found = tilefish_json("verify iro --protocol --engine", TINY)
    assert found["ok"] is True
    assert all(step["name"] and (step["ok"] or not step["required"]) for step in found["steps"])
    assert {step["problem"] is None for step in found["steps"] if step["ok"]} == {True}


def test_wrong_moves_are_named():
    found = tilefish_json(
        "verify chess --fen", MATE_IN_ONE.replace("R3K3", "4K2R"), puppet("a", "option.Fault=moves"), status=1
    )
    board = Board("chess", found["root_fen"])
    board.extend(found["moves"])
    moves = sorted(board.legal_moves)
    wrong = {"missing": moves[:1], "extra": ["a1a8"], "duplicates": moves[-1:]}
    assert_includes(found, {"ok": False, "kind": "moves", "fen": board.fen(), **wrong})
    assert found["message"]
    assert "hint" in found


@pytest.mark.parametrize("kind", ["fen", "result", "count", "crash", "hang"])
def test_each_other_kind_of_difference(kind):
    Path("mine.epd").write_text(f"{MATE_IN_ONE} ;D1 15\n{MATED} ;D1 0\n")
    line = f"verify chess --suite mine.epd --seconds 200 --depth 2 --timeout {2 if kind == 'hang' else 100}"
    found = tilefish_json(line, puppet("wrong", f"option.Fault={kind}"), status=1)
    assert_includes(found, {"ok": False, "kind": kind})


def test_an_engine_that_cannot_be_checked():
    refused("verify iro --engine cmd=./no-such-program")
