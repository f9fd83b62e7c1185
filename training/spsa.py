"""Tunes either of a game's searches by SPSA, in compiled games."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from random import Random

from tilefish.arena.outcomes import pair_of
from tilefish.arena.play.waiting import result_of, submit
from tilefish.arena.statistics.spsa import Parameter, Spsa
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.search.alphabeta.quick import QuickSearch, share_of_point
from tilefish.engine.search.mcts.quick import QuickMcts
from tilefish.engine.search.tuning import RANGES, MctsRange, Tuning
from tilefish.training.selfplay import varied_opening, white_points

SEARCHES = {"alphabeta": QuickSearch, "mcts": QuickMcts}
JUDGE_NODES = 500
LOPSIDED = 0.3  # an opening in which a player expects less than this share of the point is drawn again
OPENING_ATTEMPTS = 20


def tune_search(
    game: Game, pool: Executor, games: int, nodes: int, seed: int, algorithm: str = "alphabeta"
) -> Iterator[tuple[int, Tuning]]:
    """The games played, and the tuning so far, after each pair."""
    parameters = [
        Parameter(name, getattr(game.tuning, name), *limits)
        for name, limits in RANGES.items()
        if limits.step and isinstance(limits, MctsRange) == (algorithm == "mcts")
    ]
    spsa, rng = Spsa(parameters, pair_of(games), seed), Random(seed)
    under_way: deque[Future[float]] = deque()
    for pair in range(spsa.pairs):
        while pair + len(under_way) < spsa.pairs and (trial := spsa.trial(pair + len(under_way))):
            players = [_tuning(game, parameters, values) for values in trial]
            under_way.append(submit(pool, play_pair, game, players, nodes, rng.random(), algorithm))
        spsa.add(pair, result_of(under_way.popleft()))
        yield min(2 * spsa.counted, games), _tuning(game, parameters, spsa.values.values())


def play_pair(game: Game, tunings: Sequence[Tuning], nodes: int, seed: float, algorithm: str = "alphabeta") -> float:
    """The first player's points less one, over both colours of one opening."""
    players = [SEARCHES[algorithm](tuning, EvalFile(None).evaluator(game, algorithm), hash_mb=4) for tuning in tunings]
    board = _open_game(game, players[0], Random(seed))
    return white_points(board, players, nodes) - white_points(board, players[::-1], nodes)


def _tuning(game: Game, parameters: Sequence[Parameter], values: Iterable[float]) -> Tuning:
    return game.tuning._replace(**{each.name: round(value) for each, value in zip(parameters, values, strict=True)})


def _open_game(game: Game, judge: QuickSearch, rng: Random) -> Board:
    for _ in range(OPENING_ATTEMPTS):
        board = varied_opening(game, rng)
        if board.result() == "*":
            share = share_of_point(judge.best(board.position, JUDGE_NODES)[0], game.tuning.win_scale)
            if LOPSIDED < share < 1 - LOPSIDED:
                break
    return board
