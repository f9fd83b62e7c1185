"""`match`, `tournament` and `balance`: their flags, the words for engines, `--config`, and what they write."""

import csv
import json
import re
import shlex
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest
from released_support import (
    CHESS,
    CORSAIRS,
    HERE,
    ROSTER,
    assert_includes,
    heard,
    is_score,
    journal,
    puppet,
    refused,
    tilefish,
    tilefish_json,
)

from tilefish.engine import Board

RUN_KEYS = {"games", "distinct_games", "terminations", "players", "crosstable"}
PAIR_KEYS = {"pentanomial", "score", "score_error", "elo", "elo_error", "nelo", "nelo_error", "los"}
AHEAD, BEHIND = "option.'Own Score'=600", "option.'Own Score'=-600"


@pytest.fixture(autouse=True)
def book(_in_an_empty_folder):
    Path("start.epd").write_text(CHESS + "\n")


def assert_was_given(name, **limits):
    """Some `go` had these limits and no others."""
    given = [dict(re.findall(r"(\w+) (\d+)", line)) for line in heard(name, "go ")]
    assert {word: str(value) for word, value in limits.items()} in given


def starts_heard(name):
    return [json.loads(line.removeprefix("started ")) for line in heard(name, "started ")]


def test_a_match_of_tilefish_s_searches_and_its_folder():
    line = "match linkit --games 3 --nodes 100 --random-plies 3 --seed 2 --concurrency 2 --out run --log all.log"
    found = tilefish_json(line)
    assert found.keys() >= RUN_KEYS | PAIR_KEYS
    assert (found["games"], found["terminations"]["rules"], sum(found["pentanomial"])) == (4, 4, 2)
    assert [player["name"] for player in found["players"]] == ["alphabeta", "mcts"]
    games = journal("run")
    assert [(game["number"], game["white"], game["black"]) for game in games[:2]] == [
        (1, "alphabeta", "mcts"),
        (2, "mcts", "alphabeta"),
    ]
    for game in games:
        board = Board("linkit", game["fen"])
        board.extend(game["moves"])
        assert (game["result"], game["termination"]) == (board.result(), "rules")
        assert game["reason"]
        assert game["started"] > 10**9
        assert any(score and is_score(score) and depth and seconds >= 0 for score, depth, seconds, *_ in game["notes"])
    wins = sum(game["result"] == ("1-0" if game["white"] == "alphabeta" else "0-1") for game in games)
    record = {"wins": wins, "draws": 0, "losses": 4 - wins}
    assert_includes(found["players"][0], record)
    assert_includes(found["crosstable"][0], [None, record])
    assert found["players"][0].keys() >= {"rating", "rating_error"}
    assert found["score"] == wins / 4
    run = json.loads(Path("run/run.json").read_text())
    assert run.keys() >= {"version", "settings", "files"}
    pgn = Path("run/games.pgn").read_text(encoding="utf-8")
    assert len(re.findall(r'^\[Variant "linkit"\]', pgn, re.MULTILINE | re.IGNORECASE)) == 4
    assert re.search(r"\{[+-]?\d+\.\d\d/\d+ \d+\.\d+s\}", pgn)
    assert len(Path("run/openings.epd").read_text().splitlines()) >= 2
    assert len(list(csv.reader(Path("run/standings.csv").read_text(encoding="utf-8").splitlines()))) == 3
    assert "alphabeta" in Path("run/report.html").read_text(encoding="utf-8")
    assert "bestmove" in Path("all.log").read_text()


def test_one_engine_alone_plays_tilefish():
    line = "match gryphon --games 2 --movetime 30000 --depth 1 --max-plies 2 --setup-mode random --roster"
    said = tilefish(line, ROSTER, puppet("lone")).stdout
    assert_was_given("lone", movetime=30_000, depth=1)
    assert "lone" in said
    assert "Tilefish" in said


