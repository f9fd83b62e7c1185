"""Puts a search's lines into the game's words, and marks each score that its line does not bear out."""

from itertools import accumulate

from tilefish.engine.core.position import Position
from tilefish.engine.game import Game
from tilefish.engine.search.alphabeta.root import PROVEN, plies_to_end
from tilefish.engine.search.plan import RawLine
from tilefish.engine.search.results import Line, LowerBound, Score, UpperBound

WINS = ("1-0", "0-1")


def describe_lines(game: Game, position: Position, lines: list[RawLine]) -> list[Line]:
    """`lines` run from best to worst, and so do the scores that they get."""
    distances = _mate_distances(lines)
    return [_describe(game, position, line, plies) for line, plies in zip(lines, distances, strict=True)]


def ends_in_mate(position: Position, line: RawLine) -> bool:
    """Whether a line with a proven score ends the game when and as the score says."""
    if len(line.pv) != plies_to_end(line.score):
        return False
    end = position.clone()
    return all(map(end.play, line.pv)) and end.result() == WINS[position.side ^ (line.score < 0)]


def _mate_distances(lines: list[RawLine]) -> list[int]:
    """Plies, or 0 for an estimate. A wide win outranks a sooner one, whose distance is then stated as a bound."""
    wins = [plies_to_end(line.score) for line in lines if line.score >= PROVEN]
    losses = [plies_to_end(line.score) for line in reversed(lines) if line.score <= -PROVEN]
    estimates = [0] * (len(lines) - len(wins) - len(losses))
    return [*accumulate(wins, max), *estimates, *reversed([*accumulate(losses, max)])]


def _describe(game: Game, position: Position, line: RawLine, plies: int) -> Line:
    pv = list(map(game.write_move, line.pv))
    if not plies:
        return (LowerBound if line.failed_high else UpperBound if line.failed_low else Line)(Score(cp=line.score), pv)
    moves = plies if game.mate_counts_both_players else (plies + 1) // 2
    score = Score(mate=moves if line.score > 0 else -moves)
    if plies == len(pv) and ends_in_mate(position, line):
        return Line(score, pv)
    return (LowerBound if line.score > 0 or line.failed_high else UpperBound)(score, pv)
