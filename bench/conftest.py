"""Finds the peers, prints the table of figures, and has the manual's pages written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import machine
import pages
import peers
import pytest
from matches import play, score_in_words
from side_by_side import start

BENCH = Path(__file__).parent
LONG_FILES = ("test_disturbances.py", "test_growth.py", "test_lines.py", "test_mutations.py")
CONDITIONS = ("long", "needs")
FIGURES = []
CELLS = {}
PEERS = {}
PLANNED = set()


def pytest_addoption(parser):
    add, many = parser.addoption, {"action": "append", "default": [], "metavar": "GAME=COMMAND"}
    source = BENCH / "baseline" / "baseline.cpp"
    add("--baseline", type=peers.source_file, default=source, metavar="FILE", help="the baseline engine's C++ source")
    add("--release", type=peers.build, metavar="PATH", help="another build's tilefish-engine, to measure side by side")
    add("--engine", type=peers.engine, help="an outside UCI or UGI engine", **many)
    add("--perft-program", type=peers.perft_program, help="a command with {fen} and {depth} in it", **many)
    add("--fastchess", type=peers.program, metavar="PATH", help="fastchess, to set the match manager against")
    add("--match-games", type=int, metavar="N", help="for each match of the strength page; 100, or 400 if long")
    add("--long", action="store_true", help="also run what takes hours")
    add("--trial", action="store_true", help="tiny sizes, which try the benchmarks and measure nothing")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: runs only with --long")
    config.addinivalue_line("markers", "needs(option): runs only with that option")


def pytest_generate_tests(metafunc):
    for option in {"engine", "perft_program"} & set(metafunc.fixturenames):
        metafunc.parametrize(option, metafunc.config.getoption(option), ids=str)


def pytest_ignore_collect(collection_path, config):
    """A file that is named on the command line runs all the same."""
    return True if collection_path.name in LONG_FILES and not config.getoption("long") else None


@pytest.hookimpl(tryfirst=True)  # before `-k` takes its share
def pytest_collection_modifyitems(config, items):
    def is_asked_for(item):
        needs = [mark.args[0] if mark.args else mark.name for mark in item.iter_markers() if mark.name in CONDITIONS]
        return all(map(config.getoption, needs))

    config.hook.pytest_deselected(items=[item for item in items if not is_asked_for(item)])
    items[:] = filter(is_asked_for, items)
    PLANNED.update(item.nodeid for item in items)


@pytest.fixture(scope="session")
def size(request):
    """Chooses between a measurement's real size and its size in a trial."""
    return lambda real, trial: trial if request.config.getoption("trial") else real


@pytest.fixture(scope="session")
def rounds(request, size):
    return size(5 if request.config.getoption("long") else 3, 1)


@pytest.fixture
def limit(size):
    return f"movetime {size(200, 60)}"


@pytest.fixture(scope="session")
def baseline(request, tmp_path_factory):
    program, source = tmp_path_factory.mktemp("baseline") / "baseline", request.config.getoption("baseline")
    subprocess.run(["c++", "-O3", "-march=native", "-std=c++17", "-o", program, source], check=True)
    return str(program)


@pytest.fixture(scope="session")
def builds(request):
    """This build's `tilefish-engine`, and the release's."""
    return [Path(sys.executable).with_name("tilefish-engine"), request.config.getoption("release")]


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
    """A file that teaches Fairy-Stockfish the variant `gryphonchess`, with standard sets."""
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


@pytest.fixture
def match(size, figure):
    def run(work, game, first, second, games, target, column=None, **settings):
        games = size(games, 2)
        standings = play(game, (first, second), games, **settings)
        score, forfeits = standings.estimate.score, games - standings.terminations["rules"]
        result = score_in_words(score, games)
        result += f", {forfeits} forfeited" if forfeits else ""
        met, cell = score >= target and not forfeits, column and (game, column, result)
        figure(f"{work}, {game}", result, target=f"{target:.0%}" if target else "", met=met, cell=cell)

    return run


@pytest.fixture(scope="session")
def cells():
    """The manual's, by row and column, for what needs no row in the printed table."""
    return CELLS


@pytest.fixture(scope="session")
def versions():
    """By peer, what the page calls it."""
    return PEERS


def pytest_terminal_summary(terminalreporter, config):
    if FIGURES:
        terminalreporter.section("figures")
        terminalreporter.line(pages.table(("work", "Tilefish", "peer", "ratio", "target"), *FIGURES))
    if CELLS:
        terminalreporter.line(f"\n{write_pages(config, was_all_tried(config, terminalreporter.stats))}")


def was_all_tried(config, reports):
    tried = {report.nodeid for outcome in ("passed", "failed", "error") for report in reports.get(outcome, [])}
    return [Path(name).resolve() for name in config.args] == [BENCH.resolve()] and tried >= PLANNED


def write_pages(config, is_complete):
    """Only a run that tried every figure of a page replaces it, so that a page never comes from two machines."""
    given = pages.Given(*map(config.getoption, ("release", "fastchess", "engine", "perft_program", "long")))
    facts = CELLS, machine.hardware(), machine.software(PEERS.values()), given
    notes = []
    for blocks in (pages.performance_blocks, pages.strength_blocks, pages.mcts_blocks, pages.python_blocks):
        files = blocks(*facts, pages.FAILED if is_complete else pages.ABSENT)
        if config.getoption("trial") or not pages.is_whole(files):
            reason = "this was a trial" if config.getoption("trial") else f"some figures were {pages.ABSENT}"
            pages.write(files, pages.DRAFTS)
            notes.append(f"{next(iter(files))} is unchanged, since {reason}. This run's is in {pages.DRAFTS}.")
        else:
            pages.write(files, pages.ROOT)
            notes.append(f"Wrote {' and '.join(files)}.")
    return "\n".join(notes)
