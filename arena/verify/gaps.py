"""What a check of the rules could not see, so that "no difference" is not taken for more than it says."""

from typing import NamedTuple

from tilefish.arena.verify.rules_check import RulesCheck
from tilefish.arena.verify.subject import Subject


class Gap(NamedTuple):
    """A command that the engine does not answer, or the rule cases, and what stays unseen for it."""

    what: str
    detail: str


def gaps(subject: Subject, check: RulesCheck, cases: int, why_cases_left: str) -> list[Gap]:
    """All that was not checked. `cases` is how many the game has."""
    found = [Gap(command, f"not answered, {hidden}") for command, hidden in _unanswered(subject).items()]
    if subject.has_perft and not subject.divides and "moves" not in subject.queries:
        found.append(Gap("moves", "'go perft' gives only a total, so moves were counted and not compared"))
    for form, hidden in (("startpos", "its start position is"), ("setups", "how it joins two setups is")):
        if check.root_forms.get(form) is False:
            found.append(Gap(f"position {form}", f"not taken, so {hidden} unseen"))
    if not cases:
        found.append(Gap("rule cases", f"{subject.game.name} has none, so a rule that seldom decides may be missed"))
    elif check.cases_done < cases:
        unreached, unmirrored = cases - check.cases_reached, check.cases_reached - check.cases_done
        left = f"{unreached:,} of {cases:,} not reached" + f", and {unmirrored:,} not in every mirror" * bool(
            unmirrored
        )
        found.append(Gap("rule cases", f"{left}: {why_cases_left}"))
    return found


def _unanswered(subject: Subject) -> dict[str, str]:
    answered = subject.queries
    stand_ins = {"moves": subject.divides, "p1turn": "fen" in answered, "gameover": "result" in answered}
    hidden = {
        "moves": "so no list of its moves was seen",
        "fen": "so its board and counters were seen only through later plies, and its FENs not at all",
        "result": "so who has won was not compared" if "gameover" in answered else "so no win or draw was compared",
        "p1turn": "so whose turn it is showed only where the moves tell",
        "gameover": "so the end of a game showed only where it has no moves",
    }
    commands = {} if subject.has_perft else {"go perft": "so no tree was counted, and its unmake is untested"}
    return commands | {
        f"query {question}": "but its other answers show the same" if stand_ins.get(question) else text
        for question, text in hidden.items()
        if question not in answered
    }
