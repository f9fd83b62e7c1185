from functools import partial
from itertools import count
from random import Random
from statistics import median
from time import perf_counter

import psutil
import pytest
from commands import PATIENCE
from side_by_side import all_positions, positions, rate, scaling, search, speeds, start, tilefish

from tilefish.engine import GAMES, Board
from tilefish.engine import search as engine_search
from tilefish.engine.search.manager import ALGORITHMS
from tilefish.protocol.client.session import own_command

TITLES = {"alphabeta": "alpha-beta", "mcts": "MCTS"}


@pytest.fixture
def search_speeds(benchmark, rounds, limit):
    def measure(fens, ours, theirs):
        with ours, theirs:
            return speeds(benchmark, rounds, fens, *(partial(search, each, limit=limit) for each in (ours, theirs)))

    return measure


@pytest.fixture
def against_outsider(search_speeds, figure):
    def measure(game, fens, name, engine, target):
        ours, theirs = search_speeds(fens, tilefish(game), engine)
        ratio, met = f"{ours / theirs:.2f}x", ours >= target * theirs
        cell = game, "against an outside engine", f"{ratio} {name}"
        figure(f"alpha-beta, {game}", rate(ours), f"{name} {rate(theirs)}", ratio, f"{target}x", met, cell)

    return measure


def test_chess_against_stockfish(peer, against_outsider):
    stockfish = start([peer("stockfish")], "uci", Use_NNUE="false")
    against_outsider("chess", all_positions("chess"), "Stockfish", stockfish, 1.5)


def test_gryphon_against_fairy_stockfish(peer, fairy_variants, against_outsider):
    fairy = start([peer("fairy-stockfish"), "load", fairy_variants], "uci", UCI_Variant="gryphonchess")
    fens = ["{} 3+3 {} {}".format(*fen.rsplit(maxsplit=2)) for fen in all_positions("chess")]
    against_outsider("gryphon", fens, "Fairy-Stockfish", fairy, 4)


@pytest.mark.parametrize("game", GAMES)
def test_alpha_beta_beside_the_baseline(game, baseline, search_speeds, figure):
    ours, theirs = search_speeds(all_positions(game), tilefish(game), start([baseline, game]))
    ratio = f"{ours / theirs:.2f}x"
    cell = game, "alpha-beta", f"{rate(ours)}, {ratio} baseline"
    figure(f"alpha-beta, {game}", rate(ours), f"baseline {rate(theirs)}", ratio, cell=cell)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_two_search_threads(algorithm, game, benchmark, rounds, limit, figure):
    clients = [tilefish(game, Search=algorithm, Threads=threads, Hash=64) for threads in (2, 1, 1)]
    seeds = count()

    def run(client, fen):
        # What a simulation costs depends on the tree, and with one seed one thread would always grow the same tree.
        client.set_option("Seed", next(seeds))
        return search(client, fen, limit)

    scaling(benchmark, rounds, figure, game, TITLES[algorithm], 1.8, all_positions(game), run, *clients)


@pytest.mark.parametrize(("algorithm", "milliseconds"), [("alphabeta", 5), ("mcts", 20)])
def test_a_movetime_is_kept(algorithm, milliseconds, size, figure):
    taken = []
    for game in GAMES:
        with tilefish(game, Search=algorithm) as engine:
            for fen in all_positions(game) * size(10, 1):
                began = perf_counter()
                engine.send(f"position fen {fen}\ngo movetime {milliseconds}")
                next(line for line in engine.lines("bestmove", PATIENCE) if line.startswith("bestmove"))
                taken.append(1000 * (perf_counter() - began))
    ours = f"median {median(taken):.1f} ms, longest of {len(taken)} {max(taken):.1f} ms"
    work, most = f"`movetime {milliseconds}`, {algorithm}", milliseconds + 0.5
    figure(work, ours, target=f"median {most} ms", met=median(taken) <= most, cell=(work, "result", ours))


@pytest.mark.long
@pytest.mark.parametrize("left", [3, 4, 5])
def test_solving_linkit(left, figure):
    seconds = []
    for seed in range(15):
        board = Board("linkit")
        while 49 - sum(map(str.isalpha, board.fen().split()[0])) > left:
            board.push(Random(seed + board.ply).choice(engine_search(board, nodes=300, multipv=2).lines).pv[0])
        found = engine_search(board, mate=100)
        assert found.score.mate
        seconds.append(found.seconds)
    figure(
        f"LinkIt solved, {left} tiles left", f"{1000 * median(seconds):,.1f} ms, at most {1000 * max(seconds):,.0f} ms"
    )


def test_start_to_readyok(peer, benchmark, size, figure):
    starters = {game: partial(start, [*own_command(), "--game", game]) for game in GAMES}
    starters["peer"] = partial(start, [peer("fairy-stockfish")], "uci")
    seconds = {name: [] for name in starters}

    def one_round():
        for name, starter in starters.items():
            began = perf_counter()
            with starter():
                seconds[name].append(perf_counter() - began)

    benchmark.pedantic(one_round, rounds=size(15, 1))
    theirs = median(seconds.pop("peer"))
    ours, game = max((median(times), game) for game, times in seconds.items())
    work, taken = "start to `readyok`, slowest game", f"{1000 * ours:.0f} ms"
    target = f"under Fairy-Stockfish's {1000 * theirs:.0f} ms"
    figure(f"{work} ({game})", taken, target=target, met=ours < theirs, cell=(work, "result", taken))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_memory_stays_near_hash(algorithm, size, figure):
    with tilefish("sitrang", Search=algorithm, Threads=2, Hash=32) as engine:
        search(engine, positions("sitrang")["start"][0], f"movetime {size(10_000, 200)}")
        beyond = psutil.Process(engine.process.pid).memory_info().rss / 2**20 - 32
    work, ours = f"memory beyond `Hash`, {algorithm}", f"{beyond:.0f} MB"
    figure(work, ours, target="100 MB", met=beyond <= 100, cell=(work, "result", ours))
