"""TOML as people save it, for rosters and settings."""

import re
import tomllib
from typing import Any

from tilefish.engine.errors import InputError, quoted

# tomllib's time and memory grow with the square of a dotted key's parts.
_DEEP_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]*+')[ \t]*+){32}""")
# Text from a web page has no-break spaces for blanks. One within a string is the user's own.
_STRING_OR_BLANK = re.compile(
    r'"""(?:[^"\\]|\\.|""?(?!"))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'''(?:[^']|''?(?!'))*+'{0,5}|'[^'\n]*+'?"
    r"|#[^\n]*+|\xa0",
    re.DOTALL,
)


def parse_toml(text: str) -> dict[str, Any]:
    """Raises InputError, which quotes the line."""
    text = _STRING_OR_BLANK.sub(lambda found: " " if found[0] == "\xa0" else found[0], text.strip("\ufeff\x1a"))
    if deep_key := _DEEP_KEY.search(text):
        line = text.count("\n", 0, deep_key.start()) + 1
        raise InputError(f"line {line} is nested too deeply")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    except ValueError as error:
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        lines = text.split("\n")
        shown = f": {quoted(lines[int(place[1]) - 1].strip())}" if place else ""
        raise InputError(f"not valid TOML: {error}{shown}") from None
