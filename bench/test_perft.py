from functools import partial
from time import perf_counter

import pytest
from side_by_side import perft, positions, rate, scaling, speeds, start, tilefish

from tilefish.engine import GAMES, Board
from tilefish.engine.perft.counting import Perft

TIMES_THE_PEER = {"iro": 40, "linkit": 100, "sitrang": 25, "gryphon": 12, "chess": 3}
# From the start and from middle games. Both engines count the same tree, so the slower one sets these.
DEPTHS = {"iro": (4, 4), "linkit": (7, 4), "sitrang": (5, 5), "gryphon": (5, 4), "chess": (6, 5)}
# A second or two of work: less would time the threads' start, and more would not fit the run.
THREADED = {
    "iro": ("start", 5),
    "linkit": ("middle games", 5),
    "sitrang": ("middle games", 6),
    "gryphon": ("middle games", 5),
    "chess": ("start", 7),
}
TABLE_DEPTHS = {"iro": 5, "linkit": 8, "sitrang": 6, "gryphon": 7, "chess": 7}
STAGES = ("start", "middle games")


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("game", GAMES)
def test_perft_on_one_thread(game, stage, request, peer, benchmark, size, figure):
    depth, counts = size(DEPTHS[game][STAGES.index(stage)], 3), {}
    if game == "chess":
        name, theirs = "Stockfish", start([peer("stockfish")], "uci")
    else:
        name, theirs = "baseline", start([request.getfixturevalue("baseline"), game])

    def counted_by(client):
        def run(fen):
            count, seconds = perft(client, fen, depth)
            assert counts.setdefault(fen, count) == count
            return count, seconds

        return run

    def plainly(fen):
        began = perf_counter()
        return Perft(plain=True).count(Board(game, fen).position, depth - 1), perf_counter() - began

    fens = positions(game)[stage]
    with tilefish(game) as ours, theirs:
        tuned, other, plain = speeds(benchmark, size(3, 1), fens, counted_by(ours), counted_by(theirs), plainly)
    target, column = TIMES_THE_PEER[game], "perft from the start" if stage == "start" else stage
    figure(f"plain perft, {game}, {stage}", rate(plain), cell=stage == "start" and (game, "plain perft", rate(plain)))
    figure(
        f"perft, {game}, {stage}",
        rate(tuned),
        f"{name} {rate(other)}",
        f"{tuned / other:.1f}x",
        f"{target}x",
        tuned >= target * other,
        (game, column, f"{rate(tuned)}, {tuned / other:.1f}x {name}"),
    )


@pytest.mark.parametrize("game", GAMES)
def test_perft_on_two_threads(game, benchmark, rounds, size, figure):
    stage, depth = THREADED[game]
    clients = [tilefish(game, Threads=threads) for threads in (2, 1, 1)]
    count = partial(perft, depth=size(depth, 3))
    scaling(benchmark, rounds, figure, game, "perft", 1.9, positions(game)[stage], count, *clients)


@pytest.mark.long
@pytest.mark.parametrize("game", GAMES)
def test_perft_with_a_table(game, benchmark, rounds, figure):
    depth, counts = TABLE_DEPTHS[game], set()

    def with_table(megabytes):
        def run(fen):
            began = perf_counter()
            counts.add(count := Board(game, fen).perft(depth, threads=2, hash_mb=megabytes))
            return count, perf_counter() - began

        return run

    hashed, bare = speeds(benchmark, rounds, positions(game)["start"], with_table(256), with_table(0))
    work = f"perft {depth}, 256 MB table, {game}"
    figure(work, rate(hashed), f"no table {rate(bare)}", f"{hashed / bare:.1f}x", "the same count", len(counts) == 1)
