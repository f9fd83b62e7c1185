from itertools import islice
from typing import Any

import click

from tilefish.arena.books.book import MAX_LINES, Book, Opening
from tilefish.arena.books.generator import USUAL_PLIES, OpeningGenerator, Standard
from tilefish.arena.engines.players import MAX_NODES
from tilefish.arena.flags import MAX_PLIES, MAX_RANDOM_PLIES, start_board
from tilefish.arena.settings import Settings, check_playable
from tilefish.cli import options
from tilefish.cli.output import Progress, print_json, warn
from tilefish.cli.param_types import whole
from tilefish.cli.run_options import seed_option
from tilefish.engine.errors import InputError, RunError
from tilefish.engine.game import Game

ATTEMPTS = 2000


@click.command("book")
@options.game_argument
@whole("--count", 1, MAX_LINES, "How many openings.", 100)
@click.option(
    "--setup-mode",
    type=click.Choice(("default", "random"), False),
    default="default",
    help="Start from the default setups, or from random ones.",
)
@whole("--random-plies", 0, MAX_RANDOM_PLIES, "Random plies; more are played if that is needed.", USUAL_PLIES)
@whole("--nodes", 1, MAX_NODES, "The search that judges a position.", 20_000)
@whole("--max-score", 0, 10**9, "The largest score that counts as level.", 60, "CP")
@seed_option
@options.position_options
@click.option("--check", "path", metavar="FILE", help="Read every opening of a book instead, and name any bad one.")
@whole("--book-plies", 0, MAX_PLIES, "Where a checked PGN opening ends.", Settings.book_plies)
@options.rules_file_option
@options.json_option
def command(
    game: Game,
    count: int,
    setup_mode: str,
    random_plies: int,
    nodes: int,
    max_score: int,
    seed: int,
    path: str | None,
    book_plies: int,
    as_json: bool,
    **position: Any,
) -> None:
    """Print distinct openings that a search finds level, one FEN a line; or check a book.

    \b
    Example:
      tilefish book sitrang --count 500 --setup-mode random > sitrang.epd
      tilefish book sitrang --check sitrang.epd
    """
    if path is not None:
        options.refuse_given(
            "does not go with --check", "count", "setup_mode", "random_plies", "nodes", "max_score", "seed", *position
        )
        _check(Book(path, game, book_plies, warn), as_json)
        return
    options.refuse_given("goes with --check", "book_plies")
    if start := start_board(game, position, warn):
        check_playable(start)
        if setup_mode == "random":
            raise InputError("--fen, --setups and --moves do not go with --setup-mode random")
    random_setups = setup_mode == "random" and game.default_setups is not None
    if setup_mode == "random" and not random_setups:
        warn(f"{game.name} has no setups, so the openings start from the start position")
    if not random_plies and not random_setups:
        raise InputError("with no random plies and no random setups there is only the start position")
    standard = Standard(nodes, max_score, ATTEMPTS, strict=True)
    opening = Opening(start.root_fen, tuple(start.moves)) if start else None
    generator = OpeningGenerator(game, seed, random_setups, random_plies, standard, start=opening)
    openings = (board.fen() for board in islice(generator, count))
    found = []
    try:
        with Progress("openings", count) as progress:
            for done, fen in enumerate(openings, 1):
                if as_json:
                    found.append(fen)
                else:
                    print(fen, flush=True)
                progress.update(done)
    except RunError as error:
        raise RunError(f"{error}; raise --max-score or change --random-plies") from None
    if as_json:
        print_json({"openings": found})


def _check(book: Book, as_json: bool) -> None:
    with Progress("openings", len(book)) as progress:
        playable = book.check(progress.update)
    if as_json:
        print_json({"checked": len(book), "playable": playable})
    else:
        click.echo(f"Openings: {len(book):,}  Playable: {playable:,}")
