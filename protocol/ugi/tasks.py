"""The long work of UGI and UCI, and the lines that answer it."""

import threading

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.perft.counting import Perft, Stopped
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager
from tilefish.protocol.pipes import write
from tilefish.protocol.task_queue import Task
from tilefish.protocol.ugi.go import GoCommand
from tilefish.protocol.ugi.info import Info, current_move_line

NO_MOVE = "bestmove 0000"

# Each line wakes the manager, which may share our core. A search this short reports only its end.
BRIEF_MOVETIME_MS = 20
BRIEF_CLOCK_MS = 1000


class MoveTask(Task):
    """`go`, which is answered by `bestmove`. Its clock starts when it is made."""

    interruptible = True
    answer_on_failure = NO_MOVE

    def __init__(self, command: GoCommand) -> None:
        super().__init__(self._answer)
        self._request = SearchRequest(command.limits, command.ponder)
        self._command = command
        self.endless = command.infinite or command.ponder
        self._released = threading.Event() if self.endless else None

    def stop(self) -> None:
        """Also releases the `bestmove` that `infinite` or `ponder` holds back."""
        super().stop()
        self._request.stop()
        if self._released:
            self._released.set()

    def ponderhit(self) -> None:
        """The limits now apply, and the `bestmove` is released unless the search is `infinite`."""
        self._request.ponderhit()
        if self._released and not self._command.infinite:
            self.endless = not self._command.limits.bounded
            self._released.set()

    def _think(self) -> tuple[str, str]:
        """The last `info` lines, if there are any, and the `bestmove` line."""
        raise NotImplementedError

    def _answer(self) -> str:
        try:
            info, bestmove = self._think()
            if info and self._released and not self._released.is_set():
                write(info)
        finally:
            if self._released:
                self._released.wait()
        return f"{info}\n{bestmove}" if info else bestmove


class SearchTask(MoveTask):
    """By Tilefish's own search."""

    def __init__(
        self, searcher: SearchManager, board: Board, command: GoCommand, name_ponder_move: bool, show_wdl: bool
    ) -> None:
        super().__init__(command)
        self._searcher, self._board, self._name_ponder_move = searcher, board, name_ponder_move
        self._info = Info(board, show_wdl)

    def _think(self) -> tuple[str, str]:
        brief = _is_brief(self._command.limits) and not self._released
        result = self._searcher.run(
            self._board,
            self._request,
            lambda found: write(self._info.lines(found)),
            brief,
            lambda *progress: write(current_move_line(*progress)),
        )
        return self._info.lines(result), self._bestmove(result.pv)

    def _bestmove(self, pv: list[str]) -> str:
        if not pv:
            return NO_MOVE
        if self._name_ponder_move and len(pv) > 1 and passes_the_turn(self._board, pv[0]):
            return f"bestmove {pv[0]} ponder {pv[1]}"
        return f"bestmove {pv[0]}"


def passes_the_turn(board: Board, move: str) -> bool:
    """Whether the other player is to move after a legal move. Other threads may be reading the board."""
    position = board.position.clone()
    code = board.game.read_move(move.lower())
    return code is not None and position.play(code) and position.side != board.position.side


def _is_brief(limits: Limits) -> bool:
    if limits.movetime is not None:
        return limits.movetime <= BRIEF_MOVETIME_MS
    return limits.clock is not None and limits.clock <= BRIEF_CLOCK_MS


class SetupTask(Task):
    """`go setup`, which is answered by `bestsetup`."""

    interruptible = True
    answer_on_failure = "bestsetup -"

    def __init__(self, searcher: SearchManager, game: Game, side: int, limits: Limits) -> None:
        from tilefish.engine.search.setups import choose_setup

        self._request = SearchRequest(limits)
        super().__init__(lambda: f"bestsetup {choose_setup(searcher, game, side, self._request) or '-'}")

    def stop(self) -> None:
        """The best setup so far is the answer."""
        super().stop()
        self._request.stop()


class PerftTask(Task):
    """`go perft`, which is answered by each move's count and the total."""

    interruptible = True
    outlasts_quit = True

    def __init__(self, board: Board, depth: int, threads: int) -> None:
        super().__init__(lambda: self._count(board, depth))
        self._perft = Perft(threads)

    def stop(self) -> None:
        """Nothing is answered, since a partial count would mislead."""
        super().stop()
        self._perft.stop()

    def _count(self, board: Board, depth: int) -> str | None:
        try:
            counts = board.game.by_move_text(self._perft.divide(board.position, depth))
        except Stopped:
            return None
        total = sum(counts.values()) if depth else 1
        return "".join(f"{move}: {count}\n" for move, count in counts.items()) + f"\nNodes searched: {total}"


class BenchTask(Task):
    """`stop` ends it after the row that is under way, with no total."""

    interruptible = True
    outlasts_quit = True

    def __init__(self) -> None:
        super().__init__(self._run)

    def _run(self) -> str | None:
        from tilefish.engine.search.benchmark import run_benchmark

        nodes, seconds = 0, 0.0
        for row in run_benchmark():
            write(f"info string {row.game} {row.algorithm} nodes {row.nodes} time {int(row.seconds * 1000)}")
            nodes += row.nodes
            seconds += row.seconds
            if not self.interruptible:
                return None
        return f"{nodes} nodes {int(nodes / seconds)} nps"
