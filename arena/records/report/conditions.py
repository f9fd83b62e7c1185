"""A run's settings in words, without the folders of the machine that played it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tilefish.arena.books.generator import USUAL_PLIES
from tilefish.arena.engines.programs import shell_words

_ROOT = r"(?:~\w*|/(?!/)|[A-Za-z]:(?=\\|/(?!/))|\\\\)"  # a home folder, POSIX's root, a drive or a network share
_FOLDERS = re.compile(rf"(^|[\s=:,;'\"(]|^-\w){_ROOT}(?:[^/\\=:,;'\"]*[/\\])+")
_FOLDERS_IN_PROSE = re.compile(rf"(^|[\s=:,;'\"(]){_ROOT}(?:[^\s/\\=:,;'\"]*[/\\])+")

# Settings that do nothing without another.
_NEEDS = {
    "book-plies": "book",
    "win-plies": "win-score",
    "draw-plies": "draw-score",
    "draw-after": "draw-score",
}
_OF_GENERATED_OPENINGS = ("setup-mode", "random-plies", "level-openings")
_UNITS = {"timeout": " s", "win-score": " cp", "draw-score": " cp"}
_LABELS = {
    "games": "Games a pairing",
    "level-openings": "Balanced openings",
    "sprt": "SPRT bounds",
    "sprt-model": "SPRT model",
    "fen": "Start position",
}


def without_folders(text: str) -> str:
    """For an engine's last words, which may name its files."""
    return _FOLDERS_IN_PROSE.sub(r"\1…/", text)


def conditions_of(settings: Mapping[str, Any]) -> dict[str, str]:
    """From the settings as run.json has them. Whatever is set is told, so that a new setting cannot be forgotten."""
    if settings.get("random-plies", 0) is None and settings.get("setup-mode") != "engines":
        settings = {**settings, "random-plies": USUAL_PLIES}
    conditions = {}
    for key, value in settings.items():
        is_unused = key in _OF_GENERATED_OPENINGS and settings.get("book")
        if key != "engines" and _is_set(value) and _is_set(settings.get(_NEEDS.get(key, key))) and not is_unused:
            conditions[_LABELS.get(key, key.replace("-", " ").capitalize())] = _in_words(value) + _UNITS.get(key, "")
    return conditions | {f"Engine {engine['name']}": _engine_in_words(engine) for engine in settings["engines"]}


def _is_set(value: object) -> bool:
    return value is not None and value is not False and value != []


def _engine_in_words(engine: Mapping[str, Any]) -> str:
    words = [] if engine.get("cmd") or engine.get("bot") else ["Tilefish"]
    for key, value in engine.items():
        if key == "cmd" and isinstance(value, str):
            with suppress(ValueError):
                value = shell_words(value)
        if key != "name" and _is_set(value):
            words.append(f"{key}={_in_words(value, ' ')}")
    return ", ".join(words)


def _in_words(value: object, between: str = ", ") -> str:
    if isinstance(value, list):
        return between.join(map(_in_words, value))
    if isinstance(value, float):
        return f"{value:.12g}"
    return "yes" if value is True else _FOLDERS.sub(r"\1…/", str(value))
