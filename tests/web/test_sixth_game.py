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
from systems import not_on_windows

ROOT = Path(__file__).parents[2]
LAYERS = ("arena", "cli", "engine", "envs", "protocol", "training", "web")

# The least that gives a game a network. The folder itself stays as the release's recipe has it.
PLANES = """
    cdef void write_features(self, uint64_t* planes) noexcept nogil:
        planes[0], planes[1] = self.state().pawns[0], self.state().pawns[1]
"""

pytestmark = not_on_windows("it compiles a game, which needs a compiler")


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
    rules = copy / "engine/games/pawns/position.pyx"
    rules.write_text(rules.read_text().replace("sizeof(State))", "sizeof(State)); self.fact_planes = 2") + PLANES)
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


def test_it_learns_a_network_from_its_planes(tmp_path, python_package):
    python_package("torch")
    sizes = "--generations=1 --games=150 --nodes=30 --epochs=2 --match-games=2 --match-nodes=30 --cores=1"
    found = json.loads(python("-m", "tilefish.cli", "train", "pawns", *sizes.split(), f"--out={tmp_path}", "--json"))
    assert found["generations"][0]["positions"] > 500
    assert found["generations"][0]["score"] is not None


def test_python_sees_its_pieces_and_is_told_what_it_lacks():
    script = """if True:
        from tilefish.engine import Board, InputError
        board = Board("pawns")
        print(len(board.pieces()), board.piece_at("f6"), board.svg().count("<circle"))
        try:
            board.observation()
        except InputError as error:
            print(error)
    """
    assert python("-c", script).splitlines() == ["24 p 24", "pawns has no observations and no numbering of its moves"]


def test_it_is_played_in_the_browser(visit, tmp_path):
    with Server(tmp_path) as server:
        tab = visit(server)
        tab.open("pawns")
        expect(tab.target("b2")).to_have_text("P")
        tab.click("b2", "b3")
        tab.await_plies(2)
        expect(tab.moves.first).to_have_text("b2b3")
        expect(tab.target("b3")).to_have_text("P")
