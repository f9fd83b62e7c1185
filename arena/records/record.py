"""A finished game, and its line in the journal."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable
from tilefish.engine.files.stored import json_object
from tilefish.engine.search.results import Score

FORFEITS = ("time", "illegal", "crash", "hang")
TERMINATIONS = ("rules", "adjudication", *FORFEITS)
WHITE_POINTS = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}  # in halves
LATEST_TIME = 10**11
OPTIONAL_FIELDS = ("overruns", "replays")


def pair_of(number: int) -> int:
    """Games 2n - 1 and 2n make pair n."""
    return (number + 1) // 2


class Note(NamedTuple):
    """What is known of an engine's move. The score is the mover's."""

    score: Score | None
    depth: int | None
    seconds: float


class Outline(NamedTuple):
    """As much of a game as the standings need."""

    number: int
    white: str
    black: str
    result: str
    termination: str
    plies: int
    course: int  # the same for games with the same players, start and moves
    overruns: Sequence[int] = ()
    replays: int = 0


class GameRecord(NamedTuple):
    number: int
    white: str
    black: str
    fen: str
    moves: Sequence[str]  # the opening's first
    result: str
    termination: str
    reason: str = ""
    notes: Sequence[Note] = ()  # for the last so many moves: those that engines played
    setups: Sequence[str] = ()
    started: float = 0
    overruns: Sequence[int] = ()  # White's and Black's moves that were late but forgiven, if there were any
    replays: Sequence[str] = ()  # why each earlier try at the game was void

    @property
    def is_forfeit(self) -> bool:
        return self.termination in FORFEITS

    def outline(self) -> Outline:
        course = hash((self.white, self.black, self.fen, *self.moves))
        outcome = self.number, self.white, self.black, self.result, self.termination
        return Outline(*outcome, len(self.moves), course, self.overruns, len(self.replays))

    def to_line(self) -> str:
        fields = {key: value for key, value in self._asdict().items() if value or key not in OPTIONAL_FIELDS}
        fields["notes"] = [(note.score and note.score.as_json(), note.depth, note.seconds) for note in self.notes]
        fields["started"] = int(self.started)
        return json.dumps(fields, separators=(",", ":")) + "\n"

    @classmethod
    def from_line(cls, line: str) -> "GameRecord":
        fields = json_object(line)
        if fields is None:
            raise InputError("it is not a JSON object")
        fields = cls._field_defaults | fields
        for key, is_sound in _CHECKS.items():
            if not is_sound(fields.get(key)):
                raise InputError(f"{key!r} is missing or damaged")
        if len(fields["notes"]) > len(fields["moves"]) or fields["white"] == fields["black"]:
            raise InputError("its fields contradict each other")
        fields["notes"] = [Note(score and Score(**score), depth, seconds) for score, depth, seconds in fields["notes"]]
        return cls(*(fields[key] for key in cls._fields))


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and printable(value) == value


def _is_texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(text, str) for text in value) and _is_text("".join(value))


def _is_time(value: Any) -> bool:
    return isinstance(value, int | float) and 0 <= value < LATEST_TIME


def _is_count_for_each_side(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(type(n) is int and 0 <= n < 10**9 for n in value)


def _is_note(value: Any) -> bool:
    match value:
        case [None | {"cp": int()} | {"mate": int()} as score, None | int(), seconds]:
            return _is_time(seconds) and (score is None or (len(score) == 1 and abs(*score.values()) < 10**20))
    return False


_CHECKS: dict[str, Any] = {
    "number": lambda value: type(value) is int and value > 0,
    "white": _is_text,
    "black": _is_text,
    "fen": _is_text,
    "moves": _is_texts,
    "result": lambda value: _is_text(value) and value in WHITE_POINTS,
    "termination": lambda value: value in TERMINATIONS,
    "reason": _is_text,
    "notes": lambda value: isinstance(value, list | tuple) and all(map(_is_note, value)),
    "setups": _is_texts,
    "started": _is_time,
    "overruns": lambda value: value in ((), []) or _is_count_for_each_side(value),
    "replays": _is_texts,
}
