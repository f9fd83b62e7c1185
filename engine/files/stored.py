"""JSON that Tilefish has stored, in a format that it knows."""

import json
from typing import Any

from tilefish.engine.errors import InputError
from tilefish.engine.files.reading import read_text


def json_object(text: str | bytes) -> dict[str, Any] | None:
    """None unless the text is one."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def read_versioned(path: str, max_bytes: int, version: int) -> dict[str, Any] | None:
    """A file's JSON object, or None if it is damaged. One of a later format is refused."""
    # Editors on Windows may leave these marks at either end.
    match stored := json_object(read_text(path, max_bytes).strip("\ufeff\x1a")):
        case {"version": int(found)} if found > version:
            raise InputError(f"{path} has format version {found}, but this Tilefish reads only {version}")
        case {"version": found} if found == version:
            return stored
    return None
