"""JSON from outside, checked against the type that it should have."""

import json
from typing import Any, TypeVar

from tilefish.engine.errors import InputError
from tilefish.engine.files.reading import read_text

T = TypeVar("T")


def json_object(text: str | bytes) -> dict[str, Any] | None:
    """None unless the text is one. Python's own reader takes all that its writer wrote, lone surrogates included."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def conforming(value: object, kind: type[T]) -> T | None:
    """JSON's value as that type, which may be a dataclass, or None if it is not one."""
    import msgspec

    try:
        return msgspec.convert(value, kind)
    except (msgspec.ValidationError, UnicodeError):
        return None


def read_versioned(path: str, max_bytes: int, version: int, kind: type[T]) -> T | None:
    """What a file holds, or None if it is damaged. One of a later format is refused."""
    # Editors on Windows may leave these marks at either end.
    match stored := json_object(read_text(path, max_bytes).strip("\ufeff\x1a")):
        case {"version": int(found)} if found > version:
            raise InputError(f"{path} has format version {found}, but this Tilefish reads only {version}")
        case {"version": found} if found == version:
            return conforming(stored, kind)
    return None
