"""Engine processes live through many games and commands with no crash, illegal move, hang or growth in memory."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from random import Random

import pytest
from endurance import growth, memory_of, send_commands_in_any_order, start_engine
from random_play import play_on, random_start

from tilefish.engine import GAMES
from tilefish.engine.search.manager import ALGORITHMS
from tilefish.protocol.client.session import position_command

pytestmark = pytest.mark.long

GAMES_PLAYED = 10_000
COMMANDS = 100_000
NODES = {"alphabeta": 60, "mcts": 10}
RANDOM_PLIES = 4
AT_ONCE = 2
MOST_GROWTH_MB = 8
ENGINES = list(product(GAMES, ALGORITHMS))


def play_games(game, algorithm, count):
    """One process plays both sides of them all. Returns the plies played, and its memory after each game."""
    rng = Random(f"{game} {algorithm}")
    plies, memory = 0, []
    with start_engine(game, algorithm) as engine:
        for seed in range(count):
            board = play_on(random_start(game, rng), rng, RANDOM_PLIES)
            assert engine.sync(f"setoption name Seed value {seed}", "uginewgame") == []
            while board.result() == "*":
                engine.send(position_command(board.root_fen, board.moves), f"go nodes {NODES[algorithm]}")
                *infos, best = engine.until("bestmove")
                assert all(line.startswith("info depth") for line in infos), infos
                board.push(best.split()[1])
                plies += 1
            memory.append(memory_of(engine))
        engine.send("quit")
        assert engine.exit_status() == 0
    return plies, memory


def on_every_engine(benchmark, run, total):
    def run_all():
        with ThreadPoolExecutor(AT_ONCE) as threads:
            return list(threads.map(lambda engine: run(*engine, total // len(ENGINES)), ENGINES))

    return benchmark.pedantic(run_all)


def report(figure, work, memories):
    megabytes = max(map(growth, memories)) / 2**20
    ours = f"no crash, illegal move or hang; memory grew by at most {megabytes:.1f} MB"
    figure(work, ours, target=f"under {MOST_GROWTH_MB} MB", met=megabytes < MOST_GROWTH_MB)


def test_fast_games(benchmark, figure):
    plies, memories = zip(*on_every_engine(benchmark, play_games, GAMES_PLAYED), strict=True)
    work = f"{sum(map(len, memories)):,} games ({sum(plies):,} plies) in {len(ENGINES)} engines with two threads"
    report(figure, work, memories)


def test_commands_in_random_order(benchmark, figure):
    memories = on_every_engine(benchmark, send_commands_in_any_order, COMMANDS)
    report(figure, f"{COMMANDS:,} commands in random order to {len(ENGINES)} engines with two threads", memories)
