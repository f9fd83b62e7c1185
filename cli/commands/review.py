from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

from tilefish.arena.analysis.findings import Review, ReviewedGame
from tilefish.arena.analysis.job import ReviewJob
from tilefish.arena.analysis.mistakes import KINDS, PHASES, Mistake
from tilefish.arena.analysis.reviewer import DEFAULT_NODES, with_limits
from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import parse_player
from tilefish.cli import options
from tilefish.cli.columns import columns
from tilefish.cli.output import Progress, print_json, warn
from tilefish.cli.run_options import flag
from tilefish.engine.board import Board
from tilefish.engine.core.threads import usable_cores
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game

MISTAKES_SHOWN = 3  # of each game


@click.command("review")
@options.game_argument
@click.argument("source", metavar="FILE")
@click.option("--engine", default="", metavar="SPEC", help="The engine that judges; Tilefish unless told.")
@flag("nodes", f"The nodes for each position.  [default: {DEFAULT_NODES:,}]")
@flag("movetime", "The time for each position.", "MS")
@flag("depth", "The depth for each position.")
@click.option("--player", metavar="NAME", help="Only this player's games and moves.")
@click.option("--out", metavar="FILE", help="Write the games as PGN, with the mistakes marked.")
@click.option("--positions", metavar="FILE", help="Write the positions where most was lost, as a book.")
@flag("concurrency", "Games at once.  [default: one for each core]")
@flag("timeout", "How long the engine may be silent.", "SECONDS")
@options.rules_file_option
@options.json_option
def command(game: Game, source: str, engine: str, as_json: bool, **flags: Any) -> None:
    """Find the mistakes in a PGN file or a run's folder, and the better moves.

    \b
    Example:
      tilefish review iro nightly --player new --out mistakes.pgn
    """
    judge = with_limits(parse_player(engine), MoveLimits(None, flags["movetime"], flags["nodes"], flags["depth"]))
    files = flags["out"], flags["positions"]
    job = ReviewJob(
        game, source, judge, flags["player"], *files, flags["concurrency"] or usable_cores(), flags["timeout"]
    )
    with Progress("games") as progress:
        review = job.run(warn, progress.update)
    if as_json:
        print_json(asdict(review))
    else:
        click.echo("\n".join([*(line for each in review.games for line in _game_lines(game, each)), *_summary(review)]))


def _game_lines(rules: Game, game: ReviewedGame) -> Iterator[str]:
    yield printable(f"Game {game.number}, {game.white} against {game.black}, {game.result}")
    for mistake in sorted(game.mistakes, key=lambda mistake: -mistake.loss)[:MISTAKES_SHOWN]:
        yield printable(_in_words(rules, mistake))
    yield "" if game.mistakes else "  no mistakes\n"


def _in_words(rules: Game, mistake: Mistake) -> str:
    board, line = Board(rules, mistake.fen), []
    played = board.san(mistake.move)
    for move in mistake.line:
        line.append(board.san(move))
        board.push(move)
    fault = f"{played} by {mistake.player} lost {mistake.loss:.0%} ({mistake.kind})"
    return f"  ply {mistake.ply}: {fault}; better was {' '.join(line)}"


def _summary(review: Review) -> list[str]:
    rows: list[list[object]] = [["Player", "Games", *map(str.capitalize, (*KINDS, *PHASES)), "Lost"]]
    for player in review.players:
        counts = [*player.kinds.values(), *player.phases.values(), player.loss]
        rows.append([printable(player.name), player.games, *(f"{count / player.games:.2f}" for count in counts)])
    return ["For each game, on average:", *columns(rows, left=0)]
