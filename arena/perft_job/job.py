"""Splits a count into branches, has those counted that the folder lacks, and adds them up."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import NamedTuple

from tilefish.arena.perft_job.folder import Folder, StoredJob
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.game import Warn
from tilefish.engine.perft.branches import Branch, Frontier
from tilefish.engine.perft.merged import LEAST_DEPTH, Counts, count_branches

FEWEST_BRANCHES = 200
MOST_WORK = 1_000_000  # in a branch: less than a second

# Hears of the branches done and in all, and of the seconds left once those can be told.
Progress = Callable[[int, int, float | None], None]


class Result(NamedTuple):
    """The count below each move, and the time of all sittings together."""

    moves: dict[str, int]
    seconds: float


class PerftJob:
    """A count to `depth`, kept in the folder `out` if there is one, on local threads or on a scheduler's workers."""

    def __init__(
        self, board: Board, depth: int, *, threads: int, hash_mb: int, out: str | None, scheduler: str | None
    ) -> None:
        if depth == 0:
            raise InputError("at depth 0 there is nothing to keep or to share out: leave out --out and --scheduler")
        if scheduler is not None:
            from tilefish.arena.play.cluster import require_dask

            require_dask()
        self._board, self._depth, self._threads, self._hash_mb = board, depth, threads, hash_mb
        self._out, self._scheduler = out, scheduler

    def run(self, progress: Progress, warn: Warn) -> Result:
        """However it ends, the folder holds every branch that `progress` has heard of."""
        with ExitStack() as stack:
            folder = None
            if self._out is not None:
                folder = stack.enter_context(Folder(self._out, StoredJob.of(self._board, self._depth), warn).opened())
            known, earlier = (folder.counts, folder.seconds) if folder else ({}, 0.0)
            if all(move in known for move in self._board.legal_moves):
                return Result({move: known[move] for move in self._board.legal_moves}, earlier)
            start = time.perf_counter() - earlier

            def keep(moves: str, nodes: int) -> None:
                if folder and moves not in known:
                    folder.add(moves, nodes, time.perf_counter() - start)
                known[moves] = nodes

            frontier = self._split(max((len(moves.split()) for moves in known), default=0))
            self._count_missing(frontier, known, keep, progress, warn)
            totals = frontier.divide((branch, known[self._text(branch)]) for branch in frontier.branches)
            moves = self._board.game.by_move_text(totals)
            for move, nodes in moves.items():  # so that a finished folder need not be split again
                keep(move, nodes)
            return Result(moves, time.perf_counter() - start)

    def _split(self, earlier_plies: int) -> Frontier:
        """As deep as an earlier sitting did, if there was one."""

        def is_too_coarse() -> bool:
            if earlier_plies or not frontier.plies:
                return frontier.plies < max(earlier_plies, 1)
            below = self._depth - frontier.plies
            return below >= LEAST_DEPTH and (
                len(frontier.branches) < FEWEST_BRANCHES or frontier.work(below) > MOST_WORK
            )

        frontier = Frontier(self._board)
        while frontier.can_expand and is_too_coarse():
            frontier.expand()
        return frontier

    def _count_missing(
        self,
        frontier: Frontier,
        known: dict[str, int],
        keep: Callable[[str, int], None],
        progress: Progress,
        warn: Warn,
    ) -> None:
        missing = [branch for branch in frontier.branches if self._text(branch) not in known]
        if not missing:
            return
        total = len(frontier.branches)
        progress(total - len(missing), total, None)
        with closing(self._counts(frontier, missing, warn)) as counts:
            for since_first, (branch, nodes) in enumerate(counts):
                keep(self._text(branch), nodes)
                if not since_first:  # the time before it may have gone on waiting for a cluster
                    start = time.perf_counter()
                left = len(missing) - since_first - 1
                pace = (time.perf_counter() - start) / max(since_first, 1)
                progress(total - left, total, left * pace if since_first else None)

    def _counts(self, frontier: Frontier, branches: list[Branch], warn: Warn) -> Counts:
        below = self._depth - frontier.plies
        if self._scheduler is None:
            return count_branches(frontier.root, branches, below, self._threads, self._hash_mb)
        from tilefish.arena.perft_job.cluster import count_on_cluster

        return count_on_cluster(self._scheduler, self._board, branches, below, self._hash_mb, warn)

    def _text(self, branch: Branch) -> str:
        return " ".join(map(self._board.game.write_move, branch.moves))
