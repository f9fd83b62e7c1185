"""Run folders that the release wrote."""

import json
import re
import shutil
from pathlib import Path

import pytest
from released_support import STORED, assert_includes, journal, posix_only, refused, stored_json, tilefish_json

RUNS = stored_json("answers/runs.json")
WRITTEN_IN = "/var/tmp/project"


@pytest.fixture(autouse=True)
def project(_in_an_empty_folder):
    shutil.copytree(STORED / "project", ".", dirs_exist_ok=True)
    Path("rows").chmod(0o755)


def assert_carries_on(name):
    run, earlier = RUNS[name], journal(name)
    assert 0 < len(earlier) < len(run["final_games"])
    assert_includes(tilefish_json(run["command"]), run["final_stats"])
    assert_includes(journal(name)[: len(earlier)], earlier)
    pgn = Path(name, "games.pgn").read_text(encoding="utf-8")
    assert len(re.findall(r"^\[Result ", pgn, re.MULTILINE)) == len(run["final_games"])
    assert_includes(journal(name), run["final_games"])


@pytest.mark.parametrize("name", RUNS)
def test_stats_gives_the_same_figures(name):
    assert_includes(tilefish_json("stats", name), RUNS[name]["stats"])


@pytest.mark.parametrize("name", ["league", "own-chess"])
def test_stats_reads_the_pgn(name):
    assert_includes(tilefish_json("stats", Path(name, "games.pgn")), RUNS[name]["pgn_stats"])


@posix_only
@pytest.mark.parametrize("name", ["match", "league"])
def test_the_same_command_plays_the_games_that_the_release_would_have(name):
    assert_carries_on(name)


@posix_only
def test_a_run_with_an_engine_s_folder_carries_on_where_it_was_written():
    Path("bin").mkdir()
    shutil.copy("rows", "bin")
    settings = Path("with-dir/run.json")
    # The release stored the folder's full path, so this is the file as it would have written it here.
    settings.write_text(settings.read_text().replace(WRITTEN_IN, json.dumps(str(Path.cwd()))[1:-1]))
    assert_carries_on("with-dir")


@posix_only
def test_a_larger_number_of_games_extends_a_run():
    assert tilefish_json(RUNS["match"]["command"], "--games=14", "--concurrency=2", "--log=all.log")["games"] == 14
    assert_includes(journal("match")[:12], RUNS["match"]["final_games"])


@posix_only
def test_a_changed_setting_or_program_is_refused_and_costs_no_game():
    earlier = journal("match")
    refused(RUNS["match"]["command"], "--seed=6")
    Path("rows").write_text(Path("rows").read_text() + "# changed\n")
    refused(RUNS["match"]["command"])
    assert journal("match") == earlier
