"""A batch is the boards that it stands for."""

import os
import threading

import numpy as np
import pytest
from systems import not_on_windows

from tilefish.engine import GAMES, Board, FenError, IllegalMoveError, InputError
from tilefish.engine.games import find_game
from tilefish.envs import Batch

WINS = {"w": "1-0", "b": "0-1"}


def check_rows(batch, boards):
    for row, board in enumerate(boards):
        assert np.flatnonzero(batch.masks[row]).tolist() == sorted(board.legal_actions())
        assert np.array_equal(batch.observations[row], board.observation())
        assert "wb"[batch.turns[row]] == board.turn


@pytest.mark.parametrize("name", GAMES)
def test_it_follows_its_boards_through_many_games(name, soak):
    batch, results = Batch(name, 6, seed=3, threads=2, variety=4), []
    boards, arrays = [batch.board(row) for row in range(6)], (batch.observations, batch.masks, batch.turns)
    while len(results) < 12 * soak:
        check_rows(batch, boards)
        actions = batch.random_actions()
        rewards, done = batch.step(actions)
        for row, board in enumerate(boards):
            mover = board.turn
            board.push(board.move(actions[row]))
            result = board.result()
            assert (done[row], rewards[row]) == (result != "*", (result == WINS[mover]) * 2 - (result in WINS.values()))
            if done[row]:
                results.append(result)
                boards[row] = batch.board(row)
                assert boards[row].moves == []
    assert [(board.root_fen, board.moves) for board in boards] == [
        (board.root_fen, board.moves) for board in map(batch.board, range(-6, 0))
    ]
    assert all(
        now is before for now, before in zip((batch.observations, batch.masks, batch.turns), arrays, strict=True)
    )


@pytest.mark.parametrize("name", ["chess", "sitrang"])
def test_a_repetition_ends_a_game(name):
    batch = Batch(name, 1, setups="default")
    cycle = {"chess": ["g1f3", "g8f6", "f3g1", "f6g8"], "sitrang": ["b3b4", "g6g5", "b4b3", "g5g6"]}[name]
    done = [batch.step([batch.board(0).action(move)])[1][0] for move in cycle * 2]
    assert done == [False] * 7 + [True]


def played(steps=150, **settings):
    batch = Batch("iro", 37, variety=5, **settings)
    done = [batch.step(batch.random_actions())[1].tolist() for _ in range(steps)]
    return done, batch.observations.tobytes()


def test_the_seed_decides_the_games_and_the_threads_do_not():
    assert played(seed=1) == played(seed=1, threads=3) != played(seed=2)


def test_random_actions_are_even():
    batch = Batch("chess", 500)
    counts = np.unique([batch.random_actions() for _ in range(20)], return_counts=True)[1]
    assert (len(counts), counts.min() > 400, counts.max() < 600) == (20, True, True)


def test_where_games_start():
    def starts(batch):
        return {batch.board(row).root_fen for row in range(len(batch))}

    batch, fens = Batch("sitrang", 40, variety=3), ["startpos", "4k3/8/8/8/8/8/8/Q3K3 b - - 0 1"]
    before = starts(batch)
    batch.reset()
    assert (len(before), len(before | starts(batch))) == (3, 6)
    assert len(starts(Batch("iro", 20, variety=None))) == 20
    assert starts(Batch("iro", 5, setups="default")) == {Board("iro").fen()}
    assert starts(Batch("chess", 30, setups=fens)) == {Board("chess", fen).fen() for fen in fens}


def test_a_roster_has_planes_for_its_own_pieces(tmp_path):
    with open(find_game("gryphon").data_file("roster.toml")) as file:
        (tmp_path / "own.toml").write_text(file.read().rpartition("[[faction]]")[0])
    batch = Batch("gryphon", 4, roster=tmp_path / "own.toml")
    batch.step(batch.random_actions())
    assert batch.observations.shape == (4, 27, 8, 8)
    check_rows(batch, map(batch.board, range(4)))


@pytest.mark.parametrize("bad", [0, -1, 4168, 65536 + 796, 2**40])
def test_an_illegal_action_steps_nothing_though_the_mask_was_overwritten(bad):
    batch = Batch("chess", 20, threads=2)
    before, actions = batch.observations.copy(), batch.random_actions()
    actions[13] = bad
    batch.masks[:] = True
    with pytest.raises(IllegalMoveError, match=f"game 13: illegal action {bad} in rnbq"):
        batch.step(actions)
    assert np.array_equal(batch.observations, before)
    assert not any(batch.board(row).moves for row in range(20))
    batch.step(batch.random_actions().astype(np.uint16))
    check_rows(batch, map(batch.board, range(20)))


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: Batch("iro", 0), InputError, "size must be from 1 to 65536"),
        (lambda: Batch("iro", "2"), TypeError, "size must be a number"),
        (lambda: Batch("iro", 2, threads=0), InputError, "threads must be"),
        (lambda: Batch("go", 2), InputError, "unknown game"),
        (lambda: Batch("iro", 2, setups="best"), InputError, "not 'best'"),
        (lambda: Batch("iro", 2, setups=[]), InputError, "at least one"),
        (lambda: Batch("iro", 2, setups=["startpos", "x"]), FenError, r"setups\[1\]"),
        (lambda: Batch("chess", 2, setups=["4k3/8/8/8/8/8/8/4K3 w - -"]), InputError, "over, by insufficient"),
        (lambda: Batch("chess", 2).step([796]), InputError, r"shape \(2,\), one for each game, not \(1,\)"),
        (lambda: Batch("chess", 1).step([796.0]), TypeError, "each action must be an int"),
        (lambda: Batch("chess", 1).step(["e2e4"]), TypeError, "each action must be an int"),
        (lambda: Batch("chess", 2).board(2), IndexError, "no game 2 in a batch of 2"),
    ],
)
def test_bad_input_is_named(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


@pytest.mark.filterwarnings("ignore:.*fork")
@not_on_windows("Windows cannot fork")
def test_its_threads_end_with_it_and_a_fork_does_without_them():
    before = set(threading.enumerate())
    batch = Batch("linkit", 16, threads=3)
    helpers = set(threading.enumerate()) - before
    if not (child := os.fork()):
        batch.step(batch.random_actions())
        os._exit(7)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
    del batch
    for helper in helpers:
        helper.join()
    assert len(helpers) == 2
