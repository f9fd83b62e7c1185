"""Asks another engine what it makes of a position, in whichever ways it can answer."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from time import perf_counter

from tilefish.arena.verify.perft_output import MOST_MOVES, PerftAnswer, UnreadPerftError
from tilefish.engine.board import Board
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game
from tilefish.protocol.client.session import ERROR_PREFIX, Client, EngineError, EngineSilent, position_command

QUERIES = ("moves", "fen", "result", "p1turn", "gameover")
RESULT_WORDS = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw", "*": "none"}
PROBE_SECONDS = 2.0


class Subject:
    """Every position is sent as its root and the moves from there, so that the engine's own make-move is tested."""

    def __init__(self, game: Game, start: Callable[[], Client], timeout: float) -> None:
        self.game, self._start, self.timeout = game, start, timeout
        self.engine = start()
        self.queries: list[str] = []
        self.has_perft = False
        self.divides = False  # its perft lists the moves, and not only their total
        self.root_words = ""  # "startpos" or "setups …", while roots are to be sent so and not as FENs
        self.complaint = ""  # about the last position, if it had one
        self.instead_of_perft = ""  # what an engine without perft said to it
        self._goes_on_after_total = False
        self._spellings: dict[str, str] = {}

    def probe(self, board: Board) -> None:
        """Finds out what the engine answers. It is started afresh after a command that upset it."""
        for question in QUERIES:
            try:
                self.show(board)
                if self._probe_query(question):
                    self.queries.append(question)
            except EngineError:
                self._restart()
        self.show(board)
        with suppress(EngineError):
            self._probe_perft(len(board.legal_moves))
        if not self.has_perft:
            self._restart()

    def takes(self, root_words: str, board: Board, other: Board) -> bool:
        """Whether `position` and these words lead to `board`, more or less, rather than leave the engine at `other`."""
        try:
            before = self._moves_after(position_command(other.root_fen, other.moves))
            after, wanted = self._moves_after(f"position {root_words}"), set(board.legal_moves)
            if after != before and 2 * len(after & wanted) > len(wanted):
                return True
        except EngineError:
            pass
        self._restart()
        return False

    def show(self, board: Board, questions: Sequence[str] = ()) -> dict[str, str]:
        """Sends the position, and returns the words after `response` for each question.

        All goes in one write, since on a busy machine each exchange waits for the scheduler.
        """
        self.complaint = ""
        command = position_command(board.root_fen, board.moves)
        if self.root_words:
            command = command.replace(f"fen {board.root_fen}", self.root_words)
        return self._ask(command, questions)

    def read_moves(self, answer: str) -> list[str]:
        """An answer to `query moves`, in canonical form as far as they are moves."""
        return [self._canonical(move) or printable(move) for move in answer.split()[:MOST_MOVES]]

    def divide(self, depth: int) -> tuple[list[tuple[str, int]], int]:
        """The moves with their counts, as listed, and the total."""
        self.engine.send(f"go perft {depth}")
        answer = PerftAnswer(depth, self._canonical)
        lines = self.engine.lines("Nodes searched", self.timeout)
        try:
            while answer.total is None:
                if not self._is_answer(line := next(lines), "bestmove"):
                    answer.read(line)
        except EngineSilent:
            if answer.unread:
                answer.check()
            raise
        answer.check()
        if self._goes_on_after_total:
            self.engine.synchronise(self.timeout)
        return answer.branches, answer.total

    def close(self) -> None:
        """Ends the engine."""
        self.engine.close()

    def _ask(self, command: str, questions: Sequence[str]) -> dict[str, str]:
        self.engine.send("\n".join([command, *(f"query {question}" for question in questions)]))
        answers = {}
        for question in questions:
            lines = (line for line in self.engine.lines("response", self.timeout) if self._is_answer(line, "response"))
            answers[question] = next(lines).removeprefix("response").strip()
        return answers

    def _moves_after(self, command: str) -> set[str]:
        if "moves" in self.queries:
            return set(self.read_moves(self._ask(command, ["moves"])["moves"]))
        self.engine.send(command)
        return {move for move, _ in self.divide(1)[0]}

    def _probe_query(self, question: str) -> bool:
        self.engine.send(f"query {question}\nisready")
        answer = None
        for line in self.engine.lines("readyok", self.timeout):
            if line == "readyok":
                break
            answer = line if line.startswith("response") else answer
        # An engine with a reading thread may let `readyok` overtake the response.
        deadline = perf_counter() + 0.1
        while answer is None and (late := self.engine.process.read_line(deadline)) is not None:
            answer = late if late.startswith("response") else None
        word = (answer or "").lower().split()[1:2]
        if question in ("p1turn", "gameover"):
            return word in (["true"], ["false"])
        return answer is not None and word not in (["error"], ["unknown"])

    def _probe_perft(self, legal_moves: int) -> None:
        """An engine without perft may refuse it, say nothing, die, or take it for a search."""
        self.engine.send("go perft 1")
        answer, searched = PerftAnswer(1, self._canonical), False
        patience = min(PROBE_SECONDS, self.timeout) if "moves" in self.queries else self.timeout / 2
        try:
            for line in self.engine.lines("Nodes searched", patience):
                searched = line.startswith("bestmove")
                if not searched:
                    answer.read(line)
                if searched or answer.total is not None or (answer.refusal and "moves" in self.queries):
                    self.instead_of_perft = printable((answer.refusal or line)[:200])
                    break
        except EngineError:
            self.instead_of_perft = printable(answer.refusal[:200])
        is_progress_report = answer.last_line.startswith("info ") and answer.total != legal_moves
        if not answer.branches and (is_progress_report or (searched and len(answer.unread) < legal_moves)):
            return
        answer.check()
        if 2 * len(answer.malformed) > len(answer.branches):
            raise UnreadPerftError(answer.malformed[0], f"names no move in {self.game.name}'s notation")
        if answer.total is not None and not answer.branches and len(answer.unread) >= legal_moves:
            raise UnreadPerftError(answer.unread[0])
        if answer.total is not None:
            self.engine.send("isready")
            rest = takewhile(lambda line: line != "readyok", self.engine.lines("readyok", self.timeout))
            self._goes_on_after_total = sum(map(bool, rest)) > 0
            self.has_perft, self.divides = True, bool(answer.branches) or not answer.total

    def _is_answer(self, line: str, word: str) -> bool:
        if line.startswith(ERROR_PREFIX):
            self.complaint = self.complaint or printable(line[:300])
        return line.startswith(word)

    def _canonical(self, move: str) -> str | None:
        if move not in self._spellings:
            name = self.game.read_move(move.lower()) if move.isascii() else None
            if name is None:
                return None
            self._spellings[move] = self.game.write_move(name)
        return self._spellings[move]

    def _restart(self) -> None:
        self.engine.kill()
        self.engine.close()
        self.engine = self._start()
