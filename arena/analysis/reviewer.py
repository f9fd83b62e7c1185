"""Has an engine go through many games, several at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from tilefish.arena.analysis.mistakes import Mistake, find_mistakes
from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import Player, named_apart
from tilefish.arena.engines.pool import Pool
from tilefish.arena.play.waiting import map_interruptibly
from tilefish.arena.records.played_games import PlayedGame
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, RunError, quoted
from tilefish.engine.game import Game
from tilefish.engine.search.results import Score
from tilefish.protocol.client.replies import parse_info
from tilefish.protocol.client.session import Client, EngineError, position_command

DEFAULT_NODES = 50_000
TIMEOUT_EXTENSIONS = 9

OnProgress = Callable[[int, int], None]  # the games done, and all


def with_limits(engine: Player, limits: MoveLimits) -> Player:
    """The engine's own outrank those given."""
    limits = limits.overridden_by(engine.limits)
    if limits.tc:
        raise InputError("a review takes nodes, a depth or a movetime for each position, and no clock")
    return replace(named_apart([engine])[0], limits=limits if any(limits) else MoveLimits(nodes=DEFAULT_NODES))


def review_games(
    rules: Game,
    games: Sequence[PlayedGame],
    engine: Player,
    player: str | None,
    concurrency: int,
    timeout: float,
    on_progress: OnProgress,
) -> list[list[Mistake]]:
    """Each game's mistakes. With no limit on time, they do not depend on the concurrency."""

    def review(game: PlayedGame) -> list[Mistake]:
        client = pool.take(0)
        try:
            client.new_game()
            client.synchronise(timeout)
            found = find_mistakes(game, player, partial(analyse_with, client, engine.limits, timeout))
        except EngineError as error:
            complaint = f"engine {engine.name!r} {error}{client.process.error_output()}"
            pool.discard(client)
            raise RunError(complaint) from None
        pool.give_back(0, client)
        return found

    reviews: list[list[Mistake]] = []
    # The pool closes first, which ends the threads' waits.
    with ThreadPoolExecutor(concurrency) as threads, Pool(rules, [engine], timeout, concurrency) as pool:
        pool.check(0)
        for found in map_interruptibly(threads, review, games):
            reviews.append(found)
            on_progress(len(reviews), len(games))
    return reviews


def analyse_with(
    client: Client, limits: MoveLimits, timeout: float, board: Board, effort: int
) -> tuple[Score, list[str]]:
    movetime, nodes = (effort * (limit or 0) for limit in (limits.movetime, limits.nodes))
    depth = limits.depth and limits.depth + effort.bit_length() - 1
    words = str(MoveLimits(None, movetime, nodes, depth)).replace("=", " ")
    client.send(f"{position_command(board.root_fen, board.moves)}\ngo {words}")
    answer = client.await_move(timeout + movetime / 1000, extensions=TIMEOUT_EXTENSIONS)
    info = parse_info(answer.info_line)
    if info.score is None:
        raise EngineError(f"gave no score in {board.fen()}")
    try:
        best = board.parse_move(answer.move)
    except InputError:
        raise EngineError(f"chose the illegal move {quoted(answer.move)} in {board.fen()}") from None
    return info.score, list(info.pv) if info.pv[:1] == (answer.move,) else [best]
