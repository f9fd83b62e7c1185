from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import click

from tilefish.arena.balance.causes import Causes
from tilefish.arena.balance.sides import balance_json, side_players
from tilefish.arena.books.generator import USUAL_PLIES
from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import parse_player
from tilefish.arena.flags import MAX_GAMES, MAX_RANDOM_PLIES, play_settings
from tilefish.arena.records import figures
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.standings import Standings
from tilefish.cli import options
from tilefish.cli.columns import columns, labelled
from tilefish.cli.output import Progress, print_json, warn
from tilefish.cli.param_types import whole
from tilefish.cli.run_options import play_options
from tilefish.cli.run_output import conditions_of, play_and_show
from tilefish.engine.core.threads import usable_cores
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game
from tilefish.training.best_setups import best_setups, halving_rounds
from tilefish.training.processes import process_pool

DEFAULT_NODES = 5000
PIECES_SHOWN = 3
ENDINGS_SHOWN = 8


@click.command("balance")
@options.game_argument
@click.option("--side", multiple=True, metavar="SETUP", help="A setup, a faction's name, 'random' or 'chosen'.")
@click.option("--best", is_flag=True, help="Search for each faction's best set, which its name then stands for.")
@whole("--search-games", 1, 100_000, "With --best, a faction's games in each round of that search.", 2000)
@click.option("--engine", default="", metavar="SPEC", help="The engine that plays every side; Tilefish unless told.")
@whole("--games", 1, MAX_GAMES, "Games for each pairing of sides.", 100)
@whole("--random-plies", 0, MAX_RANDOM_PLIES, "Random plies that vary the games.", USUAL_PLIES)
@play_options
def command(game: Game, side: tuple[str, ...], best: bool, search_games: int, engine: str, **flags: Any) -> None:
    """Score setups against each other: is this faction, army or homeland fair?

    One engine plays both sides, at 5,000 nodes a move unless told. One side alone meets the default setup. With none,
    a game's factions meet, or else its default setups. From a given position it measures White's edge.

    \b
    Example:
      tilefish balance gryphon
      tilefish balance gryphon --best --roster mine.toml
      tilefish balance gryphon --side TLBGKINR:G3L2T2 --side Woodland --games 400
    """
    settings = play_settings(game, (), flags, warn)
    if (side or best) and settings.fen:
        raise InputError("--fen, --setups and --moves give both sides, so they do not go with --side or --best")
    has_setups = game.default_setups is not None and not settings.fen
    player, known, causes = parse_player(engine), game.balance_sides(), Causes(game)
    players = side_players(game, player, side, has_setups, known)
    if best:
        found = _best_sets(game, search_games, flags["seed"])
        players = side_players(game, player, side or list(found), has_setups, {**known, **found})
    else:
        options.refuse_given("goes with --best", "search_games")
    given_limits = settings.limits.overridden_by(players[0].limits)
    settings = replace(
        settings,
        players=tuple(players),
        limits=settings.limits if any(given_limits) else MoveLimits(nodes=DEFAULT_NODES),
        setup_mode="engines" if has_setups else "default",
        level_openings=False,
    )
    if not given_limits.is_timed and flags["scheduler"] is None:  # a busy machine then plays the same games
        flags["concurrency"] = flags["concurrency"] or usable_cores()

    def show(standings: Standings, as_json: bool, played: Settings) -> None:
        summary = balance_json(players, standings, causes, has_setups)
        if as_json:
            print_json(summary)
        else:
            click.echo("\n".join(_lines(summary, conditions_of(played), figures.leniency(standings))))
        for warning in filter(None, [*figures.forfeits(standings), standings.repetition_warning()]):
            warn(warning)

    play_and_show(settings, flags, show, causes.add)


def _best_sets(game: Game, games: int, seed: int) -> dict[str, str]:
    if not (factions := game.faction_setups()):
        raise InputError(f"--best compares factions, and {game.name} has none")
    with process_pool(usable_cores()) as pool, Progress("rounds of search", halving_rounds(factions)) as progress:
        return best_setups(game, factions, pool, games, seed, progress.update)


def _lines(summary: Mapping[str, Any], conditions: dict[str, str], leniency: dict[str, str]) -> list[str]:
    sides = summary["sides"]
    rows: list[list[object]] = [["#", "Side", "Score", *(f"v {place}" for place in range(1, len(sides) + 1))]]
    for place, (side, scores) in enumerate(zip(sides, summary["table"], strict=True), 1):
        label = side["name"] if side["name"].startswith(side["setup"]) else f"{side['name']} ({side['setup']})"
        cells = ["." if score is None else figures.percent(score) for score in scores]
        rows.append([place, label, figures.percent(side["score"], side["error"]), *cells])
    texts = {
        **conditions,
        "Games": f"{summary['games']:,}",
        "First player": figures.percent(summary["first_player"], summary["first_player_error"]),
        "Draws": figures.percent(summary["draws"]),
        "Plies": f"{summary['plies']:.0f} on average",
        "Endings": _shares(summary["endings"], ENDINGS_SHOWN),
        **leniency,
    }
    if not sides:
        return labelled(texts)
    return [*columns(rows, left=1), "", *(line for side in sides for line in _causes(side)), *labelled(texts)]


def _causes(side: Mapping[str, Any]) -> list[str]:
    def by_piece(key: str) -> str:
        return _shares({piece["name"]: piece[key] for piece in side["pieces"]}, PIECES_SHOWN)

    texts = {
        "wins by": _shares(side["wins"]),
        "loses by": _shares(side["losses"]),
        "winning moves": by_piece("winning_moves"),
        "captures": by_piece("captures"),
    }
    return [side["name"], *(f"  {line}" for line in labelled(texts)), ""]


def _shares(counts: Mapping[str, int], most: int | None = None) -> str:
    total = sum(counts.values())
    return (
        ", ".join(f"{name} {count / total:.0%}" for name, count in Counter(counts).most_common(most) if count) or "none"
    )
