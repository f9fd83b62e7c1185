import csv
import io
import math
import re
from random import Random

import numpy as np
import pytest
from arena_support import journal, match, tilefish, unruly

from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import TERMINATIONS
from tilefish.arena.pgn.writer import RunTags, write_game
from tilefish.arena.records.report import write_report
from tilefish.arena.records.standings_csv import render_standings
from tilefish.arena.records.stored_results import StoredResults
from tilefish.arena.statistics import elo, laplacian, ratings
from tilefish.arena.statistics.ratings import fit_ratings
from tilefish.engine import Board

CHESS = Board("chess")


def game(white="a", black="b", result="1-0", tags="", moves=None):
    return f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n{tags}\n{moves or result}\n\n'


@pytest.fixture
def stats(tmp_path):
    def stats(text, *flags):
        (tmp_path / "games.pgn").write_text(text)
        return tilefish("stats", tmp_path / "games.pgn", *flags)

    return stats


WORDS = {
    "rules": ["", "normal", "Normal"],
    "adjudication": ["adjudication", "GUI adjudication", "Maximum game length", "Resigned"],
    "time": ["time forfeit", "Time forfeit", "time", "Out of time"],
    "illegal": ["illegal move", "rules infraction", "Illegal move"],
    "crash": ["abandoned", "Crashed"],
    "hang": ["stalled connection"],
    "unknown": ["unterminated", "death", "Result mismatch", "time to go"],
}


@pytest.mark.parametrize("tag", ["Termination", "Adjudicated"])
@pytest.mark.parametrize("kind", WORDS)
def test_other_managers_words_for_endings(stats, tag, kind):
    text = "".join(game(tags=f'[{tag} "{words}"]') for words in WORDS[kind])
    assert stats(text, "--json").json["terminations"] == {kind: len(WORDS[kind])}


def test_the_summary_says_only_what_is_known(stats):
    stalled = game(tags='[Termination "abandoned"]', moves="1. e4 {+0.1/2 1s, Black's connection\nstalls} 1-0")
    drawn = game(result="1/2-1/2", tags='[Termination "time forfeit"]')
    lines = stats(stalled + drawn + game(tags='[Termination "?"]')).out.splitlines()
    assert lines[-2:] == ["Ended  1 by a hang, 1 on time, 1 for an unknown reason", "b lost 1 by a hang"]


def test_our_own_endings_read_back(stats):
    games = [GameRecord(1, "a", "b", CHESS.fen(), [], "1-0", end) for end in TERMINATIONS]
    text = "".join(write_game(CHESS.game, RunTags("round-robin", {"a": None, "b": None}), game) for game in games)
    assert stats(text, "--json").json["terminations"] == dict.fromkeys(TERMINATIONS, 1)


@pytest.mark.parametrize("flags", [[], ["--max-plies=1"], ["--each", "arg=illegal=x"]])
def test_a_reason_that_the_browser_saved_as_the_tag_reads_back(stats, tmp_path, flags):
    played = match(unruly("a"), unruly("b"), "--nodes=1", flags, "--out", tmp_path / "run")
    text = "".join(game(tags=f'[Termination "{record["reason"]}"]') for record in journal(tmp_path / "run"))
    assert stats(text, "--json").json["terminations"] == played.json["terminations"]


def test_two_results_for_one_game_get_a_warning(stats):
    agreeing = game(result="0\u20131") + game(result="*", moves="1-0") + game(moves="1. e4 *")
    result = stats(agreeing + game("b", "a", moves="1. d4 1/2-1/2") * 7, "--json")
    warnings = [line.partition("games.pgn")[2] for line in result.err.splitlines() if "games.pgn" in line]
    assert warnings[0] == (
        ", line 19: game 4, b against a, has the Result tag 1-0 but its moves end in 1/2-1/2; the tag is counted"
    )
    assert warnings[5:] == [": 7 games in all have two different results"]
    assert result.json["crosstable"][0][1] == {"wins": 2, "draws": 0, "losses": 8}


TWO_GROUPS = game("a", "b", "0-1") + game("c", "d") * 3 + game("e", "b")


