"""The one way in to both searches: settings, memory and evaluation, and results in the game's own words."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from tilefish.engine.core.memory import Block
from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.files import StrPath
from tilefish.engine.network.files import EvalFile
from tilefish.engine.network.inference import Evaluator, Network
from tilefish.engine.search import skill as skills
from tilefish.engine.search.alphabeta import AlphaBeta
from tilefish.engine.search.clock import allow_time
from tilefish.engine.search.deepening import Deepening
from tilefish.engine.search.job import Job, Limits
from tilefish.engine.search.mcts import Mcts
from tilefish.engine.search.results import Line, Score, SearchResult
from tilefish.engine.search.root import PROVEN, plies_to_end
from tilefish.engine.search.task import Findings, RawLine, Task
from tilefish.engine.workers import MAX_THREADS, interruptibly

if TYPE_CHECKING:
    from tilefish.engine.board import Board
    from tilefish.engine.game import Game

_ALGORITHMS: dict[str, type[Deepening | Mcts]] = {"alphabeta": Deepening, "mcts": Mcts}
ALGORITHMS = tuple(_ALGORITHMS)
DEFAULT_HASH_MB = 16
DEFAULT_MOVETIME_MS = 1000
MAX_HASH_MB = 1 << 20
MAX_MULTIPV = 512
MOST_NODES = 1 << 62


class Searcher:
    """Keeps its table or tree from one search to the next. One search at a time; settings change between them."""

    def __init__(self, hash_mb: int = DEFAULT_HASH_MB) -> None:
        self.algorithm = "alphabeta"
        self.threads = 1
        self.multipv = 1
        self.seed = 0
        self.skill = skills.FULL_SKILL
        self.move_overhead = 10
        self._eval_file = EvalFile(None)
        self._engine: Deepening | Mcts | None = None
        self._engine_for: tuple[str, str] | None = None
        self.set_hash(hash_mb)

    def set_hash(self, megabytes: int) -> None:
        self._block = Block(check_range("hash", megabytes, 1, MAX_HASH_MB))
        self._engine = None

    def load_network(self, path: StrPath | None) -> None:
        """None stands for the shipped evaluation."""
        self._eval_file = EvalFile(path)
        self._engine = None

    def check_network(self, game: Game) -> None:
        self._eval_file.check(game)

    def clear(self) -> None:
        if self._engine:
            self._engine.clear()

    def evaluate(self, board: Board) -> int:
        return Evaluator(self.network_for(board.game)).score(board.position) if board.position.move_names() else 0

    def run(self, board: Board, job: Job, report: Callable[[SearchResult], None] | None = None) -> SearchResult:
        """Blocks until the search ends. `report` hears of each step but the last, which is returned."""
        if not board.position.move_names():
            score = Score(cp=0) if board.result() == "1/2-1/2" else Score(mate=0)
            return SearchResult([Line(score, [])], 0, 0, 0, job.control.elapsed, 0)

        def describe(findings: Findings) -> SearchResult:
            lines = [_describe_line(board.game, line) for line in findings.lines]
            control = job.control
            return SearchResult(
                lines, findings.depth, findings.seldepth, control.nodes, control.elapsed, findings.hashfull
            )

        task = self._plan(board, job)._replace(report=report and (lambda findings: report(describe(findings))))
        return describe(self.prepare(board.game).run(task))

    def prepare(self, game: Game) -> Deepening | Mcts:
        """Does now what the game's first search would otherwise spend its time on."""
        if not self._engine or self._engine_for != (self.algorithm, game.fingerprint):
            network = self.network_for(game)
            self._engine = _ALGORITHMS[self.algorithm](self._block, lambda: AlphaBeta(game.tuning, Evaluator(network)))
            self._engine_for = (self.algorithm, game.fingerprint)
        return self._engine

    def _plan(self, board: Board, job: Job) -> Task:
        limits, game = job.limits, board.game
        allowance = allow_time(limits, self.move_overhead, game.usual_plies)
        job.control.time_limit = allowance.most
        node_limits = (limits.nodes, skills.node_limit(self.skill), MOST_NODES)
        job.control.node_limit = max(min(limit for limit in node_limits if limit is not None), 1)

        legal = board.position.move_names()
        names = [name for name in legal if game.write_move(name) in limits.root_moves] if limits.root_moves else legal
        names = skills.noticed_moves(names or legal, self.skill, self.seed ^ board.position.key)
        mate = limits.mate
        return Task(
            board.position,
            set(names),
            job.control,
            depth=limits.depth,
            mate_plies=mate if mate is None or game.mate_counts_both_players else 2 * mate - 1,
            usual_seconds=allowance.usual,
            multipv=self.multipv,
            threads=self.threads,
            seed=self.seed % MOST_NODES,
            past=(board.root_fen, board.played.copy()) if len(names) == len(legal) and self.multipv == 1 else None,
        )

    def network_for(self, game: Game) -> Network | None:
        return self._eval_file.network_for(game, self.algorithm)


def _describe_line(game: Game, line: RawLine) -> Line:
    score, names = line
    pv = list(map(game.write_move, names))
    if abs(score) < PROVEN:
        return Line(Score(cp=score), pv)
    plies = plies_to_end(score)
    moves = plies if game.mate_counts_both_players else (plies + 1) // 2
    return Line(Score(mate=moves if score > 0 else -moves), pv)


def search(
    board: Board,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    movetime: float | None = None,
    mate: int | None = None,
    algorithm: str = "alphabeta",
    threads: int = 1,
    hash_mb: int = DEFAULT_HASH_MB,
    multipv: int = 1,
    seed: int = 0,
    skill: int = skills.FULL_SKILL,
) -> SearchResult:
    """Searches until the first limit is reached, or for a second if none is given. `movetime` is in milliseconds."""
    if algorithm.lower() not in ALGORITHMS:
        raise InputError(f"the algorithm is {' or '.join(ALGORITHMS)}, not {quoted(algorithm)}")
    searcher = Searcher(hash_mb)
    searcher.algorithm = algorithm.lower()
    searcher.threads = check_range("threads", threads, 1, MAX_THREADS)
    searcher.multipv = check_range("multipv", multipv, 1, MAX_MULTIPV)
    searcher.skill = check_range("skill", skill, 0, skills.FULL_SKILL)
    searcher.seed = seed
    limits = Limits(depth, nodes, movetime, mate)
    job = Job(limits if limits.bounded else Limits(movetime=DEFAULT_MOVETIME_MS))
    return interruptibly(lambda: searcher.run(board, job), job.stop)
