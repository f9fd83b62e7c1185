"""Finds the peers, and prints the table of figures."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

FIGURES = []


def pytest_addoption(parser):
    beside_the_checkout = Path(__file__).parents[2] / "shared" / "baseline" / "baseline.cpp"
    parser.addoption("--baseline", default=str(beside_the_checkout), help="the baseline engine's C++ source")
    parser.addoption("--long", action="store_true", help="also play the matches, which take over an hour")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: runs only with --long")


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not item.config.getoption("long"):
        pytest.skip("a long match; give --long")


@pytest.fixture(scope="session")
def baseline(request, tmp_path_factory):
    source = request.config.getoption("baseline")
    if not os.path.exists(source):
        pytest.skip(f"there is no baseline engine at {source}")
    program = tmp_path_factory.mktemp("baseline") / "baseline"
    subprocess.run(["c++", "-O2", "-std=c++17", "-o", program, source], check=True)
    return str(program)


@pytest.fixture(scope="session")
def peer():
    def find(name):
        path = shutil.which(name, path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
        return path or pytest.skip(f"{name} is not installed")

    return find


@pytest.fixture(scope="session")
def fairy_variants(tmp_path_factory):
    """A file that teaches Fairy-Stockfish 11 the variant `gryphonchess`, with standard sets."""
    path = tmp_path_factory.mktemp("fairy") / "variants.ini"
    path.write_text(
        "[gryphonchess:3check]\nflagPiece = k\nwhiteFlag = d4 e4 d5 e5\nblackFlag = d4 e4 d5 e5\n"
        "extinctionValue = loss\nextinctionPieceTypes = *\nextinctionPieceCount = 1\n"
    )
    return str(path)


@pytest.fixture
def figure():
    """Adds a row to the table. A missed target fails its test, after the row is in."""

    def add(work, ours, theirs="", ratio="", target="", met=True):
        FIGURES.append((work, ours, theirs, ratio, target + ("" if met else " (missed)")))
        assert met, f"{work}: {ratio or ours} misses the target of {target}"

    return add


def pytest_terminal_summary(terminalreporter):
    if FIGURES:
        terminalreporter.section("figures")
        for row in [("work", "Tilefish", "peer", "ratio", "target"), ("---",) * 5, *FIGURES]:
            terminalreporter.line(f"| {' | '.join(row)} |")
