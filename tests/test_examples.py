"""The programs in examples/, and the examples in the public API's docstrings."""

import doctest
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from PIL import Image

from tilefish.arena import match
from tilefish.engine import Board

EXAMPLES = Path(__file__).parents[1] / "examples"
PACKAGES = [import_module(f"tilefish.{name}") for name in ("engine", "arena", "envs")]
PUBLIC = [getattr(package, name) for package in PACKAGES for name in package.__all__]
DOCUMENTED = [each for each in PUBLIC if callable(each) and not (inspect.isclass(each) and issubclass(each, Exception))]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(name, *arguments):
    return subprocess.check_output([sys.executable, EXAMPLES / name, *arguments], text=True)


@pytest.mark.parametrize("public", DOCUMENTED, ids=lambda public: public.__name__)
def test_each_public_name_has_an_example_that_holds(public):
    names = vars(import_module(public.__module__)) | {each.__name__: each for each in DOCUMENTED} | {"Board": Board}
    tests = doctest.DocTestFinder().find(public, globs=names)
    assert tests[0].examples
    assert [test.name for test in tests if doctest.DocTestRunner().run(test).failed] == []


def test_the_small_search_beats_random_moves():
    rows = {row[:20].strip(): row[20:].split() for row in run("small_search.py", "linkit", "2").splitlines()}
    assert rows["random"] == ["+0", "=0", "-4"]
    assert len(rows) == 3


def test_the_plot(python_package):
    python_package("matplotlib")
    match("linkit", ["name=$a$", "name=b"], games=2, nodes=100, out="run")
    assert re.fullmatch(r"\$a\$: \d+ scores\nb: \d+ scores\n", run("plot_scores.py", "run"))
    assert len(Image.open("scores.png").getcolors(1 << 16)) > 100


def test_the_learner_runs(python_package):
    python_package("torch")
    assert re.search(r"After [1-9][\d,]+ plies of self-play, it wins \d+%", run("learner.py", "2", "2"))
