import click

from tilefish.cli.options import json_option, optional_game_argument
from tilefish.cli.output import print_json
from tilefish.engine.game import Game
from tilefish.engine.games import GAMES
from tilefish.engine.search.benchmark import run_benchmark


@click.command("bench")
@optional_game_argument
@json_option
def command(game: Game | None, as_json: bool) -> None:
    """Run the fixed benchmark, for one game or all.

    The count of nodes is the same on every machine, and changes when a search or an evaluation does.

    \b
    Example:
      tilefish bench
    """
    rows = []
    if not as_json:
        click.echo(f"{'game':10}{'search':10}{'nodes':>12}{'seconds':>9}{'nodes/s':>13}")
    for row in run_benchmark((game.name,) if game else GAMES):
        rows.append(row)
        if not as_json:
            speed = row.nodes / row.seconds
            click.echo(f"{row.game:10}{row.algorithm:10}{row.nodes:12,}{row.seconds:9.2f}{speed:13,.0f}")
    nodes, seconds = sum(row.nodes for row in rows), sum(row.seconds for row in rows)
    if as_json:
        searches = [
            {"game": row.game, "search": row.algorithm, "nodes": row.nodes, "seconds": row.seconds} for row in rows
        ]
        print_json({"nodes": nodes, "seconds": seconds, "searches": searches})
    else:
        click.echo(f"\n{nodes} nodes {int(nodes / seconds)} nps")
