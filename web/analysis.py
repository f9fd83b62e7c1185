"""Tilefish's `info` lines, as the page shows them."""

from collections.abc import Callable
from time import perf_counter

from tilefish.engine.board import Board
from tilefish.protocol.client.session import Info
from tilefish.web.fields import Answer

ANALYSIS_LINES = 3
SHOWN_PLIES = 16
SECONDS_BETWEEN_REPORTS = 0.15

Reply = Callable[[Answer], None]


class AnalysisReport:
    """The best lines so far, with scores for White and moves as the record has them."""

    def __init__(self, board: Board, reply: Reply) -> None:
        self._board, self._reply = board, reply
        self._infos: dict[int, Info] = {}
        self._sent = 0.0

    def on_info(self, info: Info) -> None:
        """Keeps the line, and sends all of them when the last has come, a few times a second at most."""
        if info.score and info.pv:
            self._infos[info.multipv] = info
            is_last_line = info.multipv == min(ANALYSIS_LINES, len(self._board.legal_moves))
            if is_last_line and perf_counter() - self._sent > SECONDS_BETWEEN_REPORTS:
                self.send()

    def send(self) -> None:
        """Sends the lines now, however lately they were sent."""
        self._sent = perf_counter()
        self._reply({"lines": [self._describe(info) for _, info in sorted(self._infos.items())]})

    def _describe(self, info: Info) -> Answer:
        assert info.score
        board, plies = self._board, []
        sign = -1 if board.position.side else 1
        for move in info.pv[:SHOWN_PLIES]:
            plies.append({"move": move, "text": board.game.write_record_move(board, move), "side": board.position.side})
            board.push(move)
        texts = [ply["text"] for ply in plies]
        for _ in plies:
            board.pop()
        score = {unit: sign * (amount or 0) for unit, amount in info.score.as_json().items()}
        line: Answer = {"score": score, "depth": info.depth, "move": info.pv[0], "text": texts[0], "rest": texts[1:]}
        line["plies"] = plies
        return line | ({"bound": "lower" if (info.bound == "lower") == (sign > 0) else "upper"} if info.bound else {})
