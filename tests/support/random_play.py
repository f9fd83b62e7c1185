"""Positions for tests that run over every game."""

from functools import cache
from random import Random

from hypothesis import strategies as st

from tilefish.engine import Board
from tilefish.engine.games import find_game
from tilefish.engine.perft.suites import builtin_suite


@cache
def suite_fens(name):
    return [entry.fen for entry in builtin_suite(find_game(name))]


def random_start(name, rng):
    game = find_game(name)
    if not game.default_setups:
        return Board(game)
    return Board.from_setups(game, game.random_setup(rng), game.random_setup(rng))


def play_on(board, rng, plies):
    """Stops short of the move that would end the game."""
    for _ in range(plies):
        if board.result() != "*":
            break
        board.push(rng.choice(board.legal_moves))
        if board.result() != "*":
            board.pop()
    return board


def random_board(name, seed, plies):
    rng = Random(seed)
    board = Board(name, rng.choice(suite_fens(name))) if rng.random() < 0.4 else random_start(name, rng)
    return play_on(board if board.result() == "*" else Board(name), rng, plies)


def boards(name):
    """Games in progress, from random setups and from the perft suite's positions."""
    return st.builds(random_board, st.just(name), st.integers(0, 10**9), st.integers(0, 70))


def has_won(board, side):
    return board.result() == {"w": "1-0", "b": "0-1"}[side]


def forces_win(board, side, plies):
    """By trying every move."""
    if board.result() != "*" or plies == 0:
        return has_won(board, side)
    choosing = board.turn == side
    for move in board.legal_moves:
        board.push(move)
        wins = forces_win(board, side, plies - 1)
        board.pop()
        if wins == choosing:
            return wins
    return not choosing
