"""Games of the engine against itself."""

from random import Random

from msgspec import Struct

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.tfnet import EvalFile
from tilefish.engine.search.alphabeta.quick import QuickSearch, share_of_point

GAMES_PER_BATCH = 100
MOST_OPENING_PLIES = 8
MOST_PLIES = 240
DECIDED_SHARE = 0.997  # a game ends when either player expects this share of the point
EXPLORATION = 0.02  # the share of moves that are random


class SelfPlayGame(Struct, forbid_unknown_fields=True):
    """One game. It holds no features, so it stays of use when a game's features or evaluation change."""

    fen: str
    moves: list[str]
    scores: list[int]  # the mover's, before each move
    explored: list[int]  # the plies whose move was random
    result: str


def batch_sizes(games: int) -> list[int]:
    return [min(GAMES_PER_BATCH, games - first) for first in range(0, games, GAMES_PER_BATCH)]


def play_games(game: Game, evaluation: str | None, nodes: int, count: int, seed: str) -> list[SelfPlayGame]:
    """`evaluation` is as the EvalFile option names it. The same arguments give the same games."""
    rng = Random(seed)
    eval_file = EvalFile(evaluation)
    eval_file.check(game)
    search = QuickSearch(game.tuning, eval_file.network_for(game))
    return [_play(varied_opening(game, rng), search, nodes, rng) for _ in range(count)]


def varied_opening(game: Game, rng: Random) -> Board:
    """A few random plies from setups that are both random, both sensible, or both among the game's named ones."""
    board = Board(game)
    if game.default_setups:
        choices = [lambda: game.random_setup(rng), game.sensible_setups(rng).__next__]
        choices += [lambda: rng.choice(sides)] if (sides := list(game.balance_sides().values())) else []
        draw = rng.choice(choices)
        board = Board(game, game.join_setups(draw(), draw()))
    for _ in range(rng.randint(2, MOST_OPENING_PLIES)):
        if codes := board.position.move_codes():
            board.push(game.write_move(rng.choice(codes)))
    return board


def is_decided(share: float) -> bool:
    return not 1 - DECIDED_SHARE < share < DECIDED_SHARE


def _play(board: Board, search: QuickSearch, nodes: int, rng: Random) -> SelfPlayGame:
    game, position = board.game, board.position
    played = SelfPlayGame(board.fen(), [], [], [], "*")
    search.clear()
    while position.result() == "*" and len(played.moves) < MOST_PLIES:
        score, code = search.best(position, nodes)
        decided = is_decided(share_of_point(score, game.tuning.win_scale))
        if not decided and rng.random() < EXPLORATION:
            played.explored.append(len(played.moves))
            code = rng.choice(position.move_codes())
        played.moves.append(game.write_move(code))
        played.scores.append(score)
        position.play(code)
        if decided:
            break
    played.result = position.result()
    return played