def test_the_words_for_engines():
    Path("home").mkdir()
    first = puppet("first", "dir=home args='a b' arg='c d' proto=ugi tc=40/1:30+2 timemargin=9000 restart=on")
    second = puppet("second", "st=20 depth=4 option.'Own Score'=7")
    line = "match chess --book start.epd --games 4 --max-plies 2 --each \"nodes=9 depth=2 option.'Own Score'=1\""
    assert tilefish_json(line, first, second)["terminations"]["adjudication"] == 4
    assert len(starts_heard("first")) >= 4 > len(starts_heard("second"))
    assert_includes(starts_heard("first")[0], {"folder": str(Path("home").resolve()), "arguments": ["a", "b", "c d"]})
    assert {"ugi", "uginewgame", "setoption name Own Score value 1", "quit"} <= set(heard("first"))
    assert {"uci", "ucinewgame", "setoption name Own Score value 7"} <= set(heard("second"))
    assert_was_given("first", p1time=90_000, p2time=90_000, p1inc=2000, p2inc=2000, movestogo=40, nodes=9, depth=2)
    assert_was_given("second", movetime=20_000, nodes=9, depth=4)
    assert f"position fen {CHESS} moves a2a3" in heard("second")
    assert len(set(heard("second", "setoption name Seed"))) > 1


def test_the_flags_for_limits_and_a_pgn_book():
    Path("book.pgn").write_text('[Result "*"]\n\n1. e4 e5 2. Nf3 Nc6 *\n')
    line = "match chess --book book.pgn --book-plies 2 --games 2 --max-plies 2 --tc 60+1 --time-margin 5000 --depth 3"
    tilefish(f"{line} --out run", puppet("clock"), puppet("free", "tc=inf"))
    assert_was_given("clock", wtime=60_000, btime=60_000, winc=1000, binc=1000, depth=3)
    assert_was_given("free", depth=3)
    assert [game["moves"] for game in journal("run")] == [["e2e4", "e7e5", "a2a3", "a7a5"]] * 2
    assert re.search(r"1\. e4 .*e5 .*2\. a3 \{\+0\.00/3 ", Path("run/games.pgn").read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("flags", "first", "second", "results", "plies"),
    [
        ("--win-score 500 --win-plies 4", AHEAD, BEHIND, ["1-0", "0-1"], 4),
        ("--draw-score 5 --draw-plies 2 --draw-after 3", "", "", ["1/2-1/2"] * 2, 5),
        ("--win-score 500 --win-plies 2 --max-plies 3", AHEAD, AHEAD, ["1/2-1/2"] * 2, 3),
    ],
)
def test_adjudication(flags, first, second, results, plies):
    line = f"match chess --book start.epd --games 2 --nodes 1 --out run {flags}"
    tilefish(line, puppet("first", first), puppet("second", second))
    found = [(game["result"], game["termination"], len(game["moves"])) for game in journal("run")]
    assert found == [(result, "adjudication", plies) for result in results]


def test_an_sprt_that_accepts_h1_exits_with_0_and_any_other_with_1():
    flags = "--book start.epd --book-plies 0 --depth 1 --win-score 500 --win-plies 2 --time-margin 9 --timeout 90"
    flags += " --sprt 0,100 --sprt-model logistic --alpha 0.1 --beta 0.2 --games 400"
    won = tilefish_json(f"match chess {flags}", puppet("new", AHEAD), puppet("old", BEHIND))
    lost = tilefish_json(f"tournament chess {flags}", puppet("new", BEHIND), puppet("old", AHEAD), status=1)
    assert (won["verdict"], lost["verdict"]) == ("H1", "H0")
    assert lost["llr"] < 0 < won["llr"]
    assert (won["games"] < 400, won["score"], won["elo"]) == (True, 1, None)


