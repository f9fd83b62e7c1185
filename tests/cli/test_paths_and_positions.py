import json
import os
import shutil
import sys

import pytest
from arena_support import UNRULY, match, tilefish, unruly
from systems import not_on_windows, wrapper_script

from tilefish.arena.engines.players import parse_player
from tilefish.cli.output import print_json
from tilefish.engine import GAMES, Board

QUICK = ["--nodes=1", "--max-plies=1"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The current folder is another, and empty."""
    for name in ("home", "here"):
        (tmp_path / name).mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "home"


def test_paths_in_a_config_may_start_at_home_and_hold_no_break_spaces(home):
    (home / "my\xa0book.epd").write_text(Board("linkit").fen())
    (home / "run.toml").write_text('out\xa0=\xa0"~/run"\nbook = "~/my\xa0book.epd"\nlog = "~/log"\n')
    assert match(unruly("a"), unruly("b"), QUICK, "--config=~/run.toml").json["games"] == 2
    assert (tilefish("stats", "~/run", "--json").json["games"], (home / "log").exists(), os.listdir()) == (2, True, [])


@pytest.mark.parametrize(
    "command",
    [
        "perft iro --suite",
        "perft gryphon 1 --roster",
        "analyse iro --eval-file",
        "book iro --check",
        "match iro --book",
        "verify iro --engine cmd=true --suite",
    ],
)
def test_a_flag_s_path_may_start_at_home(home, command):
    assert f"cannot read {home}/absent" in tilefish(f"{command}=~/absent".split()).err


def test_an_engine_s_words_may_start_at_home(home):
    program = wrapper_script(home / "engine", sys.executable)
    player = parse_player("cmd='~/engine ~/a' args='--net=~/b x~' arg=~/c dir=~ option.EvalFile=~/d")
    assert player.command() == [str(program), f"{home}/a", f"--net={home}/b", "x~", f"{home}/c"]
    assert (player.folder, player.options) == (str(home), (("EvalFile", f"{home}/d"),))


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("folder", ["eng", "."])
def test_a_run_carries_on_where_its_project_has_gone(tmp_path, monkeypatch, carry, folder):
    def play(folder, games):
        player = f"name=a cmd='{sys.executable} bot.py' dir={folder}"
        return match("--engine", player, unruly("b"), QUICK, "--out=run", games=games)

    (tmp_path / "old" / folder).mkdir(parents=True)
    shutil.copy(UNRULY, tmp_path / "old" / folder / "bot.py")
    monkeypatch.chdir(tmp_path / "old")
    assert play(folder, 2).status == 0
    stored = json.loads((tmp_path / "old/run/run.json").read_text())["settings"]["engines"][0]["dir"]
    assert stored == str(tmp_path / "old" / folder)
    monkeypatch.chdir(tmp_path)
    carry(tmp_path / "old", tmp_path / "new")
    monkeypatch.chdir(tmp_path / "new")
    assert play(folder, 4).json["games"] == 4
    os.mkdir("other")
    shutil.copy(UNRULY, "other/bot.py")
    assert "dir of engine 'a' was" in play("other", 6).err
    monkeypatch.chdir(tmp_path)
    carry(tmp_path / "new", tmp_path / "newer")
    monkeypatch.chdir(tmp_path / "newer")
    with open(f"{folder}/bot.py", "a") as file:
        file.write("# changed\n")
    assert "the file 'bot.py' of engine 'a' has changed" in play(folder, 6).err


@not_on_windows("Windows allows no control character in a file's name")
def test_terminal_codes_in_errors_and_warnings_are_shown_as_text(tmp_path):
    path, shown = tmp_path / "a\x1b]0;x\x07\x9b\r\udcff", r"a\x1b]0;x\x07\x9b\r\udcff"
    assert tilefish("stats", path).err == f"error: cannot read {tmp_path}/{shown}: No such file or directory\n"
    path.write_text('[White "a"]\n[Black "b"]\n1-0\n[White "c"]\n*\n')
    assert tilefish("stats", path).err.startswith(f"warning: {tmp_path}/{shown}: left out 1")
    assert r"\x1b" in tilefish("stats", "--no\x1b]").err


@pytest.mark.parametrize("operations", [' bm a1; id "x; y";', " ;D1 20 ;D2 400", " my_op 2", " noop;"])
@pytest.mark.parametrize("game", GAMES)
def test_an_epd_line_stands_for_a_fen(game, operations):
    board = Board(game)
    board.push(max(board.legal_moves))
    assert (
        tilefish("analyse", game, "--fen", board.fen() + operations, "--nodes=1", "--json").json["fen"] == board.fen()
    )


def test_json_holds_any_path_and_no_figure_that_is_not_finite(capsys):
    for figures in ({"a": ["\udcff"]}, {"a": [float("inf")]}, {"a": ["\x9b"]}):
        print_json(figures)
    assert capsys.readouterr().out == "".join(
        f'{{\n  "a": [\n    {text}\n  ]\n}}\n' for text in (r'"\udcff"', "null", r'"\u009b"')
    )


def test_an_epd_line_s_counters_and_mistakes():
    def analyse(fen):
        return tilefish("analyse", "chess", "--fen", fen, "--nodes=1", "--json")

    position = "r3k3/8/8/8/8/8/4P3/4K3 w q -"
    assert analyse(f"{position} bm e4; hmvc 7; fmvn 30;").json["fen"] == f"{position} 7 30"
    assert "'X'" in analyse(position.replace("P", "X") + " bm e4;").err
    assert "has 7" in analyse(f"{position} 0 1 oops").err


def test_a_roster_may_come_from_a_config_and_the_flag_outranks_it(home):
    shutil.copy(Board("gryphon").game.data_file("roster.toml"), home / "mine.toml")
    (home / "run.toml").write_text('game = "gryphon"\nroster = "~/absent.toml"\ngames = 2\n')
    assert "absent.toml" in tilefish("match", "--config=~/run.toml", *QUICK).err
    assert "run.toml is for gryphon, not iro" in tilefish("match", "iro", "--config=~/run.toml").err
    for flags in (["--config=~/run.toml", "--roster=~/mine.toml"], ["--roster=~/mine.toml", "--config=~/run.toml"]):
        assert tilefish("match", *flags, *QUICK, "--json").json["games"] == 2
