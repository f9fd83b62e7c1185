"""Whole events, played by real engines."""

import io
import json
import shlex
import shutil
import time
from collections import Counter
from pathlib import Path
from random import Random

import chess.pgn
import psutil
import pytest
from arena_support import games_played, heard, journal, match, mortal, started, tilefish, unruly, wait_for
from events import FIELDS, KILLS, event
from systems import not_on_windows

from tilefish.arena.engines.system import cores_to_share


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def league(*engines, flags=()):
    return tilefish("tournament", "linkit", *engines, "--nodes=1", "--games=2", "--out=run", "--json", *flags)


@pytest.mark.parametrize("form", FIELDS)
def test_killed_at_random_moments_it_ends_with_the_same_games(form):
    whole, rng = tilefish(event(form), "--out=whole").json, Random(form)
    assert sorted(player["rank"] for player in whole["players"]) == list(range(1, FIELDS[form][0] + 1))
    assert {game["round"] for game in journal("whole")} == set(range(1, {"swiss": 4, "knockout": 5}[form]))
    for games in sorted(rng.choices(range(whole["games"] - 12), k=KILLS)):
        with started(event(form), "--out=killed", f"--concurrency={rng.randint(1, 3)}"):
            wait_for(lambda games=games: len(journal("killed")) >= games)
            time.sleep(rng.random() * 0.3)
    assert tilefish(event(form), "--out=killed").json == whole == tilefish("stats", "killed", "--json").json
    assert games_played("killed") == games_played("whole")


def test_a_swiss_gives_a_bye_its_points_and_ranks_by_them():
    found = league(*(unruly(name) for name in "abcde"), flags=["--format=swiss", "--rounds=3"]).json
    games = Counter(game[side] for game in journal("run") for side in ("white", "black"))
    assert sorted(games.values()) == [4, 4, 4, 6, 6]
    ranked = sorted(found["players"], key=lambda player: player["rank"])
    assert ranked == sorted(ranked, key=lambda player: (-player["points"], -player["tiebreak"]))
    for player in ranked:
        assert player["points"] == player["wins"] + player["draws"] / 2 + 6 - games[player["name"]]
    longer = league(*(unruly(name) for name in "abcde"), flags=["--format=swiss", "--rounds=4"])
    assert longer.json["games"] == 16
    shorter = league(*(unruly(name) for name in "abcde"), flags=["--format=swiss", "--rounds=2"])
    assert "--rounds must be at least 4" in shorter.err


def test_a_dead_engine_stops_the_event_until_it_is_told_to_keep_going():
    engines = unruly("a"), mortal("dying"), unruly("b"), unruly("c")
    stopped = league(*engines)
    assert (stopped.status, "--keep-going" in stopped.err) == (1, True)
    finished = league(*engines, flags=["--keep-going"])
    assert (finished.status, finished.json["games"]) == (0, 12)
    assert "'dying' cannot be started again, so it forfeits the rest" in finished.err
    assert [finished.json["players"][1][key] for key in ("losses", "points", "rank")] == [6, 0, 4]
    assert tilefish("stats", "run/games.pgn", "--json").json["terminations"] == {"rules": 6, "crash": 6}


def test_an_engine_that_never_started_is_refused_even_so():
    assert league(unruly("a"), unruly("b", "dies-at-start"), flags=["--keep-going"]).status == 2


def test_engines_join_leave_and_return():
    a, b, c, d = map(unruly, "abcd")
    league(a, b, c)
    first = journal("run")
    assert "give --amend" in league(a, d, b).err
    amended = league(a, d, b, flags=["--amend"]).json
    assert [player["name"] for player in amended["players"]] == ["a", "d", "b"]
    assert (amended["games"], journal("run")[:6], len(journal("run"))) == (6, first, 10)
    assert amended == tilefish("stats", "run", "--json").json == league(a, d, b).json
    assert len({(game["fen"], *game["moves"][:4]) for game in journal("run")}) == 1
    assert league(a, b, c, d, flags=["--amend"]).json["games"] == 12
    assert len({(game["white"], game["black"]) for game in journal("run")}) == len(journal("run")) == 12
    changed = league(a, b, unruly("c", "sleep=0"), flags=["--amend"])
    assert (changed.status, "'c'" in changed.err) == (2, True)
    assert "is for a round robin or a gauntlet" in league(a, b, flags=["--amend", "--format=swiss"]).err


@not_on_windows("the stored run's engine is a script that runs by its first line")
def test_a_run_of_the_release_takes_a_newcomer():
    stored = Path(__file__).parents[2] / "released" / "stored"
    shutil.copytree(stored / "project", ".", dirs_exist_ok=True)
    Path("rows").chmod(0o755)
    run = json.loads((stored / "answers" / "runs.json").read_text())["league"]
    earlier, names = journal("league"), [player["name"] for player in run["final_stats"]["players"]]
    found = tilefish(shlex.split(run["command"]), "--engine=name=late nodes=20", "--amend", "--json").json
    assert [player["name"] for player in found["players"]] == [*names, "late"]
    assert all(game in journal("league") for game in earlier)
    assert len({sum(cell.values()) for row in found["crosstable"] for cell in row if cell}) == 1


@pytest.mark.skipif(len(cores_to_share()) < 2, reason="needs two cores that can be lent")
def test_each_game_s_engines_keep_to_their_own_cores():
    engines = [unruly(name, "log=heard", "sleep=0.01") for name in "ab"]
    with started("match", "linkit", *engines, "--nodes=1", "--games=1000", "--concurrency=2", "--affinity"):
        wait_for(lambda: len({process for process, line in heard("heard") if line.startswith("go")}) == 4)
        searching = {process for process, line in heard("heard") if line.startswith("go")}
        one, other = {frozenset(psutil.Process(process).cpu_affinity()) for process in searching}
    assert one.isdisjoint(other)


def test_affinity_that_cannot_be_had_is_a_warning():
    played = match(unruly("a"), unruly("b"), "--affinity", "--concurrency=1024", "--nodes=1")
    assert (played.status, "--affinity is left out" in played.err) == (0, True)


def test_openings_start_from_the_given_position_and_are_in_the_pgn():
    match("--moves=e2e4 c7c5", "--nodes=20", "--max-plies=4", "--out=run", game="chess", games=4)
    text = io.StringIO(Path("run/games.pgn").read_text())
    games = list(iter(lambda: chess.pgn.read_game(text), None))
    lines = [[move.uci() for move in game.mainline_moves()] for game in games]
    assert not any("FEN" in game.headers or game.errors for game in games)
    assert [line[:2] for line in lines] == [["e2e4", "c7c5"]] * 4
    assert len({tuple(line[:6]) for line in lines}) == 2
    assert "--moves" in match("--moves=e2e4", "--nodes=20", "--max-plies=4", "--out=run", game="chess", games=4).err


def test_book_and_balance_start_from_a_position_too():
    ending = "4k3/pppp4/8/8/8/8/4PPPP/4K3 w - - 0 1"
    book = tilefish("book", "chess", "--count=3", "--nodes=200", "--max-score=300", "--fen", ending).out.splitlines()
    assert [len(chess.Board(" ".join(line.split()[:4])).piece_map()) for line in book] == [10] * 3
    lopsided = "4k3/8/8/8/8/8/8/QQQ1K3 w - - 0 1"
    assert (
        tilefish("balance", "chess", "--fen", lopsided, "--games=4", "--nodes=500", "--json").json["first_player"] == 1
    )
