"""A game that was added by the release's recipe. Another test builds and plays the project's copy of it."""

import ast
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from released_support import HERE, STORED

import tilefish.engine

PAWNS = STORED / "pawns"


def contents(folder):
    return {path.name: path.read_bytes().splitlines() for path in folder.iterdir() if path.is_file()}


def test_the_game_that_the_tests_build_is_the_released_one():
    assert contents(HERE.parent / "sixth_game/pawns") == contents(PAWNS)


def test_all_that_it_imports_is_there():
    wanted = [
        (node.module, alias.name)
        for name in ("game.py", "position.pyi")
        for node in ast.parse((PAWNS / name).read_text()).body
        if isinstance(node, ast.ImportFrom) and ".pawns" not in node.module
        for alias in node.names
    ]
    assert ("tilefish.engine.game", "Game") in wanted
    assert [(module, name) for module, name in wanted if not hasattr(import_module(module), name)] == []


def test_the_registry_names_each_game_s_folder_and_class():
    assert import_module("tilefish.engine.games").REGISTRY["iro"] == "iro.Iro"


def test_cython_translates_it_against_the_contract(python_package):
    python_package("Cython")
    engine = Path(tilefish.engine.__file__).parent
    for source in [*engine.rglob("*.pxd"), *engine.rglob("__init__.py")]:
        copy = Path("tilefish/engine", source.relative_to(engine))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, copy)
    source = shutil.copytree(PAWNS, Path("tilefish/engine/games/pawns")) / "position.pyx"
    # -P keeps the copy out of Python's own imports.
    command = [sys.executable, "-P", "-m", "cython", "-3", "-X", "cdivision=True", "-I", ".", source]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert source.with_suffix(".c").exists()
