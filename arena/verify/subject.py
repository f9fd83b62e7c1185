"""Asks another engine what it makes of a position, in whichever ways it can answer."""

import re
from collections.abc import Callable
from time import monotonic

from tilefish.engine.board import Board
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game
from tilefish.protocol.client import ERROR_PREFIX, Client, EngineError, EngineSilent, position_command

QUERIES = ("moves", "fen", "result")
RESULT_WORDS = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw", "*": "none"}
PROBE_SECONDS = 2.0
MOST_MOVES = 10_000

_COUNT = r"(\d{1,3}(?:,\d{3}){1,9}|\d{1,30})"
_TOTAL = re.compile(rf"(?:nodes searched|total nodes|nodes|total)\s*+[:=]?\s*+{_COUNT}(?:,?\s.*)?", re.I | re.A)
_BRANCH = re.compile(rf"(\S{{1,40}}?)(?:\s*+:|\s)\s*+{_COUNT}", re.A)


class Subject:
    """Every position is sent as its root and the moves from there, so that the engine's own make-move is tested."""

    def __init__(self, game: Game, start: Callable[[], Client], timeout: float) -> None:
        self.game, self._start, self.timeout = game, start, timeout
        self.engine = start()
        self.queries: set[str] = set()
        self.has_perft = False
        self.complaint = ""  # about the last position, if it had one

    def probe(self, board: Board) -> None:
        """Finds out what the engine answers. It is started afresh after a command that upset it."""
        for question in QUERIES:
            try:
                self.show(board)
                if self._probe_query(question):
                    self.queries.add(question)
            except EngineError:
                self._restart()
        try:
            self.show(board)
            self.divide(1, min(PROBE_SECONDS, self.timeout) if "moves" in self.queries else self.timeout / 2)
            self.has_perft = True
        except EngineError:
            self._restart()

    def show(self, board: Board) -> None:
        self.complaint = ""
        self.engine.send(position_command(board.root_fen, board.moves))

    def query(self, question: str) -> str:
        self.engine.send(f"query {question}")
        lines = self.engine.lines("response", self.timeout)
        return next(line for line in lines if self._is_answer(line, "response")).removeprefix("response").strip()

    def listed_moves(self) -> list[str]:
        return [self._canonical(move) or printable(move) for move in self.query("moves").split()[:MOST_MOVES]]

    def divide(self, depth: int, timeout: float | None = None) -> tuple[list[tuple[str, int]], int]:
        """The moves with their counts, as listed, and the total."""
        self.engine.send(f"go perft {depth}")
        branches: list[tuple[str, int]] = []
        lines = self.engine.lines("Nodes searched", timeout or self.timeout)
        while not (total := _TOTAL.fullmatch(line := next(lines))):
            if self._is_answer(line, "bestmove"):
                raise EngineSilent(f"answered 'go perft' with {printable(line[:60])!r}")
            if (branch := _BRANCH.fullmatch(line)) and len(branches) < MOST_MOVES:
                move = self._canonical(branch[1])
                if move or not branch[1].isalpha():  # "Time: 12" is no move
                    branches.append((move or printable(branch[1]), int(branch[2].replace(",", ""))))
        return branches, int(total[1].replace(",", ""))

    def close(self) -> None:
        self.engine.close()

    def _probe_query(self, question: str) -> bool:
        self.engine.send(f"query {question}\nisready")
        answer = None
        for line in self.engine.lines("readyok", self.timeout):
            if line == "readyok":
                break
            answer = line if line.startswith("response") else answer
        # An engine with a reading thread may let `readyok` overtake the response.
        deadline = monotonic() + 0.1
        while answer is None and (late := self.engine.process.read_line(deadline)) is not None:
            answer = late if late.startswith("response") else None
        return answer is not None and answer.lower().split()[1:2] not in (["error"], ["unknown"])

    def _is_answer(self, line: str, word: str) -> bool:
        if line.startswith(ERROR_PREFIX):
            self.complaint = self.complaint or printable(line[:300])
        return line.startswith(word)

    def _canonical(self, move: str) -> str | None:
        name = self.game.read_move(move.lower()) if move.isascii() else None
        return None if name is None else self.game.write_move(name)

    def _restart(self) -> None:
        self.engine.kill()
        self.engine.close()
        self.engine = self._start()
