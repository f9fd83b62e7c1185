"""A bot with a small alpha-beta search, which plays any game. Run this file to see it in a tournament.

python examples/small_search.py [GAME] [GAMES]
"""

import random
import sys
import time

from tilefish.arena import tournament
from tilefish.engine import Board

WIN = 100_000
WHITE_SCORES = {"1-0": WIN, "0-1": -WIN, "1/2-1/2": 0}


def choose(board: Board, seconds: float, depth: int = 2) -> tuple[str, int]:
    """Looks one ply further at a time. `depth` is an option of the engine, since it has a default."""
    deadline, moves = time.perf_counter() + 0.8 * seconds, board.legal_moves
    random.shuffle(moves)
    best = moves[0], 0
    try:
        for plies in range(1, depth + 1):
            best = best_of(board, moves, plies, -WIN - 1, WIN, deadline)
    except TimeoutError:
        pass  # the board is the bot's own, so the moves that were left on it do no harm
    return best


def best_of(board: Board, moves: list[str], plies: int, alpha: int, beta: int, deadline: float) -> tuple[str, int]:
    if time.perf_counter() > deadline:
        raise TimeoutError
    mover, best = board.turn, moves[0]
    for move in moves:
        board.push(move)
        if board.result() != "*":
            score = WHITE_SCORES[board.result()] * (1 if mover == "w" else -1)
        elif plies == 1:
            score = board.evaluate() * (1 if board.turn == mover else -1)
        elif board.turn == mover:  # as in LinkIt, where a player may move twice running
            score = best_of(board, board.legal_moves, plies - 1, alpha, beta, deadline)[1]
        else:
            score = -best_of(board, board.legal_moves, plies - 1, -beta, -alpha, deadline)[1]
        board.pop()
        if score > alpha:
            best, alpha = move, score
        if alpha >= beta:
            break
    return best, alpha


def at_random(board: Board, seconds: float) -> str:
    return random.choice(board.legal_moves)


def main(game: str = "iro", games: str = "20") -> None:
    engines: list[dict[str, object]] = [
        {"name": "small search", "bot": __file__, "option.depth": 3},
        {"name": "random", "bot": f"{__file__}:at_random"},
        {"name": "Tilefish, level 5", "option.Skill Level": 5},
    ]
    for player in tournament(game, engines, games=int(games), movetime=50, time_margin=1000).players:
        print(f"{player.name:20} +{player.wins} ={player.draws} -{player.losses}")


if __name__ == "__main__":
    main(*sys.argv[1:])
