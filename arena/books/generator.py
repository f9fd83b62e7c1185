"""Openings of our own making: a few random plies that a short search finds level."""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from random import Random
from typing import NamedTuple

from tilefish.arena.errors import RunError
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.search.job import Job, Limits
from tilefish.engine.search.searcher import Searcher
from tilefish.engine.workers import interruptibly

USUAL_PLIES = 4
REPEATS_FOR_ANOTHER_PLY = 4
GLANCE_NODES = 200
GLANCE_TOLERANCE = 3


class Standard(NamedTuple):
    """What counts as level, and how long to look for it."""

    nodes: int
    max_score: int
    attempts: int
    strict: bool  # if no attempt is level: give up, rather than take the most level


FOR_MATCHES = Standard(nodes=3000, max_score=100, attempts=30, strict=False)


def play_at_random(board: Board, plies: int, rng: Random) -> None:
    """Plays random moves, but none that ends the game."""
    for _ in range(plies):
        # Sorted, so that a change in the order of generation does not change the openings.
        moves = sorted(board.legal_moves)
        while moves:
            board.push(moves.pop(rng.randrange(len(moves))))
            if board.result() == "*":
                break
            board.pop()
        else:
            return


def level_openings(
    game: Game,
    seed: int,
    random_setups: bool = False,
    plies: int | None = None,
    standard: Standard = FOR_MATCHES,
    known: Sequence[str] = (),
) -> Iterator[str]:
    """Endless distinct FENs. Given the first so many of them as `known`, it goes on with the same as it would have."""
    plies = USUAL_PLIES if plies is None else plies
    searcher = Searcher()
    searcher.set_hash(1)
    start = Board(game)
    seen = {Board(game, fen).position.key for fen in known}
    for number in count(len(known)):
        if not plies and not random_setups:
            yield start.root_fen
            continue
        rng = Random(f"opening {seed} {number}")
        best: tuple[float, str, int] | None = None
        attempts = repeats = 0
        while attempts < standard.attempts:
            board = Board.from_setups(game, game.random_setup(rng), game.random_setup(rng)) if random_setups else start
            play_at_random(board, plies + repeats // REPEATS_FOR_ANOTHER_PLY, rng)
            fen, key = board.fen(), board.position.key
            if key in seen and repeats < standard.attempts * REPEATS_FOR_ANOTHER_PLY:
                repeats += 1
            else:
                attempts += 1
                imbalance = math.inf if key in seen else _imbalance(searcher, board, standard)
                best = min(best or (imbalance, fen, key), (imbalance, fen, key))
            while board.ply:
                board.pop()
            if best and best[0] <= standard.max_score:
                break
        assert best
        if standard.strict and best[0] > standard.max_score:
            raise RunError(
                f"{standard.attempts:,} random positions in a row had no new one within {standard.max_score} cp"
            )
        seen.add(best[2])
        yield best[1]


def _imbalance(searcher: Searcher, board: Board, standard: Standard) -> float:
    """A glance is enough to rule most positions out."""
    searcher.clear()
    for nodes in (min(GLANCE_NODES, standard.nodes), standard.nodes):
        job = Job(Limits(nodes=nodes))
        score = interruptibly(lambda: searcher.run(board, job), job.stop).score  # noqa: B023
        imbalance = math.inf if score.cp is None else abs(score.cp)
        if imbalance > GLANCE_TOLERANCE * standard.max_score:
            break
    return imbalance
