"""Engines as real processes, measured in turn so that the machine's moods fall on all alike."""

import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from tilefish.engine import Board
from tilefish.protocol.client import Client, own_command

ROUNDS = 3
SCALING_ROUNDS = 5
PATIENCE = 600

MIDDLE_GAMES = tomllib.loads(Path(__file__).with_name("middle_games.toml").read_text())


def positions(game):
    return {"start": [Board(game).fen()], "middle games": MIDDLE_GAMES[game]}


def start(command, protocol="ugi", **options):
    client = Client(command, protocol)
    client.greet()
    for name, value in options.items():
        client.set_option(name.replace("_", " ") if name != "UCI_Variant" else name, value)
    client.synchronise()
    return client


def tilefish(game, **options):
    return start(own_command(), Game=game, **options)


def perft(client, fen, depth):
    """The count, and the seconds that it took."""
    client.send(f"position fen {fen}")
    client.synchronise()
    began = perf_counter()
    client.send(f"go perft {depth}")
    total = next(line for line in client.lines("Nodes searched", PATIENCE) if line.startswith("Nodes searched"))
    return int(total.split()[-1]), perf_counter() - began


def search(client, fen, milliseconds):
    """The nodes and seconds of the engine's last report."""
    client.new_game()
    client.synchronise()
    client.send(f"position fen {fen}\ngo movetime {milliseconds}")
    for line in client.lines("bestmove", PATIENCE):
        words = line.split()
        if "nodes" in words and "time" in words:
            work = int(words[words.index("nodes") + 1]), int(words[words.index("time") + 1]) / 1000
        if line.startswith("bestmove"):
            return work


def at_once(*contestants):
    """Separate processes together: the most that this machine's cores could give threads."""

    def run(fen):
        with ThreadPoolExecutor(len(contestants)) as threads:
            return sum(work / seconds for work, seconds in threads.map(lambda each: each(fen), contestants)), 1

    return run


def scaling(benchmark, figure, work, target, fens, run, two_threads, one, other):
    """`run` maps a client and a FEN to work and seconds."""
    with two_threads, one, other:
        both, single, twin = (partial(run, client) for client in (two_threads, one, other))
        threads, alone, processes = speeds(benchmark, fens, both, single, at_once(single, twin), count=SCALING_ROUNDS)
    ratios = f"{threads / alone:.2f}x (two processes {processes / alone:.2f}x)"
    figure(work, rate(threads), f"one thread {rate(alone)}", ratios, f"{target}x", threads >= target * alone)


def speeds(benchmark, fens, *contestants, count=ROUNDS):
    """Each contestant maps a FEN to work and seconds. A speed is the median round's; positions weigh alike."""
    rounds = []

    def one_round():
        paces = [[seconds / work for work, seconds in (run(fen) for run in contestants)] for fen in fens]
        rounds.append([len(fens) / sum(column) for column in zip(*paces, strict=True)])

    benchmark.pedantic(one_round, rounds=count)
    benchmark.extra_info["per_second"] = medians = [median(column) for column in zip(*rounds, strict=True)]
    return medians


def rate(per_second):
    return f"{per_second / 1e6:,.{0 if per_second > 1e8 else 1 if per_second > 1e7 else 2}f} M/s"
