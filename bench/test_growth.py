"""Time and memory at a usual size and at ten times that. Times are CPU seconds, and start-up is left out."""

import json
import subprocess
import sys
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import mkdtemp

import psutil
import pytest

from tilefish.arena.books.generator import play_at_random
from tilefish.arena.engines.players import Player
from tilefish.arena.game_record import GameRecord, Note
from tilefish.arena.pgn.writer import format_game
from tilefish.engine import Board
from tilefish.engine.search.results import Score
from tilefish.protocol.client.session import Client, own_command
from tilefish.web.fields import Fields
from tilefish.web.library import routes
from tilefish.web.library.database import Library
from tilefish.web.library.rules_files import RulesFiles
from tilefish.web.pgn_files import read_pgn
from tilefish.web.server_settings import ServerSettings
from tilefish.web.storage import Storage

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")

MOST_GROWTH = 15
LEAST_MEGABYTES = 2  # below it, the allocator's steps outweigh what is measured
PLIES = 100
LIBRARY_MS = 100
NOTES = [Note(Score(31), 12, 0.052)] * PLIES
QUICK_MATCH = ["match", "chess", "--engine=name=a", "--engine=name=b", "--nodes=1", "--max-plies=1"]
# Runs each command that it is sent, and answers with its status.
RUNNER = """
import contextlib, io, json, sys
from tilefish.cli.main import run
for line in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()):
        status = run(json.loads(line))
    print(status, flush=True)
"""


@pytest.fixture(scope="module")
def boards():
    played = [Board("chess") for _ in range(50)]
    for seed, board in enumerate(played):
        play_at_random(board, PLIES, Random(seed))
    return [board for board in played if board.ply == PLIES]


def usage(pid):
    """CPU seconds, and the peak of megabytes."""
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return sum(psutil.Process(pid).cpu_times()[:2]), int(peak) / 1024


def cost_of(pid, warm_up, work):
    warm_up()
    before = usage(pid)
    work()
    return [after - earlier for after, earlier in zip(usage(pid), before, strict=True)]


