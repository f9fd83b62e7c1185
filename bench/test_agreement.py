"""The baseline as a second opinion: moves, FENs and results at every ply of random games."""

from random import Random

import pytest
from linkit_samples import cascade
from side_by_side import start

from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game

pytestmark = pytest.mark.long

RESULTS = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw", "*": "none"}
MOST_PLIES = 300


def follow(engine, board, rng):
    """Plays on at random, and returns how many positions agreed."""
    seen, last_fen = set(), board.root_fen
    while True:
        # Only a repetition needs the whole game, which the baseline is slow to replay.
        standing = board.fen().rsplit(maxsplit=2)[0]
        start_fen, played = (board.root_fen, board.moves) if standing in seen else (last_fen, board.moves[-1:])
        seen.add(standing)
        last_fen = board.fen()
        engine.send(f"position fen {start_fen} moves {' '.join(played)}\nquery moves\nquery fen\nquery result")
        lines = engine.lines("response", 60)
        moves, fen, result = (next(lines).removeprefix("response").strip() for _ in range(3))
        assert (sorted(moves.split()), fen, result) == (sorted(board.legal_moves), board.fen(), RESULTS[board.result()])
        if board.result() != "*" or board.ply == MOST_PLIES:
            return board.ply + 1
        board.push(rng.choice(board.legal_moves))


@pytest.mark.parametrize("name", GAMES)
def test_random_games_agree(name, baseline, figure):
    game, rng, games = find_game(name), Random(0), 2000
    with start([baseline, name]) as engine:
        plies = 0
        for _ in range(games):
            setups = game.default_setups and (game.random_setup(rng), game.random_setup(rng))
            plies += follow(engine, Board.from_setups(game, *setups) if setups else Board(game), rng)
    figure(f"agreement, {name}", f"{games:,} games, {plies:,} positions")


def test_choices_of_takes_agree(baseline, figure):
    rng, games = Random(0), 1000
    with start([baseline, "linkit"]) as engine:
        for _ in range(games):
            fen, move = cascade(rng)
            board = Board("linkit", fen)
            board.push(move)
            follow(engine, board, rng)
    figure("agreement, linkit, from a choice of takes", f"{games:,} games")
