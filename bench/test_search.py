from functools import partial
from itertools import count
from random import Random
from statistics import median
from time import perf_counter

import psutil
import pytest
from side_by_side import PATIENCE, all_positions, positions, rate, scaling, search, speeds, start, tilefish

from tilefish.engine import GAMES, Board
from tilefish.engine import search as engine_search
from tilefish.engine.search.searcher import ALGORITHMS
from tilefish.protocol.client import own_command

MILLISECONDS = 250


def search_speeds(benchmark, fens, *clients):
    try:
        return speeds(benchmark, fens, *(partial(search, client, milliseconds=MILLISECONDS) for client in clients))
    finally:
        for client in clients:
            client.close()


def test_chess_against_stockfish(peer, benchmark, figure):
    stockfish = start([peer("stockfish")], "uci", Use_NNUE="false")
    ours, theirs = search_speeds(benchmark, all_positions("chess"), tilefish("chess"), stockfish)
    met = ours >= 1.5 * theirs
    figure("alpha-beta, chess", rate(ours), f"Stockfish, no NNUE {rate(theirs)}", f"{ours / theirs:.2f}x", "1.5x", met)


def test_gryphon_against_fairy_stockfish(peer, fairy_variants, benchmark, figure):
    fairy = start([peer("fairy-stockfish"), "load", fairy_variants], "uci", UCI_Variant="gryphonchess")
    fens = ["{} 3+3 {} {}".format(*fen.rsplit(maxsplit=2)) for fen in all_positions("chess")]
    ours, theirs = search_speeds(benchmark, fens, tilefish("gryphon"), fairy)
    work = "alpha-beta, gryphon, standard sets"
    figure(work, rate(ours), f"Fairy-Stockfish {rate(theirs)}", f"{ours / theirs:.2f}x", "4x", ours >= 4 * theirs)


@pytest.mark.parametrize("game", GAMES)
def test_alpha_beta_beside_the_baseline(game, baseline, benchmark, figure):
    ours, theirs = search_speeds(benchmark, all_positions(game), tilefish(game), start([baseline, game]))
    figure(f"alpha-beta, {game}", rate(ours), f"baseline {rate(theirs)}", f"{ours / theirs:.2f}x")


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_two_search_threads(algorithm, game, benchmark, figure):
    clients = [tilefish(game, Search=algorithm, Threads=threads, Hash=64) for threads in (2, 1, 1)]
    seeds = count()

    def run(client, fen):
        # What a simulation costs depends on the tree, and with one seed one thread would always grow the same tree.
        client.set_option("Seed", next(seeds))
        return search(client, fen, MILLISECONDS)

    scaling(benchmark, figure, f"{algorithm}, two threads, {game}", 1.8, all_positions(game), run, *clients)


@pytest.mark.parametrize(("algorithm", "milliseconds"), [("alphabeta", 5), ("mcts", 20)])
def test_a_movetime_is_kept(algorithm, milliseconds, figure):
    taken = []
    for game in GAMES:
        with tilefish(game, Search=algorithm) as engine:
            for fen in all_positions(game) * 10:
                began = perf_counter()
                engine.send(f"position fen {fen}\ngo movetime {milliseconds}")
                next(line for line in engine.lines("bestmove", PATIENCE) if line.startswith("bestmove"))
                taken.append(1000 * (perf_counter() - began))
    ours = f"median {median(taken):.1f} ms, longest of {len(taken)} {max(taken):.1f} ms"
    work = f"from a new position to `bestmove`, {algorithm}, `movetime {milliseconds}`"
    figure(work, ours, target=f"median {milliseconds + 0.5} ms", met=median(taken) <= milliseconds + 0.5)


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


def test_start_to_readyok(peer, benchmark, figure):
    starters = {game: partial(start, [*own_command(), "--game", game]) for game in GAMES}
    starters["peer"] = partial(start, [peer("fairy-stockfish")], "uci")
    seconds = {name: [] for name in starters}

    def one_round():
        for name, starter in starters.items():
            began = perf_counter()
            with starter():
                seconds[name].append(perf_counter() - began)

    benchmark.pedantic(one_round, rounds=15)
    theirs = median(seconds.pop("peer"))
    ours, game = max((median(times), game) for game, times in seconds.items())
    work = f"start to `readyok`, slowest game ({game})"
    peer_figure = f"Fairy-Stockfish {1000 * theirs:.0f} ms"
    figure(work, f"{1000 * ours:.0f} ms", peer_figure, f"{theirs / ours:.2f}x", "over 1x", ours < theirs)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_memory_stays_near_hash(algorithm, figure):
    with tilefish("sitrang", Search=algorithm, Threads=2, Hash=32) as engine:
        search(engine, positions("sitrang")["start"][0], 10_000)
        beyond = max(child.memory_info().rss for child in psutil.Process().children()) / 2**20 - 32
    figure(f"memory beyond `Hash`, {algorithm}, after 10 s", f"{beyond:.0f} MB", target="100 MB", met=beyond <= 100)
