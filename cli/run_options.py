"""The options that `match`, `tournament`, `balance` and `stats` share, and the settings that they make."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import click

from tilefish.arena.config import read_config
from tilefish.arena.engines.move_limits import MAX_SECONDS, MoveLimits, parse_clock
from tilefish.arena.engines.players import MAX_DEPTH, MAX_NODES, Player
from tilefish.arena.run import MAX_CONCURRENCY
from tilefish.arena.settings import SETUP_MODES, Adjudication, Settings
from tilefish.arena.statistics.sprt import MODELS, Sprt
from tilefish.cli import options
from tilefish.cli.options import F
from tilefish.cli.param_types import NUMBER, SECONDS, Parsed, numbers, whole
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game

DEFAULT_GAMES = 20
MAX_GAMES = 1_000_000_000
MAX_PLIES = 100_000
MAX_RANDOM_PLIES = 200
ADJUDICATION = Adjudication()

Flags = dict[str, Any]


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def _load_config(ctx: click.Context, _: click.Parameter, path: str | None) -> None:
    """The file's settings become the defaults, so that flags outrank them."""
    if path is None:
        return
    flags = {param.opts[0].lstrip("-"): param for param in ctx.command.params if param.opts[0] != "--config"}
    ctx.default_map = {}
    for key, value in read_config(path, flags).items():
        try:
            flags[key].type_cast_value(ctx, value)
        except click.BadParameter as error:
            raise InputError(f"{path}: {key}: {error.message}") from None
        ctx.default_map[flags[key].name or key] = value
    ctx.meta["config"] = path


seed_option = whole("--seed", -(2**63), 2**64, "Varies the openings.", 0)

sprt_options = together(
    click.option("--sprt", type=Parsed(lambda text: numbers(text, 2)), metavar="ELO0,ELO1", help="Test H0 against H1."),
    click.option(
        "--sprt-model", type=click.Choice(MODELS, False), default=MODELS[0], show_default=True, help="Its Elo."
    ),
    click.option("--alpha", type=NUMBER, default=0.05, metavar="P", show_default=True, help="The risk of a false H1."),
    click.option("--beta", type=NUMBER, default=0.05, metavar="P", show_default=True, help="The risk of a false H0."),
)

play_options = together(
    click.option("--tc", type=Parsed(parse_clock), metavar="[MOVES/]SECONDS[+INC]", help="A clock."),
    whole("--movetime", 1, 1000 * MAX_SECONDS, "The time for each move.", unit="MS"),
    whole("--nodes", 1, MAX_NODES, "The nodes for each move."),
    whole("--depth", 1, MAX_DEPTH, "The depth for each move."),
    whole("--time-margin", 0, 1000 * MAX_SECONDS, "How far a time may be overrun.", Settings.time_margin, "MS"),
    click.option(
        "--timeout",
        type=SECONDS,
        default=float(Settings.timeout),
        metavar="SECONDS",
        show_default=True,
        help="How long an engine may be silent where no clock runs.",
    ),
    seed_option,
    options.rules_file_option,
    whole("--concurrency", 1, MAX_CONCURRENCY, "Games at once."),
    click.option("--out", metavar="DIR", help="Keep the run there; the same command carries it on."),
    click.option("--scheduler", metavar="ADDRESS", help="Play on a Dask cluster."),
    click.option("--log", metavar="FILE", help="Add all that engines hear and say to a file."),
    options.json_option,
)

contest_options = together(
    click.option(
        "--engine",
        multiple=True,
        type=click.UNPROCESSED,
        metavar="SPEC",
        help="A player, such as 'name=new cmd=./new option.Hash=64'.",
    ),
    click.option("--each", multiple=True, type=click.UNPROCESSED, metavar="SPEC", help="Words for every player."),
    click.option(
        "--config", metavar="FILE", is_eager=True, expose_value=False, callback=_load_config, help="Settings in TOML."
    ),
    whole("--games", 1, MAX_GAMES, "Games for each pairing.  [default: 20; with --sprt, no limit]"),
    play_options,
    click.option("--book", metavar="FILE", help="Openings, as FEN, EPD or PGN."),
    whole("--book-plies", 0, MAX_PLIES, "Where a PGN opening ends.", Settings.book_plies),
    click.option(
        "--setup-mode",
        type=click.Choice(SETUP_MODES, False),
        default=SETUP_MODES[0],
        help="Whose setups games start from, without a book.",
    ),
    whole("--random-plies", 0, MAX_RANDOM_PLIES, "Random plies in an opening.  [default: 4; 0 after engines' setups]"),
    sprt_options,
    whole("--win-score", 1, 10**9, "Adjudicate a win when both engines see this much.", unit="CP"),
    whole("--win-plies", 2, MAX_PLIES, "...for so many plies running.", ADJUDICATION.win_plies),
    whole("--draw-score", 0, 10**9, "Adjudicate a draw when both engines see no more than this.", unit="CP"),
    whole("--draw-plies", 2, MAX_PLIES, "...for so many plies running,", ADJUDICATION.draw_plies),
    whole("--draw-after", 0, MAX_PLIES, "...not counting the first so many.", ADJUDICATION.draw_after),
    whole("--max-plies", 1, MAX_PLIES, "Adjudicate a draw after so many plies."),
)


def refuse_without(flags: Flags, needed: str, *dependents: str) -> None:
    if flags[needed] is None:
        options.refuse_given(f"goes with --{needed.replace('_', '-')}", *dependents)


def make_sprt(flags: Flags) -> Sprt | None:
    refuse_without(flags, "sprt", "sprt_model", "alpha", "beta")
    if flags["sprt"] is None:
        return None
    elo0, elo1 = flags["sprt"]
    return Sprt(elo0, elo1, flags["sprt_model"], flags["alpha"], flags["beta"])


def play_settings(game: Game, players: Sequence[Player], flags: Flags) -> Settings:
    """From `play_options`, `--games` and `--random-plies`."""
    return Settings(
        game,
        tuple(players),
        limits=MoveLimits(*(flags[name] for name in MoveLimits._fields)),
        **{name: flags[name] for name in ("games", "time_margin", "timeout", "seed", "random_plies")},
    )


def contest_settings(game: Game, players: Sequence[Player], flags: Flags) -> Settings:
    """From `contest_options`."""
    refuse_without(flags, "book", "book_plies")
    refuse_without(flags, "win_score", "win_plies")
    refuse_without(flags, "draw_score", "draw_plies", "draw_after")
    sprt = make_sprt(flags)
    return replace(
        play_settings(game, players, flags),
        games=flags["games"] or (None if sprt else DEFAULT_GAMES),
        sprt=sprt,
        adjudication=Adjudication(*(flags[name] for name in Adjudication._fields)),
        **{name: flags[name] for name in ("book", "book_plies", "setup_mode")},
    )
