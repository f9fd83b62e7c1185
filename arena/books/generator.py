"""Openings of our own making: a few random plies that a short search finds level."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice, repeat
from random import Random
from typing import NamedTuple

from tilefish.arena.engines.players import Player
from tilefish.engine.board import Board
from tilefish.engine.core.threads import interruptibly
from tilefish.engine.errors import RunError
from tilefish.engine.game import Game
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager

USUAL_PLIES = 4
REPEATS_FOR_ANOTHER_PLY = 4
MOST_REPEATS = 200
PLAIN_ATTEMPTS = 8
MOST_MIXING_PLIES = 10
GLANCE_NODES = 200
GLANCE_ERROR = 100
SECOND_LOOKS = 4
FEWEST_ATTEMPTS = 2


class Standard(NamedTuple):
    """What counts as level, and how long to look for it."""

    nodes: int
    max_score: int
    attempts: int
    strict: bool  # if no attempt is level: give up, rather than take the most level


FOR_MATCHES = Standard(nodes=3000, max_score=100, attempts=30, strict=False)
UNCHECKED = FOR_MATCHES._replace(nodes=0)


def standard_for(players: Sequence[Player], random_setups: bool) -> Standard:
    """The judge need see no further than the players do, and should not cost more than their games."""
    furthest = max(player.limits.nodes or FOR_MATCHES.nodes for player in players)
    nodes = min(max(furthest, GLANCE_NODES), FOR_MATCHES.nodes)
    # Random setups are often lost outright, which even the weakest players would show.
    attempts = FOR_MATCHES.attempts if random_setups else min(max(furthest, FEWEST_ATTEMPTS), FOR_MATCHES.attempts)
    return FOR_MATCHES._replace(nodes=nodes, attempts=attempts)


def play_at_random(board: Board, plies: int, rng: Random) -> None:
    """Plays random moves, but none that ends the game."""
    for _ in range(plies):
        # Sorted, so that a change in the order of generation does not change the openings.
        codes = sorted(board.position.move_codes())
        while codes:
            board.push(board.game.write_move(codes.pop(rng.randrange(len(codes)))))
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
    """Endless distinct FENs. Given the first so many as `known`, it goes on with the same as it would have."""
    plies = USUAL_PLIES if plies is None else plies
    if not plies and not random_setups:
        yield from repeat(Board(game).fen())
    judge = _Judge(standard)
    seen = {Board(game, fen).position.key for fen in known}
    for number in count(len(known)):
        candidates = _new_positions(game, Random(f"opening {seed} {number}"), random_setups, plies, seen)
        board = judge.choose(islice(candidates, standard.attempts))
        seen.add(board.position.key)
        yield board.fen()


def _new_positions(game: Game, rng: Random, random_setups: bool, plies: int, seen: set[int]) -> Iterator[Board]:
    """Plays on for longer as positions repeat, or as a lopsided start keeps them from being level.

    Only a game that has run out of positions gets an old one.
    """
    repeats = 0
    for attempt in count():
        setups = [game.random_setup(rng) for _ in range(2)] if random_setups else None
        board = Board.from_setups(game, *setups) if setups else Board(game)
        mixing = 0 if setups else min(max(attempt - PLAIN_ATTEMPTS, 0), MOST_MIXING_PLIES)
        play_at_random(board, plies + max(mixing, repeats // REPEATS_FOR_ANOTHER_PLY), rng)
        if board.position.key in seen and repeats < MOST_REPEATS:
            repeats += 1
        else:
            yield board


class _Judge:
    def __init__(self, standard: Standard) -> None:
        self._standard = standard
        self._searcher = SearchManager()
        self._searcher.set_hash(1)

    def choose(self, candidates: Iterator[Board]) -> Board:
        """The first that is level. A glance is enough to rule most of the others out."""
        nodes, max_score, attempts, is_strict = self._standard
        if not nodes:
            return next(candidates)
        rejected = []
        for board in candidates:
            imbalance = self._imbalance(board, min(GLANCE_NODES, nodes))
            if nodes > GLANCE_NODES and imbalance <= max_score + GLANCE_ERROR:
                imbalance = self._imbalance(board, nodes)
            if imbalance <= max_score:
                return board
            rejected.append((imbalance, board))
        if is_strict:
            raise RunError(f"none of {attempts:,} random positions in a row was within {max_score} cp of level")
        nearest = [board for _, board in sorted(rejected, key=lambda entry: entry[0])[:SECOND_LOOKS]]
        return nearest[0] if nodes <= GLANCE_NODES else min(nearest, key=lambda board: self._imbalance(board, nodes))

    def _imbalance(self, board: Board, nodes: int) -> float:
        self._searcher.clear()
        request = SearchRequest(Limits(nodes=nodes))
        search = partial(self._searcher.run, board, request)
        score = (search() if nodes <= FOR_MATCHES.nodes else interruptibly(search, request.stop)).score
        return math.inf if score.cp is None else abs(score.cp)
