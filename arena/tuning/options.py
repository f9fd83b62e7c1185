"""The options to tune: from `NAME=MIN..MAX`, the engine's description and what the engine offers."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tilefish.arena.engines.players import Player
from tilefish.arena.statistics.spsa import Parameter
from tilefish.engine.errors import InputError, check_range, quoted, suggestion
from tilefish.protocol.client.replies import OfferedOption

MAX_OPTIONS = 1000
LARGEST_VALUE = 10**15
STEPS_IN_RANGE = 10
LEAST_WHOLE_STEP = 0.5  # with less, both players would often get the same number

_NUMBER = r"\s*([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?)\s*"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?", re.ASCII)


class OptionRange(NamedTuple):
    """As it was typed."""

    name: str
    least: float
    most: float
    step: float | None
    is_whole: bool  # neither end has a decimal point or an exponent


def read_range(text: str) -> OptionRange:
    name, _, numbers = text.rpartition("=")
    name, found = re.sub(r"(?i)^option\.", "", name.strip()).strip("'\""), _RANGE.fullmatch(numbers)
    if not name or not found:
        raise InputError(f"{quoted(text)} is not NAME=MIN..MAX or NAME=MIN..MAX:STEP")
    least, most, step = float(found[1]), float(found[2]), None if found[3] is None else float(found[3])
    if not -LARGEST_VALUE <= least < most <= LARGEST_VALUE:
        raise InputError(f"in {quoted(text)}, MIN must be below MAX, and both within ±{LARGEST_VALUE:,}")
    if step is not None and not 0 < step <= most - least:
        raise InputError(f"in {quoted(text)}, STEP must be above 0 and no wider than the range")
    return OptionRange(name, least, most, step, (found[1].lstrip("+-") + found[2].lstrip("+-")).isdigit())


def parameters_of(
    ranges: Sequence[OptionRange], player: Player, offered: Mapping[str, OfferedOption]
) -> tuple[Parameter, ...]:
    """Each starts from the player's value, or else from the engine's default."""
    check_range("the number of options to tune", len(ranges), 1, MAX_OPTIONS)
    given, parameters = {name.lower(): value for name, value in player.options}, {}
    for wanted in ranges:
        key = wanted.name.lower()
        if key not in offered:
            near = suggestion(wanted.name, [option.name for option in offered.values()])
            raise InputError(f"engine {player.name!r} has no option {quoted(wanted.name)}{near}")
        if key in parameters:
            raise InputError(f"--option names {offered[key].name} twice")
        parameters[key] = _parameter(wanted, offered[key], given.get(key, offered[key].default))
    return tuple(parameters.values())


def as_setting(value: float) -> str:
    """Without an exponent, which not every engine reads."""
    return f"{value:.15f}".rstrip("0").rstrip(".") if "e" in str(value) else str(value)


def _parameter(wanted: OptionRange, option: OfferedOption, start_text: str) -> Parameter:
    name, (least, most), is_whole = option.name, wanted[1:3], wanted.is_whole or option.kind == "spin"
    if option.kind not in ("spin", "string"):
        raise InputError(f"{name} is a {option.kind} option; only numbers can be tuned")
    for end in (least, most):
        if demand := option.unmet_demand(f"{end:.15g}") or ("a whole number" if is_whole and end % 1 else ""):
            raise InputError(f"the engine takes {demand} for {name}, not {end:.15g}")
    try:
        start = float(start_text)
    except ValueError:
        start = math.nan
    if not least <= start <= most:
        raise InputError(
            f"{name} would start from {quoted(start_text)}, which is not in its range; "
            "set a value in --engine, by option.NAME=VALUE"
        )
    is_whole = is_whole and start.is_integer()
    step = max(wanted.step or (most - least) / STEPS_IN_RANGE, LEAST_WHOLE_STEP * is_whole)
    return Parameter(name, start, least, most, step, is_whole)
