"""UGI and UCI for a bot."""

import os
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.search.limits import Limits
from tilefish.engine.search.time_management import allow_time
from tilefish.protocol.bots.bot import Bot, one_word
from tilefish.protocol.engine_state import GameChoice
from tilefish.protocol.options import GAME_OPTIONS, OPTIONS, Value
from tilefish.protocol.task_queue import Task
from tilefish.protocol.ugi.go import GoCommand
from tilefish.protocol.ugi.session import UgiSession
from tilefish.protocol.ugi.tasks import NO_MOVE, MoveTask

COMMON_OPTIONS = (*GAME_OPTIONS, *(option for option in OPTIONS if option.name in ("Move Overhead", "Seed", "Roster")))
UNTIMED_SECONDS = 0.1
CRASHED = 1


class BotState(GameChoice):
    """`Seed` seeds Python's `random`, so that a manager can have the same games again."""

    def set(self, name: str, value: Value) -> None:
        """Any option but the game."""
        super().set(name, value)
        if name == "Seed":
            self._queue.do(lambda: random.seed(value))


class BotSession(UgiSession[BotState]):
    """A function cannot be stopped, so `stop` only lets a held answer go."""

    def __init__(self, bot: Bot, game_name: str | None) -> None:
        super().__init__(BotState, (*COMMON_OPTIONS, *bot.options), game_name)
        self.name, self.author, self._bot = bot.name, bot.author, bot

    def _search_task(self, board: Board, command: GoCommand) -> Task:
        seconds = self._seconds(command.limits, board.game.usual_plies)
        return _BotTask(self._bot, board.copy(), command, seconds, dict(self.engine.values))

    def _setup_task(self, side: int, limits: Limits) -> Task:
        game, choose_setup = self.engine.game, self._bot.choose_setup

        def answer() -> str:
            if not (game.default_setups and choose_setup):
                return f"bestsetup {game.default_setups[side] if game.default_setups else '-'}"
            with ending_on_failure():
                setup = choose_setup(game.name, "wb"[side], self._seconds(limits, game.usual_plies))
                return f"bestsetup {one_word('the setup', setup)}"

        return Task(answer)

    def _seconds(self, limits: Limits, usual_plies: int) -> float:
        if limits.movetime is None and limits.clock is None:
            return UNTIMED_SECONDS
        soft, hard = allow_time(limits, int(self.engine.values["Move Overhead"]), usual_plies)
        return hard if soft is None else min(soft, hard)


class _BotTask(MoveTask):
    def __init__(self, bot: Bot, board: Board, command: GoCommand, seconds: float, values: dict[str, Value]) -> None:
        super().__init__(command)
        self._bot, self._board, self._seconds, self._values = bot, board, seconds, values

    def _think(self) -> tuple[str, str]:
        if not self._board.legal_moves:
            return "", NO_MOVE
        with ending_on_failure():
            move, score = self._bot.answer(self._board.copy(), self._seconds, **self._values)
        # An illegal move is passed on as it is, for the manager to judge.
        with suppress(InputError):
            move = self._board.parse_move(move)
            if (wanted := self._command.limits.root_moves) and move not in wanted:
                return (
                    f"info string warning: the bot chose {move}, which is not in searchmoves",
                    f"bestmove {wanted[0]}",
                )
        milliseconds = int(1000 * self._request.control.elapsed)
        return f"info depth 1 score {score} time {milliseconds} pv {move}" if score else "", f"bestmove {move}"


@contextmanager
def ending_on_failure() -> Iterator[None]:
    """A manager shows the end of standard error when an engine dies, and starts the engine again for the next game."""
    try:
        yield
    except BaseException as error:
        report = traceback.TracebackException.from_exception(error)
        while report.stack and _is_ours(report.stack[0].filename):
            del report.stack[0]
        print(*report.format(), sep="", end="", file=sys.stderr, flush=True)
        os._exit(CRASHED)


def _is_ours(path: str) -> bool:
    return os.path.dirname(path) == os.path.dirname(__file__) or path.startswith("<frozen") or "contextlib" in path
