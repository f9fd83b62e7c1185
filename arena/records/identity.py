"""What must stay the same for a run to be carried on: its settings, and the files that its games depend on."""

import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from sysconfig import get_path
from typing import Any

import tilefish.engine
from tilefish.arena.engines.players import Player
from tilefish.arena.pairing import EVENT_FORMATS
from tilefish.arena.settings import Settings
from tilefish.arena.statistics.spsa import Parameter
from tilefish.engine.errors import InputError

OWN_ENGINE = "Tilefish's own engine"
OWN_SUFFIXES = (".py", ".so", ".pyd", ".tfnet", ".toml")


def describe(settings: Settings) -> dict[str, Any]:
    """The settings under the names of their flags. A file's path is left out: what counts is what it holds."""
    sprt = settings.sprt
    return {
        "game": settings.game.name,
        "format": settings.format,
        "games": settings.games,
        "rounds": settings.rounds,
        "fen": settings.fen,
        "moves": " ".join(settings.moves) or None,
        "option": [_describe_parameter(parameter) for parameter in settings.tuned] or None,
        "roster": settings.game.rules_file is not None,
        "book": settings.book is not None,
        "book-plies": settings.book_plies,
        "setup-mode": settings.setup_mode,
        "random-plies": settings.random_plies,
        "level-openings": settings.level_openings,
        "seed": settings.seed,
        "timeout": settings.timeout,
        "sprt": sprt and [float(sprt.elo0), float(sprt.elo1)],
        "sprt-model": sprt and sprt.model,
        "alpha": sprt and sprt.alpha,
        "beta": sprt and sprt.beta,
        **{key.replace("_", "-"): value for key, value in settings.adjudication._asdict().items()},
        "engines": [_describe_player(player) for player in settings.players],
    }


def _describe_parameter(parameter: Parameter) -> str:
    name, start, least, most, step, is_whole = parameter
    return f"{name}={least:.15g}..{most:.15g}:{step:.15g} from {start:.15g}{'' if is_whole else ', with fractions'}"


def _describe_player(player: Player) -> dict[str, Any]:
    return {
        "cmd": player.cmd,
        **({"bot": ":".join(player.bot)} if player.bot else {}),
        "args": list(player.arguments),
        "dir": player.folder,
        "proto": player.protocol,
        **{f"option.{name}": value for name, value in player.options},
        **player.limits._asdict(),
        "tc": player.limits.tc and str(player.limits.tc),
        "time-margin": player.time_margin,
        "setup": player.setup,
        "restart": player.restart,
        "name": player.name,
    }


def differences(stored: dict[str, Any], wanted: dict[str, Any]) -> list[str]:
    """Each change in words. The number of rounds may change, and that of games unless earlier games depend on it."""
    is_length_fixed = wanted["format"] in EVENT_FORMATS or wanted["option"]
    found, free = [], ("engines", "rounds") if is_length_fixed else ("engines", "rounds", "games")
    for key, value in wanted.items():
        before = stored.get(key)
        if key not in free and before != value:
            found.append(f"{'the game' if key == 'game' else '--' + key} {_change(before, value)}")
    if len(stored["engines"]) != len(wanted["engines"]):
        return [*found, f"the number of engines {_change(len(stored['engines']), len(wanted['engines']))}"]
    for before, now in zip(stored["engines"], wanted["engines"], strict=True):
        changed = [key for key in before | now if not _is_same(key, before.get(key), now.get(key))]
        found += [f"{key} of engine {before['name']!r} {_change(before.get(key), now.get(key))}" for key in changed]
    return found


def _is_same(key: str, before: Any, now: Any) -> bool:
    if before == now or not (isinstance(before, str) and isinstance(now, str)):
        return bool(before == now)
    return _has_moved(before, now) if key == "dir" else key.startswith("option.") and os.path.expanduser(before) == now


def _has_moved(before: str, now: str) -> bool:
    """Whether the folder went with its project, or has a copy in this one. The digests vouch for what it holds."""
    if not os.path.isdir(before):
        return True
    if Path(now).drive != Path.cwd().drive:
        return False
    within_project = [part for part in Path(os.path.relpath(now)).parts if part != os.pardir]
    return not Path(before).is_relative_to(os.getcwd()) and before.endswith(os.sep.join(["", *within_project]))


def _change(before: Any, now: Any) -> str:
    words = {"None": "not set", "False": "not set", "True": "set"}
    return f"was {words.get(repr(before), repr(before))} and is now {words.get(repr(now), repr(now))}"


def digests(settings: Settings) -> dict[str, str]:
    """A digest of each file that the games depend on, under the words that a message would use for it."""
    found = {}
    for flag, path in (("book", settings.book), ("roster", settings.game.rules_file)):
        if path is not None and (digest := _digest(path)):
            found[f"the {flag}"] = digest
    for player in settings.players:
        try:
            program, *arguments = player.command()
        except InputError:  # on a cluster, only the workers need have it
            continue
        if OWN_ENGINE not in found and _is_own(player):
            found[OWN_ENGINE] = _own_digest()
        if player.cmd is not None and (digest := _digest(program)):
            found[_program_label(player)] = digest
        # A script, a network or a configuration may be named by any argument or option; logs are bound to change.
        values = [value for name, value in player.options if "log" not in name.lower()]
        for word in (*arguments, *(argument.partition("=")[2] for argument in arguments), *values):
            if not word.lower().endswith(".log") and (digest := _digest(os.path.join(player.folder or "", word))):
                found[f"the file {word!r} of engine {player.name!r}"] = digest
    return found


def owner(label: str, names: Iterable[str]) -> str | None:
    """Which of these players a label of `digests` speaks of."""
    return next((name for name in names if label.endswith(f" of engine {name!r}")), None)


def own_labels(settings: Settings) -> list[str]:
    """Those labels of `digests` whose files a new version of Tilefish replaces."""
    return [OWN_ENGINE, *(_program_label(player) for player in settings.players if _is_own(player))]


def _is_own(player: Player) -> bool:
    try:
        is_beside_us = os.path.dirname(player.command()[0]) in (os.path.dirname(sys.executable), get_path("scripts"))
    except InputError:
        return False
    return player.cmd is None or (is_beside_us and "tilefish" in player.cmd)


def _program_label(player: Player) -> str:
    return f"the program of engine {player.name!r}"


def _digest(path: str | Path) -> str | None:
    if not os.path.isfile(path) or not os.path.getsize(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _own_digest() -> str:
    paths = sorted(path for path in Path(tilefish.engine.__file__).parent.rglob("*") if path.suffix in OWN_SUFFIXES)
    return hashlib.sha256(repr([_digest(path) for path in paths]).encode()).hexdigest()
