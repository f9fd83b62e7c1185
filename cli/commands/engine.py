import click

from tilefish.engine.games import canonical_name
from tilefish.protocol.command_loop import serve
from tilefish.protocol.system import exit_on_ctrl_c


@click.command("engine")
@click.option("--game", metavar="NAME", help="The game to play until an option names another.")
def command(game: str | None) -> None:
    """Speak UGI, UCI or XBoard's protocol.

    The first greeting on standard input (ugi, uci or xboard) picks the dialect, and 'help' lists the commands.
    The program tilefish-engine does the same and starts sooner.

    \b
    Example:
      echo 'go depth 5' | tilefish engine --game sitrang
    """
    name = None if game is None else canonical_name(game)
    exit_on_ctrl_c()
    serve(name)
