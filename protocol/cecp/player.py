"""Decides when to think, and plays what was found. Callers hold `lock`, which the worker takes to report."""

import threading
from collections.abc import Iterable

from tilefish.engine.search.limits import Limits
from tilefish.engine.search.results import SearchResult
from tilefish.protocol.agenda import Agenda
from tilefish.protocol.cecp.clock import Clock
from tilefish.protocol.cecp.moves import write_legs
from tilefish.protocol.cecp.table import Table
from tilefish.protocol.cecp.thinking import Listener, Thought, thinking_lines
from tilefish.protocol.settings import Settings

HINT_MS = 500


class Player:
    def __init__(self, agenda: Agenda, settings: Settings, table: Table) -> None:
        self.lock = threading.Lock()
        self.table = table
        self.clock = Clock()
        self.side: str | None = "b"  # None in force mode
        self.analysing = False
        self.posts = False
        self.ponders = False
        self.against_engine = False
        self.refused = False  # the last position could not be used, so the table is not XBoard's
        self.redrawing = False  # XBoard has yet to answer our `setboard`; during a game it ends with a ping
        self._agenda = agenda
        self._settings = settings
        self._thought: Thought | None = None
        self._on_move = self._hinting = False
        self._turn_ms = 0.0
        self._pongs: list[str] = []

    def say(self, lines: Iterable[str]) -> None:
        if text := "\n".join(lines):
            self._agenda.say_promptly(text)

    def halt(self) -> None:
        """Drops the search that is under way."""
        self._thought = None
        self._agenda.stop()
        self._end_turn()

    def move_now(self) -> None:
        if self._on_move:
            self._agenda.stop()

    def reconsider(self) -> None:
        """After a change of settings, which need not disturb a move."""
        if not self._on_move:
            self.proceed()

    def proceed(self) -> None:
        """Does whatever the position and the mode now call for."""
        self.halt()
        board = self.table.board
        over = board.result() != "*"
        if self.redrawing or self.refused:
            return
        if self.table.stale and self.side != "b":
            self._take_black()
        if board.turn == self.side and not over:
            self._think_of_move()
        elif self.table.stale:
            self.say(self.table.redraw_lines())
            self.redrawing = True
        elif board.legal_moves and (self.analysing or (self.ponders and self.side and board.ply > self.table.floor)):
            # Pondering searches the opponent's position: whatever they play, the table or the tree knows it.
            self._think(Limits(), self._report_analysis, self._report_analysis)

    def after_move(self) -> None:
        if not (self.table.stale or self.analysing):
            self.say(filter(None, [self.table.result_line()]))
        self.proceed()

    def ping(self, number: str) -> None:
        self._pongs.append(f"pong {number}".rstrip())
        if not (self._on_move or self._hinting):
            self._end_turn()
        if self.redrawing:
            self.redrawing = False
            self.say([self.table.pointing_line()])
            self.after_move()

    def hint(self) -> None:
        if not (self._on_move or self.refused) and self.table.mapping.forms():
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
        board = self.table.board
        shown = tuple(self.table.mapping.forms())
        if len(shown) < len(board.legal_moves):
            limits = limits._replace(root_moves=shown)
        self._settings.prepare()
        listeners = self._current(report), self._current(done), self._give_up
        self._thought = Thought(self._settings.searcher, board, limits, *listeners)
        self._agenda.add(self._thought)

    def _current(self, listener: Listener) -> Listener:
        """The listener, deaf to searches that have been dropped."""

        def listen(thought: Thought, result: SearchResult) -> None:
            with self.lock:
                if thought is self._thought:
                    listener(thought, result)

        return listen

    def _give_up(self, thought: Thought) -> None:
        """The search has failed, and XBoard must not wait for a pong behind its move."""
        with self.lock:
            if thought is self._thought:
                self.halt()

    def _think_of_move(self) -> None:
        self._on_move = True
        overhead = int(self._settings.values["Move Overhead"])
        self._think(self.clock.limits(self.table.moves_made, overhead, self._turn_ms), self._report_move, self._play)

    def _report_move(self, thought: Thought, result: SearchResult) -> None:
        self.say(thinking_lines(result) if self.posts else [])

    def _report_analysis(self, thought: Thought, result: SearchResult) -> None:
        self.say(thinking_lines(result) if self.analysing else [])

    def _play(self, thought: Thought, result: SearchResult) -> None:
        table = self.table
        self._report_move(thought, result)
        table.play_ours(result.pv[0])
        if table.board.turn == self.side and table.board.result() == "*":
            self._turn_ms += 1000 * thought.request.control.elapsed
            self._think_of_move()
            return
        # An engine may answer our move before our result arrives. A person would be asked about the offer.
        if self.against_engine and table.drawn_by_claim():
            self.say(["offer draw"])
        if not table.stale:
            self.say(table.move_lines())
        self.after_move()

    def _give_hint(self, thought: Thought, result: SearchResult) -> None:
        self.say([f"Hint: {''.join(write_legs(self.table.mapping.forms()[result.pv[0]][0]))}"])
        self.proceed()

    def finish(self, quit: bool) -> None:
        """A move that is being thought of is still made when the input ends."""
        with self.lock:
            self.ponders = self.analysing = False
            if quit or not self._on_move:
                self.halt()
        self._agenda.close()
