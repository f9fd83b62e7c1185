"""run.json, and what can be told from it without the run's command."""

import json
import math
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

import msgspec

from tilefish.arena.game_record import GameRecord
from tilefish.arena.outcomes import pair_of
from tilefish.arena.pairing import EVENT_FORMATS, new_event
from tilefish.arena.pairing.event import Event
from tilefish.arena.pairing.swiss import MAX_ROUNDS
from tilefish.arena.pgn.writer import RunTags
from tilefish.arena.records.journal import read_journal
from tilefish.arena.settings import MAX_PLAYERS
from tilefish.arena.statistics.sprt import Sprt
from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable
from tilefish.engine.files.stored import conforming, read_versioned
from tilefish.engine.files.writing import replace_file
from tilefish.engine.version import VERSION

FORMAT_VERSION = 1
RUN, JOURNAL = "run.json", "games.jsonl"
OPENINGS, PGN, STANDINGS, REPORT = "openings.epd", "games.pgn", "standings.csv", "report.html"
MAX_RUN_BYTES = 16 << 20

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


@dataclass
class StoredRun:
    """What run.json holds. The defaults are what a folder of release 0.1.0 means."""

    settings: dict[str, Any]
    files: dict[str, str]
    tilefish: str = VERSION  # the version that last played in the folder
    opening_moves: bool = False  # whether a game's moves begin with those of its generated opening
    withdrawn: list[dict[str, Any]] = field(default_factory=list)  # engines, described as in the settings
    amended_after: _Count = 0  # the last game that was numbered for an earlier field
    first_pairings: _Count = 0  # how many the first field had, once that has been amended

    @property
    def names(self) -> list[str]:
        """Of the present field."""
        return [engine["name"] for engine in self.settings["engines"]]

    @property
    def pairings(self) -> int:
        """In a round of the first field."""
        return self.first_pairings or self._present_pairings

    @property
    def total_games(self) -> int | None:
        """Of a round robin's or gauntlet's present field; None if only the SPRT ends the run."""
        return 2 * pair_of(self.settings["games"] or 0) * self._present_pairings or None

    @property
    def sprt(self) -> Sprt | None:
        """The run's own, if it has one."""
        match self.settings:
            case {"sprt": [float(elo0), float(elo1)], "sprt-model": str(model), "alpha": float(a), "beta": float(b)}:
                return Sprt(elo0, elo1, model, a, b)
        return None

    @property
    def _present_pairings(self) -> int:
        players = len(self.settings["engines"])
        return players - 1 if self.settings["format"] == "gauntlet" else math.comb(players, 2)

    @property
    def tags(self) -> RunTags:
        """For its PGN."""
        engines = [*self.settings["engines"], *self.withdrawn]
        return RunTags(self.settings["format"], {engine["name"]: engine.get("tc") for engine in engines})

    def new_event(self) -> Event | None:
        """A Swiss or knockout before its first game, and None for the other formats."""
        settings = self.settings
        return new_event(settings["format"], len(self.names), pair_of(settings["games"] or 0), settings.get("rounds"))

    def games(self, folder: str) -> Iterator[GameRecord]:
        """The journal's, in the order in which they ended. Raises InputError for a damaged line."""
        yield from map(self.with_round, read_journal(os.path.join(folder, JOURNAL), self.tags.clocks))

    def with_round(self, game: GameRecord) -> GameRecord:
        """The lines of release 0.1.0 have none."""
        return game if game.round else game._replace(round=(pair_of(game.number) - 1) // self.pairings + 1)

    def write(self, folder: str) -> None:
        """Replaces run.json."""
        text = json.dumps({"version": FORMAT_VERSION, "tilefish": self.tilefish} | asdict(self), indent=2)
        replace_file(os.path.join(folder, RUN), [text, "\n"])


@dataclass
class _Engine:
    name: str
    tc: str | None = None


@dataclass
class _Settings:
    format: str
    games: Annotated[int, msgspec.Meta(gt=0, le=2**40)] | None
    engines: list[_Engine]
    rounds: Annotated[int, msgspec.Meta(gt=0, le=MAX_ROUNDS)] | None = None


def read_run(folder: str) -> StoredRun:
    """It is checked as far as its readers rely on it."""
    path = os.path.join(folder, RUN)
    if (run := read_versioned(path, MAX_RUN_BYTES, FORMAT_VERSION, StoredRun)) and _is_sound(run):
        return run
    raise InputError(f"{path} is damaged, or is not the settings of a Tilefish run")


def _is_sound(run: StoredRun) -> bool:
    settings, withdrawn = conforming(run.settings, _Settings), conforming(run.withdrawn, list[_Engine])
    if settings is None or withdrawn is None or not 2 <= len(settings.engines) <= MAX_PLAYERS:
        return False
    if (settings.format in EVENT_FORMATS and not settings.games) or (
        settings.format == "swiss" and not settings.rounds
    ):
        return False
    names = [engine.name for engine in (*settings.engines, *withdrawn)]
    return len(set(names)) == len(names) and names == list(map(printable, names))
