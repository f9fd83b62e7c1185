from time import perf_counter

import counters
import pytest
from counters import DEPTHS, PLAIN_DEPTHS, STAGES, contestant, depth_for
from side_by_side import positions, rate, scaling, speeds, start, tilefish

from tilefish.engine import GAMES, Board

TIMES_THE_PEER = {"iro": 40, "linkit": 100, "sitrang": 25, "gryphon": 12, "chess": 3}
ONE_ROUND = ("iro", "linkit")  # which takes the baseline up to half a minute
# A second or two of work: less would time the threads' start, and more would not fit the run.
THREADED = {
    "iro": ("start", 5),
    "linkit": ("middle games", 5),
    "sitrang": ("middle games", 6),
    "gryphon": ("middle games", 5),
    "chess": ("start", 7),
}
TABLE_DEPTHS = {"iro": 5, "linkit": 8, "sitrang": 6, "gryphon": 7, "chess": 7}


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("game", GAMES)
def test_perft_on_one_thread(game, stage, request, peer, benchmark, rounds, size, figure):
    depth, plain_depth = (size(depth_for(depths, game, stage), 3) for depths in (DEPTHS, PLAIN_DEPTHS))
    if game == "chess":
        name, theirs = "Stockfish", start([peer("stockfish")], "uci")
    else:
        name, theirs = "baseline", start([request.getfixturevalue("baseline"), game])
    counts = {}
    with theirs, tilefish(game) as ours:
        tuned, other, bulk, plain = speeds(
            benchmark,
            1 if game in ONE_ROUND else rounds,
            positions(game)[stage],
            contestant(counters.of_engine(ours), depth, counts),
            contestant(counters.of_engine(theirs), depth, counts),
            contestant(counters.own(game, bulk=True), depth, counts),
            contestant(counters.own(game, plain=True), plain_depth, counts),
        )

    def show(way, speed, digits, target=None):
        ratio = f"{speed / other:.{digits}f}x"
        cell = game, f"{way} perft, {stage}", f"{rate(speed)}, {ratio} {name}"
        aim = (f"{target}x", speed >= target * other) if target else ()
        figure(f"{way} perft, {game}, {stage}", rate(speed), f"{name} {rate(other)}", ratio, *aim, cell=cell)

    cell = stage == "start" and (game, "plain perft, start", rate(plain))
    figure(f"plain perft, {game}, {stage}", rate(plain), cell=cell)
    show("bulk", bulk, 2)
    show("tuned", tuned, 1, TIMES_THE_PEER[game])


@pytest.mark.parametrize("game", GAMES)
def test_perft_on_two_threads(game, benchmark, rounds, size, figure):
    stage, depth = THREADED[game]
    clients = [tilefish(game, Threads=threads) for threads in (2, 1, 1)]

    def count(client, fen):
        return counters.of_engine(client)(fen, size(depth, 3))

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
