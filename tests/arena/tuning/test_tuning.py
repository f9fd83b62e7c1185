"""`tilefish tune GAME options`, and the SPSA that it shares with the search's tuning."""

import re
import shlex
import sys
from pathlib import Path
from random import Random

import pytest
from arena_support import UNRULY, games_played, journal, started, tilefish, wait_for

from tilefish.arena.statistics.spsa import Parameter, Spsa

ENGINE = shlex.quote(f"cmd={shlex.join([sys.executable, str(Path(UNRULY).with_name('tunable_engine.py'))])}")
BOTH = ["--option=Aim=0..200", "--option=nerve=0.0..1.0"]


def tuning(*flags, words=""):
    return ["tune", "iro", "options", "--engine", f"{ENGINE} {words}", "--nodes=1", *flags]


def test_bad_options_are_tuned_until_the_printed_command_accepts_them(tmp_path):
    found = tilefish(tuning(*BOTH, "--games=400", "--concurrency=2", "--out", tmp_path, "--json")).json
    assert found["options"]["Aim"] > 50
    assert found["options"]["Nerve"] < 0.8
    test = tilefish(*shlex.split(found["command"])[1:], "--json")
    assert (test.status, test.json["verdict"], test.json["players"][0]["name"]) == (0, "H1", "tuned")
    paths = re.findall(r'<polyline class="mark" points="([^"]*)"', (tmp_path / "report.html").read_text("utf-8"))
    ends = [float(path.split()[-1].split(",")[1]) for path in paths]
    assert ends == pytest.approx([100 - found["options"]["Aim"] / 2, 100 - 100 * found["options"]["Nerve"]], abs=0.3)


def test_a_killed_tuning_ends_as_one_that_was_not(tmp_path):
    command = tuning(*BOTH, "--games=60", "--json", words="option.Aim=60")
    whole = tilefish(command, "--out", tmp_path / "whole").json
    with started(command, "--concurrency=3", "--out", tmp_path / "killed"):
        wait_for(lambda: len(journal(tmp_path / "killed")) > 10)
    assert tilefish(command, "--concurrency=3", "--out", tmp_path / "killed").json["options"] == whole["options"]
    assert games_played(tmp_path / "killed") == games_played(tmp_path / "whole")
    for change, cause in (("--games=80", "--games"), ("--option=Ponder=0..1", "check option")):
        refused = tilefish(command, change, "--out", tmp_path / "killed")
        assert (refused.status, cause in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "name an option to tune"),
        (["--option=Aim"], "is not NAME=MIN..MAX"),
        (["--option=Aim=9..1"], "MIN must be below MAX"),
        (["--option=Aim=0..90:100"], "STEP must be"),
        (["--option=Aimm=0..90"], "did you mean 'Aim'?"),
        (["--option=Aim=0..900"], "for Aim, not 900"),
        (["--option=Aim=30..90"], "would start from '20'"),
        (["--option=Aim=0..90", "--option=aim=0..80"], "names Aim twice"),
        (["--option=Aim=0..90", "--cores=2"], "give --concurrency"),
    ],
)
def test_refusals_name_the_cause(flags, cause):
    refused = tilefish(tuning(*flags))
    assert (refused.status, cause in refused.err) == (2, True), refused.err


def test_the_other_parts_refuse_a_match_s_flags():
    assert "goes with 'tune GAME options'" in tilefish("tune", "iro", "search", "--tc=1").err


def test_spsa_climbs_a_noisy_hill_and_leaves_an_idle_parameter_near_its_start():
    rng, spsa = Random(1), Spsa([Parameter("x", 10, 0, 100, 10), Parameter("idle", 50, 0, 100, 10)], 4000, 1)
    for pair in range(spsa.pairs):
        plus, minus = (-(((values[0] - 70) / 80) ** 2) for values in spsa.trial(pair))
        spsa.add(pair, sum(rng.random() < 0.5 + plus - minus for _ in range(2)) - 1)
    assert spsa.values == {"x": pytest.approx(70, abs=10), "idle": pytest.approx(50, abs=25)}
