"""The one way in to both searches: settings, memory and evaluation, and results in the game's own words."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from tilefish.engine.board import Board
from tilefish.engine.core.memory import Block
from tilefish.engine.errors import check_range
from tilefish.engine.files import StrPath
from tilefish.engine.game import Game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.engine.network.evaluator import Evaluator
from tilefish.engine.search import skill as skills
from tilefish.engine.search.alphabeta.deepening import IterativeDeepening
from tilefish.engine.search.alphabeta.pvs import AlphaBeta
from tilefish.engine.search.limits import SearchRequest
from tilefish.engine.search.lines import describe_lines
from tilefish.engine.search.mcts.driver import Mcts
from tilefish.engine.search.plan import RawResult, SearchPlan
from tilefish.engine.search.results import Line, MctsResult, MoveStats, Score, SearchResult
from tilefish.engine.search.time_management import allow_time

if TYPE_CHECKING:
    from tilefish.engine.search.mcts.guided import GuidedMcts, Model

_ALGORITHMS: dict[str, type[IterativeDeepening | Mcts]] = {"alphabeta": IterativeDeepening, "mcts": Mcts}
ALGORITHMS = tuple(_ALGORITHMS)
DEFAULT_HASH_MB = 16
MAX_HASH_MB = 1 << 20
MAX_MULTIPV = 512
MOST_NODES = 1 << 62


class SearchManager:
    """Keeps its table or tree from one search to the next. One search at a time; settings change between them."""

    def __init__(self, hash_mb: int = DEFAULT_HASH_MB) -> None:
        self.algorithm = "alphabeta"
        self.threads = 1
        self.multipv = 1
        self.seed = 0
        self.skill = skills.FULL_SKILL
        self.move_overhead = 10
        self.move_stats = False
        self.limits_strength = False  # `elo` then counts in place of `skill`
        self.elo = min(skills.LEVELS_BY_ELO)
        self._eval_file = EvalFile(None)
        self._tuned: dict[str, int] = {}
        self._model: tuple[Model, int] | None = None
        self._engine: IterativeDeepening | Mcts | GuidedMcts | None = None
        self._engine_for: tuple[str, str] | None = None
        self._last_game: tuple[str, list[int]] = ("", [])
        self.set_hash(hash_mb)

    def set_hash(self, megabytes: int) -> None:
        """Replaces the table or the tree with an empty one of this size."""
        self._block = Block(check_range("hash", megabytes, 1, MAX_HASH_MB))
        self._engine = None

    def load_network(self, path: StrPath | None) -> None:
        """None stands for the shipped evaluation."""
        self._eval_file = EvalFile(path)
        self._engine = None

    def use_model(self, model: Model, batch_size: int) -> None:
        """From now on the search is an MCTS that takes its priors and values from the model."""
        self._model = model, batch_size
        self._engine = None

    @property
    def has_model(self) -> bool:
        """Whether a search calls a user's function."""
        return self._model is not None

    def tune(self, name: str, value: int) -> None:
        """Overrides a parameter of every game's `tuning`. The value lies within its range."""
        self._tuned[name] = value
        self._engine = None

    def check_network(self, game: Game) -> None:
        """Raises InputError if the loaded network is for other rules."""
        self._eval_file.check(game)

    def clear(self) -> None:
        """Forgets what earlier searches learnt."""
        if self._engine:
            self._engine.clear()

    def evaluate(self, board: Board) -> int:
        """The mover's static score, or 0 if there is no move."""
        return self.evaluator(board.game).score(board.position) if board.position.move_codes() else 0

    def run(
        self,
        board: Board,
        request: SearchRequest,
        report: Callable[[SearchResult], None] | None = None,
        brief: bool = False,
        report_move: Callable[[int, str, int], None] | None = None,
    ) -> SearchResult:
        """Blocks until the search ends. `report` hears of each step but the last, which is returned.

        With `brief` it hears only of the step before the last, and only if the last one's score is a bound.
        `report_move` hears the depth, and each move that a long iteration turns to with its place; `report` then also
        hears of the bounds that are found meanwhile.
        """
        if not board.position.move_codes():
            score = Score(cp=0) if board.result() == "1/2-1/2" else Score(mate=0)
            return SearchResult([Line(score, [])], 0, 0, 0, request.control.elapsed, 0)

        def describe(found: RawResult) -> SearchResult:
            lines = describe_lines(board.game, board.position, found.lines)
            control = request.control
            result = SearchResult(lines, found.depth, found.seldepth, control.nodes, control.elapsed, found.hashfull)
            if not found.visits:
                return result
            write_move, beliefs = board.game.write_move, found.beliefs or {}
            stats = [MoveStats(write_move(code), found.visits[code], *belief) for code, belief in beliefs.items()]
            return MctsResult.of(result, board.game.by_move_text(found.visits), stats)

        held: list[RawResult] = []

        def hear(found: RawResult) -> None:
            if report and not brief:
                report(describe(found))
            else:
                held[:] = [found]

        engine = self.prepare(board.game)
        # Draws that only one game's past allowed would hide wins in another.
        if not self._continues_last_game(board) and engine.path_dependent:
            engine.clear()
        self._last_game = board.root_fen, board.played.copy()
        plan = self._plan(board, request)._replace(report=hear if report else None)
        if report_move and not brief:
            plan = plan._replace(
                report_move=lambda depth, code, place: report_move(depth, board.game.write_move(code), place),
            )
        result = describe(engine.run(plan))
        if report and held and result.lines[0].bound:
            report(describe(held[-1]))
        return result

    def prepare(self, game: Game) -> IterativeDeepening | Mcts | GuidedMcts:
        """Does now what the game's first search would otherwise spend its time on."""
        if not self._engine or self._engine_for != (self.algorithm, game.fingerprint):
            self._engine = self._new_engine(game)
            self._engine_for = (self.algorithm, game.fingerprint)
        return self._engine

    def _new_engine(self, game: Game) -> IterativeDeepening | Mcts | GuidedMcts:
        if self._model:
            from tilefish.engine.search.mcts.guided import GuidedMcts

            return GuidedMcts(self._block.size >> 20, game, *self._model)
        tuning = game.tuning._replace(**self._tuned)
        return _ALGORITHMS[self.algorithm](self._block, lambda: AlphaBeta(tuning, self.evaluator(game)))

    def _continues_last_game(self, board: Board) -> bool:
        start, played = self._last_game
        return start == board.root_fen and board.played[: len(played)] == played

    def _plan(self, board: Board, request: SearchRequest) -> SearchPlan:
        limits, game = request.limits, board.game
        allowance = allow_time(limits, self.move_overhead, game.usual_plies)
        request.control.time_limit = allowance.hard
        level = skills.level_of(self.elo) if self.limits_strength else self.skill
        node_limits = (limits.nodes, skills.node_limit(level), MOST_NODES)
        request.control.node_limit = max(min(limit for limit in node_limits if limit is not None), 1)

        legal = board.position.move_codes()
        codes = [code for code in legal if game.write_move(code) in limits.root_moves] if limits.root_moves else legal
        codes = skills.noticed_moves(codes or legal, level, self.seed ^ board.position.key)
        mate = limits.mate
        return SearchPlan(
            board.position,
            set(codes),
            request.control,
            depth=limits.depth,
            mate_plies=mate if mate is None or game.mate_counts_both_players else 2 * mate - 1,
            soft_limit=allowance.soft,
            multipv=self.multipv,
            threads=self.threads,
            seed=self.seed % MOST_NODES,
            move_stats=self.move_stats,
            past=self._last_game if len(codes) == len(legal) and self.multipv == 1 else None,
        )

    def evaluator(self, game: Game) -> Evaluator:
        """A new one, such as this search would play the game with."""
        return self._eval_file.evaluator(game, self.algorithm)
