"""`match` and `tournament`, against the commands that they stand for."""

import dataclasses
import json
import subprocess
import sys

import numpy as np
import pytest

from tilefish.arena import match, read_games, tournament
from tilefish.arena.api.contests import MatchFlags, TournamentFlags
from tilefish.cli.commands import match as match_command
from tilefish.cli.commands import tournament as tournament_command
from tilefish.engine import InputError


@pytest.mark.parametrize(("module", "keywords"), [(match_command, MatchFlags), (tournament_command, TournamentFlags)])
def test_the_keywords_are_the_flags(module, keywords):
    flags = {parameter.opts[0].lstrip("-").replace("-", "_") for parameter in module.command.params}
    assert flags - {"game", "engine", "json", "watch"} == set(keywords.__annotations__)


def test_the_command_carries_on_a_program_s_run_and_gives_the_same_figures(tmp_path):
    heard, out = [], tmp_path / "run"
    engines = ["name=a", {"name": "b c", "options": {"Skill Level": 1}}]
    found = match("linkit", engines, games=np.int64(4), nodes=200, sprt=(0, 9), out=out, on_game=heard.append, tc=None)
    flags = ["--engine=name=a", "--engine=name='b c' option.'Skill Level'=1", "--games=4", "--nodes=200", "--sprt=0,9"]
    command = [sys.executable, "-m", "tilefish.cli", "match", "linkit", *flags, "--out", out, "--json"]
    assert dataclasses.asdict(found) == json.loads(subprocess.run(command, capture_output=True).stdout)
    assert (found.games, found.crosstable[0][1].wins) == (4, found.players[0].wins)
    assert heard == list(read_games(out))


def test_keywords_outrank_a_config(tmp_path):
    (tmp_path / "event.toml").write_text('games = 50\nmax-plies = 8\nengine = ["name=a", "name=b", "name=c"]\n')
    found = tournament("sitrang", config=tmp_path / "event.toml", games=2, each="nodes=50")
    assert (found.games, found.terminations, found.elo) == (6, {"adjudication": 6}, None)


@pytest.mark.parametrize(
    ("engines", "flags", "error", "message"),
    [
        ([], {"move_time": 5}, TypeError, "unknown keyword 'move_time'; did you mean 'movetime'"),
        ([], {"format": "gauntlet"}, TypeError, "unknown keyword 'format'"),
        ([], {"games": 0}, InputError, "games: '0' is not a whole number from 1"),
        ([], {"games": True}, InputError, "games: 'true' is not"),
        ([], {"tc": "soon"}, InputError, "tc: a time control is"),
        ([], {"alpha": 0.1}, InputError, "alpha goes with sprt"),
        ([], {"setup_mode": "any"}, InputError, "not one of 'default'"),
        ([], {"on_game": 1}, TypeError, "on_game must be a function"),
        ("name=a", {}, TypeError, "engines must be a list of engines, not str"),
        ([len], {}, InputError, "'engine' must be a number or text"),
        (["", "", ""], {}, InputError, "two engines, not 3"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, engines, flags, error, message):
    with pytest.raises(error, match=message):
        match("iro", engines, out=tmp_path / "run", **flags)
    assert list(tmp_path.iterdir()) == []
