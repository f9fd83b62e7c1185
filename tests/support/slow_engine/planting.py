"""Loads a game's rules, right or with one fault planted in their source."""

import shlex
import sys
import tomllib
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parent
# Each game's modules, in the order in which they import each other.
MODULES = {
    "iro": ["game", "iro"],
    "linkit": ["game", "linkit"],
    "sitrang": ["game", "sitrang"],
    "gryphon": ["game", "betza", "chess", "gryphon"],
    "chess": ["game", "betza", "chess"],
}


class Fault(NamedTuple):
    """One wrong rule, planted by putting `new` in the place of `old`. It shows after `moves` from `fen`."""

    game: str
    name: str
    wrong_rule: str
    old: str
    new: str
    fen: str
    moves: str

    def __str__(self):
        return f"{self.game}-{self.name}"


@cache
def faults(game):
    """The game's faults, by name."""
    tables = tomllib.loads((FOLDER / "faults" / f"{game}.toml").read_text(encoding="utf-8"))
    return {name: Fault(game, name, **table) for name, table in tables.items()}


def all_faults():
    """The faults of every game."""
    return [fault for game in MODULES for fault in faults(game).values()]


@cache
def compiled(name, source):
    return compile(source, FOLDER / f"{name}.py", "exec")


def load(game, fault=None):
    """A function that starts a `Game` from a FEN, or from the start position."""
    sources = {name: (FOLDER / f"{name}.py").read_text(encoding="utf-8") for name in MODULES[game]}
    if fault:
        places = sum(source.count(fault.old) for source in sources.values())
        if places != 1:
            raise ValueError(f"{fault}: {fault.old!r} occurs {places} times, not once")
        sources = {name: source.replace(fault.old, fault.new) for name, source in sources.items()}
    modules = {}
    for name, source in sources.items():
        modules[name] = sys.modules[f"slow_engine.{name}"] = ModuleType(f"slow_engine.{name}")
        exec(compiled(name, source), vars(modules[name]))
    rules = modules[game]
    return lambda fen=None: modules["game"].Game(rules.Position(fen or rules.START))


def engine_words(game, fault=None):
    """The value of `--engine` that starts this engine."""
    command = [sys.executable, str(FOLDER), game, *([fault.name] if fault else [])]
    return "proto=ugi cmd=" + shlex.quote(shlex.join(command))
