"""Engines as real processes, measured in turn so that the machine's moods fall on all alike."""

import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean, median

import psutil
from commands import PATIENCE

from tilefish.engine import Board
from tilefish.protocol.client.session import Client, own_command

MIDDLE_GAMES = tomllib.loads(Path(__file__).with_name("middle_games.toml").read_text())


def positions(game):
    return {"start": [Board(game).fen()], "middle games": MIDDLE_GAMES[game]}


def all_positions(game):
    return [fen for fens in positions(game).values() for fen in fens]


def start(command, protocol="ugi", patience=PATIENCE, **options):
    client = Client(command, protocol)
    try:
        client.greet(patience)
        for name, value in options.items():
            client.set_option(name.replace("_", " ") if name != "UCI_Variant" else name, value)
        client.synchronise()
    except BaseException:
        client.close()
        raise
    return client


def tilefish(game, **options):
    return start(own_command(), Game=game, **options)


def search(client, fen, limit):
    """The nodes and seconds of the engine's last report."""
    client.new_game()
    client.synchronise()
    client.send(f"position fen {fen}\ngo {limit}")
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


def scaling(benchmark, rounds, figure, game, work, target, fens, run, two_threads, one, other):
    """`run` maps a client and a FEN to work and seconds."""
    cores = []

    def both(fen):
        before = sum(engine.cpu_times()[:2])
        done, seconds = run(two_threads, fen)
        cores.append((sum(engine.cpu_times()[:2]) - before, seconds))
        return done, seconds

    with two_threads, one, other:
        engine, single, twin = psutil.Process(two_threads.process.pid), partial(run, one), partial(run, other)
        threads, alone, processes = speeds(benchmark, rounds, fens, both, single, at_once(single, twin))
    busy, taken = map(sum, zip(*cores, strict=True))
    ours = f"{rate(threads)}, {busy / taken:.2f} cores busy"
    ratios = f"{threads / alone:.2f}x (two processes {processes / alone:.2f}x)"
    cell = game, f"{work}, two threads", f"{threads / alone:.2f}x ({processes / alone:.2f}x)"
    met = threads >= target * alone
    figure(f"{work}, two threads, {game}", ours, f"one thread {rate(alone)}", ratios, f"{target}x", met, cell)


def speeds(benchmark, count, fens, *contestants):
    """Each contestant maps a FEN to work and seconds; the second is the yardstick. Positions weigh alike."""
    rounds = {fen: [] for fen in fens}

    def one_round():
        for fen in fens:
            rounds[fen].append([seconds / work for work, seconds in (run(fen) for run in contestants)])

    benchmark.pedantic(one_round, rounds=count)
    per_second = [1 / fmean(column) for column in zip(*map(usual_paces, rounds.values()), strict=True)]
    benchmark.extra_info["per_second"] = per_second
    return per_second


def usual_paces(rounds):
    """The yardstick's median, times each one's median ratio to it within a round, so that like moods are compared."""
    yardstick = median(paces[1] for paces in rounds)
    ratios = [[pace / paces[1] for pace in paces] for paces in rounds]
    return [yardstick * median(column) for column in zip(*ratios, strict=True)]


def rate(per_second):
    return f"{per_second / 1e6:,.{0 if per_second > 1e8 else 1 if per_second > 1e7 else 2}f} M/s"
