"""The `info` lines of a search."""

from tilefish.engine.board import Board
from tilefish.engine.search.results import Line, MctsResult, MoveStats, Score, SearchResult

WHOLE = 1000


class Info:
    """Writes those of one position."""

    def __init__(self, board: Board, show_wdl: bool) -> None:
        self._game, self._show_wdl = board.game, show_wdl
        if show_wdl:
            self._pieces, self._clock = len(board.game.pieces(board.position)), board.position.clock

    def lines(self, result: SearchResult) -> str:
        """One for each of its lines, after any statistics of MCTS's moves."""
        speed = int(result.nodes / max(result.seconds, 1e-6))
        effort = f"nodes {result.nodes} nps {speed} hashfull {result.hashfull} time {int(result.seconds * 1000)}"
        stats = map(_stats_line, result.move_stats if isinstance(result, MctsResult) else ())
        return "".join(stats) + "\n".join(
            f"info depth {result.depth} seldepth {result.seldepth} multipv {rank} score {self._score(line)} {effort}"
            + (f" pv {' '.join(line.pv)}" if line.pv else "")
            for rank, line in enumerate(result.lines, 1)
        )

    def _score(self, line: Line) -> str:
        text = f"{line.score} {line.bound}bound" if line.bound else str(line.score)
        if not self._show_wdl:
            return text
        win, loss = (round(WHOLE * chance) for chance in self._chances(line.score, is_over=not line.pv))
        return f"{text} wdl {win} {max(WHOLE - win - loss, 0)} {min(loss, WHOLE - win)}"

    def _chances(self, score: Score, is_over: bool) -> tuple[float, float]:
        if score.mate is not None:
            return (1, 0) if score.mate > 0 else (0, 1)
        if is_over:
            return 0, 0
        return self._game.wdl.chances((score.cp or 0) / self._game.tuning.win_scale, self._pieces, self._clock)


def current_move_line(depth: int, move: str, place: int) -> str:
    return f"info depth {depth} currmove {move} currmovenumber {place}"


def _stats_line(stats: MoveStats) -> str:
    value = "" if stats.value is None else f" value {stats.value:.3f}"
    return f"info string move {stats.move} visits {stats.visits} prior {stats.prior:.4f}{value}\n"
