"""The folder of a training run. Every file in it appears whole or not at all, so a run can stop at any moment."""

import fcntl
import io
import json
import zipfile
from pathlib import Path
from typing import Any, Self

import numpy as np

from tilefish.arena.records.journal import replace_file
from tilefish.engine.errors import InputError
from tilefish.training.selfplay import Samples

FORMAT_VERSION = 1


class Workshop:
    """Holds `training.json`, the samples in `samples/`, each generation's network, and `best.tfnet`."""

    def __init__(self, path: str, fingerprint: str) -> None:
        self.path = Path(path).absolute()
        self._record = self.path / "training.json"
        self._state: dict[str, Any] = {"format": FORMAT_VERSION, "game": fingerprint, "generations": []}

    def __enter__(self) -> Self:
        try:
            (self.path / "samples").mkdir(parents=True, exist_ok=True)
            self._lock = open(self.path / "lock", "w")
        except OSError as error:
            raise InputError(f"cannot use {self.path}: {error.strerror}") from None
        try:
            self._claim()
        except BaseException:
            self._lock.close()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._lock.close()

    @property
    def generations(self) -> list[dict[str, Any]]:
        return list(self._state["generations"])

    @property
    def best(self) -> Path:
        return self.path / "best.tfnet"

    def network(self, generation: int) -> Path:
        return self.path / f"generation-{generation}.tfnet"

    def batch(self, generation: int, number: int) -> Path:
        return self.path / "samples" / f"{generation:03}-{number:06}.npz"

    def save_batch(self, generation: int, number: int, samples: Samples) -> None:
        archive = io.BytesIO()
        np.savez_compressed(archive, **samples._asdict())
        replace_file(self.batch(generation, number), [archive.getvalue()])

    def samples(self) -> Samples:
        """Oldest first."""
        batches = [_read_batch(path) for path in sorted((self.path / "samples").glob("*.npz"))]
        return Samples(*map(np.concatenate, zip(*batches, strict=True)))

    def finish_generation(self, summary: dict[str, Any]) -> None:
        self._state["generations"].append(summary)
        self._save()

    def _save(self) -> None:
        replace_file(self._record, [json.dumps(self._state, indent=2), "\n"])

    def _claim(self) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another training run is using {self.path}") from None
        if not self._record.exists():
            self._save()
            return
        try:
            state = json.loads(self._record.read_bytes())
            if state["format"] != FORMAT_VERSION:
                raise InputError(
                    f"{self._record} has format {state['format']}, but this Tilefish reads {FORMAT_VERSION}"
                )
            if state["game"] != self._state["game"]:
                raise InputError(f"{self.path} holds training for {state['game']}, not for {self._state['game']}")
            self._state["generations"] = list(state["generations"])
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._record} is damaged") from None


def _read_batch(path: Path) -> Samples:
    try:
        with np.load(path) as archive:
            return Samples(**archive)
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is damaged; delete it, and train again") from None
