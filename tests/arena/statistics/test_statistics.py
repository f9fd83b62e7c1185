import math
import os
from random import Random

import pytest
from arena_support import tilefish

from tilefish.arena.statistics import elo
from tilefish.arena.statistics.ratings import fit_ratings
from tilefish.arena.statistics.sprt import MODELS, Sprt


def stats(*arguments):
    return tilefish("stats", *arguments, "--json").json


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        (["--wdl", "136,111,96"], [40.70, 30.43, 49.77, 36.77, 99.60]),
        (["--pentanomial", "332,433,498,333,334"], [-8.64, 10.33, -9.17, 10.96, 5.05]),
    ],
)
def test_elo_is_that_of_fastchess(counts, expected):
    found = stats(counts)
    figures = [found["elo"], found["elo_error"], found["nelo"], found["nelo_error"], 100 * found["los"]]
    assert figures == pytest.approx(expected, abs=0.0051)


@pytest.mark.parametrize(
    ("flags", "llr", "verdict"),
    [
        (["--wdl", "36433,68692,36027", "--sprt", "0,2"], 0.923, None),
        (["--pentanomial", "365,16618,36229,16974,390", "--sprt", "0,2"], 2.250, None),
        (["--pentanomial", "223,9863,21279,10037,246", "--sprt", "0.5,2.5", "--sprt-model", "logistic"], -3.074, "H0"),
    ],
)
def test_the_llr_is_that_of_fastchess(flags, llr, verdict):
    found = stats(flags)
    assert (found["llr"], found["verdict"]) == (pytest.approx(llr, abs=0.00051), verdict)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("counts", "verdict"), [([100, 1, 0, 0, 0], "H0"), ([0, 0, 1, 0, 0], "H0"), ([0, 0, 0, 0, 1], "H1")]
)
def test_one_sided_counts_give_no_nan_and_end_the_test(model, counts, verdict):
    flags = ["--sprt", "0,5", "--sprt-model", model, "--pentanomial"]
    assert math.isfinite(stats(flags, ",".join(map(str, counts)))["llr"])
    assert stats(flags, ",".join(str(10_000 * count) for count in counts))["verdict"] == verdict


def test_undefined_figures_are_null():
    assert set(stats("--wdl", "0,0,0").values()) == {0, None}
    all_draws, all_wins = stats("--wdl", "0,9,0"), stats("--wdl", "9,0,0")
    assert (all_draws["elo"], all_draws["los"], all_wins["elo"], all_wins["score"]) == (0, None, None, 1)


def test_each_hypothesis_has_the_elo_it_stands_for():
    rng = Random(1)
    for _ in range(200):
        counts = [rng.choice([0, 1, rng.randrange(10 ** rng.randrange(1, 8))]) or 0.001 for _ in range(5)]
        wanted = rng.choice([0, 2, -5, 20, 100, -500, 500])
        mean, deviation = elo.mean_and_deviation(Sprt(0, 1)._likeliest([n / sum(counts) for n in counts], wanted))
        assert (mean - 0.5) / deviation / math.sqrt(2) * elo.NELO_PER_DEVIATION == pytest.approx(wanted, abs=0.01)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("truth", "wrong"), [(0, "H1"), (1, "H0")])
def test_error_rates_by_simulation(model, truth, wrong):
    chances = [[0.08, 0.22, 0.4, 0.22, 0.08], [0.05, 0.17, 0.38, 0.28, 0.12]][truth]
    better = elo.estimate([5, 17, 38, 28, 12])
    test, rng, errors = Sprt(0, better.nelo if model == "normalized" else better.elo, model, 0.1, 0.1), Random(2), 0
    for _ in range(300):
        counts, verdict = [0] * 5, None
        while not verdict:
            for outcome in rng.choices(range(5), chances, k=8):
                counts[outcome] += 1
            verdict = test.verdict(test.llr(counts))
        errors += verdict == wrong
    assert 0.03 < errors / 300 < 0.12