def test_a_gauntlet_of_engines_that_forfeit():
    faults = {
        "illegal": "option.Fault=illegal",
        "crash": "option.Fault=crash",
        "time": "option.Fault=hang movetime=100 timemargin=400",
    }
    line = "tournament chess --format gauntlet --book start.epd --games 2 --movetime 60000 --concurrency 2 --out run"
    found = tilefish_json(line, puppet("sound"), *(puppet(name, words) for name, words in faults.items()))
    assert_includes(found["terminations"], dict.fromkeys(faults, 2))
    assert [(player["name"], player["losses"]) for player in found["players"]] == [
        ("sound", 0),
        *((name, 2) for name in faults),
    ]
    assert all({game["white"], game["black"]} == {"sound", game["termination"]} for game in journal("run"))


def test_an_engine_that_is_silent_without_a_clock_hangs():
    line = "match chess --book start.epd --games 2 --timeout 1 --concurrency 2"
    found = tilefish_json(line, puppet("sound", "movetime=60000"), puppet("silent", "option.Fault=hang nodes=1"))
    assert (found["terminations"]["hang"], found["score"]) == (2, 1)


@pytest.mark.parametrize("words", ["cmd=./no-such-program", "option.Nonsense=1"])
def test_an_engine_that_cannot_start_is_bad_input(words):
    refused("match chess --games 2 --nodes 1 --engine", words)


def test_a_round_robin_with_the_engines_setups_and_a_roster():
    line = "tournament gryphon --setup-mode engines --games 2 --tc 600 --max-plies 2 --out run --log all.log --roster"
    asked, fixed = puppet("asked", "option.Setup=RCBMKBCR:M2"), puppet("twin", "setup=RNBQKBNR")
    found = tilefish_json(line, ROSTER, asked, fixed, puppet("twin", "setup=random"))
    assert found.keys() >= RUN_KEYS
    assert [player["name"] for player in found["players"]] == ["asked", "twin", "twin (2)"]
    games = journal("run")
    assert Counter(game["white"] for game in games) == {"asked": 2, "twin": 2, "twin (2)": 2}
    assert games[0]["setups"] == ["RCBMKBCR:M2", "RNBQKBNR"]
    assert all(game["fen"] == Board.from_setups("gryphon", *game["setups"], roster=ROSTER).fen() for game in games)
    assert {line.split()[2] for line in heard("asked", "go setup")} == {"p1", "p2"}
    assert not heard("twin", "go setup")
    assert "go setup p1 movetime 30000" in Path("all.log").read_text()
    assert heard("asked", "setoption name Roster")[0].endswith(ROSTER.name)


def write_config(**settings):
    """The settings and two puppets, in a folder that paths do not start from."""
    command = [sys.executable, str(HERE / "released_puppet.py")]
    lines = [f"{key.replace('_', '-')} = {json.dumps(value)}" for key, value in settings.items()]
    for name, score in (("new", 600), ("old", -600)):
        lines += ["[[engine]]", f'name = "{name}"', f"cmd = {json.dumps(shlex.join(command))}", f'arg = "{name}.log"']
        lines += [f'option."Own Score" = {score}']
    Path("settings").mkdir()
    Path("settings/run.toml").write_text("\n".join(lines))


def test_a_config_with_a_book_a_clock_and_an_sprt():
    Path("book.pgn").write_text('[Result "*"]\n\n1. e4 e5 2. Nf3 Nc6 *\n')
    limits = {"tc": "60+1", "nodes": 5, "depth": 6, "time_margin": 900, "timeout": 90}
    sprt = {"sprt": [0, 10], "sprt_model": "logistic", "alpha": 0.01, "beta": 0.02}
    files = {"book": "book.pgn", "book_plies": 1, "out": "run", "log": "all.log", "json": True}
    write_config(game="chess", games=8, each="proto=ugi", win_score=500, win_plies=2, **limits, **sprt, **files)
    found = json.loads(tilefish("match chess --config settings/run.toml --games 2 --depth 7", status=1).stdout)
    assert_includes(found, {"games": 2, "score": 1.0, "verdict": None})
    assert_was_given("old", p1time=60_000, p2time=60_000, p1inc=1000, p2inc=1000, nodes=5, depth=7)
    assert [game["moves"] for game in journal("run")] == [["e2e4", "a7a5", "a2a3"]] * 2
    assert "bestmove" in Path("all.log").read_text()
    same = "--time-margin 900 --timeout 90 --sprt 0,10 --sprt-model logistic --alpha 0.01 --beta 0.02"
    # A run refuses any change, so it carries on only if the file meant what these flags do.
    assert tilefish_json(f"match chess --config settings/run.toml --games 4 --depth 7 {same}", status=1)["games"] == 4


