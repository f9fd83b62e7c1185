"""A Dask worker's side of a run. The scheduler sees only bytes and the standard library, so it needs no Tilefish."""

import hashlib
import pickle
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tilefish import arena, engine, protocol
from tilefish.arena.engines.pool import Pool
from tilefish.arena.game_record import GameRecord
from tilefish.arena.play.forfeits import HELD_TERMINATIONS, HOLD_SECONDS
from tilefish.arena.play.leases import Leases
from tilefish.arena.play.referee import play_game
from tilefish.arena.play.schedule import ScheduledGame
from tilefish.arena.settings import Settings
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.game import Game
from tilefish.engine.version import VERSION

IDLE_SECONDS = 10  # after which a worker ends the engines of a run whose client may be gone
PORTABLE_SUFFIXES = (".py", ".tfnet", ".toml", ".txt")
SIGNATURE_NODES = 5000


def describe_build() -> str:
    """The version, and a digest of those of its files that play a part in a game and are the same on any machine."""
    digest = hashlib.sha256()
    for package in (arena, engine, protocol):
        folder = Path(package.__path__[0])
        paths = [path for path in folder.rglob("*") if path.suffix in PORTABLE_SUFFIXES]
        for path in sorted(paths, key=lambda path: path.parts):  # Windows' own order ignores the letters' case
            digest.update(path.relative_to(folder).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return f"{VERSION}, build {digest.hexdigest()[:12]}"


BUILD = describe_build()  # of the code that this process has loaded


def search_signature(game: Game) -> str:
    """Stands in for the compiled modules, whose files differ from one compiler to the next."""
    found = engine.search(engine.Board(game), nodes=SIGNATURE_NODES, hash_mb=1)
    return f"{found.depth} {found.seldepth} {found.score} {' '.join(found.pv)}"


class OtherBuild(RunError):
    """A worker's Tilefish is not the client's. The worker raises it with the difference alone."""

    @classmethod
    def on(cls, worker: str, difference: str) -> "OtherBuild":
        """The refusal of that worker."""
        return cls(
            f"the Dask worker {worker} has another version of Tilefish than this one, {BUILD}: {difference}. "
            "Install the same there and restart the worker, or end it"
        )


def check_files_unchanged() -> None:
    """Raises OtherBuild if Tilefish was reinstalled under this worker."""
    if describe_build() != BUILD:
        raise OtherBuild("its files have changed since it started")


class Request(NamedTuple):
    """A pair to play or, with none, a check that some engines start."""

    run: str
    settings: Settings
    signature: str
    pair: list[ScheduledGame] | None = None
    checked: Sequence[int] = ()  # places of players


class PickledCall:
    """Unpickling it handles the request, so the task is `pickle.loads`."""

    def __init__(self, request: Request) -> None:
        self._request = request

    def __reduce__(self) -> tuple[Any, ...]:
        return handle_request, (BUILD, pickle.dumps(self._request))


def handle_request(build: str, pickled_request: bytes) -> bytes:
    """A pickle of the games, or of an error's kind, worker and message. Another build's request is not even read."""
    try:
        if build != BUILD:
            raise OtherBuild(f"it has {BUILD}")
        request = pickle.loads(pickled_request)
        with _pools.use(request.run, lambda: _new_pool(request)) as pool:
            return pickle.dumps(_play(request, pool))
    except (InputError, RunError) as error:
        return pickle.dumps((type(error).__name__, _worker().address, str(error)))


def end_run(run: str) -> None:
    """Ends the run's engines on this worker."""
    _pools.end(run)


def _play(request: Request, pool: Pool) -> list[GameRecord]:
    for player in request.checked:
        pool.check(player)
    games = [play_game(request.settings, pool, scheduled) for scheduled in request.pair or ()]
    if any(game.termination in HELD_TERMINATIONS for game in games):
        time.sleep(HOLD_SECONDS)  # if this machine is shutting down, the pair goes down with it and is played again
    return games


def _worker() -> Any:
    from distributed import get_worker

    return get_worker()


def _new_pool(request: Request) -> Pool:
    check_files_unchanged()
    settings = request.settings
    if search_signature(settings.game) != request.signature:
        raise OtherBuild("its compiled search differs")
    return Pool(settings.game, settings.players, settings.timeout, _worker().state.nthreads)


# A run's engines outlast a task, since starting them costs more than a fast game.
_pools = Leases[Pool](IDLE_SECONDS, Pool.close)
