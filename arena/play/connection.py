"""A client of a Dask scheduler that knows the workers, and refuses any whose Dask or Tilefish is another."""

import asyncio
import pkgutil
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import distributed

from tilefish.arena.play.worker import BUILD, OtherBuild
from tilefish.engine.errors import InputError, RunError, quoted
from tilefish.engine.game import Warn

WORKER_POLL_SECONDS = 2
ANSWER_SECONDS = 5  # for a worker, which may be frozen


class Connection:
    """Any call can block for as long as the scheduler is silent. `loss` tells the user what a lost worker costs."""

    def __init__(self, address: str, warn: Warn, loss: str) -> None:
        self.client: Any = None
        self.threads = -1  # of all workers, at the last poll
        self.last_poll = time.perf_counter()
        self._address, self._warn, self._loss = address, warn, loss
        self._vetted: set[str] = set()

    def open(self, seconds: float) -> None:
        """Raises InputError unless a scheduler with our version of Dask answers in that time."""
        warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
        try:
            version = asyncio.run(asyncio.wait_for(_dask_version_at(self._address), seconds))
            if version == distributed.__version__:
                self.client = distributed.Client(self._address, timeout=seconds, set_as_default=False)
                return
        except (OSError, ValueError) as error:
            cause = str(error) or f"nothing within {seconds:g} s"
            raise InputError(f"no Dask scheduler answers at {quoted(self._address)}: {cause}") from None
        raise _other_dask(f"the scheduler at {quoted(self._address)}", version)

    def poll_workers(self) -> None:
        """Vets the workers that have come, and warns of those that have gone."""
        try:
            workers = self.client.nthreads()
        except Exception as error:
            raise RunError(f"the Dask scheduler is gone: {error}") from None
        for worker in sorted(self._vetted - workers.keys()):
            self._vetted.remove(worker)
            self._warn(f"the Dask worker {worker} has left; {self._loss}")
        with suppress(TimeoutError):  # each task checks its worker too
            self._vet(sorted(workers.keys() - self._vetted))
        if self.threads and not workers:
            self._warn("the cluster has no workers; waiting for one")
        self.threads, self.last_poll = sum(workers.values()), time.perf_counter()

    def run_on_workers(self, function: Callable[[str], None], argument: str) -> None:
        """On those that have passed, whatever comes of it."""
        if self._vetted:
            options = {"workers": sorted(self._vetted), "on_error": "ignore", "callback_timeout": ANSWER_SECONDS}
            self.client.run(function, argument, **options)

    def _vet(self, workers: list[str]) -> None:
        """Asks in a way that needs nothing of ours on the worker, whose Tilefish may be any or none."""
        if not workers:
            return
        for worker, version in self._look_up("distributed:__version__", workers).items():
            if isinstance(version, str) and version != distributed.__version__:
                raise _other_dask(f"the worker {worker}", version)
        for worker, build in self._look_up("tilefish.arena.play.worker:BUILD", workers).items():
            if build == BUILD:
                self._vetted.add(worker)
            elif isinstance(build, str):
                raise OtherBuild.on(worker, f"it has {build}")
            elif isinstance(build, ImportError | AttributeError):
                raise OtherBuild.on(worker, f"it has an older one, or none ({build})")

    def _look_up(self, name: str, workers: list[str]) -> dict[str, Any]:
        options = {"workers": workers, "on_error": "return", "callback_timeout": ANSWER_SECONDS}
        return dict(self.client.run(pkgutil.resolve_name, name, **options))


def cluster_failed(error: Exception) -> RunError:
    """Whatever Dask raised, as a failure of the run."""
    return RunError(f"the cluster failed: {type(error).__name__}: {error}")


async def _dask_version_at(address: str) -> str:
    """Asked without a client, which may not even start with a scheduler of another version."""
    security = distributed.Security().get_connection_args("client")
    async with distributed.rpc(address, connection_args=security) as scheduler:
        return str((await scheduler.versions())["packages"]["distributed"])


def _other_dask(who: str, version: str) -> InputError:
    ours = distributed.__version__
    return InputError(
        f"{who} has version {version} of Dask, and this machine has {ours}: "
        f"run pip install distributed=={ours} there, and restart it"
    )