def test_a_config_with_generated_openings():
    shutil.copy(ROSTER, ".")
    openings = {"roster": ROSTER.name, "setup_mode": "random", "random_plies": 2, "seed": 11}
    draws = {"draw_score": 700, "draw_plies": 2, "draw_after": 1, "max_plies": 9}
    write_config(format="gauntlet", games=4, movetime=40_000, nodes=1, concurrency=2, out="run", **openings, **draws)
    assert tilefish_json("tournament gryphon --config settings/run.toml")["players"][0]["draws"] == 4
    assert_was_given("new", movetime=40_000, nodes=1)
    games = journal("run")
    assert [len(game["notes"]) for game in games] == [3] * 4
    assert {Board("gryphon", game["fen"], roster=ROSTER).fen() for game in games} != {CORSAIRS}
    same = "--format gauntlet --setup-mode random --random-plies 2 --seed 11 --max-plies 9"
    same += " --draw-score 700 --draw-plies 2 --draw-after 1"
    assert tilefish_json(f"tournament gryphon --config settings/run.toml --games 6 {same}")["games"] == 6


def test_balance():
    line = "balance gryphon --side Corsairs --side RNBQKBNR --side random --side chosen --games 2 --random-plies 2"
    line += " --nodes 7 --depth 2 --tc 60 --time-margin 900 --timeout 90 --seed 1 --concurrency 2 --out run --log a.log"
    found = tilefish_json(line, "--roster", ROSTER, puppet("both", "option.Setup=RCBQKBCR"))
    sides = [("Corsairs", "RCBMKBCR"), ("RNBQKBNR", "RNBQKBNR"), ("random", "random"), ("chosen", "chosen")]
    assert [(side["name"], side["setup"]) for side in found["sides"]] == sides
    assert sum(side["score"] for side in found["sides"]) == pytest.approx(2)
    assert all("error" in side for side in found["sides"])
    assert found["table"][0][0] is None
    assert found["table"][0][1] + found["table"][1][0] == pytest.approx(1)
    games = journal("run")
    results = Counter(game["result"] for game in games)
    first_player = (results["1-0"] + results["1/2-1/2"] / 2) / 12
    assert_includes(found, {"games": 12, "draws": results["1/2-1/2"] / 12, "first_player": first_player})
    assert found["plies"] == pytest.approx(sum(len(game["moves"]) for game in games) / 12)
    assert "first_player_error" in found
    assert [line for line in heard("both", "go p1time") if " nodes 7" in line and " depth 2" in line]
    assert "bestmove" in Path("a.log").read_text()


def test_balance_of_a_game_without_setups():
    assert_includes(tilefish_json("balance linkit --games 2 --movetime 9000 --nodes 20"), {"games": 2, "sides": []})


def test_games_on_a_cluster(python_package):
    distributed = python_package("distributed")
    here = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, processes=True, **here) as cluster:
        Path("cluster.toml").write_text(f'scheduler = "{cluster.scheduler_address}"')
        line = "match chess --book start.epd --games 2 --nodes 1 --max-plies 2 --out run --config cluster.toml"
        where = f"--scheduler={cluster.scheduler_address}"
        assert tilefish_json(line, where, puppet("one"), puppet("other"), MARK="client")["games"] == 2
    assert [game["moves"] for game in journal("run")] == [["a2a3", "a7a5"]] * 2
    assert not [start for start in starts_heard("one") if start["mark"]], "an engine was started by the client"
