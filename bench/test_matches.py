"""MCTS, threads, networks, skill levels and the clock."""

from statistics import fmean

import pytest
from matches import outsider, play
from pages import OWN_GAMES

from tilefish.engine import GAMES

MCTS = "option.Search=mcts"


@pytest.mark.long
@pytest.mark.parametrize("game", OWN_GAMES)
def test_mcts_gains_from_more_simulations(game, match):
    match("MCTS, 1,600 simulations against 100", game, f"{MCTS} nodes=1600", f"{MCTS} nodes=100", 100, 0.7)


@pytest.mark.long
@pytest.mark.parametrize(("game", "filling"), [("linkit", 8000), ("sitrang", 12_000), ("gryphon", 10_000)])
def test_mcts_gains_with_its_pool_full(game, filling, match):
    small_pool = f"{MCTS} option.Hash=1"
    work = f"MCTS in 1 MB, {4 * filling:,} simulations against the {filling:,} that fill it"
    match(work, game, f"{small_pool} nodes={4 * filling}", f"{small_pool} nodes={filling}", 80, 0.55)


@pytest.mark.long
@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_two_threads_beat_one(algorithm, match):
    engine = f"option.Search={algorithm} movetime=10"
    match(
        f"{algorithm}, two threads against one, 10 ms each",
        "iro",
        f"{engine} option.Threads=2",
        engine,
        200,
        0.5,
        concurrency=1,
    )


@pytest.mark.long
@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
@pytest.mark.parametrize("game", GAMES)
def test_the_network_wins_at_equal_time(game, algorithm, match):
    engine = f"option.Search={algorithm} movetime=20"
    work = f"{algorithm}, the network against the hand-written evaluation, 20 ms each"
    match(work, game, engine, f"{engine} option.EvalFile=none", 200, 0.5)


@pytest.mark.long
def test_skill_levels_rank_in_order(figure):
    levels, games = (0, 5, 10, 15, 20), 10
    specs = [f"name={level} option.'Skill Level'={level} nodes=100000" for level in levels]
    tables = [play(game, specs, games) for game in OWN_GAMES]
    scores = [fmean(table.total(place).score for table in tables) for place in range(len(levels))]
    work = f"Skill Level 0, 5, 10, 15 and 20, {sum(table.games for table in tables)} games"
    figure(work, ", ".join(f"{score:.0%}" for score in scores), target="rising", met=scores == sorted(set(scores)))


@pytest.mark.long
@pytest.mark.parametrize("game", OWN_GAMES)
def test_looking_one_move_ahead_beats_level_0(game, match):
    beginner = "depth=1 option.EvalFile=none"
    match("a search of one ply against Skill Level 0", game, beginner, "option.'Skill Level'=0 nodes=100000", 100, 0.5)


@pytest.mark.long
@pytest.mark.needs("release")
@pytest.mark.parametrize("game", GAMES)
def test_level_0_is_as_easy_as_the_release_s(game, match, builds):
    level_0 = "option.'Skill Level'=0 nodes=100000"
    match(
        "the release's Skill Level 0 against ours", game, outsider([str(builds[1])], "ugi", level_0), level_0, 400, 0.45
    )


@pytest.mark.long
def test_no_loss_on_time(figure):
    clocked, games = "tc=1+0.01 timemargin=0", 200
    endings = [play(game, (clocked, f"{clocked} {MCTS}"), games, concurrency=4).terminations for game in GAMES]
    faults = sum(games - ending["rules"] for ending in endings)
    work = f"losses on time in {games * len(GAMES):,} games at 1+0.01, four at once"
    figure(work, str(faults), target="0", met=not faults)
