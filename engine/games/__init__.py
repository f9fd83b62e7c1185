"""The registry. A game's module is imported, and its tables are built, when it is first used."""

import os
from contextlib import suppress
from functools import cache
from importlib import import_module

from tilefish.engine.errors import InputError, OtherGamesRoster, quoted, suggestion
from tilefish.engine.files import StrPath
from tilefish.engine.game import Game

# A game's name, and its descriptor as FOLDER.CLASS; the class is in the folder's game.py.
REGISTRY = {
    "iro": "iro.Iro",
    "linkit": "linkit.LinkIt",
    "sitrang": "sitrang.Sitrang",
    "gryphon": "gryphon.Gryphon",
    "chess": "gryphon.Chess",
}
# Cute Chess has an unrelated variant called gryphon, so UCI_Variant needs another name for ours.
UCI_VARIANTS = {"gryphon": "gryphonchess"}
# The game that an engine plays until it is told another, by the greeting that it got.
DEFAULT_GAMES = {"ugi": "iro", "uci": "chess", "xboard": "chess"}
GAMES = tuple(REGISTRY)
# The rosters that go by a name: the game, and the file in its folder.
NAMED_ROSTERS = {"classic": ("gryphon", "roster.toml"), "even": ("gryphon", "even/roster.toml")}


def canonical_name(name: str) -> str:
    wanted = name.strip().lower()
    for known in GAMES:
        if wanted in (known, UCI_VARIANTS.get(known)):
            return known
    raise InputError(f"unknown game {quoted(name)} (the games are {', '.join(GAMES)}){suggestion(name, GAMES)}")


def find_game(name: str, rules_file: StrPath | None = None) -> Game:
    game = _load(canonical_name(name))
    return game if rules_file is None else under_roster(game, rules_file)


def under_roster(game: Game, roster: StrPath) -> Game:
    """The roster is a file, or else one of NAMED_ROSTERS."""
    name = os.fsdecode(roster).lower()
    if name not in NAMED_ROSTERS or os.path.isfile(roster):
        return game.with_rules_file(roster)
    if (named := named_rules(name)).name != game.name:
        raise OtherGamesRoster(f"{name} is a roster for {named.name}, not for {game.name}")
    return named


@cache
def named_rules(roster: str) -> Game:
    name, file = NAMED_ROSTERS[roster]
    return _load(name).with_rules_file(os.path.normpath(_load(name).data_file(file)))


def free_play_rules(game: Game) -> Game:
    """Those of a person's new game: the user's roster, or else the one that the game prefers for people."""
    return named_rules(game.free_play_roster) if game.free_play_roster and game.rules_file is None else game


def games_under(rules_file: StrPath) -> dict[str, Game]:
    """By name, the games that the file is for, with its rules."""
    games = {}
    for name in GAMES:
        with suppress(OtherGamesRoster):
            if _load(name).takes_rules_file:
                games[name] = find_game(name, rules_file)
    return games


@cache
def _load(name: str) -> Game:
    folder, descriptor = REGISTRY[name].split(".")
    game: Game = getattr(import_module(f"{__name__}.{folder}.game"), descriptor)()
    return game
