"""Matches and tournaments from a program."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypedDict, Unpack

import msgspec

from tilefish.arena.api.results import Results
from tilefish.arena.config import description_of, flag_text, read_config
from tilefish.arena.flags import FLAGS, Flags, Specs, idle_flags, make_run, match_settings, tournament_settings
from tilefish.arena.game_record import GameRecord
from tilefish.arena.records.played_games import PlayedGame, from_record
from tilefish.arena.settings import Settings
from tilefish.engine.arguments import check_path, check_type, wrong_type
from tilefish.engine.board import resolve_game
from tilefish.engine.errors import InputError, suggestion
from tilefish.engine.files import StrPath
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import canonical_name

Engine = str | Mapping[str, Any]
OnGame = Callable[[PlayedGame], object]
FORFEITS_SHOWN = 3  # of each kind


class MatchFlags(TypedDict, total=False):
    """The flags of `tilefish match`. None stands for the default."""

    each: Engine | Sequence[Engine] | None
    config: StrPath | None
    roster: StrPath | None
    games: int | None
    tc: str | float | None
    movetime: int | None
    nodes: int | None
    depth: int | None
    time_margin: int | None
    timeout: float | None
    seed: int | None
    concurrency: int | None
    out: StrPath | None
    scheduler: str | None
    log: StrPath | None
    keep_going: bool | None
    affinity: bool | None
    fen: str | None
    setups: Sequence[str] | None
    moves: Sequence[str] | None
    book: StrPath | None
    book_plies: int | None
    setup_mode: str | None
    random_plies: int | None
    sprt: tuple[float, float] | str | None
    sprt_model: str | None
    alpha: float | None
    beta: float | None
    win_score: int | None
    win_plies: int | None
    draw_score: int | None
    draw_plies: int | None
    draw_after: int | None
    max_plies: int | None


class TournamentFlags(MatchFlags, total=False):
    """The flags of `tilefish tournament`."""

    format: str | None
    rounds: int | None
    amend: bool | None


def match(
    game: str, engines: Iterable[Engine] = (), *, on_game: OnGame | None = None, **flags: Unpack[MatchFlags]
) -> Results:
    """Plays as `tilefish match` does, with its flags as keywords. `on_game` hears of each game as it ends.

    An engine is its words, as for `--engine`, or a dict of them. What the command would warn of is a Python warning.

    >>> match("iro", ["name=new nodes=500", {"name": "old", "nodes": 50}], games=2).games
    2
    """
    return _play(match_settings, MatchFlags, game, engines, on_game, dict(flags))


def tournament(
    game: str, engines: Iterable[Engine] = (), *, on_game: OnGame | None = None, **flags: Unpack[TournamentFlags]
) -> Results:
    """Plays as `tilefish tournament` does. The arguments are those of `match`.

    >>> found = tournament("linkit", ["depth=1", "depth=2", "depth=3"], games=2, format="gauntlet")
    >>> [player.wins + player.losses for player in found.players]
    [4, 2, 2]
    """
    return _play(tournament_settings, TournamentFlags, game, engines, on_game, dict(flags))


def _play(
    make_settings: Callable[[Game, Specs, Specs, Flags, Warn], Settings],
    keywords: type,
    name: str,
    engines: Iterable[Engine],
    on_game: OnGame | None,
    given: Flags,
) -> Results:
    if on_game is not None and not callable(on_game):
        raise wrong_type("on_game", on_game, "a function")
    if isinstance(engines, str | Mapping) or not isinstance(engines, Iterable):
        raise wrong_type("engines", engines, "a list of engines")
    texts = _texts(canonical_name(check_type("game", name, str)), list(keywords.__annotations__), list(engines), given)
    flags = {key: read_flag(key, texts[key]) if key in texts else flag.default for key, flag in FLAGS.items()}
    for key, needed in idle_flags(flags).items():
        if given.get(key) is not None and given[key] is not False:
            raise InputError(f"{key} goes with {needed}")
    settings = make_settings(resolve_game(name, texts.get("roster")), texts["engine"], texts["each"], flags, warn)
    run, forfeits = make_run(settings, flags, warn), Counter[str]()

    def hear(record: GameRecord) -> None:
        forfeits[record.termination] += record.is_forfeit
        if record.is_forfeit and forfeits[record.termination] <= FORFEITS_SHOWN:
            warn(f"game {record.number}, {record.white} against {record.black}: {record.reason}")
        if on_game:
            on_game(from_record(settings.game, record))

    standings = run.play(hear)
    for warning in standings.warnings():
        warn(warning)
    return msgspec.convert(standings.as_json(), Results)


def _texts(game: str, keywords: list[str], engines: list[Engine], given: Flags) -> Flags:
    """What the command line would have had. Keywords outrank the `config` file."""
    texts: Flags = {"engine": [], "each": []}
    if given.get("config") is not None:
        path = os.fspath(check_path("config", given["config"]))
        names = [key.replace("_", "-") for key in ("game", "engine", "json", *keywords) if key != "config"]
        texts |= {key.replace("-", "_"): text for key, text in read_config(path, names).items()}
        if canonical_name(texts.get("game", game)) != game:
            raise InputError(f"{path} is for {texts['game']}, not {game}")
    for key, value in given.items():
        if key not in keywords:
            raise TypeError(f"unknown keyword {key!r}{suggestion(key, keywords)}")
        if key == "each" and value is not None:
            texts[key] = [description_of(each) for each in ([value] if isinstance(value, str | Mapping) else value)]
        elif value is not None:
            texts[key] = flag_text(key, value)
    return texts | ({"engine": list(map(description_of, engines))} if engines else {})


def read_flag(key: str, text: str) -> Any:
    try:
        return FLAGS[key].read(text)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
