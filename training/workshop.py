"""The folder of a training run. Every file in it appears whole or not at all, so a run can stop at any moment."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from tilefish.engine.errors import InputError
from tilefish.engine.files.stored import read_versioned
from tilefish.engine.files.writing import locked_folder, replace_file
from tilefish.engine.game import Game
from tilefish.training.samples import Samples, samples_of
from tilefish.training.selfplay import Played

FORMAT_VERSION = 1
MAX_RECORD_BYTES = 1 << 20
MAX_BATCH_BYTES = 16 << 20  # unzipped


@dataclass(frozen=True)
class Generation:
    number: int
    positions: int
    hand_written_error: float
    network_error: float
    score: float  # against the best evaluation before it
    score_error: float | None
    kept: bool


@dataclass
class _Record:
    game: str
    generations: list[Generation]


class Workshop:
    """Holds `training.json`, the games in `games/`, each generation's network, and `best.tfnet`."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self.path = path
        self.generations: list[Generation] = []
        self._fingerprint = fingerprint
        self._record = path / "training.json"
        if self._record.exists():
            self._load()
        else:
            self._save()
        (path / "games").mkdir(exist_ok=True)

    @property
    def best(self) -> Path:
        return self.path / "best.tfnet"

    def network(self, generation: int) -> Path:
        return self.path / f"generation-{generation}.tfnet"

    def batch(self, generation: int, number: int) -> Path:
        return self.path / "games" / f"{generation:03}-{number:06}.json.gz"

    def batches(self) -> list[Path]:
        """Oldest first."""
        return sorted((self.path / "games").glob("*.json.gz"))

    def save_batch(self, generation: int, number: int, games: list[Played]) -> None:
        text = json.dumps([played._asdict() for played in games], separators=(",", ":"))
        replace_file(self.batch(generation, number), [gzip.compress(text.encode(), compresslevel=4)])

    def finish_generation(self, generation: Generation) -> None:
        self.generations.append(generation)
        self._save()

    def _save(self) -> None:
        record = {"version": FORMAT_VERSION, **asdict(_Record(self._fingerprint, self.generations))}
        replace_file(self._record, [json.dumps(record, indent=2), "\n"])

    def _load(self) -> None:
        record = read_versioned(str(self._record), MAX_RECORD_BYTES, FORMAT_VERSION, _Record)
        if record is None:
            raise InputError(f"{self._record} is damaged")
        if record.game != self._fingerprint:
            raise InputError(f"{self.path} holds training for {record.game}, not for {self._fingerprint}")
        self.generations = record.generations


@contextmanager
def open_workshop(path: str, fingerprint: str) -> Iterator[Workshop]:
    with locked_folder(path):
        yield Workshop(Path(path).absolute(), fingerprint)


def read_batch(game: Game, path: Path) -> Samples:
    try:
        with gzip.open(path) as file:
            games = json.loads(file.read(MAX_BATCH_BYTES))
        return samples_of(game, [Played(**played) for played in games])
    except (OSError, EOFError, zlib.error, ValueError, TypeError, AttributeError, LookupError, RecursionError):
        raise InputError(f"{path} is damaged; delete it, and train again") from None
