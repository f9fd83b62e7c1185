"""Options whose values are checked with our own messages."""

import math
from collections.abc import Callable
from typing import Any

import click

from tilefish.arena.engines.move_limits import MAX_SECONDS
from tilefish.cli.options import F
from tilefish.engine.errors import InputError, quoted


class Parsed(click.ParamType):  # type: ignore[type-arg, unused-ignore]
    """Text that a function of ours reads."""

    name = "text"

    def __init__(self, parse: Callable[[str], Any]) -> None:
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Turns an InputError into a usage error that names the flag. A default that is not text passes as it is."""
        try:
            return self._parse(value) if isinstance(value, str) else value
        except InputError as error:
            self.fail(str(error), param, ctx)


def numbers(text: str, count: int) -> list[float]:
    """So many finite numbers, separated by commas."""
    try:
        found = [float(word) for word in text.strip("[]() ").split(",")]
    except ValueError:
        found = []
    if len(found) != count or not all(map(math.isfinite, found)):
        wanted = "a number" if count == 1 else f"{count} numbers separated by commas"
        raise InputError(f"{quoted(text)} is not {wanted}")
    return found


def _parse_seconds(text: str) -> float:
    if not 0 < (seconds := numbers(text, 1)[0]) <= MAX_SECONDS:
        raise InputError(f"must be above 0 and at most {MAX_SECONDS:,}")
    return seconds


NUMBER = Parsed(lambda text: numbers(text, 1)[0])
SECONDS = Parsed(_parse_seconds)


def whole(flag: str, least: int, most: int, text: str, default: int | None = None, unit: str = "N") -> Callable[[F], F]:
    """An option for a whole number. Its help gives the default, and leaves the range to the error."""

    def parse(word: str) -> int:
        try:
            if least <= int(word) <= most:
                return int(word)
        except ValueError:
            pass
        raise InputError(f"{quoted(word)} is not a whole number from {least:,} to {most:,}")

    shown = text if default is None else f"{text}  [default: {default}]"
    return click.option(flag, type=Parsed(parse), default=default, metavar=unit, help=shown)
