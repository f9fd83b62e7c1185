"""Ending a game early, by the engines' scores or by its length. Plies are counted from the end of the opening."""

from tilefish.arena.settings import Adjudication
from tilefish.engine.search.results import Score

WINS = ("1-0", "0-1")
DRAW = "1/2-1/2"
MATE_CP = 1 << 62


class Adjudicator:
    """Follows one game. A verdict by score needs an unbroken run of plies that agree, and both players among them."""

    def __init__(self, rules: Adjudication) -> None:
        self._rules = rules
        self._plies = 0
        self._outlook: str | None = None
        self._run = 0
        self._witnesses: set[int] = set()

    def hear(self, mover: int, score: Score | None) -> tuple[str, str] | None:
        """The result and the reason, if this ply settles the game."""
        rules = self._rules
        self._plies += 1
        outlook = self._outlook_of(mover, score)
        if outlook != self._outlook:
            self._outlook, self._run, self._witnesses = outlook, 0, set()
        self._run += 1
        self._witnesses.add(mover)
        if outlook and len(self._witnesses) == 2:
            if outlook == DRAW and self._run >= rules.draw_plies:
                return DRAW, "both engines' scores"
            if outlook != DRAW and self._run >= rules.win_plies:
                return outlook, "both engines' scores"
        if rules.max_plies is not None and self._plies >= rules.max_plies:
            return DRAW, "the game's length"
        return None

    def _outlook_of(self, mover: int, score: Score | None) -> str | None:
        if score is None:
            return None
        rules = self._rules
        cp = score.cp or 0 if score.mate is None else MATE_CP if score.mate > 0 else -MATE_CP
        if rules.win_score is not None and abs(cp) >= rules.win_score:
            return WINS[mover if cp > 0 else 1 - mover]
        if rules.draw_score is not None and abs(cp) <= rules.draw_score and self._plies > rules.draw_after:
            return DRAW
        return None
