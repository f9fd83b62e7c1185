import csv
import json
import os
import re
import subprocess
from collections import Counter
from contextlib import suppress

import pytest
from arena_support import TILEFISH, flat, heard, journal, match, tilefish, unruly
from systems import not_on_windows

from tilefish.arena.play.adjudication import Adjudicator
from tilefish.arena.settings import Adjudication
from tilefish.engine import GAMES, Board, Score

NODES = ["--nodes", "1"]


def opening_of(game):
    board = Board("linkit", game["fen"])
    board.extend(game["moves"][: len(game["moves"]) - len(game["notes"])])
    return board.fen()


@pytest.mark.parametrize("game", GAMES)
def test_alphabeta_plays_mcts_in_every_game(tmp_path, game):
    result = match("--nodes", 30, "--setup-mode", "random", "--out", tmp_path, game=game)
    assert [player["name"] for player in result.json["players"]] == ["alphabeta", "mcts"]
    assert result.json["terminations"] == {"rules": 2}
    first, second = journal(tmp_path)
    assert (first["white"], first["black"], first["fen"]) == (second["black"], second["white"], second["fen"])
    for record in (first, second):
        board = Board(game, record["fen"])
        board.extend(record["moves"])
        assert board.result() == record["result"]


def test_pairs_are_counted_as_pairs_when_games_finish_out_of_order(tmp_path):
    players = unruly("a", "sleep=0.004", "sleeps-as=w") + unruly("b")
    result = match(players, NODES, "--concurrency", 3, "--out", tmp_path, games=12)
    written = [json.loads(line)["number"] for line in (tmp_path / "games.jsonl").read_text().splitlines()]
    assert written != sorted(written)
    wins = [(game["result"] == "1-0") == (game["white"] == "a") for game in journal(tmp_path)]
    pairs = Counter(2 * (first + second) for first, second in zip(wins[::2], wins[1::2], strict=True))
    assert result.json["pentanomial"] == [pairs[points] for points in range(5)]
    assert tilefish("stats", tmp_path, "--json").json == result.json
    assert tilefish("stats", tmp_path / "games.pgn", "--json").json == result.json


@pytest.mark.parametrize(("format", "pairings"), [("round-robin", ["ab", "ac", "bc"]), ("gauntlet", ["ab", "ac"])])
def test_every_pairing_gets_the_same_openings(tmp_path, format, pairings):
    players = unruly("a") + unruly("b") + unruly("c", "illegal=x")
    result = tilefish(
        "tournament", "linkit", players, NODES, "--format", format, "--games", 4, "--out", tmp_path, "--json"
    )
    openings = (tmp_path / "openings.epd").read_text().splitlines()
    assert len(set(openings)) == 2
    expected = [(names, fen) for fen in openings for pairing in pairings for names in (pairing, pairing[::-1])]
    assert [(game["white"] + game["black"], opening_of(game)) for game in journal(tmp_path)] == expected
    assert [game["round"] for game in journal(tmp_path)] == [1] * 2 * len(pairings) + [2] * 2 * len(pairings)
    assert result.json["crosstable"][0][2] == {"wins": 4, "draws": 0, "losses": 0}
    assert "elo" not in result.json
    with open(tmp_path / "standings.csv", newline="") as file:
        assert [row["name"] for row in csv.DictReader(file)][-1] == "c"
    assert re.search(r"3  c +0 +0 +-\d+\.\d ± \d", tilefish("stats", tmp_path).out)


def test_setups_are_chosen_behind_a_screen(tmp_path):
    log = tmp_path / "log"
    players = unruly("a", f"log={log}") + unruly("b", f"log={log}")
    match(players, NODES, "--setup-mode", "engines", "--max-plies", 1, "--out", tmp_path / "run", game="iro")
    asked = [line.split()[:3] for _, line in heard(log) if line.startswith(("go setup", "position"))]
    assert [words[2] if words[0] == "go" else words[0] for words in asked] == ["p1", "p2", "position"] * 2
    games = journal(tmp_path / "run")
    assert len({setup for game in games for setup in game["setups"]}) == 4
    assert all(game["fen"] == Board.from_setups("iro", *game["setups"]).fen() for game in games)


def test_an_infinite_clock_is_no_clock(tmp_path):
    players = [unruly("a", words="tc=inf nodes=7"), unruly("b", words="st=5 tc=inf")]
    assert match(*players, "--tc=9", "--max-plies=1", "--out", tmp_path).status == 0
    engines = json.loads((tmp_path / "run.json").read_text())["settings"]["engines"]
    assert [(each["tc"], each["movetime"], each["nodes"]) for each in engines] == [(None, None, 7), (None, 5000, None)]


