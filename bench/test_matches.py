"""Strength, and the clock."""

import shlex
from copy import copy
from itertools import islice
from statistics import fmean

import pytest
from matches import outsider, play, wilson_interval
from pages import OWN_GAMES

from tilefish.arena.books.generator import level_openings
from tilefish.engine import GAMES
from tilefish.engine.games import find_game

MCTS = "option.Search=mcts"


@pytest.fixture
def match(size, figure):
    def run(work, game, first, second, games, target, column=None, **settings):
        games = size(games, 2)
        standings = play(game, (first, second), games, **settings)
        score, forfeits = standings.estimate.score, games - standings.terminations["rules"]
        low, high = wilson_interval(score, games)
        result = f"{score:.0%} ({100 * low:.0f}\N{EN DASH}{100 * high:.0f}) in {games} games"
        result += f", {forfeits} forfeited" if forfeits else ""
        met, cell = score >= target and not forfeits, column and (game, column, result)
        figure(f"{work}, {game}", result, target=f"{target:.0%}", met=met, cell=cell)

    return run


@pytest.fixture
def headline_games(request):
    return 400 if request.config.getoption("long") else 60


@pytest.mark.parametrize("game", OWN_GAMES)
def test_alpha_beta_with_a_tenth_of_the_time(game, match, baseline, headline_games):
    work, rival = "alpha-beta at 5 ms against the baseline at 50", outsider([baseline, game], "ugi", "movetime=50")
    match(work, game, "movetime=5", rival, headline_games, 0.7, "score against the baseline")


def test_gryphon_against_fairy_stockfish(match, peer, fairy_variants, headline_games, size, tmp_path):
    standard, book = copy(find_game("gryphon")), tmp_path / "standard.fen"
    standard.default_setups = ("RNBQKBNR", "RNBQKBNR")
    book.write_text("\n".join(islice(level_openings(standard, 2026), size(headline_games // 2, 1))))
    fairy = outsider([peer("fairy-stockfish"), "load", fairy_variants], "uci", "movetime=30")
    work, column = "standard sets against Fairy-Stockfish, 30 ms each", "score against Fairy-Stockfish"
    match(work, "gryphon", "movetime=30", fairy, headline_games, 0.6, column, setup_mode="default", book=str(book))


@pytest.mark.long
@pytest.mark.parametrize("game", OWN_GAMES)
def test_mcts_at_equal_time(game, match, baseline):
    target, rival = 0.75 if game == "linkit" else 0.5, outsider([baseline, game], "ugi", "movetime=20")
    match("MCTS against the baseline, 20 ms each", game, f"{MCTS} movetime=20", rival, 400, target)


@pytest.mark.long
@pytest.mark.parametrize("game", OWN_GAMES)
def test_mcts_gains_from_more_simulations(game, match):
    match("MCTS, 1,600 simulations against 100", game, f"{MCTS} nodes=1600", f"{MCTS} nodes=100", 100, 0.7)


@pytest.mark.long
@pytest.mark.parametrize(("game", "filling"), [("iro", 8000), ("linkit", 8000), ("sitrang", 10_000)])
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


def evaluations(game, limit):
    """The player with the game's network, and the one without."""
    network = find_game(game).data_file(f"{game}.tfnet")
    return f"{limit} {shlex.quote(f'option.EvalFile={network}')}", f"{limit} option.EvalFile=none"


@pytest.mark.long
@pytest.mark.parametrize("game", OWN_GAMES)
def test_the_network_wins_at_equal_nodes(game, match):
    work = "the network against the hand-written evaluation, 2,000 nodes each"
    match(work, game, *evaluations(game, "nodes=2000"), 400, 0.5)


@pytest.mark.long
@pytest.mark.parametrize("game", ["iro", "sitrang", "gryphon"])
def test_the_network_wins_at_equal_time(game, match):
    match(
        "the network against the hand-written evaluation, 4 ms each", game, *evaluations(game, "movetime=4"), 400, 0.5
    )


@pytest.mark.long
def test_linkit_s_mcts_gains_from_the_network(match):
    work = "MCTS, the network against the hand-written evaluation, 50 ms each"
    match(work, "linkit", *evaluations("linkit", f"{MCTS} movetime=50"), 300, 0.5, seed=73)


@pytest.mark.long
def test_linkit_s_alpha_beta_gains_from_the_hand_written_evaluation(match):
    network, hand_written = evaluations("linkit", "movetime=100")
    work = "the hand-written evaluation against the network, 100 ms each"
    match(work, "linkit", hand_written, network, 1000, 0.5, seed=72)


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
@pytest.mark.parametrize("game", ["iro", "sitrang", "gryphon"])
def test_chosen_setups_beat_random_ones(game, match):
    target = 0.85 if game == "sitrang" else 0.6
    match(
        "chosen setups against random ones",
        game,
        "nodes=3000",
        "nodes=3000 setup=random",
        400,
        target,
        setup_mode="engines",
    )


@pytest.mark.long
def test_no_loss_on_time(figure):
    clocked, games = "tc=1+0.01 timemargin=0", 200
    endings = [play(game, (clocked, f"{clocked} {MCTS}"), games, concurrency=4).terminations for game in GAMES]
    faults = sum(games - ending["rules"] for ending in endings)
    work = f"losses on time in {games * len(GAMES):,} games at 1+0.01, four at once"
    figure(work, str(faults), target="0", met=not faults)
