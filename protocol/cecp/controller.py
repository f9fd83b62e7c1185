"""Decides when to think, and plays what was found. Callers hold `lock`, which the worker takes to report."""

import threading
from collections.abc import Iterable

from tilefish.engine.search.limits import Limits
from tilefish.engine.search.results import SearchResult
from tilefish.protocol.cecp.game_state import GameState
from tilefish.protocol.cecp.moves import write_legs
from tilefish.protocol.cecp.thinking import Listener, ThinkingTask, thinking_lines
from tilefish.protocol.cecp.time_control import TimeControl
from tilefish.protocol.engine_state import EngineState
from tilefish.protocol.task_queue import TaskQueue

HINT_MS = 500


class Controller:
    """The engine's mode (playing a side, force or analysis), and the one search that it has under way."""

    def __init__(self, queue: TaskQueue, engine: EngineState, state: GameState) -> None:
        self.lock = threading.Lock()
        self.state = state
        self.time_control = TimeControl()
        self.side: str | None = "b"  # None in force mode
        self.analysing = False
        self.posts = False
        self.ponders = False
        self.against_engine = False
        self.refused = False  # the last position could not be used, so our board is not XBoard's
        self.redrawing = False  # XBoard has yet to answer our `setboard`; during a game it ends with a ping
        self._queue = queue
        self._engine = engine
        self._task: ThinkingTask | None = None
        self._on_move = self._hinting = False
        self._turn_ms = 0.0
        self._pongs: list[str] = []

    def say(self, lines: Iterable[str]) -> None:
        """Writes the lines together, ahead of a running search."""
        if text := "\n".join(lines):
            self._queue.say_promptly(text)

    def halt(self) -> None:
        """Drops the search that is under way."""
        self._task = None
        self._queue.stop()
        self._end_turn()

    def move_now(self) -> None:
        """Ends a search for our move, which is then played. Pondering and analysis go on."""
        if self._on_move:
            self._queue.stop()

    def reconsider(self) -> None:
        """After a change of options, which need not disturb a move."""
        if not self._on_move:
            self.proceed()

    def proceed(self) -> None:
        """Does whatever the position and the mode now call for."""
        self.halt()
        board = self.state.board
        over = board.result() != "*"
        if self.redrawing or self.refused:
            return
        if self.state.stale and self.side != "b":
            self._take_black()
        if board.turn == self.side and not over:
            self._think_of_move()
        elif self.state.stale:
            self.say(self.state.redraw_lines())
            self.redrawing = True
        elif board.legal_moves and (self.analysing or (self.ponders and self.side and board.ply > self.state.floor)):
            # Pondering searches the opponent's position: whatever they play, the hash table or the tree knows it.
            self._think(Limits(), self._report_analysis, self._report_analysis)

    def after_move(self) -> None:
        """Announces the result if the game has ended, and proceeds."""
        if not (self.state.stale or self.analysing):
            self.say(filter(None, [self.state.result_line()]))
        self.proceed()

    def ping(self, number: str) -> None:
        """The pong waits for any move or hint that is being searched for. A ping also ends a redraw."""
        self._pongs.append(f"pong {number}".rstrip())
        if not (self._on_move or self._hinting):
            self._end_turn()
        if self.redrawing:
            self.redrawing = False
            self.say([self.state.pointing_line()])
            self.after_move()

    def hint(self) -> None:
        """Starts a short search for the user's move, unless we are thinking of our own."""
        if not (self._on_move or self.refused) and self.state.mapping.forms():
            self.halt()
            self._hinting = True
            self._think(Limits(movetime=HINT_MS), self._report_analysis, self._give_hint)

    def _take_black(self) -> None:
        self.say(["telluser XBoard can redraw its board only in a game that you play as White. You do so now."])
        self.analysing = False
        self.side = "b"

    def _end_turn(self) -> None:
        self._on_move = self._hinting = False
        self._turn_ms = 0
        self.say(self._pongs)
        self._pongs.clear()

    def _think(self, limits: Limits, report: Listener, done: Listener) -> None:
        board = self.state.board
        shown = tuple(self.state.mapping.forms())
        if len(shown) < len(board.legal_moves):
            limits = limits._replace(root_moves=shown)
        self._engine.prepare()
        listeners = self._current(report), self._current(done), self._give_up
        self._task = ThinkingTask(self._engine.searcher, board, limits, *listeners)
        self._queue.add(self._task)

    def _current(self, listener: Listener) -> Listener:
        """The listener, deaf to searches that have been dropped."""

        def listen(task: ThinkingTask, result: SearchResult) -> None:
            with self.lock:
                if task is self._task:
                    listener(task, result)

        return listen

    def _give_up(self, task: ThinkingTask) -> None:
        """The search has failed, and XBoard must not wait for a pong behind its move."""
        with self.lock:
            if task is self._task:
                self.halt()

    def _think_of_move(self) -> None:
        self._on_move = True
        overhead = int(self._engine.values["Move Overhead"])
        self._think(
            self.time_control.limits(self.state.moves_made, overhead, self._turn_ms), self._report_move, self._play
        )

    def _report_move(self, task: ThinkingTask, result: SearchResult) -> None:
        self.say(thinking_lines(result) if self.posts else [])

    def _report_analysis(self, task: ThinkingTask, result: SearchResult) -> None:
        self.say(thinking_lines(result) if self.analysing else [])

    def _play(self, task: ThinkingTask, result: SearchResult) -> None:
        state = self.state
        self._report_move(task, result)
        state.play_ours(result.pv[0])
        if state.board.turn == self.side and state.board.result() == "*":
            self._turn_ms += 1000 * task.request.control.elapsed
            self._think_of_move()
            return
        # An engine may answer our move before our result arrives. A person would be asked about the offer.
        if self.against_engine and state.drawn_by_claim():
            self.say(["offer draw"])
        if not state.stale:
            self.say(state.move_lines())
        self.after_move()

    def _give_hint(self, task: ThinkingTask, result: SearchResult) -> None:
        self.say([f"Hint: {''.join(write_legs(self.state.mapping.forms()[result.pv[0]][0]))}"])
        self.proceed()

    def finish(self, quit: bool) -> None:
        """A move that is being thought of is still made when the input ends."""
        with self.lock:
            self.ponders = self.analysing = False
            if quit or not self._on_move:
                self.halt()
        self._queue.close()
