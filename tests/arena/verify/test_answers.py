"""verify reads what engines print, compares all of it, and says what it could not check."""

import shlex
import sys

import pytest
from arena_support import tilefish

from tilefish.arena.verify.perft_output import PerftAnswer, UnreadPerftError
from tilefish.engine import Board

ENGINE = """
import sys
from tilefish.engine import Board

settings = dict(word.split("=", 1) for word in sys.argv[1:])
game, fault = settings["game"], settings.get("fault")

def moves():
    return board.legal_moves[fault == "short" and board.ply == 2 :]

def count(move, depth):
    board.push(move)
    below = sum(count(reply, depth - 1) for reply in moves()) if depth > 1 else 1
    board.pop()
    return below

for line in sys.stdin:
    head, _, played = line.partition(" moves ")
    match head.split():
        case ["ugi" | "uci" as greeting]:
            print(greeting + "ok")
        case ["isready"]:
            print("readyok")
        case ["position", form, *words] if form == "fen" or form in settings.get("forms", ""):
            if form == "setups":
                board = Board.from_setups(game, words[0], words[0 if fault == "setups" else 1])
            else:
                board = Board(game, " ".join(words) or None)
            board.extend(played.split())
        case ["go", "perft", depth] if "total" in settings:
            counts = {move: count(move, int(depth)) for move in moves()}
            for entry in counts.items() if "branch" in settings else ():
                print(settings["branch"].format(*entry))
            print(*settings["total"].format(sum(counts.values())).split(";"), sep="\\n")
        case ["go", *_]:
            print("info depth 1 nodes 7\\nbestmove", board.legal_moves[0])
        case ["query", question] if question in settings.get("queries", ""):
            truth = board.turn == "w" if question == "p1turn" else board.result() != "*"
            lies = question == fault and board.ply == 1
            print("response", *moves() if question == "moves" else [str(truth != lies).lower()])
        case ["query", _]:
            print("response error")
    sys.stdout.flush()
"""
BRIEFLY = ["--fen=startpos", "--games=0", "--depth=2", "--seconds=100"]


@pytest.fixture
def verify(tmp_path):
    script = tmp_path / "engine.py"
    script.write_text(ENGINE)

    def run(*flags, game="chess", **settings):
        words = [script, f"game={game}", *(f"{name}={value}" for name, value in settings.items())]
        engine = shlex.join([f"cmd={sys.executable}", *(f"arg={word}" for word in words)])
        return tilefish("verify", game, "--engine", engine, "--timeout=60", *flags)

    return run


def read(text, game="chess", depth=3):
    rules = Board(game).game
    answer = PerftAnswer(depth, lambda move: move if rules.read_move(move.lower()) else None)
    for line in text.split("\n"):
        if answer.total is None:
            answer.read(line)
    answer.check()
    return answer.branches, answer.total


@pytest.mark.parametrize(("game", "move"), [("chess", "e7e8q"), ("linkit", "N@50,51"), ("linkit", "x50,51")])
@pytest.mark.parametrize(
    "form",
    [
        "{}: {}",
        "{} {}",
        "{}:{}",
        "{} - {}",
        "{} = {}",
        "{} -> {}",
        "{}, {}",
        "{} ({})",
        "{}\t{:,}",
        "{}: {} nodes",
        "12. {} {}",
        "move 12 : {} : {}",
        "move: {}  nodes: {}",
        "info string {}: {}",
    ],
)
def test_a_move_s_line_is_read(form, game, move):
    assert read(form.format(move, 1600) + "\n1600", game) == ([(move, 1600)], 1600)


