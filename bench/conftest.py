"""Finds the peers, prints the table of figures, and has the manual's pages written."""

import os
import shutil
import subprocess
from pathlib import Path

import machine
import pages
import pytest
from side_by_side import start

LONG_FILES = ("test_disturbances.py", "test_growth.py", "test_lines.py", "test_mutations.py")
FIGURES = []
CELLS = {}
PEERS = {}


def pytest_addoption(parser):
    beside_the_checkout = Path(__file__).parents[2] / "shared" / "baseline" / "baseline.cpp"
    parser.addoption("--baseline", default=str(beside_the_checkout), help="the baseline engine's C++ source")
    parser.addoption("--release", metavar="PATH", help="another build's tilefish-engine, to measure side by side")
    parser.addoption("--long", action="store_true", help="also run what takes hours")
    parser.addoption("--trial", action="store_true", help="tiny sizes, which try the benchmarks and measure nothing")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: runs only with --long")
    release = config.getoption("release")
    if release and not shutil.which(release):
        raise pytest.UsageError(f"--release: there is no program at {release}")


def pytest_ignore_collect(collection_path, config):
    """A file that is named on the command line runs all the same."""
    return True if collection_path.name in LONG_FILES and not config.getoption("long") else None


def pytest_collection_modifyitems(config, items):
    if not config.getoption("long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]


@pytest.fixture(scope="session")
def size(request):
    """Chooses between a measurement's real size and its size in a trial."""
    return lambda real, trial: trial if request.config.getoption("trial") else real


@pytest.fixture(scope="session")
def rounds(size):
    return size(5, 1)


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
        if not path:
            pytest.skip(f"{name} is not installed")
        if name not in PEERS:
            with start([path], "uci") as engine:
                PEERS[name] = engine.name
        return path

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
    """Adds a row to the printed table. A missed target fails its test, after the row is in.

    `cell` is the row, column and text that stand for it in the manual.
    """

    def add(work, ours, theirs="", ratio="", target="", met=True, cell=None):
        FIGURES.append((work, ours, theirs, ratio, target + ("" if met else " (missed)")))
        if cell:
            row, column, text = cell
            CELLS[row, column] = pages.Cell(text, target, met)
        if not met:
            pytest.fail(f"{work}: {ratio or ours} misses the target of {target}", pytrace=False)

    return add


def pytest_terminal_summary(terminalreporter, config):
    if FIGURES:
        terminalreporter.section("figures")
        terminalreporter.line(pages.table(("work", "Tilefish", "peer", "ratio", "target"), *FIGURES))
    if CELLS:
        terminalreporter.line(f"\n{write_pages(config)}")


def write_pages(config):
    """Only a run with every figure replaces the manual's, so that these never come from two machines."""
    files = pages.blocks(CELLS, machine.hardware(), machine.software(PEERS.values()), config.getoption("release"))
    if config.getoption("trial"):
        reason = "this was a trial"
    elif not pages.is_whole(files):
        reason = f"some figures were {pages.ABSENT}"
    else:
        pages.write(files, pages.ROOT)
        return f"Wrote {' and '.join(files)}."
    pages.write(files, pages.DRAFTS)
    return f"The manual is unchanged, since {reason}. This run's pages are in {pages.DRAFTS}."
