"""MCTS on a user's model."""

import pickle

import numpy as np
import pytest
from random_play import random_board

from tilefish.engine import GAMES, Board, InputError, Score, Searcher, search


def uniform(observations, masks):
    return masks, np.zeros(len(masks))


def material(observations, masks):
    """For chess."""
    counts = observations[:, :12].sum(axis=(2, 3))
    return masks, np.tanh((counts[:, :6] - counts[:, 6:]) @ [1, 3, 3, 5, 9, 0] / 8)


def guided(board, model=uniform, **settings):
    return search(board, algorithm="mcts", evaluator=model, **settings)


@pytest.mark.parametrize("name", GAMES)
def test_the_model_gets_batches_of_real_positions_and_the_visits_add_up(name):
    board, calls = random_board(name, 4, 6), []

    def model(observations, masks):
        calls.append((observations, masks))
        return uniform(observations, masks)

    found = guided(board, model, nodes=100, batch_size=8, multipv=3)
    assert sorted(found.visits) == sorted(board.legal_moves)
    assert sum(found.visits.values()) == found.nodes == 100
    assert found.visits[found.best_move] == max(found.visits.values())
    assert len({line.pv[0] for line in found.lines}) == 3
    board.copy().extend(found.pv)
    assert 4 <= max(len(masks) for _, masks in calls) <= 8
    children = {}
    for move in board.legal_moves:
        board.push(move)
        children[board.observation().tobytes()] = sorted(board.legal_actions())
        board.pop()
    assert np.array_equal(calls[0][0], [board.observation()])
    for observation, mask in zip(*calls[1], strict=True):
        assert np.flatnonzero(mask).tolist() == children[observation.tobytes()]
    assert pickle.loads(pickle.dumps(found)).visits == found.visits


def test_the_priors_lead_the_search():
    board = Board("chess")
    action = board.action("h2h3")

    def model(observations, masks):
        priors = np.ones(masks.shape)
        priors[:, action] = 1000
        return priors, np.zeros((len(masks), 1))

    assert guided(board, model, nodes=200).visits["h2h3"] > 150


@pytest.mark.parametrize(
    ("fen", "best"),
    [("4k3/7p/2p5/1p1q4/8/2N5/7P/4K3 w - - 0 1", "c3d5"), ("4k3/7p/2n5/8/1P1Q4/2P5/7P/4K3 b - - 0 1", "c6d4")],
)
def test_the_values_lead_the_search_for_either_side(fen, best):
    found = guided(Board("chess", fen), material, nodes=400)
    assert found.best_move == best
    assert -200 < found.score.cp < 100


def test_a_value_stays_with_a_player_who_moves_again():
    def likes_to_have_more_tiles(observations, masks):
        return masks, np.tanh(observations[:, 0].sum(axis=(1, 2)) - observations[:, 1].sum(axis=(1, 2)))

    board = Board("linkit")
    board.extend(["N@50,50", "N@51,50"])
    assert guided(board, likes_to_have_more_tiles, nodes=2000).best_move == "S@50,51"


def test_a_win_in_one_ends_the_search_and_a_loss_in_one_is_avoided():
    found = guided(Board("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), nodes=10_000)
    assert (found.best_move, found.score, found.nodes < 1000) == ("a1a8", Score(mate=1), True)
    board = Board("chess", "6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1")
    assert guided(board, nodes=3000, searchmoves=["g8h8", "h7h6"]).best_move == "h7h6"


def test_a_full_tree_goes_on_to_the_limit():
    found = guided(Board("iro"), nodes=1500, hash_mb=1)
    assert (found.nodes, found.hashfull > 980) == (1500, True)


def test_an_analysis_reports_and_passes_on_the_model_s_error():
    searcher = Searcher(algorithm="mcts", evaluator=uniform)
    assert [found.depth for found in searcher.analyse(Board("linkit"), depth=3)] == [1, 2, 3]
    with pytest.raises(ZeroDivisionError):
        list(Searcher(algorithm="mcts", evaluator=lambda *_: 1 / 0).analyse(Board("iro")))


@pytest.mark.parametrize(
    ("model", "error", "message"),
    [
        (lambda seen, masks: masks, TypeError, "must be a pair"),
        (lambda seen, masks: (masks[:, 1:], [0]), InputError, r"masks' shape, \(1, 4168\), not \(1, 4167\)"),
        (lambda seen, masks: (masks, 0), InputError, r"values must have the shape \(1,\)"),
        (lambda seen, masks: (masks - 2.0, [0]), InputError, "the prior -1; priors are probabilities"),
        (lambda seen, masks: (masks * np.nan, [0]), InputError, "the prior nan"),
        (lambda seen, masks: (masks, [35]), InputError, "from -1 to 1, not 35"),
        (lambda seen, masks: (masks, [np.nan]), InputError, "from -1 to 1, not nan"),
        ("model", TypeError, "evaluator must be a function"),
    ],
)
def test_a_bad_answer_is_named_and_changes_nothing(model, error, message):
    board = Board("chess")
    with pytest.raises(error, match=message):
        guided(board, model, nodes=10)
    assert board.fen() == board.root_fen


@pytest.mark.parametrize("settings", [{"algorithm": "alphabeta"}, {"threads": 2}, {"eval_file": "none"}])
def test_a_setting_that_would_be_ignored_is_refused(settings):
    with pytest.raises(InputError, match="an evaluator needs"):
        Searcher(**{"algorithm": "mcts", "evaluator": uniform} | settings)
