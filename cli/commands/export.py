import click

from tilefish.cli import options
from tilefish.cli.output import print_json
from tilefish.engine.games.gryphon.family import position_of
from tilefish.engine.games.gryphon.game import Gryphon
from tilefish.engine.games.gryphon.roster.fairy_stockfish import VARIANT, write_variant


@click.command("export")
@click.argument("program", type=click.Choice(["fairy-stockfish"], case_sensitive=False))
@options.position_options
@options.rules_file_option
@options.json_option
def command(program: str, fen: str | None, setups: tuple[str, str] | None, moves: str, as_json: bool) -> None:
    """Write a Gryphon position's rules as a variant file.

    The variant is named gryphonchess, and starts from the position. Fairy-Stockfish cannot express the Gryphon
    itself, the abilities, or one kind of piece at two levels; these give a message and exit status 2. White's
    default set has a Gryphon, so name the sets or a FEN.

    \b
    Example:
      tilefish export fairy-stockfish --setups TLIQKILT:T2 EFOUKOFE > variants.ini
    """
    board = options.make_board(options.chosen_game(Gryphon.name), fen, setups, moves)
    assert isinstance(board.game, Gryphon)
    definition = write_variant(position_of(board).layout(), board.game.roster)
    if as_json:
        print_json({"variant": VARIANT, "definition": definition})
    else:
        click.echo(definition, nl=False)
