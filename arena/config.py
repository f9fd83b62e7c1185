"""A run's settings from TOML. Keys are the flags' names, and values are what the flags would be given."""

import os
import shlex
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

from tilefish.arena.engines.players import Words, parse_player
from tilefish.engine.errors import InputError, quoted, suggestion
from tilefish.engine.files.reading import read_text
from tilefish.engine.files.toml import parse_toml

MAX_BYTES = 1 << 20
SPACED = ("setups", "moves")  # the items of other lists are typed with commas between them
LISTS = {"engine": "engine", "engines": "engine", "each": "each"}


def read_config(path: str, flags: Collection[str]) -> dict[str, str | list[str | Words]]:
    """Each flag's text, by its name without dashes in front; `engine` and `each` get lists of descriptions."""
    text = read_text(path, MAX_BYTES)
    try:
        settings: dict[str, str | list[str | Words]] = {}
        for written, value in parse_toml(text).items():
            key = written.strip().lower().replace("_", "-")
            key = LISTS.get(key, key)
            if key not in flags:
                raise InputError(f"unknown setting {quoted(written)}{suggestion(key, flags)}")
            if key in settings:
                raise InputError(f"{key} is set twice")
            if key in LISTS:
                settings[key] = [description_of(entry) for entry in (value if isinstance(value, list) else [value])]
                for description in settings[key]:
                    parse_player(description)
            else:
                settings[key] = flag_text(key, value)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return settings


def flag_text(key: str, value: Any) -> str:
    """A value as it would be typed."""
    return (" " if key in SPACED else ",").join(
        _text(key, item) for item in (value if isinstance(value, list | tuple) else [value])
    )


def description_of(entry: Any) -> str | Words:
    """An engine's words, from their text or from a table of them."""
    if not isinstance(entry, Mapping):
        return _text("engine", entry)
    words = []
    for key, value in entry.items():
        if key.lower() in ("option", "options") and isinstance(value, Mapping):
            words += [(f"option.{name}", _text(name, setting)) for name, setting in value.items()]
        elif key.lower() in ("cmd", "args") and isinstance(value, list | tuple):
            words.append((key, shlex.join(_text(key, item) for item in value)))  # these two are command lines
        else:
            words.append((key, _text(key, value)))
    return words


def _text(key: str, value: Any) -> str:
    value = os.fsdecode(value) if isinstance(value, os.PathLike) else value
    if not isinstance(value, str | Real) or "\0" in str(value):
        raise InputError(f"{quoted(key)} must be a number or text")
    return str(value).lower() if isinstance(value, bool) else str(value)
