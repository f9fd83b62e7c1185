"""Gives an engine its options and its game, or finds that it would play something else."""

import os
import re
from collections.abc import Iterable

from tilefish.arena.engines.players import Player
from tilefish.engine.errors import quoted
from tilefish.engine.game import Game
from tilefish.engine.games import GAMES, UCI_VARIANTS
from tilefish.protocol.client.session import GAME_OPTIONS, Client, EngineError

CHESS_NAMES = ("chess", "standard", "normal", "orthodox")
# Engines for many variants list these beside those that a user has defined, which may have any name.
OTHER_VARIANTS = frozenset(
    (
        *("3check", "threecheck", "5check", "antichess", "atomic", "bughouse", "capablanca", "crazyhouse", "giveaway"),
        *("horde", "kingofthehill", "losers", "makruk", "racingkings", "shatranj", "shogi", "suicide", "xiangqi"),
    )
)
_CHESS960 = re.compile(r"960$|fischerr?andom|^(uci)?d?frc$")
_OFF = ("false", "off", "no", "0", "")


class CannotPlay(EngineError):
    """The engine works, but would not play this game."""


def set_up(engine: Client, player: Player, game: Game, timeout: float) -> None:
    """For an engine that has greeted. The game comes first, unless another option may have to define it."""
    _refuse_chess960(player.options)
    options = player.options
    if not _lists(engine, player, game):
        options = learn_variants(engine, player, timeout)
    check_game(engine, player, game)
    if not player.sets(*GAME_OPTIONS):
        engine.choose_game(game.name)
    if game.rules_file is not None and "roster" in engine.options and not player.sets("roster"):
        engine.set_option("Roster", os.path.abspath(game.rules_file))
    for name, value in options:
        engine.set_option(name, value)


def learn_variants(engine: Client, player: Player, timeout: float) -> tuple[tuple[str, str], ...]:
    """Sets the options that may add games, as Fairy-Stockfish's VariantPath does, and returns the others."""
    others = [(name, value) for name, value in player.options if name.lower() not in GAME_OPTIONS]
    for name, value in others:
        engine.set_option(name, value)
    if others:
        engine.greet(timeout)
    return tuple(option for option in player.options if option not in others)


def check_game(engine: Client, player: Player, game: Game) -> None:
    """Raises `CannotPlay` unless the engine, with the player's options, would play the game. Nothing is sent."""
    _refuse_chess960(player.options)
    chosen = [(name, value) for name, value in player.options if _is_game_option(name)]
    for name, value in chosen:
        if _is_another_game(value, game, _choices(engine, name)):
            raise CannotPlay(f"has {name} set to {quoted(value)}, but the game is {game.name}")
    offered = [key for key in GAME_OPTIONS if key in engine.options]
    if not _lists(engine, player, game):
        raise CannotPlay(f"does not play {game.name}: its games are {quoted(' '.join(_choices(engine, offered[0])))}")
    is_told = chosen or any(_plain(value) in _names(game.name) for _, value in player.options)
    if engine.protocol == "uci" and game.name != "chess" and not offered and not is_told:
        raise CannotPlay(f"does not play {game.name}: a UCI engine that offers no UCI_Variant plays only chess")


def _lists(engine: Client, player: Player, game: Game) -> bool:
    """Whether the engine lists the game, under the user's name for it if there is one, or has no list."""
    if chosen := [(name, value) for name, value in player.options if name.lower() in GAME_OPTIONS]:
        for name, value in chosen:
            listed = set(map(_plain, _choices(engine, name)))
            if listed and not listed & (_names(game.name) if _plain(value) in _names(game.name) else {_plain(value)}):
                return False
        return True
    return engine.game_setting(game.name) is not None or not any(key in engine.options for key in GAME_OPTIONS)


def _is_another_game(value: str, game: Game, choices: list[str]) -> bool:
    plain, names, listed = _plain(value), _names(game.name), set(map(_plain, choices))
    if plain in names:
        return False
    if plain in OTHER_VARIANTS or any(plain in _names(other) for other in GAMES):
        return True
    is_kin = game.name != "chess" and game.name in plain  # a second definition of it, such as gryphon2
    return plain in listed and bool(names & listed) and not is_kin


def _refuse_chess960(options: Iterable[tuple[str, str]]) -> None:
    for name, value in options:
        is_switched_on = _CHESS960.search(_plain(name)) and _plain(value) not in _OFF
        if is_switched_on or (_is_game_option(name) and _CHESS960.search(_plain(value))):
            raise CannotPlay(f"has {name} set to {quoted(value)}, but Chess960 is not played")


def _is_game_option(name: str) -> bool:
    return _plain(name) in ("game", "variant", "ucivariant", "ugivariant")


def _choices(engine: Client, name: str) -> list[str]:
    option = engine.options.get(name.lower())
    return option.choices if option else []


def _names(game: str) -> set[str]:
    return set(CHESS_NAMES) if game == "chess" else {game, UCI_VARIANTS.get(game, game)}


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())
