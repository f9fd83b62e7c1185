"""Tilefish beside the programs that `--perft-program` and `--engine` name."""

from functools import partial

import counters
import pytest
from counters import DEPTHS, PLAIN_DEPTHS, STAGES, any_total, contestant, depth_for
from pages import OUTSIDE_PERFT, Cell
from side_by_side import all_positions, positions, rate, search, speeds, start, tilefish

from tilefish.engine import Board
from tilefish.protocol.client.session import EngineError, EngineSilent

GREETING_SECONDS = 10


def start_playing(engine):
    """In whichever protocol it speaks."""
    first, second = ("uci", "ugi") if engine.game == "chess" else ("ugi", "uci")
    try:
        client = start(engine.command, first, patience=GREETING_SECONDS)
    except EngineError:
        client = start(engine.command, second, patience=GREETING_SECONDS)
    try:
        client.choose_game(engine.game)
    except EngineError:
        client.close()
        raise
    return client


@pytest.fixture
def compare_perft(benchmark, rounds, size, figure, cells):
    def measure(outsider, count):
        game, counts = outsider.game, {}
        stages = {fen: stage for stage in STAGES for fen in positions(game)[stage]}

        def at_depths(counter, depths=DEPTHS):
            return lambda fen: contestant(counter, size(depth_for(depths, game, stages[fen]), 3), counts)(fen)

        plain, theirs, bulk, tuned = speeds(
            benchmark,
            rounds,
            list(stages),
            at_depths(counters.own(game, plain=True), PLAIN_DEPTHS),
            at_depths(count),
            at_depths(counters.own(game, bulk=True)),
            at_depths(counters.own(game)),
        )
        cells[outsider, "its perft"] = Cell(rate(theirs))
        for way, ours in (("plain", plain), ("bulk", bulk), ("tuned", tuned)):
            ratio = f"{ours / theirs:.2f}x"
            cell = outsider, f"our {way} perft", f"{rate(ours)}, {ratio}"
            figure(f"{way} perft, {game}", rate(ours), f"{outsider.name} {rate(theirs)}", ratio, cell=cell)

    return measure


@pytest.mark.needs("perft_program")
def test_a_perft_program(perft_program, compare_perft):
    compare_perft(perft_program, counters.of_program(perft_program.command))


@pytest.mark.needs("engine")
def test_an_engine_s_perft(engine, compare_perft, cells):
    with start_playing(engine) as client:
        try:
            counters.of_engine(client, any_total, GREETING_SECONDS)(Board(engine.game).fen(), 1)
        except EngineSilent:
            cells |= {(engine, column): Cell("") for column in OUTSIDE_PERFT}
            cells[engine, "its perft"] = Cell("no answer to `go perft`")
        else:
            compare_perft(engine, counters.of_engine(client, any_total))


@pytest.mark.needs("engine")
def test_an_engine_s_search(engine, benchmark, rounds, limit, figure, cells, versions):
    with start_playing(engine) as other, tilefish(engine.game) as own:
        versions[engine] = other.name or engine.name
        runs = (partial(search, each, limit=limit) for each in (own, other))
        ours, theirs = speeds(benchmark, rounds, all_positions(engine.game), *runs)
    ratio = f"{ours / theirs:.2f}x"
    cells[engine, "its search"] = Cell(rate(theirs))
    cell = engine, "our alpha-beta", f"{rate(ours)}, {ratio}"
    figure(f"alpha-beta, {engine.game}", rate(ours), f"{engine.name} {rate(theirs)}", ratio, cell=cell)
