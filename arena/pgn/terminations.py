"""How a game ended, in the words of PGN's tags."""

import re
from collections.abc import Mapping

from tilefish.arena.outcomes import UNKNOWN

# What we write: PGN's own words where it has them, and Cute Chess's for the rest.
TERMINATION_TAGS = {
    "rules": "normal",
    "adjudication": "adjudication",
    "time": "time forfeit",
    "illegal": "rules infraction",
    "crash": "abandoned",
    "hang": "stalled connection",
}
# Cute Chess's, fastchess's, Cute Games' and TCEC's words; then the referee's reasons, which the browser saves.
_OTHER_WORDS = {
    "rules": r"|checkmate|stalemate|(drawn|\w+ wins): .*",
    "adjudication": r"gui adjudication|adjudicated|resigned|maximum game length"
    r"|(drawn|\w+ wins) by (both engines' scores|the game's length)",
    "time": r"out of time|timeout|\w+ did not move within .*",
    "illegal": r"illegal move|\w+ (played|sent) the illegal .*|\w+ answered twice.*",
    "crash": r"crashed|disconnect(ion)?|\w+ (exited with status|was ended by signal|closed its) .*"
    r"|[\w ]+ could not be started.*",
    "hang": r"\w+ sent no '.*",
}
_WORDS = re.compile(
    "|".join(f"(?P<{kind}>{kind}|{tag}|{_OTHER_WORDS[kind]})" for kind, tag in TERMINATION_TAGS.items())
)
_STALL = re.compile(r"connection\s+stalls\s*\}\s*\S*\s*\Z")
CLOSING_LENGTH = 100


def termination_of(tags: Mapping[str, str], movetext: str) -> str:
    """One of a record's terminations, or `unknown`. With no tag a game ended by the rules, as Cute Chess has it."""
    words = tags.get("termination") or tags.get("adjudicated", "")  # the second is Cute Games'
    found = _WORDS.fullmatch(" ".join(words.lower().split()))
    kind = (found and found.lastgroup) or UNKNOWN
    # fastchess calls a stall abandoned too, and tells them apart only in the last comment.
    return "hang" if kind == "crash" and _STALL.search(movetext[-CLOSING_LENGTH:]) else kind
