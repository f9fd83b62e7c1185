"""The folder of a training run. Every file in it appears whole or not at all, so a run can stop at any moment."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from tilefish.engine.errors import InputError
from tilefish.engine.files.stored import read_versioned
from tilefish.engine.files.writing import locked_folder, replace_file
from tilefish.engine.game import Game
from tilefish.training.samples import Samples, samples_of
from tilefish.training.selfplay import SelfPlayGame

FORMAT_VERSION = 1
MAX_RECORD_BYTES = 1 << 20
MAX_BATCH_BYTES = 16 << 20  # unzipped


@dataclass(frozen=True)
class Generation:
    """A finished generation. Errors are mean squared, on held-out games; scores are shares of the points."""

    number: int
    positions: int
    hand_written_error: float
    network_error: float
    score: float  # against the best evaluation before it
    score_error: float | None
    kept: bool
    policy_perplexity: float | None = None


@dataclass
class _Record:
    game: str
    generations: list[Generation]


class TrainingFolder:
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
        """Where the last network that was kept is copied to. Until one is, there is no such file."""
        return self.path / "best.tfnet"

    def network(self, generation: int) -> Path:
        """Where that generation's network is written, whether it is kept or not."""
        return self.path / f"generation-{generation}.tfnet"

    def batch(self, generation: int, number: int) -> Path:
        """The file of a batch of self-play games. A batch whose file exists is not played again."""
        return self.path / "games" / f"{generation:03}-{number:06}.json.gz"

    def batches(self) -> list[Path]:
        """Oldest first."""
        return sorted((self.path / "games").glob("*.json.gz"))

    def save_batch(self, generation: int, number: int, data: bytes) -> None:
        """As `encode_batch` gave it."""
        replace_file(self.batch(generation, number), [data])

    def finish_generation(self, generation: Generation) -> None:
        """Records it in `training.json`, so that a later run starts after it."""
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
def open_training_folder(path: str, fingerprint: str) -> Iterator[TrainingFolder]:
    """Makes or resumes it, under a lock. Raises InputError if it is in use, damaged, or for other rules."""
    with locked_folder(path):
        yield TrainingFolder(Path(path).absolute(), fingerprint)


def encode_batch(games: list[SelfPlayGame]) -> bytes:
    return gzip.compress(msgspec.json.encode(games), mtime=0)


def read_batch(game: Game, path: Path, for_policy: bool = False) -> Samples:
    try:
        with gzip.open(path) as file:
            games = msgspec.json.decode(file.read(MAX_BATCH_BYTES), type=list[SelfPlayGame])
        return samples_of(game, games, for_policy)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, ValueError, OverflowError):
        raise InputError(f"{path} is damaged; delete it, and train again") from None