@pytest.mark.parametrize(
    "total",
    [
        "8902",
        "8,902",
        "Nodes searched: 8902",
        "Nodes: 8902  Time: 3 ms",
        "Total: 8902",
        "Total nodes = 8902",
        "8902 nodes in 3 ms",
        "Test Complete : 8902 nodes visited",
        "perft(3) = 8902",
        "Perft 3: 8902",
        "info depth 3 nodes 8902 time 3",
        "info nodes 8902 nps 10",
        "Depth: 3 Nodes: 8902",
        "perft 2: 400\nperft 3: 8902",
        "Moves: 20\nDepth: 3\nTime: 12 ms\nNPS: 5\nNodes/second: 7\n1000 nodes/s\nNodes: 8902",
    ],
)
def test_a_total_is_read(total):
    assert read(f"Performance test\n\ne2e4: 8902\n\n{total}") == ([("e2e4", 8902)], 8902)


@pytest.mark.parametrize(
    ("text", "named"),
    [("e2e4 has 20 below it\nTotal: 20", "e2e4 has"), ("e2e4: 20\nI found 20 in all", "I found"), ("e2e4: 20", "e2e4")],
)
def test_a_line_that_is_not_understood_is_named(text, named):
    with pytest.raises(UnreadPerftError, match=named):
        read(text)


@pytest.mark.parametrize(
    "forms",
    [
        {"branch": "{} - {}", "total": "{}"},
        {"branch": "{}: {}", "total": "Nodes searched: {0};info nodes {0};bestmove e2e4"},
        {"total": "{}"},
    ],
)
def test_common_forms_of_perft_pass_and_show_a_fault(verify, forms):
    found = verify(BRIEFLY, "--json", **forms).json
    assert (found["ok"], found["nodes"], found["used"]) == (True, 400, ["go perft"])
    assert ("moves" in [gap["what"] for gap in found["unchecked"]]) == ("branch" not in forms)
    found = verify(BRIEFLY, "--depth=3", "--json", fault="short", **forms).json
    assert (found["kind"], len(found["moves"])) == ("moves" if "branch" in forms else "count", 2)


@pytest.mark.parametrize("queries", ["", "moves"])
@pytest.mark.parametrize(
    ("branch", "total", "named"),
    [
        ("{} gives {}", "Total: {}", " gives 1'"),
        ("{0[0]}{0[1]}x{0[2]}{0[3]}: {1}", "{}", "names no move"),
        ("{}: {}", "That makes {};bestmove e2e4", "'That makes 20'"),
    ],
)
def test_another_form_of_perft_is_refused_with_its_line(verify, branch, total, named, queries):
    result = verify(BRIEFLY, branch=branch, total=total, queries=queries)
    assert result.status == 2
    assert named in result.err


@pytest.mark.parametrize(("question", "kind"), [("p1turn", "turn"), ("gameover", "result")])
def test_each_query_is_compared(verify, question, kind):
    found = verify(BRIEFLY, "--json", queries="moves p1turn gameover", fault=question).json
    assert (found["kind"], len(found["moves"])) == (kind, 1)
    assert f"query {question}" in found["message"]


def test_what_was_not_checked_is_named(verify):
    result = verify("--seconds=0.001", game="iro", queries="moves p1turn")
    unchecked = ["go perft", "query fen", "query result", "query gameover", "position startpos", "position setups"]
    lines = result.out.partition("Not checked:\n")[2].splitlines()
    assert result.status == 0
    assert [line.strip().split("  ")[0] for line in lines] == [*unchecked, "rule cases"]
    assert "no win or draw was compared" in lines[2]
    assert "not reached" in lines[-1]


def test_setups_are_compared_if_the_engine_takes_them(verify):
    settings = {"game": "sitrang", "queries": "moves", "forms": "startpos setups"}
    assert "position" not in verify("--seconds=0.001", **settings).out.partition("Not checked")[2]
    assert "'position setups " in verify("--seconds=0.001", "--json", fault="setups", **settings).json["hint"]


def test_every_rule_case_is_played_unless_seconds_are_given(verify, monkeypatch):
    monkeypatch.setattr("tilefish.arena.verify.rules_check.USUAL_SECONDS", 0.001)
    found = verify("--json", queries="moves").json
    assert found["ok"]
    assert found["cases"] > 100
    assert "rule cases" not in [gap["what"] for gap in found["unchecked"]]
