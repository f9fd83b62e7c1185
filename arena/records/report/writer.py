"""Writes a report: once for any games, or again and again for a run."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import chain, takewhile
from typing import TYPE_CHECKING, Any

from tilefish.arena.game_record import GameRecord
from tilefish.arena.records import identity
from tilefish.arena.records.report.attendance import Attendance
from tilefish.arena.records.report.conditions import conditions_of, without_folders
from tilefish.arena.records.report.game_list import GameList, Row, packed
from tilefish.arena.records.report.page import Heading, heading_of, render_report
from tilefish.arena.records.report.replays import Remark, remarks_of, replay_of
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath
from tilefish.engine.files.writing import cannot_write, replace_file
from tilefish.engine.game import Game
from tilefish.engine.games import find_game
from tilefish.engine.version import VERSION

if TYPE_CHECKING:
    from tilefish.arena.records.played_games import PlayedGame

REPLAY_FORMAT = 1  # raise it when replays change, so that a resumed run does not keep the old ones
OPENING, CLOSING = '<script type="text/plain" id="replays">\n', "</script>\n</body>\n</html>\n"

_STORED_LINE = re.compile(rb"([0-9a-f]{16}) [A-Za-z0-9+/=]+\n")


def write_report(
    path: StrPath, standings: Standings, games: "Iterable[PlayedGame]", conditions: Mapping[str, str]
) -> None:
    """The games are numbered in the order given. One that cannot be replayed is listed with the reason."""
    with _blaming(path):
        listed = GameList(os.path.dirname(path) or ".")
    with closing(listed):
        for number, played in enumerate(takewhile(lambda _: not listed.is_full, games), 1):
            row = Row(
                number,
                played.white,
                played.black,
                played.result,
                played.termination,
                len(played.moves),
                _round_of(played),
            )
            try:
                game, replay = played.game, replay_of(played.board(0), played.moves, _remarks(played))
            except InputError as error:
                game, replay = None, {"fault": without_folders(str(error))}
            with _blaming(path):
                listed.add(row, game, b"- " + packed(replay))
        titles = ", ".join(sorted(find_game(game).title for game in listed.games))
        _write(path, heading_of(standings.names, titles), standings, listed, conditions)


class RunReport:
    """A run's. No game is replayed twice, even when the run is resumed."""

    def __init__(self, path: str, settings: Settings, earlier: Iterable[GameRecord]) -> None:
        self._path, self._settings = path, settings
        self._names = [player.name for player in settings.players]
        files = {"book": settings.book, "roster": settings.game.rules_file}
        named = {key: os.path.basename(file) for key, file in files.items() if file is not None}
        others = {"game": settings.game.title, "keep-going": settings.keep_going}
        self._conditions = conditions_of(identity.describe(settings) | named | others)
        self._attendance = Attendance(self._names)
        with _blaming(path):
            self._listed = GameList(os.path.dirname(path) or ".")
        with _stored_lines(path) as stored:
            for record in earlier:
                self.add(record, stored(_key(record)))

    def add(self, record: GameRecord, line: bytes | None = None) -> None:
        """The game of an engine that has been withdrawn is left out, as it is from the standings."""
        if not self._attendance.admits(record) or self._listed.is_full:
            return
        game = self._settings.game
        line = line or _key(record) + b" " + packed(replay_of_record(game, record))
        with _blaming(self._path):
            self._listed.add(row_of(record), game.name, line)

    def write(self, standings: Standings) -> None:
        """Replaces the file."""
        settings = self._settings
        heading = heading_of(self._names, settings.game.title, settings.format, settings.total_games)
        _write(self._path, heading, standings, self._listed, self._conditions, self._attendance.notes())

    def close(self) -> None:
        """It does not write."""
        self._listed.close()


def row_of(record: GameRecord) -> Row:
    return Row(*record[:3], record.result, record.termination, len(record.moves), record.round)


def replay_of_record(game: Game, record: GameRecord) -> dict[str, Any]:
    try:
        replay = replay_of(Board(game, record.fen), record.moves, remarks_of(record.moves, record.notes))
    except InputError as error:
        return {"fault": str(error)}
    return replay if record.termination == "rules" else replay | {"ending": without_folders(record.reason)}


def _round_of(played: "PlayedGame") -> int | None:
    """Of a tag such as "3" or "3.14"."""
    found = re.match(r"[0-9]{1,9}\b", played.tags.get("Round", ""))
    return int(found[0]) if found else None


def _remarks(played: "PlayedGame") -> list[Remark]:
    scores, comments = (
        chain(played.scores, [None] * len(played.moves)),
        chain(played.comments, [""] * len(played.moves)),
    )
    return [
        (score, without_folders(re.sub(r"^\S+?/(\d+) ?", r"depth \1, ", comment).rstrip(", ") if score else comment))
        for _, score, comment in zip(played.moves, scores, comments, strict=False)
    ]


def _write(
    path: StrPath,
    heading: Heading,
    standings: Standings,
    listed: GameList,
    conditions: Mapping[str, str],
    notes: Sequence[str] = (),
) -> None:
    """The replays come last, so that the rest can be read while they load."""
    replace_file(
        path, chain([render_report(heading, standings, listed, conditions, notes), OPENING], listed.lines(), [CLOSING])
    )


def _key(record: GameRecord) -> bytes:
    game = VERSION, REPLAY_FORMAT, record.number, record.fen, list(record.moves), int(record.started), record.reason
    return hashlib.blake2b(repr(game).encode(), digest_size=8).hexdigest().encode()


@contextmanager
def _stored_lines(path: str) -> Iterator[Callable[[bytes], bytes | None]]:
    """A function that finds a replay in the last report, by its key."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        yield lambda key: None
        return
    with open(path, "rb") as file:
        spans, start = {}, 0
        for line in iter(lambda: file.readline(1 << 24), b""):
            if found := _STORED_LINE.fullmatch(line):
                spans[found[1]] = len(line) - 1, start
            start += len(line)

        def read(size: int, start: int) -> bytes:
            file.seek(start)
            return file.read(size)

        yield lambda key: read(*spans[key]) if key in spans else None


@contextmanager
def _blaming(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise cannot_write(path, error) from None