def cost_of_command(command_for, size):
    with subprocess.Popen(
        [sys.executable, "-c", RUNNER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as runner:

        def run(size):
            print(json.dumps(list(map(str, command_for(size)))), file=runner.stdin, flush=True)
            assert runner.stdout.readline() == "0\n"

        return cost_of(runner.pid, lambda: run(2), lambda: run(size))


@pytest.fixture
def growth(figure):
    def measure(work, usual, cost):
        (seconds, megabytes), (more_seconds, more_megabytes) = cost(usual), cost(10 * usual)
        ratios = more_seconds / seconds, more_megabytes / max(megabytes, LEAST_MEGABYTES)
        figure(
            work.format(f"{usual:,} and {10 * usual:,}"),
            f"{seconds:.2f} s and {more_seconds:.2f} s; {megabytes:.0f} MB and {more_megabytes:.0f} MB",
            ratio=f"{ratios[0]:.1f}x the time",
            target=f"{MOST_GROWTH}x at most, in each",
            met=max(ratios) <= MOST_GROWTH,
        )

    return measure


def repeated(path, entries, count):
    with open(path, "w") as file:
        file.writelines(islice(cycle(entries), count))
    return path


def as_pgn(boards):
    tags = {"Event": "?", "Result": "1/2-1/2"}
    return [
        format_game(board, tags | {"White": white, "Black": black}, NOTES)
        for board in boards
        for white, black in ("ab", "ba")
    ]


def test_a_book(growth, tmp_path, boards):
    lines = [board.fen() + "\n" for board in boards]

    def command(size):
        return [*QUICK_MATCH, "--games=2", "--book", repeated(tmp_path / "book.epd", lines, size)]

    growth("opening a book of {} positions", 200_000, lambda size: cost_of_command(command, size))


def test_stats_from_pgn(growth, tmp_path, boards):
    games = as_pgn(boards)

    def command(size):
        return ["stats", repeated(tmp_path / "games.pgn", games, size)]

    growth("`stats` on a PGN file of {} games", 500, lambda size: cost_of_command(command, size))


def test_carrying_on_a_run(growth, tmp_path, boards):
    games = as_pgn(boards)

    def command(size):
        folder = Path(mkdtemp(dir=tmp_path))
        subprocess.run([sys.executable, "-m", "tilefish.cli", *QUICK_MATCH, "--games=2", "--out", folder], check=True)
        with open(folder / "games.jsonl", "w") as journal:
            for number, board in zip(range(1, size + 1), cycle(boards)):
                players = "ab" if number % 2 else "ba"
                record = GameRecord(number, *players, board.root_fen, board.moves, "1/2-1/2", "rules", notes=NOTES)
                journal.write(record.to_line())
        repeated(folder / "games.pgn", games, size)
        repeated(folder / "openings.epd", [board.fen() + "\n" for board in boards], size // 2)
        return [*QUICK_MATCH, f"--games={size + 2}", "--out", folder]

    growth("carrying on a run of {} games", 1000, lambda size: cost_of_command(command, size))


def test_a_suite(growth, tmp_path, boards):
    lines = [f"{board.fen()} ;D1 {board.perft(1)} ;D2 {board.perft(2)}\n" for board in boards]

    def command(size):
        return ["perft", "chess", "--threads=1", "--suite", repeated(tmp_path / "suite.epd", lines, size)]

    growth("a suite of {} positions, to depth 2", 500, lambda size: cost_of_command(command, size))


def test_a_long_game(growth):
    start = Board("chess").fen()

    def cost(plies):
        def play(plies, times):
            for number in range(times):
                # Another move number makes another root, so that every move is played afresh.
                engine.go(f"{start[:-1]}{number + 1}", ["g1f3", "g8f6", "f3g1", "f6g8"] * (plies // 4), "nodes 1")

        with Client(own_command(), "uci") as engine:
            engine.greet()
            engine.choose_game("chess")
            return cost_of(engine.process.pid, lambda: play(0, 1), lambda: play(plies, 40))

    growth("`position` with {} plies, 40 times", 2000, cost)


def seconds_for(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def test_the_board_s_library(figure, size, tmp_path, boards):
    """These times are by the clock, since a person waits for the disk too. Each ply of each game has a comment."""
    count, chess, folder = size(10_000, 100), boards[0].game, str(tmp_path / "data")
    stores = Storage(folder), Library(folder), RulesFiles(folder, [])
    settings, rng = ServerSettings({"chess": chess}, {"Tilefish": Player()}, [], *stores), Random(1)

    def written(number, board):
        notes = [Note(Score(rng.randrange(-300, 300)), rng.randrange(30), rng.random()) for _ in range(PLIES)]
        tags = {"White": f"player{number % 500}", "Black": f"rival{number}", "Result": "1-0" if number % 10 else "*"}
        return format_game(board, tags, notes)

    def ask(route, **fields):
        return route(Fields(settings, json.dumps(fields)))

    path = repeated(tmp_path / "games.pgn", map(written, range(count), cycle(boards)), count)
    adding = seconds_for(lambda: read_pgn(settings, str(path), chess, 0, "all"))
    exporting = seconds_for(lambda: ask(routes.export))
    megabytes = Path(settings.library.path).stat().st_size / 1e6
    assert ask(routes.listing)["total"] == count
    assert ask(routes.listing, search="chess player7 rival7")["total"] > 0
    figure(
        f"adding and exporting {count:,} games of {PLIES} plies",
        f"{adding:.0f} s and {exporting:.0f} s; {megabytes:.0f} MB",
    )

    identity, moves = ask(routes.latest, game="chess")["id"], iter(Board("chess").legal_moves)
    questions = {
        "first page": partial(ask, routes.listing),
        "last page": partial(ask, routes.listing, start=count - routes.PAGE),
        "three words": partial(ask, routes.listing, search="chess player7 rival7"),
        "a word that no game has": partial(ask, routes.listing, search="nobody"),
        "opening a game": partial(ask, routes.show, id=identity),
        "storing a move": lambda: ask(routes.change, id=identity, action="play", node=0, move=next(moves)),
    }
    times = {name: 1000 * median(seconds_for(question) for _ in range(9)) for name, question in questions.items()}
    figure(
        f"a library of {count:,} games",
        ", ".join(f"{name} {milliseconds:.0f} ms" for name, milliseconds in times.items()),
        target=f"{LIBRARY_MS} ms each",
        met=max(times.values()) <= LIBRARY_MS,
    )
