"""The options that `match`, `tournament`, `balance`, `tune` and `stats` share."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from tilefish.arena.config import read_config
from tilefish.arena.flags import FLAGS, Flags, idle_flags
from tilefish.arena.settings import SETUP_MODES
from tilefish.arena.statistics.sprt import MODELS
from tilefish.cli import options
from tilefish.cli.options import F
from tilefish.cli.param_types import parsed_option
from tilefish.engine.errors import InputError


def flag(name: str, text: str, unit: str = "N") -> Callable[[F], F]:
    return parsed_option(f"--{name.replace('_', '-')}", FLAGS[name], text, unit)


def switch(name: str, text: str) -> Callable[[F], F]:
    return click.option(f"--{name.replace('_', '-')}", is_flag=True, help=text)


def choice(name: str, choices: Sequence[str], text: str) -> Callable[[F], F]:
    return flag(name, text, f"[{'|'.join(choices)}]")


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
    for key, text in read_config(path, flags).items():
        value = text.split() if isinstance(text, str) and flags[key].nargs > 1 else text
        try:
            flags[key].type_cast_value(ctx, value)
        except click.BadParameter as error:
            raise InputError(f"{path}: {key}: {error.message}") from None
        ctx.default_map[flags[key].name or key] = value
    ctx.meta["config"] = path


seed_option = flag("seed", "Varies the openings.")

sprt_options = together(
    flag("sprt", "Test H0 against H1.", "ELO0,ELO1"),
    choice("sprt_model", MODELS, "Its Elo."),
    flag("alpha", "The risk of a false H1.", "P"),
    flag("beta", "The risk of a false H0.", "P"),
)

play_options = together(
    flag("tc", "A clock.", "[MOVES/]SECONDS[+INC]"),
    flag("movetime", "The time for each move.", "MS"),
    flag("nodes", "The nodes for each move."),
    flag("depth", "The depth for each move."),
    flag("time_margin", "How far a time may be overrun.", "MS"),
    flag("timeout", "How long an engine may be silent where no clock runs.", "SECONDS"),
    seed_option,
    options.rules_file_option,
    flag("concurrency", "Games at once."),
    flag("out", "Keep the run there; the same command carries it on.", "DIR"),
    flag("scheduler", "Play on a Dask cluster.", "ADDRESS"),
    flag("log", "Add all that engines hear and say to a file.", "FILE"),
    switch("affinity", "Keep each game's engines to cores of their own."),
    options.position_options,
    options.json_option,
)

opening_options = together(
    flag("book", "Openings, as FEN, EPD or PGN.", "FILE"),
    flag("book_plies", "Where a PGN opening ends."),
    choice("setup_mode", SETUP_MODES, "Whose setups games start from, without a book."),
    flag("random_plies", "Random plies in an opening.  [default: 4; 0 after engines' setups]"),
)

adjudication_options = together(
    flag("win_score", "Adjudicate a win when both engines see this much.", "CP"),
    flag("win_plies", "...for so many plies running."),
    flag("draw_score", "Adjudicate a draw when both engines see no more than this.", "CP"),
    flag("draw_plies", "...for so many plies running,"),
    flag("draw_after", "...not counting the first so many."),
    flag("max_plies", "Adjudicate a draw after so many plies."),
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
    flag("games", "Games for each pairing.  [default: 20; with --sprt, no limit]"),
    play_options,
    switch("keep_going", "An engine that cannot be started again forfeits the rest of its games."),
    opening_options,
    sprt_options,
    adjudication_options,
)


def refuse_idle(flags: Flags) -> None:
    """Refuses a flag on the command line that would be ignored for want of another."""
    for name, needed in idle_flags(flags).items():
        options.refuse_given(f"goes with --{needed.replace('_', '-')}", name)
