"""Chooses the positions on which another engine's rules are compared with ours, and shares the time among them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from random import Random
from time import monotonic

from tilefish.arena.books.book import Opening
from tilefish.arena.verify.comparison import Difference, compare_position, compare_tree, with_cause
from tilefish.arena.verify.subject import Subject
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable_lines
from tilefish.protocol.client import EngineCrashed, EngineError

LONGEST_GAME = 400
LONGEST_COUNT_SHARE = 1 / 20  # of the time for the whole check
CANDIDATES = 8

Strand = Iterator[Difference | None]


class RulesCheck:
    """`roots` are the positions to start from; with `random_setups`, games start from those as well.

    A root becomes a board only while it is compared, since a suite may be long and a board is large.
    """

    def __init__(self, subject: Subject, roots: Sequence[Opening], random_setups: bool, seed: int, depth: int) -> None:
        self.positions = self.games = self.nodes = 0
        self._subject, self._roots, self._random_setups = subject, roots, random_setups
        self._rng, self._depth = Random(seed), depth
        self._game = subject.game
        self._asked = roots[0].board(self._game)

    def run(self, seconds: float, games: int | None, progress: Callable[[float], None]) -> Difference | None:
        """The first difference. Each root is compared whatever the time; then the strands take turns."""
        subject, start = self._subject, monotonic()
        subject.probe(Board(self._game))
        if not subject.has_perft and "moves" not in subject.queries:
            raise InputError("the engine answers neither 'go perft 1' nor 'query moves', so its moves cannot be seen")
        longest = min(seconds * LONGEST_COUNT_SHARE, subject.timeout / 10)
        spent = dict.fromkeys([self._children(), self._random_games(games), self._counts(longest)], 0.0)
        try:
            found = next(filter(None, (self._compare(root.board(self._game)) for root in self._roots)), None)
            while not found and spent and (now := monotonic()) - start < seconds:
                progress(now - start)
                strand = min(spent, key=spent.__getitem__)
                try:
                    found = next(strand)
                    spent[strand] += monotonic() - now
                except StopIteration:
                    del spent[strand]
        except EngineError as error:
            message = f"it {error}{subject.engine.process.error_output()}"
            kind = "crash" if isinstance(error, EngineCrashed) else "hang"
            return Difference(kind, self._asked, printable_lines(message), hint=subject.complaint)
        with suppress(EngineError):
            return found and with_cause(subject, found)
        return found

    def _compare(self, board: Board) -> Difference | None:
        self._asked = board
        self.positions += 1
        return compare_position(self._subject, board)

    def _children(self) -> Strand:
        """Every move of every root, a few from each in turn."""
        waiting, salt = self._roots, self._rng.random()
        for turn in count():
            unfinished = []
            for root in waiting:
                board = root.board(self._game)
                if turn < len(moves := board.legal_moves):
                    Random(salt).shuffle(moves)
                    board.push(moves[turn])
                    yield self._compare(board)
                    unfinished.append(root)
            if not (waiting := unfinished):
                return

    def _counts(self, longest: float) -> Strand:
        """Deeper and deeper, while a count stays quick at the speed that the engine has shown."""
        roots = self._roots if self._subject.has_perft else []
        waiting: Iterable[tuple[Opening, int]] = ((root, len(root.board(self._game).legal_moves)) for root in roots)
        seconds = 0.0
        for depth in range(2, self._depth + 1):
            deeper = []
            for root, nodes_before in waiting:
                expected = nodes_before ** (depth / (depth - 1))
                if not nodes_before or (depth > 2 and expected * seconds > longest * self.nodes):
                    continue
                self._asked, start = root.board(self._game), monotonic()
                found = compare_tree(self._subject, self._asked, depth)
                seconds += monotonic() - start
                deeper.append((root, root.board(self._game).perft(depth)))
                self.nodes += deeper[-1][1]
                yield found
            waiting = deeper

    def _random_games(self, games: int | None) -> Strand:
        rng, game = self._rng, self._game
        styles = (_any_move, _repeating_move, _any_move, _idle_move)
        for number in count() if games is None else range(games):
            if self._random_setups and rng.random() < 0.5:
                board = Board.from_setups(game, game.random_setup(rng), game.random_setup(rng))
            else:
                board = rng.choice([self._roots[0], rng.choice(self._roots)]).board(game)
            self.games += 1
            keys = [board.position.key]
            yield self._compare(board)
            while board.result() == "*" and board.ply < LONGEST_GAME:
                board.push(styles[number % len(styles)](board, keys, rng))
                keys.append(board.position.key)
                yield self._compare(board)
                if self._subject.has_perft and self._depth > 1 and rng.random() < 0.05:
                    yield compare_tree(self._subject, board, 2)


def _any_move(board: Board, keys: list[int], rng: Random) -> str:
    return rng.choice(board.legal_moves)


def _repeating_move(board: Board, keys: list[int], rng: Random) -> str:
    """Steers for a threefold repetition, which random play hardly ever reaches."""
    moves, seen = board.legal_moves, set(keys)

    def repeats() -> bool:
        return board.position.key in seen

    def allows_a_repeat() -> bool:
        return any(_after(board, reply, repeats) for reply in board.legal_moves)

    rng.shuffle(moves)
    for wanted in (repeats, allows_a_repeat) if len(keys) > 4 else ():
        for move in moves:
            if _after(board, move, wanted):
                return move
    return moves[0]


def _idle_move(board: Board, keys: list[int], rng: Random) -> str:
    """Steers for the draw by the clock: of a few moves, the one that leaves the FEN's counters highest."""

    def counters() -> int:
        is_won = board.result() in ("1-0", "0-1")
        return -1 if is_won else sum(int(field) for field in board.fen().split() if field.isdigit())

    return max(rng.choices(board.legal_moves, k=CANDIDATES), key=lambda move: _after(board, move, counters))


def _after(board: Board, move: str, ask: Callable[[], int]) -> int:
    board.push(move)
    answer = ask()
    board.pop()
    return answer
