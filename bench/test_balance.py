"""How the games themselves go, by `tilefish balance`."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.long

RANDOM_SIDES = ["--side", "random", "--side", "random", "--games", "400"]
RUNS = {
    "iro, random setups": ["iro", *RANDOM_SIDES],
    "linkit": ["linkit", "--games", "400"],
    "sitrang, random setups": ["sitrang", *RANDOM_SIDES],
    "gryphon, full sets": ["gryphon", "--games", "100"],
}


@pytest.mark.parametrize("run", RUNS)
def test_balance(run, figure):
    found = json.loads(subprocess.check_output([sys.executable, "-m", "tilefish.cli", "balance", *RUNS[run], "--json"]))
    assert found["games"] >= 400
    first_player = f"{found['first_player']:.1%} ± {found['first_player_error']:.1%}"
    figure(f"{run}, {found['games']} games", first_player, f"{found['draws']:.1%} drawn", f"{found['plies']:.0f} plies")
    for side, scores in zip(found["sides"], found["table"], strict=True):
        if side["setup"] != "random":
            against = ", ".join("-" if score is None else f"{score:.0%}" for score in scores)
            figure(side["name"], f"{side['score']:.1%} ± {side['error']:.1%}", against)
