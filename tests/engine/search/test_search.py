from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from random import Random

import pytest
from random_play import forces_win, has_won, random_board

from tilefish.engine import GAMES, Board, InputError, Score, search
from tilefish.engine.core.control import Control
from tilefish.engine.core.memory import Block
from tilefish.engine.core.probe import Probe
from tilefish.engine.games import find_game
from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.alphabeta.transposition import TranspositionTable
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import ALGORITHMS, SearchManager
from tilefish.engine.search.mcts.simulation import Simulator
from tilefish.engine.search.mcts.tree import Tree
from tilefish.engine.search.setups import choose_setup
from tilefish.engine.search.time_management import allow_time

every_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS)


def searcher_for(algorithm, hash_mb=2):
    searcher = SearchManager(hash_mb)
    searcher.algorithm = algorithm
    return searcher


def outline(result):
    return result.lines, result.nodes, result.depth


@pytest.mark.parametrize("name", GAMES)
def test_a_call_of_search_owes_nothing_to_earlier_calls(name):
    board = random_board(name, 3, 6)
    calls = [
        {"nodes": 1500},
        {"nodes": 3000, "multipv": 2},
        {"nodes": 500, "algorithm": "mcts"},
        {"skill": 3, "depth": 4},
    ]
    fresh = []
    for call in calls:
        search(Board(name), nodes=1, hash_mb=1)  # another size, so the next call gets a new table
        fresh.append(outline(search(board, **call)))
    assert [outline(search(board, **call)) for call in calls for _ in "ab"][1::2] == fresh
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda call: outline(search(board, **call)), calls * 3)) == fresh * 3


@every_algorithm
@pytest.mark.parametrize("name", GAMES)
def test_a_cleared_searcher_repeats_a_new_one(name, algorithm):
    board, searcher = random_board(name, 3, 6), searcher_for(algorithm)
    first = searcher.run(board, SearchRequest(Limits(nodes=2000)))
    searcher.run(Board(name), SearchRequest(Limits(nodes=2000)))
    searcher.clear()
    assert outline(searcher.run(board, SearchRequest(Limits(nodes=2000)))) == outline(first)


@every_algorithm
def test_one_searcher_serves_one_game_after_another(algorithm):
    searcher = searcher_for(algorithm)
    for name in GAMES:
        reused = searcher.run(Board(name), SearchRequest(Limits(nodes=1000)))
        assert outline(reused) == outline(searcher_for(algorithm).run(Board(name), SearchRequest(Limits(nodes=1000))))


@every_algorithm
@pytest.mark.parametrize("nodes", [1, 7, 1000])
def test_the_node_limit_is_exact(algorithm, nodes):
    assert search(Board("sitrang"), nodes=nodes, algorithm=algorithm).nodes == nodes


def test_the_node_limit_is_exact_wherever_in_the_search_it_falls():
    limits = range(9000, 15_000, 150)
    assert [search(Board("chess"), nodes=nodes).nodes for nodes in limits] == list(limits)


@every_algorithm
@pytest.mark.parametrize("limits", [Limits(depth=0), Limits(movetime=0), Limits(clock=-5), Limits(nodes=0)])
def test_the_tightest_limits_still_give_a_move(algorithm, limits):
    board = Board("iro")
    assert searcher_for(algorithm).run(board, SearchRequest(limits)).best_move in board.legal_moves


@every_algorithm
def test_multipv_gives_distinct_moves_from_best_to_worst(algorithm):
    lines = search(
        Board("chess", "4k3/8/8/3q1n2/4P3/8/8/R3K3 w - - 0 1"), depth=5, multipv=4, algorithm=algorithm
    ).lines
    assert len({line.pv[0] for line in lines}) == 4
    assert lines[0].pv[0] == "e4d5"
    assert lines[0].score.cp > lines[1].score.cp


@every_algorithm
def test_only_the_root_moves_given_are_searched(algorithm):
    found = searcher_for(algorithm).run(Board("chess"), SearchRequest(Limits(nodes=500, root_moves=("a2a3", "h2h3"))))
    assert found.best_move in ("a2a3", "h2h3")


@every_algorithm
def test_a_losing_player_takes_the_third_repetition(algorithm):
    board = Board("chess", "6k1/8/8/8/8/qq6/8/6KN b - - 0 1")
    board.extend(["g8h8", "g1h2", "h8g8", "h2g1", "g8h8", "g1h2", "h8g8"])
    found = search(board, depth=6, algorithm=algorithm)
    assert (found.best_move, found.score) == ("h2g1", Score(cp=0))


@every_algorithm
def test_a_win_on_the_clock_s_last_ply_comes_before_the_draw(algorithm):
    found = search(Board("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80"), depth=3, algorithm=algorithm)
    assert (found.best_move, found.score) == ("a1a8", Score(mate=1))


def test_the_clock_saves_a_king_that_nothing_else_can():
    fen = "8/8/8/8/8/8/8/w7 7k/8/8/8/8/8/1s6/K6R w a1 {} 60"
    assert search(Board("sitrang", fen.format(0)), depth=4).score == Score(mate=-1)
    assert search(Board("sitrang", fen.format(99)), depth=4).score == Score(cp=0)


@every_algorithm
def test_the_sooner_mate_is_found_though_it_begins_quietly(algorithm):
    board = Board("chess", "8/8/3K1k2/8/5P2/1q6/8/q7 b - - 1 76")
    assert search(board, nodes=300_000, algorithm=algorithm).score == Score(mate=2)


