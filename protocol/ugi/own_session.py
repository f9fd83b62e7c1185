"""UGI and UCI for Tilefish's own searches."""

from tilefish.engine.board import Board
from tilefish.engine.search.limits import Limits
from tilefish.engine.version import VERSION
from tilefish.protocol.engine_state import EngineState
from tilefish.protocol.options import LISTED_OPTIONS, TUNING_OPTIONS, Option, Value
from tilefish.protocol.task_queue import Task
from tilefish.protocol.ugi.go import GoCommand
from tilefish.protocol.ugi.session import UgiSession
from tilefish.protocol.ugi.tasks import BenchTask, SearchTask, SetupTask


class OwnSession(UgiSession[EngineState]):
    """The session that the engine starts in."""

    name, author = f"Tilefish {VERSION}", "the Tilefish developers"
    unlisted_options = TUNING_OPTIONS
    greetings = "ugi | uci | xboard             choose the dialect; the first two list the options"
    extras = "d | eval | bench | help        the board, its evaluation, the fixed benchmark, this text"

    def __init__(self, game_name: str | None) -> None:
        super().__init__(EngineState, LISTED_OPTIONS, game_name)
        self._commands |= {
            "xboard": lambda _: self.complain("xboard must be the first greeting"),
            "eval": self._evaluate,
            "bench": lambda _: self.queue.add(BenchTask()),
        }

    def _default(self, option: Option) -> Value:
        return getattr(self.engine.game.tuning, option.name) if option in TUNING_OPTIONS else super()._default(option)

    def _search_task(self, board: Board, command: GoCommand) -> Task:
        values = self.engine.values
        return SearchTask(self.engine.searcher, board, command, bool(values["Ponder"]), bool(values["UCI_ShowWDL"]))

    def _setup_task(self, side: int, limits: Limits) -> Task:
        return SetupTask(self.engine.searcher, self.engine.game, side, limits)

    def _evaluate(self, _: str) -> None:
        board = self._lend_board()
        self.engine.prepare()
        self.queue.do(lambda: f"info string eval cp {self.engine.searcher.evaluate(board)}")
