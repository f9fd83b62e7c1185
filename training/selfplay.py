"""Games of the engine against itself."""

from collections.abc import Sequence
from math import log
from random import Random

from msgspec import Struct

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.search.alphabeta.quick import QuickSearch, play_game
from tilefish.engine.search.alphabeta.root import PROVEN

GAMES_PER_BATCH = 100
MOST_OPENING_PLIES = 8
MOST_PLIES = 240
DECIDED_SHARE = 0.997  # a game ends when either player expects this share of the point
PLAYED_OUT = 0.1  # but this share go on to a proven win, so that networks know lopsided positions too
EXPLORATION = 0.02  # the share of moves that are random
DECISIVE = 4  # times `win_scale`: such a score ends a game of which only the result counts
WHITE_POINTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5}


class SelfPlayGame(Struct, forbid_unknown_fields=True):
    """One game. It holds no features, so it stays of use when a game's features or evaluation change."""

    fen: str
    moves: list[str]
    scores: list[int]  # the mover's, before each move
    explored: list[int]  # the plies whose move was random
    result: str


def batch_sizes(games: int) -> list[int]:
    return [min(GAMES_PER_BATCH, games - first) for first in range(0, games, GAMES_PER_BATCH)]


def play_games(game: Game, evaluator: Evaluator, nodes: int, count: int, seed: str) -> list[SelfPlayGame]:
    """The same arguments give the same games."""
    rng = Random(seed)
    search = QuickSearch(game.tuning, evaluator)
    return [play_out(varied_opening(game, rng), search, nodes, rng) for _ in range(count)]


def varied_opening(game: Game, rng: Random) -> Board:
    """A few random plies from setups that are both random, both sensible, or both among the game's named ones."""
    board = Board(game)
    if game.default_setups:
        choices = [lambda: game.random_setup(rng), game.sensible_setups(rng).__next__]
        choices += [lambda: rng.choice(sides)] if (sides := list(game.balance_sides().values())) else []
        draw = rng.choice(choices)
        board = Board(game, game.join_setups(draw(), draw()))
    return after_random_plies(board, rng.randint(2, MOST_OPENING_PLIES), rng)


def after_random_plies(board: Board, plies: int, rng: Random) -> Board:
    for _ in range(plies):
        if codes := board.position.move_codes():
            board.push(board.game.write_move(rng.choice(codes)))
    return board


def decisive_score(game: Game) -> int:
    return round(game.tuning.win_scale * log(DECIDED_SHARE / (1 - DECIDED_SHARE)))


def white_points(board: Board, players: Sequence[QuickSearch], nodes: int) -> float:
    """Of a game from this board that ends early, once it is decided."""
    position, decisive = board.position.copy(), DECISIVE * board.game.tuning.win_scale
    for player in players:
        player.clear()
    _, scores, _ = play_game(players, position, nodes=nodes, exactly=True, most_plies=MOST_PLIES, decisive=decisive)
    if not scores or abs(scores[-1]) < decisive:
        return WHITE_POINTS.get(position.result(), 0.5)
    position.take_back()
    return float((scores[-1] > 0) != position.side)


def play_out(board: Board, search: QuickSearch, nodes: int, rng: Random) -> SelfPlayGame:
    game, fen, position = board.game, board.fen(), board.position
    search.clear()
    codes, scores, explored = play_game(
        (search, search),
        position,
        nodes=nodes,
        exactly=False,
        most_plies=MOST_PLIES,
        decisive=PROVEN if rng.random() < PLAYED_OUT else decisive_score(game),
        exploration=EXPLORATION,
        seed=rng.getrandbits(64),
    )
    return SelfPlayGame(fen, list(map(game.write_move, codes)), scores, explored, position.result())
