"""Chooses the positions on which another engine's rules are compared with ours, and shares the time among them."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from random import Random
from time import perf_counter

from tilefish.arena.books.book import Opening
from tilefish.arena.verify import steering
from tilefish.arena.verify.cases import Case, in_rounds
from tilefish.arena.verify.comparison import Difference, compare_position, compare_tree, with_cause
from tilefish.arena.verify.subject import Subject
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable_lines
from tilefish.protocol.client.session import EngineCrashed, EngineError

USUAL_SECONDS = 15.0
LONGEST_GAME = 400
LONGEST_COUNT_SHARE = 1 / 20  # of the time for the whole check
SETUP_PAIRS = 12
SETUP_PLIES = 4
PLAYOUT_PLIES = 4
PLAYOUTS_PER_GAME = 20

ShowProgress = Callable[[int, int], None]  # the seconds gone, and those expected in all
Comparisons = Iterator[Difference | None]


class RulesCheck:
    """`roots` are the positions to start from; with `explores`, the check makes up others as well.

    A root becomes a board only while it is compared, since a suite may be long and a board is large.
    """

    def __init__(
        self, subject: Subject, roots: Sequence[Opening], cases: list[Case], explores: bool, seed: int, depth: int
    ) -> None:
        self.positions = self.games = self.nodes = 0
        self.cases_reached = self.cases_done = 0  # played as written; and in all their images too
        self.root_forms: dict[str, bool] = {}  # whether it takes "startpos" and "setups", once that is known
        self._subject, self._roots, self._cases, self._explores = subject, roots, cases, explores
        self._rng, self._depth = Random(seed), depth
        self._game = subject.game
        self._asked = roots[0].board(self._game)
        self._rule = ""  # of the case in hand

    def run(self, seconds: float | None, games: int | None, progress: ShowProgress) -> Difference | None:
        """The first difference. Without `seconds`, the rule cases take as long as they need."""
        subject = self._subject
        subject.probe(Board(self._game))
        if not subject.has_perft and "moves" not in subject.queries:
            said = f"; to 'go perft 1' it said {subject.instead_of_perft!r}" if subject.instead_of_perft else ""
            raise InputError(
                f"the engine answers neither 'go perft 1' nor 'query moves', so its moves cannot be seen{said}"
            )
        try:
            found = self._first_difference(seconds, games, progress)
        except EngineError as error:
            message = f"it {error}{subject.engine.process.error_output()}"
            kind = "crash" if isinstance(error, EngineCrashed) else "hang"
            return Difference(kind, self._asked, printable_lines(message), hint=subject.complaint, rule=self._rule)
        if found and subject.root_words:
            return found._replace(hint=f"the root was sent as 'position {subject.root_words}'")
        with suppress(EngineError):
            found = found and with_cause(subject, found)
        return found and found._replace(rule=self._rule)

    def _first_difference(self, seconds: float | None, games: int | None, progress: ShowProgress) -> Difference | None:
        """The first root and the rule cases; each root, whatever the time; then the sources take turns."""
        start, length = perf_counter(), seconds or USUAL_SECONDS
        roots = (self._compare(root.board(self._game)) for root in self._roots)
        for found in chain([next(roots)], self._rule_cases(start + (seconds or math.inf)), roots, self._other_roots()):
            if found:
                return found
            gone = perf_counter() - start
            progress(int(gone), round(seconds or max(length, gone + length / 2)))
        end = start + length if seconds else max(start + length, perf_counter() + length / 2)
        longest = min(length * LONGEST_COUNT_SHARE, self._subject.timeout / 10)
        sources = [self._children(), self._random_games(games), self._short_playouts(games), self._counts(longest)]
        spent = dict.fromkeys(sources, 0.0)
        while spent and (now := perf_counter()) < end:
            progress(int(now - start), round(end - start))
            source = min(spent, key=spent.__getitem__)
            try:
                if found := next(source):
                    return found
                spent[source] += perf_counter() - now
            except StopIteration:
                del spent[source]
        return None

    def _compare(self, board: Board) -> Difference | None:
        self._asked = board
        self.positions += 1
        return compare_position(self._subject, board)

    def _rule_cases(self, deadline: float) -> Comparisons:
        seen = set()
        rng = Random(0)  # what the cases find must not hang on the seed
        for case, is_last_image in in_rounds(self._game, self._cases):
            if perf_counter() > deadline:
                break
            self._rule, board = case.rule, Board(self._game, case.fen)
            for ply in range(len(case.moves) + 1):
                board.extend(case.moves[board.ply : ply])
                if case.watches(ply) and (line := (case.fen, case.moves[:ply])) not in seen:
                    seen.add(line)
                    yield self._compare(board)
            if case.moves:
                yield from (self._compare(board) for _ in steering.follow_up(board, rng))
            self.cases_reached = min(self.cases_reached + 1, len(self._cases))
            self.cases_done += is_last_image
        self._rule = ""

    def _other_roots(self) -> Comparisons:
        """The start position by its name, and positions by their setups, if the engine takes them so."""
        subject, game, rng = self._subject, self._game, self._rng
        if not self._explores or not (subject.divides or "moves" in subject.queries):
            return
        start = Board(game)
        pairs = [(game.random_setup(rng), game.random_setup(rng)) for _ in range(SETUP_PAIRS) if game.default_setups]
        setups = [(f"setups {white} {black}", Board.from_setups(game, white, black)) for white, black in pairs]
        setups = [entry for entry in setups if set(entry[1].legal_moves) != set(start.legal_moves)]
        moved = Opening(start.root_fen, tuple(start.legal_moves[:1])).board(game)
        for form, roots, other in (("startpos", [("startpos", start.copy())], moved), ("setups", setups, start)):
            if roots:
                self.root_forms[form] = subject.takes(*roots[0], other)
            for subject.root_words, board in roots if self.root_forms.get(form) else ():
                yield self._compare(board)
                while board.ply < SETUP_PLIES and board.result() == "*":
                    board.push(rng.choice(board.legal_moves))
                    yield self._compare(board)
            subject.root_words = ""

    def _children(self) -> Comparisons:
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

    def _counts(self, longest: float) -> Comparisons:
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
                self._asked, start = root.board(self._game), perf_counter()
                found = compare_tree(self._subject, self._asked, depth)
                seconds += perf_counter() - start
                deeper.append((root, root.board(self._game).perft(depth)))
                self.nodes += deeper[-1][1]
                yield found
            waiting = deeper

    def _random_games(self, games: int | None) -> Comparisons:
        rng = self._rng
        styles = (steering.any_move, steering.repeating_move, steering.any_move, steering.idle_move)
        for number in count() if games is None else range(games):
            board = self._random_root()
            self.games += 1
            keys = [board.position.key]
            yield self._compare(board)
            while board.result() == "*" and board.ply < LONGEST_GAME:
                board.push(styles[number % len(styles)](board, keys, rng))
                keys.append(board.position.key)
                yield self._compare(board)
                if self._subject.has_perft and self._depth > 1 and rng.random() < 0.05:
                    yield compare_tree(self._subject, board, 2)

    def _short_playouts(self, games: int | None) -> Comparisons:
        """A few moves of rare kinds, and what follows, from along games that the engine need not replay."""
        rng, rarity = self._rng, steering.Rarity(self._rng)
        for _ in count() if games is None else range(games):
            trunk = self._random_root()
            for _ in range(PLAYOUTS_PER_GAME):
                if trunk.result() != "*":
                    break
                board = Board(self._game, trunk.fen()) if self._explores else trunk.copy()
                if self._explores and rng.random() < 0.3:
                    board = steering.near_the_clocks_end(board, rng.randint(1, PLAYOUT_PLIES))
                yield self._compare(board)
                for _ in range(PLAYOUT_PLIES):
                    if board.result() == "*":
                        board.push(rarity.move(board))
                        yield self._compare(board)
                yield from (self._compare(board) for _ in steering.follow_up(board, rng))
                for _ in range(rng.randint(1, 2 * PLAYOUT_PLIES)):
                    if trunk.result() == "*":
                        trunk.push(rng.choice(trunk.legal_moves))

    def _random_root(self) -> Board:
        rng, game = self._rng, self._game
        if self._explores and game.default_setups and rng.random() < 0.5:
            return Board.from_setups(game, game.random_setup(rng), game.random_setup(rng))
        return rng.choice([self._roots[0], rng.choice(self._roots)]).board(game)
