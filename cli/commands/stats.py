from typing import Any

import click

from tilefish.arena.flags import MAX_GAMES, make_sprt, numbers
from tilefish.arena.records import figures
from tilefish.arena.records.stored_results import StoredResults
from tilefish.arena.statistics.elo import games_per_outcome
from tilefish.arena.statistics.standings import match_json
from tilefish.cli import options
from tilefish.cli.columns import labelled
from tilefish.cli.output import Progress, print_json, warn
from tilefish.cli.param_types import Parsed
from tilefish.cli.run_options import refuse_idle, sprt_options
from tilefish.cli.run_output import show_standings
from tilefish.engine.errors import InputError, quoted

LARGEST_ANCHOR = 100_000


def _counts(size: int) -> Parsed:
    def parse(text: str) -> list[int]:
        counts = numbers(text, size)
        if not all(count.is_integer() and 0 <= count <= MAX_GAMES for count in counts):
            raise InputError(f"counts are whole numbers from 0 to {MAX_GAMES:,}, unlike {quoted(text)}")
        return [int(count) for count in counts]

    return Parsed(parse)


def _anchor(text: str) -> tuple[str, float]:
    name, _, elo = text.rpartition("=")
    if not name.strip():
        raise InputError(f"{quoted(text)} is not NAME=ELO")
    if abs(rating := numbers(elo, 1)[0]) > LARGEST_ANCHOR:
        raise InputError(f"a rating is within ±{LARGEST_ANCHOR:,}, unlike {quoted(elo)}")
    return name, rating


@click.command("stats")
@click.argument("file", metavar="[FILE]...", nargs=-1)
@click.option("--anchor", type=Parsed(_anchor), metavar="NAME=ELO", help="Fix one player's rating.")
@click.option("--exclude", multiple=True, metavar="NAME", help="Leave a player's games out.")
@click.option("--out", metavar="DIR", help="Write report.html, standings.csv and games.pgn for the whole.")
@click.option("--roster", metavar="FILE", help="With --out, the roster that the games were played with.")
@click.option("--pentanomial", type=_counts(5), metavar="LL,LD,WL+DD,WD,WW", help="Counts of pairs.")
@click.option("--wdl", type=_counts(3), metavar="W,D,L", help="Counts of games.")
@sprt_options
@options.json_option
def command(
    file: tuple[str, ...], pentanomial: list[int] | None, wdl: list[int] | None, as_json: bool, **flags: Any
) -> None:
    """Give ratings, Elo and the SPRT from runs' folders and PGN files, or from counts.

    \b
    Example:
      tilefish stats games.pgn
      tilefish stats spring autumn old.pgn --anchor Tilefish=3000 --out ratings
      tilefish stats --pentanomial 332,433,498,333,334 --sprt 0,5
    """
    if sum(bool(source) for source in (file, pentanomial, wdl)) != 1:
        raise InputError("give one of FILE, --pentanomial and --wdl")
    refuse_idle(flags)
    if flags["out"] is None:
        options.refuse_given("goes with --out", "roster")
    sprt = make_sprt(flags)
    if file:
        with Progress("games") as progress:
            results = StoredResults(file, flags["exclude"], warn, progress.update)
            standings = results.standings(sprt, flags["anchor"])
        if flags["out"] is not None:
            from tilefish.arena.records.rating_list import publish

            with Progress("report", standings.games) as progress:
                publish(flags["out"], results, standings, flags["roster"], progress.update)
        show_standings(standings, as_json)
        return
    options.refuse_given("goes with FILE", "anchor", "exclude", "out")
    counts = pentanomial or (wdl or [])[::-1]
    games = sum(counts) * games_per_outcome(counts)
    if as_json:
        print_json({"games": games} | match_json(counts, sprt))
    else:
        click.echo("\n".join(labelled({"Games": f"{games:,}"} | figures.match_figures(counts, sprt))))
