"""A finished game, and its line in the journal."""

import json
import re
from collections.abc import Sequence
from typing import Annotated, Literal, NamedTuple

import msgspec

from tilefish.arena.outcomes import FORFEITS, TERMINATIONS, Outcome
from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable
from tilefish.engine.files.stored import json_object
from tilefish.engine.search.results import Score

LATEST_TIME = 10**11
OPTIONAL_FIELDS = ("overruns", "replays", "absent")

_KEY_AT_FAULT = re.compile(r"(?:field `|at `(?:key` in `)?\$\.)(\w+)")  # in msgspec's message


class Note(NamedTuple):
    """What is known of an engine's move. The score is the mover's."""

    score: Score | None
    depth: int | None
    seconds: float


class GameRecord(NamedTuple):
    """A finished game. Its fields are the keys of its line in the journal."""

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
    round: int = 0  # from 1; the lines of release 0.1.0 have none
    absent: Sequence[str] = ()  # the players who could not be started, so that it was not played

    @property
    def is_forfeit(self) -> bool:
        """Whether an engine lost by its own fault, whatever stood on the board."""
        return self.termination in FORFEITS

    def outcome(self) -> Outcome:
        """Without the moves. Its fingerprint compares only within this process."""
        fingerprint = hash((self.white, self.black, self.fen, *self.moves, self.number if self.absent else 0))
        first = self.number, self.white, self.black, self.result, self.termination
        return Outcome(*first, len(self.moves), fingerprint, self.overruns, len(self.replays))

    def to_line(self) -> str:
        """JSON in ASCII, with its line feed."""
        fields = {key: value for key, value in self._asdict().items() if value or key not in OPTIONAL_FIELDS}
        fields["notes"] = [(note.score and note.score.as_json(), note.depth, note.seconds) for note in self.notes]
        fields["started"] = int(self.started)
        return json.dumps(fields, separators=(",", ":")) + "\n"

    @classmethod
    def from_line(cls, line: str) -> "GameRecord":
        """Raises InputError, which names the damaged key. The moves are not checked against the rules."""
        fields = json_object(line)
        if fields is None:
            raise InputError("it is not a JSON object")
        try:
            stored = msgspec.convert(cls._field_defaults | fields, _StoredGame)
        except (msgspec.ValidationError, UnicodeError) as error:
            key = _KEY_AT_FAULT.search(str(error))
            raise InputError(f"{key[1]!r} is missing or damaged" if key else str(error)) from None
        notes = [Note(Score(**score) if score else None, depth, seconds) for score, depth, seconds in stored.notes]
        return cls(**msgspec.structs.asdict(stored))._replace(notes=notes)


class GameInPlay(NamedTuple):
    """A game so far. Of one on a cluster only the opening is known."""

    number: int
    round: int
    white: str
    black: str
    fen: str
    moves: Sequence[str]
    notes: Sequence[Note] = ()
    clocks: tuple[float | None, float | None] = (None, None)  # seconds for the next move; None without a time limit
    turn: int | None = None  # the side that is thinking
    since: float = 0  # when it began to, by `time.time`


_Time = Annotated[float, msgspec.Meta(ge=0, lt=LATEST_TIME)]
_Score = Annotated[dict[str, int], msgspec.Meta(min_length=1, max_length=1)]


class _StoredGame(msgspec.Struct):
    """What a line of the journal must hold."""

    number: Annotated[int, msgspec.Meta(gt=0)]
    white: str
    black: str
    fen: str
    moves: list[str]
    result: Literal["0-1", "1/2-1/2", "1-0"]
    termination: str
    reason: str
    notes: list[tuple[_Score | None, int | None, _Time]]
    setups: list[str]
    started: _Time
    overruns: tuple[Annotated[int, msgspec.Meta(ge=0, lt=10**9)], ...]
    replays: tuple[str, ...]
    round: Annotated[int, msgspec.Meta(ge=0)]
    absent: tuple[str, ...]

    def __post_init__(self) -> None:
        text = "".join([self.white, self.black, self.fen, self.reason, *self.moves, *self.setups, *self.replays])
        scores = [item for score, _, _ in self.notes if score for item in score.items()]
        if printable(text) != text:
            raise ValueError("its text has a control character")
        if self.termination not in TERMINATIONS:
            raise ValueError("its termination is unknown")
        if any(kind not in Score._fields or abs(value) >= 10**20 for kind, value in scores):
            raise ValueError("a score is neither cp nor mate, or is too large")
        if len(self.notes) > len(self.moves) or self.white == self.black or len(self.overruns) not in (0, 2):
            raise ValueError("its fields contradict each other")
        if not {self.white, self.black}.issuperset(self.absent):
            raise ValueError("someone who does not play in it is absent")
