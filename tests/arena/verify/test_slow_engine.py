"""The slow engine is right, and each of its faults can be seen: else the mutation benchmark would measure nothing."""

import subprocess
import sys
from random import Random

import pytest
from random_play import random_start, suite_fens
from slow_engine.planting import FOLDER, MODULES, all_faults, faults, load

from tilefish.engine import Board

RESULTS = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw", "*": "none"}


def answers(game):
    return sorted(game.moves()), game.position.side, game.result()


def right_answers(board):
    return sorted(board.legal_moves), board.turn, RESULTS[board.result()]


def play_at_random(board, new_game, rng, plies):
    game = new_game(board.fen())
    while True:
        assert answers(game) == right_answers(board), (board.root_fen, board.moves)
        if board.result() != "*" or len(board.moves) == plies:
            return
        move = rng.choice(board.legal_moves)
        board.push(move)
        game.play(move)


@pytest.mark.parametrize("name", MODULES)
def test_random_games_agree(name, soak):
    new_game, rng = load(name), Random(0)
    assert answers(new_game()) == right_answers(Board(name))
    for _ in range(soak):
        play_at_random(random_start(name, rng), new_game, rng, 100)
    for fault in faults(name).values():
        play_at_random(Board(name, fault.fen), new_game, rng, soak)


@pytest.mark.parametrize("name", MODULES)
def test_the_perft_suite_agrees(name, soak):
    new_game, rng = load(name), Random(0)
    for fen in suite_fens(name) * soak:
        play_at_random(Board(name, fen), new_game, rng, 2)


@pytest.mark.parametrize("fault", all_faults(), ids=str)
def test_a_fault_shows_at_its_witness(fault):
    board = Board(fault.game, fault.fen)
    assert board.fen() == fault.fen
    right, faulty = load(fault.game)(fault.fen), load(fault.game, fault)(fault.fen)
    for move in fault.moves.split():
        assert board.result() == "*"
        board.push(move)
        right.play(move)
        faulty.play(move)
    assert answers(right) == right_answers(board)
    assert answers(faulty) != answers(right)


@pytest.mark.parametrize("old", ["no such text", "return"])
def test_a_fault_must_name_exactly_one_place(old):
    fault = all_faults()[0]._replace(old=old)
    with pytest.raises(ValueError, match="not once"):
        load(fault.game, fault)


@pytest.mark.parametrize(("planted", "p1turn"), [([], "true"), (["taken-link-earns-turn"], "false")])
def test_the_script_answers_three_queries_and_no_more(planted, p1turn):
    fault = faults("linkit")["taken-link-earns-turn"]
    board = Board("linkit", fault.fen)
    board.push(fault.moves)
    queries = "".join(f"query {name}\n" for name in ("moves", "p1turn", "result", "fen"))
    script = f"position fen {fault.fen} moves {fault.moves}\n{queries}go perft 1\n"
    output = subprocess.check_output([sys.executable, FOLDER, "linkit", *planted], input=script, text=True)
    moves, *rest, perft = output.splitlines()
    assert sorted(moves.split()[1:]) == sorted(board.legal_moves)
    assert rest == [f"response {p1turn}", "response none", "response error"]
    assert perft.startswith("bestmove")
