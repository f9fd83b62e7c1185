"""The games in play, for whoever watches a run's folder. A run that nobody watches writes nothing."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from tilefish.arena.game_record import GameInPlay
from tilefish.engine.files.writing import LOCK

LIVE, WATCHED = ".live.json", ".watched"
SECONDS_BETWEEN_WRITES = 0.5
STALE_SECONDS = 5  # after which a watcher has left, or a run has been killed


def games_in_play(folder: str) -> list[GameInPlay]:
    """Calling it asks the run to tell them, so the first call may find none."""
    with suppress(OSError, msgspec.DecodeError):
        Path(folder, WATCHED).touch()
        if _is_fresh(path := Path(folder, LIVE)):
            return msgspec.json.decode(path.read_bytes(), type=list[GameInPlay])
    return []


def is_in_use(folder: str) -> bool:
    """Whether a run has the folder, or had it when it was killed. To try the lock might turn a run away."""
    return os.path.exists(os.path.join(folder, LOCK))


def last_answer(folder: str) -> float | None:
    """When the run told its games to `games_in_play`, by `time.time`; None unless it has done so lately."""
    with suppress(OSError):
        if _is_fresh(path := Path(folder, LIVE)):
            return path.stat().st_mtime
    return None


class Broadcast:
    """The run's side. Nothing that goes wrong here stops the run."""

    def __init__(self, folder: str) -> None:
        self._live, self._watched = Path(folder, LIVE), Path(folder, WATCHED)
        self._last_look = 0.0

    def update(self, games: Callable[[], list[GameInPlay]]) -> None:
        """Writes them if that is due, and if anyone watches."""
        if time.perf_counter() - self._last_look < SECONDS_BETWEEN_WRITES:
            return
        self._last_look = time.perf_counter()
        with suppress(OSError):
            if _is_fresh(self._watched):
                draft = self._live.with_suffix(".part")
                draft.write_bytes(msgspec.json.encode(games()))
                os.replace(draft, self._live)

    def close(self) -> None:
        """Leaves nothing in the folder."""
        for path in (self._live, self._watched):
            with suppress(OSError):
                path.unlink()


def _is_fresh(path: Path) -> bool:
    return time.time() - path.stat().st_mtime < STALE_SECONDS