def test_a_search_for_a_mate_sees_zugzwang():
    found = search(Board("chess", "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), mate=2)
    assert (found.best_move, found.score) == ("a1a6", Score(mate=2))


def secures(board, side, margin):
    """Whether a side can end at least so many tiles ahead."""
    if board.result() != "*":
        return (2 * Probe(board.position).margin() + 1) * (1 if has_won(board, side) else -1) >= margin
    choosing = board.turn == side
    for name in board.position.move_codes():
        board.position.play(name)
        secured = secures(board, side, margin)
        board.position.take_back()
        if secured == choosing:
            return secured
    return not choosing


@every_algorithm
def test_a_solved_linkit_game_is_played_for_the_widest_margin(algorithm):
    for seed in range(5):
        board, rng = Board("linkit"), Random(seed)
        while sum(map(str.isalpha, board.fen().split()[0])) < 47:
            board.push(rng.choice(board.legal_moves))
        side = board.turn
        found = search(board, nodes=10**6, algorithm=algorithm)
        board.push(found.best_move)
        reached = next(margin for margin in range(49, -50, -2) if secures(board, side, margin))
        assert (found.score.mate > 0) == (reached > 0)
        board.pop()
        assert not secures(board, side, reached + 2)


def test_mcts_keeps_its_tree_from_move_to_move():
    board, searcher = Board("sitrang"), searcher_for("mcts", 16)
    board.extend(searcher.run(board, SearchRequest(Limits(nodes=20_000))).pv[:2])
    assert len(searcher.run(board, SearchRequest(Limits(nodes=1))).pv) > 1
    searcher.clear()
    assert len(searcher.run(board, SearchRequest(Limits(nodes=1))).pv) == 1


@pytest.mark.parametrize("seed", range(4))
def test_mcts_adds_each_remaining_move_once_though_the_seed_has_changed(seed):
    board, tree, control = Board("iro"), Tree(Block(4)), Control()
    leaves = AlphaBeta(board.game.tuning._replace(exploration=10_000), Evaluator())

    def first_moves(seed, simulations):
        leaves.begin(board.position.clone(), TranspositionTable(Block(1)), control, False)
        simulator = Simulator(leaves, tree, seed)
        simulator.expand_root(set(board.position.move_codes()))
        simulator.run(control.nodes + simulations)
        return [names[0] for _, names in simulator.lines(512)]

    best = first_moves(seed, 3 * len(board.legal_moves))[0]
    assert tree.advance(best)
    board.push(board.game.write_move(best))
    assert len(first_moves(seed, 0)) < len(board.legal_moves)
    assert sorted(first_moves(seed + 100, 1000)) == sorted(board.position.move_codes())


@pytest.mark.parametrize("threads", [1, 3])
def test_mcts_goes_on_when_its_pool_is_full(threads):
    board = Board("sitrang")
    roomy = search(board, nodes=60_000, algorithm="mcts", hash_mb=64)
    cramped = search(board, nodes=60_000, algorithm="mcts", hash_mb=1, threads=threads)
    assert roomy.hashfull * 64 > 4000, "the tree should fill one megabyte several times over"
    assert cramped.nodes >= 60_000
    assert len(cramped.pv) > 3
    board.extend(cramped.pv)


@pytest.mark.parametrize("clock", [0, 5, 50, 1000, 600_000])
@pytest.mark.parametrize("increment", [0, 10, 60_000])
@pytest.mark.parametrize("moves_to_go", [None, 1, 40])
def test_no_move_is_allowed_the_whole_clock(clock, increment, moves_to_go):
    usual, most = allow_time(Limits(clock=clock, increment=increment, moves_to_go=moves_to_go), 10, 80)
    assert 0 <= usual <= most <= 0.9 * max(clock - 10, 0) / 1000


def test_a_clock_that_lives_on_its_increment_keeps_a_reserve():
    clock = 1000
    for _ in range(500):
        clock += 10 - 1000 * allow_time(Limits(clock=clock, increment=10), 10, 80).soft
    assert 200 < clock < 400


@pytest.mark.parametrize("name", [name for name in GAMES if find_game(name).default_setups])
def test_chosen_setups_vary_with_the_seed_and_do_not_lose_at_once(name):
    game, searcher, setups = find_game(name), SearchManager(1), []
    for searcher.seed in (1, 2, 3, 4, 5, 1):
        setups.append([choose_setup(searcher, game, side, SearchRequest(Limits())) for side in (0, 1)])
    assert setups[0] == setups[-1]
    assert max(Counter(chain(*setups[:-1])).values()) <= 5
    for white, black in setups[:3]:
        board = Board.from_setups(name, white, black)
        assert not forces_win(board, "w", 3)
        assert not forces_win(board, "b", 2)


@pytest.mark.parametrize("name", [name for name in GAMES if find_game(name).default_setups])
def test_a_varied_setup_is_legal(name):
    game, rng = find_game(name), Random(0)
    tokens = [game.random_setup(rng)]
    for _ in range(200):
        tokens.append(game.vary_setup(tokens[-1], rng))
    assert list(map(game.check_setup, tokens)) == tokens
    assert len(set(tokens)) > 10


@pytest.mark.parametrize("name", ["iro", "sitrang"])
def test_the_repertoire_is_legal_and_varied(name):
    game = find_game(name)
    assert len(set(map(game.check_setup, game.repertoire()))) == len(game.repertoire()) >= 12


def test_a_setup_is_chosen_even_with_no_time():
    game = find_game("sitrang")
    assert game.check_setup(choose_setup(SearchManager(1), game, 1, SearchRequest(Limits(movetime=0))))


@pytest.mark.parametrize("setting", [{"algorithm": "minimax"}, {"threads": 0}, {"hash_mb": 1 << 19}, {"skill": 21}])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(InputError):
        search(Board("iro"), nodes=1, **setting)