def test_a_name_that_the_terminal_cannot_show_is_escaped():
    arguments = flat(["match", "linkit", unruly("\u68cb"), unruly("b"), "--games=2", "--max-plies=1", "--nodes=1"])
    shown = subprocess.check_output([*TILEFISH, *arguments], env=os.environ | {"PYTHONIOENCODING": "latin-1"})
    assert shown.startswith(b"\\u68cb against b")


def test_repeated_games_are_warned_of():
    result = match(unruly("a", "seedless"), unruly("b", "seedless"), NODES, "--random-plies", 0, games=6)
    assert (result.json["games"], result.json["distinct_games"]) == (6, 2)
    assert "error bars are too narrow" in result.err
    assert "too narrow" not in match(unruly("a"), unruly("b"), NODES, games=6).err


def test_engines_with_one_name_are_told_apart():
    result = tilefish("tournament", "linkit", unruly("x") * 2, unruly("x (2)"), "--games=2", "--max-plies=1", "--json")
    assert [player["name"] for player in result.json["players"]] == ["x", "x (3)", "x (2)"]


@pytest.mark.parametrize(
    ("order", "games", "verdict", "status"), [(1, [], "H1", 0), (-1, [], "H0", 1), (1, ["--games", "2"], None, 1)]
)
def test_the_sprt_stops_the_match(tmp_path, order, games, verdict, status):
    players = [unruly("good"), unruly("bad", "illegal=x")][::order]
    arguments = ["match", "linkit", *players, NODES, games, "--sprt", "0,150", "--concurrency", 2, "--out", tmp_path]
    result = tilefish(*arguments, "--json")
    assert (result.status, result.json["verdict"]) == (status, verdict)
    assert result.json["games"] == 2 * sum(result.json["pentanomial"]) < 40
    assert tilefish(*arguments, "--json")[:2] == result[:2]
    assert tilefish("stats", tmp_path, "--json").json == result.json


def test_a_win_is_adjudicated_only_when_both_engines_agree(tmp_path):
    flags = [*NODES, "--win-score", "500", "--win-plies", "4", "--max-plies", "9"]
    match(unruly("a", "score=cp 600"), unruly("b", "score=mate -9"), flags, "--out", tmp_path, game="iro")
    assert [(game["result"], len(game["notes"])) for game in journal(tmp_path)] == [("1-0", 4), ("0-1", 4)]
    boasters = match(unruly("a", "score=cp 600"), unruly("b", "score=cp 600"), flags)
    assert boasters.json["players"][0]["draws"] == 2


def test_draws_are_adjudicated_after_an_unbroken_run():
    judge = Adjudicator(Adjudication(draw_score=10, draw_plies=3, draw_after=2))
    scores = [0, 0, 0, 0, None, 5, -11, 10, -10, 0]
    verdicts = [judge.hear(ply % 2, None if cp is None else Score(cp)) for ply, cp in enumerate(scores)]
    assert verdicts == [None] * 9 + [("1/2-1/2", "both engines' scores")]


def test_one_player_with_several_plies_running_cannot_adjudicate_alone():
    judge = Adjudicator(Adjudication(win_score=100, win_plies=2))
    assert [judge.hear(0, Score(200)) for _ in range(3)] == [None] * 3
    assert judge.hear(1, Score(-200))[0] == "1-0"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--tc", "2+x"], "[MOVES/]SECONDS[+INC]"),
        (["--tc", "1", "--movetime", "1"], "not both"),
        (["--games", "0"], "from 1 to"),
        (["--timeout", "nan"], "not a number"),
        (["--sprt", "5,0"], "ELO0 below ELO1"),
        (["--sprt", "0,5", "--alpha", "nan"], "--alpha"),
        (["--alpha", "0.1"], "--alpha goes with --sprt"),
        (["--engine", "nmae=x"], "did you mean 'name'"),
        (["--engine", "./engine"], "is not KEY=VALUE"),
        (["--engine", "name='x"], "no closing quotation"),
        (["--engine", "proto=xboard"], "ugi or uci"),
        (["--engine", "setup=random"], "--setup-mode engines"),
        (["--engine", ""] * 3, "tilefish tournament"),
        (["--book", "b", "--setup-mode", "random"], "--book"),
        (["--book", "/no/such"], "cannot read /no/such"),
        (["--out", __file__], "is not a folder"),
    ],
)
def test_bad_settings_are_refused_by_name(flags, message):
    result = tilefish("match", "iro", flags)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@not_on_windows("Windows has no pseudo-terminal that Python can open")
def test_a_terminal_gets_a_live_table():
    arguments = flat(["match", "linkit", unruly("[b]a:smile:"), unruly("b"), NODES, "--games", 4])
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*TILEFISH, *arguments], stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
        os.close(screen)
        assert process.stdout.read().startswith(b"[b]a:smile: against b: +")
    assert b"[b]a:smile: against b" in shown
    assert re.search(rb"1 of 4 games, about 0:\d\d:\d\d left", shown)
