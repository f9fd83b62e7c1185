"""The searches as the Python API offers them."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from tilefish.engine.arguments import check_moves, check_number, check_path, check_type, check_whole, wrong_type
from tilefish.engine.board import Board
from tilefish.engine.core.threads import MAX_THREADS, Worker, interruptibly, take_interruptibly
from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.game import Game
from tilefish.engine.search.limits import DEFAULT_MOVETIME_MS, Limits, SearchRequest
from tilefish.engine.search.manager import ALGORITHMS, DEFAULT_HASH_MB, MAX_MULTIPV, MOST_NODES, SearchManager
from tilefish.engine.search.results import SearchResult
from tilefish.engine.search.skill import FULL_SKILL

if TYPE_CHECKING:
    from tilefish.engine.search.mcts.guided import Model

DEFAULT_BATCH_SIZE = 16
MAX_BATCH_SIZE = 4096
BRIEF_NODES = 2000  # so few take milliseconds, for which Ctrl-C can wait


class Searcher:
    """An engine that keeps its table from one search to the next. It runs one search at a time.

    >>> searcher = Searcher(hash_mb=32, multipv=2)
    >>> len(searcher.search(Board("iro"), nodes=5000).lines)
    2
    """

    def __init__(
        self,
        *,
        algorithm: str = "alphabeta",
        threads: int = 1,
        hash_mb: int = DEFAULT_HASH_MB,
        eval_file: StrPath | None = None,
        multipv: int = 1,
        seed: int = 0,
        skill: int = FULL_SKILL,
        evaluator: Model | None = None,
        batch_size: int = DEFAULT_BATCH_SIZE,
    ) -> None:
        self._manager = SearchManager(check_whole("hash_mb", hash_mb))
        self._busy = threading.RLock()
        self._analysis: tuple[SearchRequest, Worker[None]] | None = None
        self._configure(algorithm, threads, multipv, seed, skill)
        if eval_file is not None:
            self._manager.load_network(check_path("eval_file", eval_file))
        batch_size = check_range("batch_size", check_whole("batch_size", batch_size), 1, MAX_BATCH_SIZE)
        if evaluator is not None:
            if not callable(evaluator):
                raise wrong_type("evaluator", evaluator, "a function")
            if self._manager.algorithm != "mcts" or threads != 1 or eval_file is not None:
                raise InputError('an evaluator needs algorithm="mcts" and one thread, and goes with no eval_file')
            self._manager.use_model(evaluator, batch_size)

    def search(
        self,
        board: Board,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: float | None = None,
        mate: int | None = None,
        searchmoves: Iterable[str] | None = None,
    ) -> SearchResult:
        """Searches until the first limit is reached, or for a second if none is given. `movetime` is in milliseconds.

        >>> Searcher().search(Board("chess"), depth=4, searchmoves=["a2a3"]).best_move
        'a2a3'
        """
        limits = _limits(board, depth, nodes, movetime, mate, searchmoves)
        with self._busy:
            self._prepare(board.game)
            request = SearchRequest(limits if limits.bounded else limits._replace(movetime=DEFAULT_MOVETIME_MS))
            if self._manager.has_model or (limits.nodes is not None and limits.nodes <= BRIEF_NODES):
                return self._manager.run(board, request)
            return interruptibly(lambda: self._manager.run(board, request), request.stop)

    def analyse(
        self,
        board: Board,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        movetime: float | None = None,
        mate: int | None = None,
        searchmoves: Iterable[str] | None = None,
    ) -> Generator[SearchResult, None, None]:
        """A result for each depth, while the search goes on. Leaving the loop stops it, and so does another search.

        >>> for found in Searcher().analyse(Board("sitrang")):
        ...     if found.depth == 5:
        ...         break
        """
        limits = _limits(board, depth, nodes, movetime, mate, searchmoves)
        self._manager.check_network(board.game)
        return self._results(board.copy(), limits)

    def clear(self) -> None:
        """Forgets what earlier searches learnt, as a new game should.

        >>> Searcher().clear()
        """
        with self._busy:
            self._end_analysis()
            self._manager.clear()

    def _configure(self, algorithm: str, threads: int, multipv: int, seed: int, skill: int) -> None:
        if check_type("algorithm", algorithm, str).lower() not in ALGORITHMS:
            raise InputError(f"the algorithm is {' or '.join(ALGORITHMS)}, not {quoted(algorithm)}")
        manager = self._manager
        manager.algorithm = algorithm.lower()
        manager.threads = check_range("threads", check_whole("threads", threads), 1, MAX_THREADS)
        manager.multipv = check_range("multipv", check_whole("multipv", multipv), 1, MAX_MULTIPV)
        manager.skill = check_range("skill", check_number("skill", skill), 0, FULL_SKILL)
        manager.seed = check_whole("seed", seed)

    def _prepare(self, game: Game) -> None:
        self._manager.check_network(game)
        self._end_analysis()

    def _end_analysis(self) -> None:
        if self._analysis:
            request, worker = self._analysis
            request.stop()
            worker.join()

    def _results(self, board: Board, limits: Limits) -> Generator[SearchResult, None, None]:
        from queue import SimpleQueue

        found: SimpleQueue[SearchResult | None] = SimpleQueue()

        def work() -> None:
            try:
                found.put(self._manager.run(board, request, found.put))
            finally:
                found.put(None)

        with self._busy:
            self._prepare(board.game)
            request = SearchRequest(limits)
            worker = Worker(work)
            self._analysis = request, worker
        try:
            last = None
            while (result := take_interruptibly(found)) is not None:
                if last is None or (result.depth, result.lines) != (last.depth, last.lines):
                    yield result
                last = result
            worker.result()
        finally:
            request.stop()


_idle: deque[tuple[Game, int, Searcher]] = deque(maxlen=1)


def search(
    board: Board,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    movetime: float | None = None,
    mate: int | None = None,
    searchmoves: Iterable[str] | None = None,
    algorithm: str = "alphabeta",
    threads: int = 1,
    hash_mb: int = DEFAULT_HASH_MB,
    multipv: int = 1,
    seed: int = 0,
    skill: int = FULL_SKILL,
    eval_file: StrPath | None = None,
    evaluator: Model | None = None,
    batch_size: int = DEFAULT_BATCH_SIZE,
) -> SearchResult:
    """One search by a new `Searcher`, so that no call is affected by an earlier one.

    >>> search(Board("chess", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"), depth=3).best_move
    'a1a8'
    """
    game, hash_mb = check_type("board", board, Board).game, check_whole("hash_mb", hash_mb)
    is_usual = eval_file is None and evaluator is None and batch_size == DEFAULT_BATCH_SIZE
    if is_usual and (searcher := _idle_searcher(game, hash_mb)):
        searcher._configure(algorithm, threads, multipv, seed, skill)
    else:
        searcher = Searcher(
            algorithm=algorithm,
            threads=threads,
            hash_mb=hash_mb,
            eval_file=eval_file,
            multipv=multipv,
            seed=seed,
            skill=skill,
            evaluator=evaluator,
            batch_size=batch_size,
        )
    result = searcher.search(board, depth=depth, nodes=nodes, movetime=movetime, mate=mate, searchmoves=searchmoves)
    if is_usual and hash_mb <= DEFAULT_HASH_MB and threads == 1:
        _idle.append((game, hash_mb, searcher))
    return result


def _idle_searcher(game: Game, hash_mb: int) -> Searcher | None:
    """As good as new. To clear the last call's costs far less than to allocate another."""
    with suppress(IndexError):
        last_game, last_hash_mb, searcher = _idle.pop()
        if last_game is game and last_hash_mb == hash_mb:
            searcher.clear()
            return searcher
    return None


def _limits(
    board: Board,
    depth: int | None,
    nodes: int | None,
    movetime: float | None,
    mate: int | None,
    searchmoves: Iterable[str] | None,
) -> Limits:
    check_type("board", board, Board)
    root_moves = () if searchmoves is None else tuple(map(board.parse_move, check_moves("searchmoves", searchmoves)))
    if searchmoves is not None and not root_moves:
        raise InputError("searchmoves needs at least one move")
    return Limits(
        depth=None if depth is None else check_whole("depth", _reachable("depth", depth)),
        nodes=None if nodes is None else int(_reachable("nodes", nodes)),
        movetime=None if movetime is None else _reachable("movetime", movetime),
        mate=None if mate is None else check_whole("mate", _reachable("mate", mate)),
        root_moves=root_moves,
    )


def _reachable(name: str, limit: float) -> float:
    return max(min(check_number(name, limit), MOST_NODES), 0)
