import click

from tilefish.cli.options import json_option, optional_game_argument
from tilefish.cli.output import print_json, wants_colour
from tilefish.engine.game import Game
from tilefish.engine.games import GAMES, find_game
from tilefish.engine.view.rules_page import rules_page


@click.command("games")
@optional_game_argument
@json_option
def command(game: Game | None, as_json: bool) -> None:
    """List the games, or print one's rules and notation.

    \b
    Example:
      tilefish games linkit
    """
    if game is None:
        _list([find_game(name) for name in GAMES], as_json)
    elif as_json:
        print_json({**_describe(game), "rules": rules_page(game)})
    elif wants_colour():
        from rich.console import Console
        from rich.markdown import Markdown

        Console().print(Markdown(rules_page(game)))
    else:
        click.echo(rules_page(game).rstrip())


def _list(games: list[Game], as_json: bool) -> None:
    if as_json:
        print_json({"games": [_describe(game) for game in games]})
        return
    name_width = max(len(game.name) for game in games)
    title_width = max(len(game.title) for game in games)
    for game in games:
        click.echo(f"{game.name:{name_width}}  {game.title:{title_width}}  {game.summary}")


def _describe(game: Game) -> dict[str, str]:
    return {"name": game.name, "title": game.title, "summary": game.summary, "startpos": game.start_fen}