def test_players_whom_no_games_connect_are_ranked_apart(stats):
    result = stats(TWO_GROUPS)
    assert re.findall(r"^(Group \d|\d +\w)", result.out, re.M) == [
        *("Group 1", "1  e", "2  b", "3  a"),
        *("Group 2", "1  c", "2  d"),
    ]
    assert "2 groups that no game connects" in result.err
    found = stats(TWO_GROUPS, "--json").json
    assert found["groups"] == [["a", "b", "e"], ["c", "d"]]
    assert found["players"][2]["rating"] == pytest.approx(elo.elo_of(3.5 / 4) / 2)
    joined = stats(TWO_GROUPS + game("a", "c"), "--json")
    assert (joined.json["groups"], joined.err) == ([list("abcde")], "")


def test_groups_in_the_csv_and_the_report(tmp_path):
    (tmp_path / "games.pgn").write_text(TWO_GROUPS)
    standings = StoredResults([str(tmp_path / "games.pgn")], (), pytest.fail).standings()
    rows = csv.DictReader(io.StringIO(render_standings(standings)))
    assert [row["group"] + row["rank"] + row["name"] for row in rows] == ["11e", "12b", "13a", "21c", "22d"]
    write_report(tmp_path / "report.html", standings, [], {})
    report = (tmp_path / "report.html").read_text("utf-8")
    assert re.findall(r'Ratings of group (\d)|<td>(\d)</td><th class="name">(\w)', report) == [
        *(("1", "", ""), ("", "1", "e"), ("", "2", "b"), ("", "3", "a")),
        *(("2", "", ""), ("", "1", "c"), ("", "2", "d")),
    ]
    assert "2 groups that no game connects" in report


def test_a_steep_ladder_has_the_ratings_and_errors_of_its_rungs():
    players, wins = 400, 1000
    found = fit_ratings(players, {(rung, rung + 1): [[0, 0, wins]] for rung in range(players - 1)})
    top, _ = fit_ratings(2, {(0, 1): [[0, 0, wins]]})
    gap = elo.elo_of((wins + 0.5) / (wins + 1))
    assert [rating.elo for rating in found] == pytest.approx([gap * (199.5 - rung) for rung in range(players)])
    # The rungs' errors are independent, and each moves the top player by the share of the field below it.
    assert found[0].error == pytest.approx(2 * top.error * math.hypot(*(rung / players for rung in range(players))))


def test_in_lopsided_fields_each_player_expects_the_points_that_it_made(soak):
    rng = Random(4)
    for _ in range(60 * soak):
        players = rng.randrange(3, 40)
        pairings = {(rung, rung + 1) for rung in range(players - 1)}
        pairings |= {tuple(sorted(rng.sample(range(players), 2))) for _ in range(rng.randrange(6))}
        results = {pair: [[rng.choice([0, 0, 0, 3]), 0, 10 ** rng.randrange(5)]] for pair in sorted(pairings)}
        found, surplus = fit_ratings(players, results), [0] * players
        for (first, second), [[losses, _, wins]] in results.items():
            points = wins + 0.5 - (wins + losses + 1) * elo.expected_score(found[first].elo - found[second].elo)
            surplus[first] += points
            surplus[second] -= points
        assert surplus == pytest.approx([0] * players, abs=1e-5)


@pytest.mark.parametrize("edges", [0, 10, 400, 4000])
def test_sparse_and_dense_equations_have_the_solution_that_numpy_finds(edges):
    rng, size = np.random.default_rng(edges), 60
    first = np.append(np.arange(1, size), rng.integers(1, size, edges))
    second, weights, right = rng.integers(first), rng.random(len(first)) + 0.1, rng.random((size, 3))
    expected = np.linalg.solve(laplacian.matrix_of(size, first, second, weights)[1:, 1:], right[1:])
    assert laplacian.solve(first, second, weights, right) == pytest.approx(np.vstack([np.zeros(3), expected]))


def test_a_fit_that_does_not_converge_says_so(stats, monkeypatch):
    monkeypatch.setattr(ratings, "MAX_STEPS", 1)
    result = stats(game() + game("b", "c") + game("d", "e", "1/2-1/2"), "--json")
    assert [player["rating"] for player in result.json["players"]] == [None, None, None, 0, 0]
    assert "did not converge" in result.err
