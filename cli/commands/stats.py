from typing import Any

import click

from tilefish.arena.flags import MAX_GAMES, make_sprt, numbers
from tilefish.arena.records import figures
from tilefish.arena.records.stored_standings import read_standings
from tilefish.arena.statistics.elo import games_per_outcome
from tilefish.arena.statistics.standings import match_json
from tilefish.cli import options
from tilefish.cli.columns import labelled
from tilefish.cli.output import Progress, print_json, warn
from tilefish.cli.param_types import Parsed
from tilefish.cli.run_options import refuse_idle, sprt_options
from tilefish.cli.run_output import show_standings
from tilefish.engine.errors import InputError, quoted


def _counts(size: int) -> Parsed:
    def parse(text: str) -> list[int]:
        counts = numbers(text, size)
        if not all(count.is_integer() and 0 <= count <= MAX_GAMES for count in counts):
            raise InputError(f"counts are whole numbers from 0 to {MAX_GAMES:,}, unlike {quoted(text)}")
        return [int(count) for count in counts]

    return Parsed(parse)


@click.command("stats")
@click.argument("file", metavar="[FILE]", required=False)
@click.option("--pentanomial", type=_counts(5), metavar="LL,LD,WL+DD,WD,WW", help="Counts of pairs.")
@click.option("--wdl", type=_counts(3), metavar="W,D,L", help="Counts of games.")
@sprt_options
@options.json_option
def command(
    file: str | None, pentanomial: list[int] | None, wdl: list[int] | None, as_json: bool, **flags: Any
) -> None:
    """Give ratings, Elo and the SPRT from a run's folder, a PGN file or counts.

    \b
    Example:
      tilefish stats games.pgn
      tilefish stats --pentanomial 332,433,498,333,334 --sprt 0,5
    """
    if sum(source is not None for source in (file, pentanomial, wdl)) != 1:
        raise InputError("give one of FILE, --pentanomial and --wdl")
    refuse_idle(flags)
    sprt = make_sprt(flags)
    if file is not None:
        with Progress("games") as progress:
            standings = read_standings(file, sprt, warn, progress.update)
        show_standings(standings, as_json)
        return
    counts = pentanomial or (wdl or [])[::-1]
    games = sum(counts) * games_per_outcome(counts)
    if as_json:
        print_json({"games": games} | match_json(counts, sprt))
    else:
        click.echo("\n".join(labelled({"Games": f"{games:,}"} | figures.match_figures(counts, sprt))))
