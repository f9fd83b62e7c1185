"""The public `Searcher`."""

import threading

import pytest

from tilefish.engine import Board, IllegalMoveError, InputError, MalformedMoveError, Searcher, search


def test_it_keeps_its_table_until_it_is_cleared():
    searcher, board = Searcher(), Board("chess")
    first, *later = (searcher.search(board, depth=10) for _ in range(5))
    assert min(found.nodes for found in later) < first.nodes / 2
    searcher.clear()
    assert searcher.search(board, depth=10).nodes == first.nodes == search(board, depth=10).nodes


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_searchmoves(algorithm):
    found = Searcher(algorithm=algorithm, multipv=5).search(
        Board("chess"), nodes=500, searchmoves=iter(["A2A3", "h2h4"])
    )
    assert sorted(line.pv[0] for line in found.lines) == ["a2a3", "h2h4"]
    assert sorted(found.visits) == (["a2a3", "h2h4"] if algorithm == "mcts" else [])


def test_mcts_counts_its_visits():
    board = Board("iro")
    found = search(board, algorithm="mcts", nodes=3000)
    assert sorted(found.visits) == sorted(board.legal_moves)
    assert sum(found.visits.values()) == pytest.approx(found.nodes, rel=0.01)
    assert len(found) == 6


def test_an_analysis_gives_each_depth_of_the_board_as_it_was():
    board = Board("chess")
    results = Searcher().analyse(board, depth=6)
    board.push("e2e4")
    results = list(results)
    assert [found.depth for found in results] == [1, 2, 3, 4, 5, 6]
    assert results[-1].lines == search(Board("chess"), depth=6).lines


@pytest.mark.parametrize("settings", [{}, {"threads": 2}, {"algorithm": "mcts"}])
def test_leaving_the_loop_ends_the_search(settings):
    before, searcher = set(threading.enumerate()), Searcher(**settings)
    for found in searcher.analyse(Board("sitrang")):
        if found.depth >= 2:
            break
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert searcher.search(Board("iro"), nodes=100).best_move


def test_another_search_ends_an_analysis_that_is_still_held():
    searcher = Searcher()
    held = searcher.analyse(Board("sitrang"))
    assert next(held).depth == 1
    assert searcher.search(Board("iro"), depth=2).depth == 2
    assert all(found.best_move in Board("sitrang").legal_moves for found in held)


def test_a_finished_game_has_one_result():
    board = Board("chess", "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1")
    assert [found.best_move for found in Searcher().analyse(board)] == [None]


def test_an_eval_file_is_used_and_one_for_another_game_refused():
    board = Board("iro")
    assert search(board, depth=3, eval_file="none").lines != search(board, depth=3).lines
    searcher = Searcher(eval_file=board.game.data_file("iro.tfnet"))
    assert searcher.search(board, depth=3).lines == search(board, depth=3).lines
    for method in (searcher.search, searcher.analyse):
        with pytest.raises(InputError, match="trained for 'iro'"):
            method(Board("chess"))


@pytest.mark.parametrize(
    ("searchmoves", "error"),
    [(["e2e5"], IllegalMoveError), ("e2e4", MalformedMoveError), ([], InputError), (5, TypeError), ([5], TypeError)],
)
def test_bad_searchmoves_are_refused_at_once(searchmoves, error):
    with pytest.raises(error):
        Searcher().analyse(Board("chess"), searchmoves=searchmoves)
