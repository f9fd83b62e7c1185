"""An engine's score in a move's comment, as Cute Chess and fastchess have it: the mover's, with a mate in plies."""

import re

from tilefish.engine.game import Game
from tilefish.engine.search.results import Score

_SCORE = re.compile(r"([-+]?)(?:M(\d{1,6})|(\d{1,9}\.\d{1,9}))/\d", re.ASCII)


def write_score(game: Game, score: Score) -> str:
    if score.mate is None:
        return f"{(score.cp or 0) / 100:+.2f}"
    plies = abs(score.mate) if game.mate_counts_both_players else 2 * abs(score.mate) - (score.mate > 0)
    return f"{'+' if score.mate > 0 else '-'}M{plies}"


def read_score(game: Game, comment: str) -> Score | None:
    if not (found := _SCORE.match(comment)):
        return None
    sign = -1 if found[1] == "-" else 1
    if found[3]:
        return Score(cp=sign * round(100 * float(found[3])))
    return Score(mate=sign * (int(found[2]) if game.mate_counts_both_players else (int(found[2]) + 1) // 2))
