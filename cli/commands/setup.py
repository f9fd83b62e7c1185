import random

import click

from tilefish.cli import options
from tilefish.cli.output import print_json
from tilefish.cli.param_types import whole
from tilefish.engine.core.threads import interruptibly
from tilefish.engine.errors import InputError, SetupError
from tilefish.engine.game import Game
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.search.setups import choose_setup, search_setup
from tilefish.protocol.options import MAX_SEED

SIDES = ("white", "black")
MAX_MOVETIME = 10**10


@click.command("setup")
@options.game_argument
@options.rules_file_option
@click.option("--seed", type=click.IntRange(0, MAX_SEED), metavar="N", help="The same seed gives the same setup.")
@click.option("--side", type=click.Choice(SIDES, case_sensitive=False), default=SIDES[0], help="Whose setup.")
@whole("--movetime", 0, MAX_MOVETIME, "Milliseconds to search for a new setup, instead of drawing from the repertoire.")
@click.option("--check", "token", metavar="TOKEN", help="Say which rule this setup breaks, if any.")
@options.json_option
def command(game: Game, seed: int | None, side: str, movetime: int | None, token: str | None, as_json: bool) -> None:
    """Propose a setup, or check one.

    A setup is a player's private choice before play, written as one token. A legal one is printed in its
    canonical form; one that breaks a rule gives exit status 2.

    \b
    Example:
      tilefish setup sitrang --seed 7
      tilefish setup gryphon --check TLBGKINR:G3L2T2
    """
    if token is not None and (seed, movetime) != (None, None):
        raise InputError(f"give {'--movetime' if seed is None else '--seed'} or --check, not both")
    setup = _propose(game, SIDES.index(side), seed, movetime) if token is None else game.check_setup(token)
    if as_json:
        print_json({"setup": setup})
    else:
        click.echo(setup)


def _propose(game: Game, side: int, seed: int | None, movetime: int | None) -> str:
    searcher = SearchManager()
    searcher.seed = random.randint(0, MAX_SEED) if seed is None else seed
    request = SearchRequest(Limits(movetime=movetime))
    find = choose_setup if movetime is None else search_setup
    setup = interruptibly(lambda: find(searcher, game, side, request), request.stop)
    if setup is None:
        raise SetupError(f"{game.name} has no setups")
    return setup
