"""How the games themselves go, by `tilefish balance`."""

import json
import subprocess
import sys
from itertools import combinations
from statistics import mean

import pytest

pytestmark = pytest.mark.long

RANDOM_SIDES = ["--side", "random", "--side", "random", "--games", "400"]
RUNS = {
    "iro, random setups": ["iro", *RANDOM_SIDES],
    "linkit": ["linkit", "--games", "400"],
    "sitrang, random setups": ["sitrang", *RANDOM_SIDES],
    "gryphon, full sets": ["gryphon", "--games", "100"],
}
SETS_OF_EVERY_PIECE = ["TLIGKILT:G3I2T2", "EFOUKOFE:F2O2U3", "AHSWKSHA:H3W3"]


def balance(*arguments):
    return json.loads(subprocess.check_output([sys.executable, "-m", "tilefish.cli", "balance", *arguments, "--json"]))


@pytest.mark.parametrize("run", RUNS)
def test_balance(run, figure):
    found = balance(*RUNS[run])
    assert found["games"] >= 400
    first_player = f"{found['first_player']:.1%} ± {found['first_player_error']:.1%}"
    figure(f"{run}, {found['games']} games", first_player, f"{found['draws']:.1%} drawn", f"{found['plies']:.0f} plies")
    for side, scores in zip(found["sides"], found["table"], strict=True):
        if side["setup"] != "random":
            against = ", ".join("-" if score is None else f"{score:.0%}" for score in scores)
            figure(side["name"], f"{side['score']:.1%} ± {side['error']:.1%}", against)


def balance_in_even(*flags):
    return balance("gryphon", "--roster", "even", "--nodes", "20000", *flags)


@pytest.fixture(scope="module")
def best_sets():
    return balance_in_even("--best", "--games", "400")


def check_pairings(found, figure):
    scores = []
    for (one, side), (other, opponent) in combinations(enumerate(found["sides"]), 2):
        scores.append(found["table"][one][other])
        figure(f"even: {side['setup']} against {opponent['setup']}", f"{scores[-1]:.1%}")
    spread = f"{min(scores):.1%} to {max(scores):.1%}"
    figure("even: every pairing", spread, target="42 to 58%", met=min(scores) >= 0.42 and max(scores) <= 0.58)


def test_the_even_rosters_full_sets(figure):
    check_pairings(balance_in_even("--games", "400"), figure)


def test_the_even_rosters_best_sets(best_sets, figure):
    check_pairings(best_sets, figure)


@pytest.mark.parametrize("setup", SETS_OF_EVERY_PIECE)
def test_every_piece_of_the_even_roster_is_in_a_good_set(setup, best_sets, figure):
    runs = [balance_in_even("--side", setup, "--side", best["setup"], "--games", "134") for best in best_sets["sides"]]
    score = mean(found["sides"][0]["score"] for found in runs)
    figure(f"even: {setup} against the best sets", f"{score:.1%}", target="at least 45%", met=score >= 0.45)
