from typing import Any

import click

from tilefish.cli import options
from tilefish.cli.output import print_json, wants_colour
from tilefish.engine.board import Board
from tilefish.engine.core.threads import MAX_THREADS, interruptibly
from tilefish.engine.game import Game
from tilefish.engine.search.limits import DEFAULT_MOVETIME_MS, Limits, SearchRequest
from tilefish.engine.search.manager import ALGORITHMS, DEFAULT_HASH_MB, MAX_HASH_MB, MAX_MULTIPV, SearchManager
from tilefish.engine.search.results import Line, SearchResult
from tilefish.engine.view import draw_text
from tilefish.protocol.options import LARGEST_COUNT, LARGEST_PLIES, MAX_SEED

HEADING = f"{'depth':>5}  {'score':>11}  {'nodes':>13}  {'seconds':>7}  line"
BOUND_SIGNS = {None: "", "lower": ">= ", "upper": "<= "}


@click.command("analyse")
@options.game_argument
@options.position_options
@options.rules_file_option
@click.option("--depth", type=click.IntRange(0, LARGEST_PLIES), metavar="N", help="Stop at this depth.")
@click.option("--nodes", type=click.IntRange(0, LARGEST_COUNT), metavar="N", help="Stop after this many nodes.")
@click.option("--movetime", type=click.IntRange(0, LARGEST_COUNT), metavar="MS", help="Stop after this long.")
@click.option("--search", type=click.Choice(ALGORITHMS, case_sensitive=False), default=ALGORITHMS[0])
@click.option("--multipv", type=click.IntRange(1, MAX_MULTIPV), default=1, metavar="N", help="Show N lines.")
@click.option("--threads", type=click.IntRange(1, MAX_THREADS), default=1, metavar="N", help="One unless told.")
@click.option(
    "--hash", "hash_mb", type=click.IntRange(1, MAX_HASH_MB), default=DEFAULT_HASH_MB, metavar="MB", show_default=True
)
@click.option("--seed", type=click.IntRange(0, MAX_SEED), default=0, metavar="N", help="For the search's chance.")
@click.option("--eval-file", metavar="FILE", help="A network, for the shipped evaluation.")
@options.json_option
def command(
    game: Game,
    fen: str | None,
    setups: tuple[str, str] | None,
    moves: str,
    depth: int | None,
    nodes: int | None,
    movetime: int | None,
    search: str,
    multipv: int,
    threads: int,
    hash_mb: int,
    seed: int,
    eval_file: str | None,
    as_json: bool,
) -> None:
    """Show a position and its best lines.

    With no limit it thinks for a second. Scores are the mover's.

    \b
    Example:
      tilefish analyse chess --moves "e2e4 c7c5" --depth 12 --multipv 3
    """
    board = options.make_board(game, fen, setups, moves)
    searcher = SearchManager(hash_mb)
    searcher.algorithm, searcher.threads, searcher.multipv, searcher.seed = search, threads, multipv, seed
    if eval_file is not None:
        searcher.load_network(eval_file)
        searcher.check_network(board.game)
    if not as_json:
        click.echo(f"{draw_text(board, wants_colour())}\n\nFEN: {board.fen()}\n", color=wants_colour())
        if board.result() != "*":
            click.echo(f"The game is over: {board.result()} by {board.game.ending(board)}.")
            return
        click.echo(HEADING)
    limits = Limits(depth=depth, nodes=nodes, movetime=movetime)
    request = SearchRequest(limits if limits.bounded else Limits(movetime=DEFAULT_MOVETIME_MS))
    result = interruptibly(lambda: searcher.run(board, request, None if as_json else _print_iteration), request.stop)
    if as_json:
        print_json(_as_json(board, result))
        return
    click.echo()
    for line in result.lines:
        click.echo(_row(result, line))
    click.echo(f"\nBest move: {result.best_move}")


def _print_iteration(result: SearchResult) -> None:
    click.echo(_row(result, result.lines[0]))


def _row(result: SearchResult, line: Line) -> str:
    score, pv = line
    shown = BOUND_SIGNS[line.bound] + (f"mate {score.mate}" if score.cp is None else f"{score.cp / 100:+.2f}")
    return f"{result.depth:5}  {shown:>11}  {result.nodes:13,}  {result.seconds:7.2f}  {' '.join(pv)}"


def _as_json(board: Board, result: SearchResult) -> dict[str, Any]:
    return {
        "bestmove": result.best_move,
        "score": result.score.as_json(),
        "bound": result.lines[0].bound,
        "pv": result.pv,
        "depth": result.depth,
        "nodes": result.nodes,
        "seconds": result.seconds,
        "lines": [{"score": line.score.as_json(), "pv": line.pv, "bound": line.bound} for line in result.lines],
        "fen": board.fen(),
        "result": board.result(),
    }