def test_ratings_stay_finite_when_someone_wins_every_game():
    ratings = fit_ratings(4, {(0, 1): [[0, 0, 10**6]], (0, 2): [[0, 0, 0, 0, 50]], (1, 2): [[30, 40, 30]]})
    assert 500 < ratings[0].elo < 3000
    assert all(0 < rating.error < 1000 for rating in ratings[:3])
    assert sum(rating.elo for rating in ratings[:3]) == pytest.approx(0, abs=1e-6)
    assert ratings[3] == (None, None)


def test_two_ratings_agree_with_the_match_they_come_from():
    counts = [332, 433, 498, 333, 334]
    first, second = fit_ratings(2, {(0, 1): [counts]})
    assert (first.elo - second.elo, 2 * first.error) == pytest.approx((-8.64, 10.33), abs=0.02)


def test_rating_errors_cover_the_truth_nineteen_times_in_twenty():
    truth, rng, covered = [-150, -20, 50, 120], Random(3), 0
    for _ in range(150):
        results = {}
        for first in range(4):
            for second in range(first + 1, 4):
                score = elo.expected_score(truth[first] - truth[second])
                games = rng.choices(range(3), [0.85 - score, 0.3, score - 0.15], k=100)
                results[first, second] = [[games.count(outcome) for outcome in range(3)]]
        ratings = fit_ratings(4, results)
        covered += sum(abs(rating.elo - true) < rating.error for rating, true in zip(ratings, truth, strict=True))
    assert 0.92 < covered / 600 < 0.98


def pgn(white, black, result, round="?"):
    return f'[Round "{round}"]\n[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n{result}\n\n'


def test_other_managers_pgn_is_paired_by_round(tmp_path):
    games = [pgn("a", "b", "1-0", 1), pgn("a", "b", "0-1", 2), pgn("b", "a", "1/2-1/2", 1), pgn("b", "a", "1-0", 2)]
    (tmp_path / "a.pgn").write_text("".join(games) + pgn("a", "b", "*"))
    result = tilefish("stats", tmp_path / "a.pgn", "--json")
    assert (result.json["games"], result.json["distinct_games"], result.json["pentanomial"]) == (4, 4, [1, 0, 0, 1, 0])
    assert "1 of its games" in result.err


def test_a_name_is_one_player_however_each_of_the_joined_files_wrote_it(tmp_path):
    game, on_a_mac = pgn("R\xe9ti", "b", "1-0"), pgn("Re\u0301ti", "b", "1-0")
    one_line = '[Site "C:\\"] ' + game.replace("\n", " ")
    in_utf_8 = "\ufeff" + game + on_a_mac + one_line.replace('[Round "?"] ', "")
    (tmp_path / "a.pgn").write_bytes(game.encode("latin-1") + in_utf_8.encode())
    players = tilefish("stats", tmp_path / "a.pgn", "--json").json["players"]
    assert [(player["name"], player["wins"]) for player in players] == [("R\xe9ti", 4), ("b", 0)]


def test_unpaired_pgn_is_rated_by_games(tmp_path):
    (tmp_path / "a.pgn").write_text(
        pgn("a", "b", "1-0") * 136 + pgn("b", "a", "1/2-1/2") * 111 + pgn("b", "a", "1-0") * 96
    )
    found = stats(tmp_path / "a.pgn")
    assert (found["pentanomial"], found["elo_error"]) == (None, pytest.approx(30.43, abs=0.01))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "give one of"),
        (["--wdl", "1,2"], "3 numbers"),
        (["--wdl", "1,-2,3"], "whole numbers"),
        (["--pentanomial", "1,2,3,4,inf"], "5 numbers"),
        (["/no/such.pgn"], "cannot read /no/such.pgn"),
        ([os.devnull], "no finished game"),
    ],
)
def test_bad_input(flags, message):
    result = tilefish("stats", flags)
    assert result.status == 2
    assert message in result.err
