"""Options whose values are checked with our own messages."""

from collections.abc import Callable
from typing import Any

import click

from tilefish.arena.flags import Flag, read_seconds, whole_number
from tilefish.cli.options import F
from tilefish.engine.errors import InputError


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


SECONDS = Parsed(read_seconds)


def whole(flag: str, least: int, most: int, text: str, default: int | None = None, unit: str = "N") -> Callable[[F], F]:
    """An option for a whole number. Its help leaves the range to the error."""
    return parsed_option(flag, Flag(whole_number(least, most), default), text, unit)


def parsed_option(name: str, flag: Flag, text: str, unit: str) -> Callable[[F], F]:
    """Its help gives the default."""
    shown = text if flag.default is None else f"{text}  [default: {flag.default}]"
    return click.option(name, type=Parsed(flag.read), default=flag.default, metavar=unit, help=shown)
