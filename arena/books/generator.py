"""Openings of our own making: a few random plies that a short search finds level."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, islice
from random import Random
from typing import NamedTuple, Self

from tilefish.arena.books.book import Opening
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


class OpeningGenerator:
    """Endless distinct openings, as boards. Given the first so many FENs as `known`, it goes on as it would have."""

    def __init__(
        self,
        game: Game,
        seed: int,
        random_setups: bool = False,
        plies: int | None = None,
        standard: Standard = FOR_MATCHES,
        known: Sequence[str] = (),
        start: Opening | None = None,
    ) -> None:
        self.fens = list(known)
        self._game, self._seed, self._random_setups, self._standard = game, seed, random_setups, standard
        self._plies = USUAL_PLIES if plies is None else plies
        self._start = start
        self._judge = _Judge(standard, start.board(game) if start and not standard.strict else None)
        self._first_seen: dict[int, int] = {}  # by a position's key, the first opening that had it
        for number, fen in enumerate(known):
            self._first_seen.setdefault(Board(game, fen).position.key, number)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Board:
        number = len(self.fens)
        is_varied = self._plies or self._random_setups
        board = self._judge.choose(self._candidates(number)) if is_varied else self._start_board()
        self._first_seen.setdefault(board.position.key, number)
        self.fens.append(board.fen())
        return board

    def retrace(self, number: int) -> Board | None:
        """An earlier opening with its moves, which needs no search. None if it was not made with these settings."""
        return next((board for board in self._candidates(number) if board.fen() == self.fens[number]), None)

    def _start_board(self) -> Board:
        return self._start.board(self._game) if self._start else Board(self._game)

    def _candidates(self, number: int) -> Iterator[Board]:
        return islice(self._new_positions(number), self._standard.attempts)

    def _new_positions(self, number: int) -> Iterator[Board]:
        """Plays on for longer as positions repeat, or as a lopsided start keeps them from being level.

        Only a game that has run out of positions gets an old one.
        """
        game, rng, repeats = self._game, Random(f"opening {self._seed} {number}"), 0
        if not self._plies and not self._random_setups:
            yield self._start_board()
        for attempt in count():
            setups = [game.random_setup(rng) for _ in range(2)] if self._random_setups else None
            board = Board.from_setups(game, *setups) if setups else self._start_board()
            mixing = 0 if setups else min(max(attempt - PLAIN_ATTEMPTS, 0), MOST_MIXING_PLIES)
            play_at_random(board, self._plies + max(mixing, repeats // REPEATS_FOR_ANOTHER_PLY), rng)
            if self._first_seen.get(board.position.key, number) < number and repeats < MOST_REPEATS:
                repeats += 1
            else:
                yield board


class _Judge:
    """Level is a score of zero, or else that of the `start`: random plies should not undo an edge that was meant."""

    def __init__(self, standard: Standard, start: Board | None) -> None:
        self._standard = standard
        self._searcher = SearchManager()
        self._searcher.set_hash(1)
        self._level = self._white_score(start, standard.nodes) if start and standard.nodes else 0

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
        score = self._white_score(board, nodes)
        return 0 if score == self._level else abs(score - self._level)

    def _white_score(self, board: Board, nodes: int) -> float:
        self._searcher.clear()
        request = SearchRequest(Limits(nodes=nodes))
        search = partial(self._searcher.run, board, request)
        score = (search() if nodes <= FOR_MATCHES.nodes else interruptibly(search, request.stop)).score
        lead = math.copysign(math.inf, score.mate or -1) if score.cp is None else score.cp
        return -lead if board.position.side else lead
