"""The flags of a run, which the command line and the Python API share: how each is read, and the settings they make."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tilefish.arena.engines.move_limits import MAX_SECONDS, MoveLimits, parse_clock
from tilefish.arena.engines.players import MAX_DEPTH, MAX_NODES, Player, Words, parse_player
from tilefish.arena.pairing.swiss import MAX_ROUNDS
from tilefish.arena.run import MAX_CONCURRENCY, Run
from tilefish.arena.settings import FORMATS, SETUP_MODES, Adjudication, Settings
from tilefish.arena.statistics.sprt import MODELS, Sprt
from tilefish.engine.board import Board
from tilefish.engine.epd import given_position
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game, Warn
from tilefish.engine.search.manager import ALGORITHMS

DEFAULT_GAMES = 20
MAX_GAMES = 1_000_000_000
MAX_PLIES = 100_000
MAX_RANDOM_PLIES = 200
DEMO_MILLISECONDS = 28_000

Flags = dict[str, Any]
Specs = Sequence[str | Words]


class Flag(NamedTuple):
    """`read` takes the text that was typed, and raises InputError."""

    read: Callable[[str], Any]
    default: Any = None
    goes_with: str | None = None  # the flag without which this one would be ignored


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(word: str) -> int:
        try:
            if least <= int(word) <= most:
                return int(word)
        except ValueError:
            pass
        raise InputError(f"{quoted(word)} is not a whole number from {least:,} to {most:,}")

    return read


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


def read_seconds(text: str) -> float:
    if not 0 < (seconds := _number(text)) <= MAX_SECONDS:
        raise InputError(f"must be above 0 and at most {MAX_SECONDS:,}")
    return seconds


def _number(text: str) -> float:
    return numbers(text, 1)[0]


def _switch(word: str) -> bool:
    return bool(_choice(("false", "true")).read(word) == "true")


def _two_setups(text: str) -> tuple[str, str]:
    match text.split():
        case [white, black]:
            return white, black
    raise InputError(f"{quoted(text)} is not two setups, White's and Black's")


def _choice(choices: Sequence[str], goes_with: str | None = None) -> Flag:
    def read(word: str) -> str:
        if word.lower() not in choices:
            raise InputError(f"{quoted(word)} is not one of {', '.join(map(repr, choices))}")
        return word.lower()

    return Flag(read, choices[0], goes_with)


_USUAL = Adjudication()
_PATH = Flag(os.path.expanduser)
FLAGS = {
    "format": _choice(FORMATS),
    "rounds": Flag(whole_number(1, MAX_ROUNDS)),
    "games": Flag(whole_number(1, MAX_GAMES)),
    "tc": Flag(parse_clock),
    "movetime": Flag(whole_number(1, 1000 * MAX_SECONDS)),
    "nodes": Flag(whole_number(1, MAX_NODES)),
    "depth": Flag(whole_number(1, MAX_DEPTH)),
    "time_margin": Flag(whole_number(0, 1000 * MAX_SECONDS), Settings.time_margin),
    "timeout": Flag(read_seconds, float(Settings.timeout)),
    "seed": Flag(whole_number(-(2**63), 2**64), 0),
    "concurrency": Flag(whole_number(1, MAX_CONCURRENCY)),
    "out": _PATH,
    "scheduler": Flag(str),
    "log": _PATH,
    "keep_going": Flag(_switch, False),
    "amend": Flag(_switch, False, "out"),
    "affinity": Flag(_switch, False),
    "fen": Flag(str),
    "setups": Flag(_two_setups),
    "moves": Flag(str, ""),
    "book": _PATH,
    "book_plies": Flag(whole_number(0, MAX_PLIES), Settings.book_plies, "book"),
    "setup_mode": _choice(SETUP_MODES),
    "random_plies": Flag(whole_number(0, MAX_RANDOM_PLIES)),
    "sprt": Flag(lambda text: numbers(text, 2)),
    "sprt_model": _choice(MODELS, "sprt"),
    "alpha": Flag(_number, 0.05, "sprt"),
    "beta": Flag(_number, 0.05, "sprt"),
    "win_score": Flag(whole_number(1, 10**9)),
    "win_plies": Flag(whole_number(2, MAX_PLIES), _USUAL.win_plies, "win_score"),
    "draw_score": Flag(whole_number(0, 10**9)),
    "draw_plies": Flag(whole_number(2, MAX_PLIES), _USUAL.draw_plies, "draw_score"),
    "draw_after": Flag(whole_number(0, MAX_PLIES), _USUAL.draw_after, "draw_score"),
    "max_plies": Flag(whole_number(1, MAX_PLIES)),
}


def idle_flags(flags: Flags) -> dict[str, str]:
    """Those that would be ignored, each with the flag that it goes with."""
    return {
        name: needed for name in FLAGS if name in flags and (needed := FLAGS[name].goes_with) and flags[needed] is None
    }


def make_sprt(flags: Flags) -> Sprt | None:
    if flags["sprt"] is None:
        return None
    elo0, elo1 = flags["sprt"]
    return Sprt(elo0, elo1, flags["sprt_model"], flags["alpha"], flags["beta"])


def play_settings(game: Game, players: Sequence[Player], flags: Flags, warn: Warn) -> Settings:
    """From the flags that `balance` has too."""
    start = start_board(game, flags, warn)
    return Settings(
        game,
        tuple(players),
        limits=MoveLimits(*(flags[name] for name in MoveLimits._fields)),
        **{name: flags[name] for name in ("games", "time_margin", "timeout", "seed", "random_plies")},
        fen=start.root_fen if start else None,
        moves=tuple(start.moves) if start else (),
    )


def start_board(game: Game, flags: Flags, warn: Warn) -> Board | None:
    """The position that openings start from, if one is given."""
    fen, setups, moves = flags["fen"], flags["setups"], flags["moves"]
    return given_position(game, fen, setups, moves, warn) if fen is not None or setups or moves.split() else None


def match_settings(game: Game, engines: Specs, each: Specs, flags: Flags, warn: Warn) -> Settings:
    """With no engine named, alpha-beta plays MCTS; one alone plays Tilefish."""
    if len(engines) > 2:
        raise InputError(f"a match has two engines, not {len(engines)}; use 'tilefish tournament'")
    specs = [*engines, ""][:2] if engines else [f"name={name} option.Search={name}" for name in ALGORITHMS]
    settings = contest_settings(game, [parse_player(spec, each) for spec in specs], flags, warn)
    if engines or any(settings.limits) or any(settings.players[0].limits):
        return settings
    return replace(
        settings, limits=MoveLimits(movetime=max(DEMO_MILLISECONDS // (DEFAULT_GAMES * game.usual_plies), 1))
    )


def tournament_settings(game: Game, engines: Specs, each: Specs, flags: Flags, warn: Warn) -> Settings:
    if len(engines) < 2:
        raise InputError("a tournament needs --engine at least twice")
    settings = contest_settings(game, [parse_player(spec, each) for spec in engines], flags, warn)
    return replace(settings, format=flags["format"], rounds=flags["rounds"])


def make_run(settings: Settings, flags: Flags, warn: Warn) -> Run:
    return Run(settings, warn=warn, **run_arguments(flags))


def run_arguments(flags: Flags) -> Flags:
    """The flags that decide no game."""
    names = ("concurrency", "out", "scheduler", "log", "affinity", "amend")
    return {name: flags[name] for name in names if name in flags}


def contest_settings(game: Game, players: Sequence[Player], flags: Flags, warn: Warn) -> Settings:
    sprt = make_sprt(flags)
    return replace(
        play_settings(game, players, flags, warn),
        games=flags["games"] or (None if sprt else DEFAULT_GAMES),
        sprt=sprt,
        adjudication=Adjudication(*(flags[name] for name in Adjudication._fields)),
        **{name: flags[name] for name in ("book", "book_plies", "setup_mode", "keep_going")},
    )
