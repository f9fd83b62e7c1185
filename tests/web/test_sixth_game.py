"""A sixth game is one folder: tests/sixth_game/pawns, added to a copy of Tilefish as docs/developing.md says."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from board_server import Server
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
LAYERS = ("arena", "cli", "engine", "protocol", "training", "web")


def python(*arguments, folder=ROOT, **variables):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def tilefish_with_pawns(tmp_path_factory):
    """Every process that a test starts imports the copy. Only the new game has a .pyx there, to be compiled."""
    copy = tmp_path_factory.mktemp("sixth") / "tilefish"
    for layer in LAYERS:
        shutil.copytree(ROOT / layer, copy / layer, ignore=shutil.ignore_patterns("*.pyx"))
    for name in ("setup.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    shutil.copytree(ROOT / "tests/sixth_game/pawns", copy / "engine/games/pawns")
    registry = copy / "engine/games/__init__.py"
    registry.write_text(registry.read_text().replace("REGISTRY = {\n", 'REGISTRY = {\n    "pawns": "pawns.Pawns",\n'))
    python("setup.py", "--quiet", "build_ext", "--inplace", "--parallel=1", folder=copy, TILEFISH_DEBUG="1")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(copy.parent))
        yield


def test_it_passes_the_common_tests():
    files = ["tests/engine/games/test_every_game.py", "tests/engine/games/test_fuzz.py", "tests/engine/view"]
    assert " passed" in python("-m", "pytest", "-p", "no:cacheprovider", *files, "-k", "pawns")


def test_both_searches_play_a_match():
    engines = ["--engine", "name=alphabeta", "--engine", "name=mcts option.Search=mcts"]
    output = python("-m", "tilefish.cli", "match", "pawns", *engines, "--games=2", "--nodes=200", "--json")
    assert json.loads(output)["terminations"]["rules"] == 2


def test_it_is_played_in_the_browser(visit, tmp_path):
    with Server(tmp_path) as server:
        tab = visit(server)
        tab.open("pawns")
        expect(tab.target("b2")).to_have_text("P")
        tab.click("b2", "b3")
        tab.await_plies(2)
        expect(tab.moves.first).to_have_text("b2b3")
        expect(tab.target("b3")).to_have_text("P")
