"""`Board` and `Batch` beside OpenSpiel's chess and the release, each in a process of its own; and a board's memory."""

import sys
from contextlib import ExitStack
from statistics import median
from subprocess import PIPE, Popen

import commands
import pytest

from tilefish.engine import GAMES

TURNS_A_ROUND = 15
# Each script takes a game and its threads. For each line of its input it plays a moment, and prints plies a second.
TIMED = """
import random, sys, time
game, threads = sys.argv[1], int(sys.argv[2])
choice = random.Random(1).choice
{}
def speed(seconds):
    began, plies = time.perf_counter(), 0
    while (taken := time.perf_counter() - began) < seconds:
        plies += play()
    return plies / taken
for _ in sys.stdin:
    speed(0.01)
    print(speed(0.05), flush=True)
"""
BOARD = """
from tilefish.engine import Board
def play():
    board, plies = Board(game), 0
    while board.result() == "*":
        board.push(choice(board.legal_moves))
        plies += 1
    return plies
"""
OPENSPIEL = """
import pyspiel
chess = pyspiel.load_game("chess")
def play():
    state, plies = chess.new_initial_state(), 0
    while not state.is_terminal():
        state.apply_action(choice(state.legal_actions()))
        plies += 1
    return plies
"""
BATCH = """
from tilefish.envs import Batch
batch = Batch(game, 256, threads=threads)
def play():
    batch.step(batch.random_actions())
    return 256
for _ in range(1000):  # until the games are out of step, and all the setups are made
    play()
"""
MEMORY = """
import random, sys, psutil
from tilefish.engine import Board
game, count, rng = sys.argv[1], int(sys.argv[2]), random.Random(1)
def played():
    board = Board(game)
    while board.ply < 10 and board.result() == "*":
        board.push(rng.choice(board.legal_moves))
    return board
played()
before = psutil.Process().memory_info().vms
boards = [played() for _ in range(count)]
print((psutil.Process().memory_info().vms - before) / count)
"""


@pytest.fixture
def start():
    """Starts so many processes, and gives a function that has them all play at once and sums their speeds."""
    with ExitStack() as stack:

        def contestant(script, game, threads=1, processes=1, python=sys.executable):
            command = [python, "-P", "-c", TIMED.format(script), game, str(threads)]
            started = [stack.enter_context(Popen(command, 0, stdin=PIPE, stdout=PIPE)) for _ in range(processes)]

            def speed():
                for process in started:
                    process.stdin.write(b"\n")
                return sum(float(process.stdout.readline()) for process in started)

            speed()
            return speed

        yield contestant


def ratios(rounds, *contestants):
    """The first one's median speed, and the median of its ratio to each of the others. They take short turns, since
    a shared machine's speed drifts within a second."""
    speeds = [[run() for run in contestants] for _ in range(TURNS_A_ROUND * rounds)]
    others = (median(row[0] / row[place] for row in speeds) for place in range(1, len(contestants)))
    return median(row[0] for row in speeds), *others


def report(figure, game, column, ours, ratio, peer, target):
    text = f"{ours / 1000:,.0f}, {ratio:.1f}x {peer}"
    cell = game, column, text
    figure(f"{column}, {game}", f"{ours:,.0f} plies/s", peer, f"{ratio:.2f}x", f"{target}x", ratio >= target, cell)


def test_a_chess_board(start, rounds, figure):
    pytest.importorskip("pyspiel")
    found = ratios(rounds, start(BOARD, "chess"), start(OPENSPIEL, "chess"))
    report(figure, "chess", "`Board`", *found, "OpenSpiel", 2.5)


@pytest.mark.needs("release")
@pytest.mark.parametrize("game", ["iro", "linkit"])
def test_a_board_with_many_moves(game, start, rounds, figure, builds):
    found = ratios(rounds, start(BOARD, game), start(BOARD, game, python=builds[1].with_name("python")))
    report(figure, game, "`Board`", *found, "the release", 3)


@pytest.mark.parametrize("game", GAMES)
def test_a_batch(game, start, rounds, figure):
    pytest.importorskip("pyspiel")
    found = ratios(rounds, start(BATCH, game), start(OPENSPIEL, "chess"))
    report(figure, game, "`Batch`", *found, "OpenSpiel", 5)


@pytest.mark.parametrize("game", GAMES)
def test_a_batch_on_two_threads(game, start, rounds, figure):
    _, gain, over_processes = ratios(rounds, start(BATCH, game, 2), start(BATCH, game), start(BATCH, game, processes=2))
    text = f"{gain:.2f}x ({gain / over_processes:.2f}x)"
    cell = game, "`Batch`, two threads", text
    figure(f"`Batch`, two threads (two processes), {game}", "", ratio=text, target="1.8x", met=gain >= 1.8, cell=cell)


@pytest.mark.parametrize("game", GAMES)
def test_the_memory_of_many_boards(game, size, figure):
    kilobytes = float(commands.run([sys.executable, "-P", "-c", MEMORY, game, str(size(100_000, 1000))]).output) / 1024
    text = f"{kilobytes:.1f} KB"
    figure(
        f"a board's address space, {game}",
        text,
        target="4 KB",
        met=kilobytes < 4,
        cell=(game, "memory of a board", text),
    )
