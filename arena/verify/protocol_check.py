"""Checks, step by step, that an engine speaks UGI or UCI as managers expect."""

import re
from collections.abc import Callable, Iterator
from random import Random
from time import perf_counter
from typing import NamedTuple

from tilefish.arena.books.generator import play_at_random
from tilefish.arena.verify.subject import RESULT_WORDS
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game
from tilefish.protocol.client.session import Client, EngineError, parse_info, position_command

LATENESS = 0.5  # seconds that a busy machine may add to any answer
HOLD_SECONDS = 0.3
QUIT_SECONDS = 3.0
LONGEST_WAIT = 3.0  # for an answer that should come at once
_COUNT = re.compile(r" (depth|seldepth|multipv|nodes|nps|hashfull|time) (?![0-9]+(?: |$))")


class Step(NamedTuple):
    """One check's result. It passed if there is no `problem`."""

    name: str
    problem: str | None
    required: bool  # else only advisable

    def as_json(self) -> dict[str, object]:
        """An entry of `steps` in `--json`."""
        return {"name": self.name, "ok": self.problem is None, "required": self.required, "problem": self.problem}


class ProtocolCheck:
    """Each step raises EngineError, after which the engine is started afresh, so that one fault fails one step."""

    def __init__(self, game: Game, start: Callable[[], Client], timeout: float) -> None:
        self._game, self._start, self._timeout = game, start, timeout
        self._wait = min(timeout, LONGEST_WAIT)
        self._board = Board(game)
        play_at_random(self._board, 5, Random(1))

    def steps(self) -> Iterator[Step]:
        """Runs each check when its result is asked for. An engine that does not start gets only the first."""
        try:
            self._engine = self._start()
        except InputError as error:
            yield Step("greets, takes its options and answers isready", str(error), True)
            return
        try:
            yield Step("greets, takes its options and answers isready", None, True)
            is_spent = False
            for name, check, required in self._plan():
                if is_spent:
                    self._engine.kill()
                    self._engine.close()
                    self._engine = self._start()
                problem = None
                try:
                    check()
                except EngineError as error:
                    problem = printable(" ".join(f"it {error}{self._engine.process.error_output()}".split()))
                is_spent = problem is not None or not self._engine.process.alive
                yield Step(name, problem, required)
        finally:
            self._engine.close()

    def _plan(self) -> list[tuple[str, Callable[[], None], bool]]:
        board, is_ugi = self._board, self._engine.protocol == "ugi"
        clocks = "p1time 1000 p2time 1000 p1inc 10 p2inc 10" if is_ugi else "wtime 1000 btime 1000 winc 10 binc 10"
        from_fen = Board(self._game, board.fen())
        queries = [("answers query p1turn, gameover and result", self._queries, False)] if is_ugi else []
        return [
            ("gives its name", self._name, True),
            ("starts a new game", self._new_game, True),
            (
                "plays from position startpos",
                lambda: self._search(Board(self._game), "depth 1", "position startpos"),
                True,
            ),
            ("plays from a FEN", lambda: self._search(from_fen, "depth 1"), True),
            ("plays from a FEN and moves", lambda: self._search(board, "depth 2"), True),
            ("obeys go nodes", lambda: self._search(board, "nodes 100"), True),
            ("keeps to go movetime", lambda: self._search(board, "movetime 100", seconds=0.1), True),
            ("keeps to its clock", lambda: self._search(board, clocks, seconds=1), True),
            (
                "keeps to its clock with movestogo",
                lambda: self._search(board, f"{clocks} movestogo 1", seconds=1),
                True,
            ),
            ("writes info lines that can be read", self._info, True),
            ("holds go infinite until stop, and answers isready meanwhile", self._infinite, True),
            ("hears a stop right behind its go", lambda: self._search(board, "infinite\nstop", seconds=0.5), True),
            ("ignores an unknown command and an idle stop", lambda: self._survives("no such command\n\nstop"), True),
            ("reads CRLF and extra blanks", self._blanks, False),
            *queries,
            ("exits on quit", lambda: self._exits(lambda: self._engine.send("quit")), True),
            ("exits at the end of its input", lambda: self._exits(self._engine.process.close_input), False),
        ]

    def _name(self) -> None:
        if not self._engine.name:
            raise EngineError("sent no 'id name'")

    def _new_game(self) -> None:
        self._engine.new_game()
        self._engine.synchronise(self._timeout)

    def _search(self, board: Board, limits: str, position: str | None = None, seconds: float | None = None) -> None:
        self._engine.send(position or position_command(board.root_fen, board.moves))
        self._engine.synchronise(self._wait)
        self._engine.send(f"go {limits}")
        self._expect_move(board, self._timeout if seconds is None else seconds + LATENESS)

    def _expect_move(self, board: Board, seconds: float) -> None:
        move = self._engine.await_move(seconds).move
        try:
            board.parse_move(move)
        except InputError:
            raise EngineError(f"played the illegal move {quoted(move)} in {board.fen()}") from None
        self._expect_no_move("sent a second 'bestmove'")

    def _expect_no_move(self, fault: str) -> None:
        self._engine.send("isready")
        for line in self._engine.lines("readyok", self._wait):
            if line == "readyok":
                return
            if line.startswith("bestmove"):
                raise EngineError(fault)

    def _info(self) -> None:
        board = self._board
        self._engine.send(f"{position_command(board.root_fen, board.moves)}\ngo depth 3")
        for line in self._engine.lines("bestmove", self._timeout):
            if line.startswith("bestmove"):
                return
            if not line.startswith("info") or line.startswith("info string"):
                continue
            info = parse_info(line)
            if _COUNT.search(" ".join(line.partition(" string ")[0].split())) or (" score " in line and not info.score):
                raise EngineError(f"garbled a number in {quoted(line)}")
            try:
                board.copy().extend(info.pv)
            except InputError as error:
                raise EngineError(f"sent a pv that cannot be played: {error}") from None

    def _infinite(self) -> None:
        board = self._board
        self._engine.send(f"{position_command(board.root_fen, board.moves)}\ngo infinite")
        deadline = perf_counter() + HOLD_SECONDS
        while (line := self._engine.process.read_line(deadline)) is not None:
            if line.startswith("bestmove"):
                raise EngineError("sent 'bestmove' before 'stop'")
        self._expect_no_move("sent 'bestmove' before 'stop'")
        self._engine.stop()
        self._expect_move(board, self._wait)

    def _survives(self, lines: str) -> None:
        self._engine.send(lines)
        self._expect_no_move("sent a 'bestmove' that nobody asked for")

    def _blanks(self) -> None:
        position = position_command(self._board.root_fen, self._board.moves)
        self._engine.send(f" {position.replace(' ', '  ')} \r\ngo\tdepth  1\r")
        self._expect_move(self._board, self._wait)

    def _queries(self) -> None:
        finished, rng = self._board.copy(), Random(1)
        while finished.result() == "*":
            finished.push(rng.choice(finished.legal_moves))
        for board in (Board(self._game), self._board, finished):
            is_over = board.result() != "*"
            answers = {"gameover": str(is_over).lower(), "result": RESULT_WORDS[board.result()]}
            answers |= {} if is_over else {"p1turn": str(board.turn == "w").lower()}
            self._engine.send(position_command(board.root_fen, board.moves))
            for question, wanted in answers.items():
                self._engine.send(f"query {question}")
                line = next(line for line in self._engine.lines("response", self._wait) if line.startswith("response"))
                if line.split()[1:] != [wanted]:
                    raise EngineError(
                        f"answered 'query {question}' with {quoted(line)}, not {wanted}, in {board.fen()}"
                    )

    def _exits(self, tell: Callable[[], None]) -> None:
        tell()
        if self._engine.process.wait(QUIT_SECONDS) is None:
            raise EngineError(f"was still running after {QUIT_SECONDS:g} s")
