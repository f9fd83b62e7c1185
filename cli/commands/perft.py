import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from tilefish.cli import options
from tilefish.cli.output import FAILED, Progress, complain, print_json, warn
from tilefish.engine.board import Board
from tilefish.engine.core.threads import MAX_THREADS, usable_cores
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.engine.perft.counting import MAX_DEPTH, MAX_HASH_MB, Perft
from tilefish.engine.perft.suites import SuiteEntry, builtin_suite, read_suite

if TYPE_CHECKING:
    from tilefish.arena.perft_job.job import PerftJob

BUILT_IN = "<built-in>"
SHALLOWEST_MERGED = 7  # a shallower count would hardly repay the imports


@click.command("perft")
@options.game_argument
@click.argument("depth", type=click.IntRange(0, MAX_DEPTH), required=False)
@options.position_options
@options.rules_file_option
@click.option("--divide", is_flag=True, help="Print the count below each move too.")
@click.option("--threads", type=click.IntRange(1, MAX_THREADS), metavar="N", help="All cores unless told.")
@click.option("--hash", "hash_mb", type=click.IntRange(0, MAX_HASH_MB), default=0, metavar="MB", help="Use a table.")
@click.option("--plain", is_flag=True, help="List and make every move with the search's own code.")
@click.option("--out", metavar="DIR", help="Keep finished branches there; the same command carries on.")
@click.option("--scheduler", metavar="ADDRESS", help="Count on a Dask cluster.")
@click.option(
    "--suite", is_flag=False, flag_value=BUILT_IN, metavar="[FILE]", help="Check a suite, or the built-in one."
)
@click.option("--max-nodes", type=click.IntRange(0), metavar="N", help="Skip a suite's counts above N.")
@options.json_option
@click.pass_context
def command(
    ctx: click.Context,
    game: Game,
    depth: int | None,
    fen: str | None,
    setups: tuple[str, str] | None,
    moves: str,
    divide: bool,
    threads: int | None,
    hash_mb: int,
    plain: bool,
    out: str | None,
    scheduler: str | None,
    suite: str | None,
    max_nodes: int | None,
    as_json: bool,
) -> None:
    """Count the sequences of DEPTH legal plies, or check a suite of such counts.

    A suite has a position on each line, as 'FEN ;D1 20 ;D2 400'.

    \b
    Example:
      tilefish perft sitrang 5 --divide
      tilefish perft linkit 10 --hash 1024 --out linkit-10
      tilefish perft iro --suite --max-nodes 10000000
    """
    if plain and hash_mb:
        raise InputError("--plain uses no table, so it does not go with --hash")
    if plain:
        options.refuse_given("merges lines, so it does not go with --plain, which makes every move", "out", "scheduler")
    if scheduler is not None:
        options.refuse_given("does not go with --scheduler: every thread of every worker counts", "threads")
    threads = threads or min(usable_cores(), MAX_THREADS)
    if suite is None:
        if depth is None:
            raise InputError("give a depth, or --suite")
        if max_nodes is not None:
            raise InputError("--max-nodes goes with --suite")
        board = options.make_board(game, fen, setups, moves)
        if out is None and scheduler is None:
            counts, seconds = _count(board, depth, threads, hash_mb, plain)
        else:
            from tilefish.arena.perft_job.job import PerftJob

            job = PerftJob(board, depth, threads=threads, hash_mb=hash_mb, out=out, scheduler=scheduler)
            counts, seconds = _run_job(job, depth, out)
        _show(counts, sum(counts.values()) if depth else 1, seconds, divide, as_json)
        return
    options.refuse_given("is for one count, and does not go with --suite", "out", "scheduler")
    perft = Perft(threads, hash_mb, plain)
    if depth is not None or fen is not None or setups or moves or divide:
        raise InputError(
            "a suite has its own positions and depths: give no depth, --fen, --setups, --moves or --divide"
        )
    entries = builtin_suite(game) if suite == BUILT_IN else read_suite(suite, game, warn)
    if not _check(perft, game, entries, max_nodes, as_json):
        ctx.exit(FAILED)


def _count(board: Board, depth: int, threads: int, hash_mb: int, plain: bool) -> tuple[dict[str, int], float]:
    with Progress(f"perft {depth}") as progress:
        if hash_mb and depth >= SHALLOWEST_MERGED:
            from tilefish.engine.perft import merged

            start = time.perf_counter()
            counts = merged.divide(board, depth, threads, hash_mb, progress.update)
        else:
            start = time.perf_counter()
            counts = Perft(threads, hash_mb, plain).divide(board.position, depth, progress.update)
        return board.game.by_move_text(counts), time.perf_counter() - start


def _run_job(job: "PerftJob", depth: int, out: str | None) -> tuple[dict[str, int], float]:
    def report(done: int, total: int, seconds_left: float | None) -> None:
        if seconds_left is None or sys.stderr.isatty():  # a terminal's bar has an estimate of its own
            progress.update(done, total)
        else:
            progress.update(done, total, f"about {timedelta(seconds=round(seconds_left))} left")

    try:
        with Progress(f"perft {depth}") as progress:
            return job.run(report, warn)
    except KeyboardInterrupt:
        if out is not None:
            complain("stopped", f"the finished branches are kept in {out}; the same command carries on")
        raise


def _show(counts: dict[str, int], nodes: int, seconds: float, divide: bool, as_json: bool) -> None:
    if as_json:
        print_json({"nodes": nodes, "seconds": seconds} | ({"moves": counts} if divide else {}))
        return
    if divide:
        click.echo("".join(f"{move}: {count}\n" for move, count in sorted(counts.items())))
    click.echo(f"Nodes searched: {nodes}\nTime: {seconds:.3f} s ({nodes / max(seconds, 1e-9):,.0f} nodes a second)")


def _check(perft: Perft, game: Game, entries: list[SuiteEntry], max_nodes: int | None, as_json: bool) -> bool:
    checks = [
        (entry, depth, count)
        for entry in entries
        for depth, count in entry.counts.items()
        if max_nodes is None or count <= max_nodes
    ]
    if not checks:
        raise InputError(f"every count in the suite is above --max-nodes {max_nodes}, so nothing would be checked")
    failures = []
    start = time.perf_counter()
    with Progress("counts", len(checks)) as progress:
        for done, (entry, depth, expected) in enumerate(checks, 1):
            got = perft.count(Board(game, entry.fen).position, depth)
            if got != expected:
                failures.append({"fen": entry.fen, "depth": depth, "expected": expected, "got": got})
                if not as_json:
                    print(f"line {entry.line}, depth {depth}: expected {expected}, got {got}: {entry.fen}", flush=True)
            progress.update(done)
    seconds = time.perf_counter() - start
    if as_json:
        print_json({"positions": len(entries), "checked": len(checks), "failures": failures, "seconds": seconds})
    else:
        skipped = sum(len(entry.counts) for entry in entries) - len(checks)
        click.echo(
            f"Positions: {len(entries)}  Counts checked: {len(checks)}  Skipped: {skipped}  "
            f"Wrong: {len(failures)}  Time: {seconds:.2f} s"
        )
    return not failures
