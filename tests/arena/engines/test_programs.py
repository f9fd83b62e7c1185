"""An engine's words and its program are read as its system writes them."""

import sys

import pytest
from arena_support import UNRULY, heard, match, started, unruly, wait_for
from systems import WINDOWS, press_ctrl_c, windows_only, wrapper_script

from tilefish.arena.engines.players import parse_player
from tilefish.arena.engines.programs import find_command, shell_words
from tilefish.engine.errors import InputError


def test_a_backslash_escapes_except_on_windows():
    words = shell_words(r"""a\b "c\\d e" 'f\g' #h""")
    assert words == ([r"a\b", r"c\\d e", r"f\g", "#h"] if WINDOWS else ["ab", r"c\d e", r"f\g", "#h"])


@windows_only
def test_a_path_may_be_a_share_or_end_in_a_backslash():
    player = parse_player(r'cmd=\\server\engines\a.exe dir="C:\My engines\" option.Book=C:\new\t.bin')
    assert (player.cmd, player.folder) == (r"\\server\engines\a.exe", r"C:\My engines")
    assert player.options == (("Book", r"C:\new\t.bin"),)


def test_a_program_is_found_on_the_path_and_by_its_path_without_a_suffix(tmp_path, monkeypatch):
    folder = tmp_path / "Zoë's engines"
    folder.mkdir()
    program = str(wrapper_script(folder / "mine", sys.executable))
    assert find_command(str(folder / "mine"), None) == [program]
    monkeypatch.setenv("PATH", str(folder))
    assert find_command("mine --fast", None) == [program, "--fast"]


def test_a_script_without_its_interpreter_is_refused_with_advice():
    with pytest.raises(InputError, match=r"is not executable; .*name its interpreter in cmd"):
        find_command(UNRULY, None)


def test_a_file_that_only_looks_like_a_program_is_refused(tmp_path):
    (tmp_path / "broken.exe").write_bytes(b"\0" * 64)
    (tmp_path / "broken.exe").chmod(0o755)
    result = match("--engine", f"name=bad cmd=broken.exe dir='{tmp_path}'", "--engine=name=good", "--nodes=1")
    assert (result.status, "engine 'bad'" in result.err) == (2, True)


def test_ctrl_c_is_heard_while_an_engine_fails_to_greet(tmp_path):
    players = unruly("slow", "mute", f"log={tmp_path / 'log'}") + unruly("b")
    with started("match", "linkit", players, "--nodes=1", "--timeout=1000") as manager:
        wait_for(lambda: heard(tmp_path / "log"))
        press_ctrl_c(manager)
        assert manager.wait(60) == 130
