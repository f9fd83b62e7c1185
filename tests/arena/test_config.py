import json
import re
import sys
from pathlib import Path

import pytest
from arena_support import UNRULY, tilefish

from tilefish.arena.config import read_config
from tilefish.arena.engines.players import parse_player

CONFIG = f"""\
# Réti's test
games = 4
nodes = 3
max_plies = 1
sprt = [0, 5]
setup-mode = "random"
each = {{ cmd = ['{sys.executable}', '{UNRULY}'] }}

[[engine]]
name = "Réti's new"
tc = "40/2+0.5"
option."Book File" = "a b"

[[engine]]
name = "old"
options = {{ Hash = 2 }}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_a_config_file_sets_what_flags_do_and_flags_outrank_it(tmp_path, encoding):
    (tmp_path / "run.toml").write_text(CONFIG, encoding, newline="\r\n")
    result = tilefish("match", "iro", "--config", tmp_path / "run.toml", "--games", 2, "--out", tmp_path, "--json")
    assert (result.json["games"], result.json["verdict"]) == (2, None)
    settings = json.loads((tmp_path / "run.json").read_text())["settings"]
    new, old = settings["engines"]
    assert (settings["sprt"], settings["setup-mode"], settings["max-plies"]) == ([0, 5], "random", 1)
    assert (new["name"], new["tc"], new["option.Book File"], new["nodes"]) == ("Réti's new", "40/2+0.5", "a b", 3)
    assert (old["tc"], old["option.Hash"]) == (None, "2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gmaes = 2", "unknown setting 'gmaes'; did you mean 'games'?"),
        ("games = 2.5", "games: '2.5' is not a whole number"),
        ("\ngames = x\n", "line 2"),
        ("tc = {a = 1}", "'tc' must be a number or text"),
        ("[[engine]]\nnmae = 'x'", "did you mean 'name'?"),
        ("game = 'linkit'", "is for linkit, not iro"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_config_is_refused_by_name(tmp_path, text, message):
    (tmp_path / "run.toml").write_text(text)
    result = tilefish("match", "iro", "--config", tmp_path / "run.toml")
    assert result.status == 2
    assert "run.toml" in result.err
    assert message in result.err


def test_a_config_s_text_reaches_the_player_as_it_is(tmp_path):
    (tmp_path / "run.toml").write_text("""[[engine]]\nname = "a\xa0'b' = #c"\noption."x=y" = '"'\nargs = ["d e", ""]""")
    player = parse_player(read_config(str(tmp_path / "run.toml"), ["engine"])["engine"][0])
    assert (player.name, player.options, player.arguments) == ("a\xa0'b' = #c", (("x=y", '"'),), ("d e", ""))


def test_the_manuals_example(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "matches.md").read_text()
    (tmp_path / "run.toml").write_text(re.search(r"```toml\n(.*?)```", manual, re.S)[1])
    result = tilefish("match", "iro", "--config", tmp_path / "run.toml", "--games=2", "--max-plies=1", "--json")
    assert [player["name"] for player in result.json["players"]] == ["new", "old"]
