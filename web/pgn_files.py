"""Games to and from PGN, and out of a run's folder."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from itertools import islice
from typing import TypeVar

from tilefish.arena.game_record import GameRecord
from tilefish.arena.pgn.reader import RESULTS, STANDARD_VARIANTS, parse_game, split_games
from tilefish.arena.pgn.writer import format_game
from tilefish.arena.records.folder import JOURNAL, read_run
from tilefish.arena.records.journal import read_journal
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.lines import numbered_lines
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game
from tilefish.engine.notation import PLAYERS
from tilefish.web.fields import MAX_PLIES, Answer, Fields
from tilefish.web.server_settings import ServerSettings

T = TypeVar("T")

MAX_PGN_BYTES = 64 << 20
MAX_GAMES = 10_000_000
PAGE = 50
KEPT_TAGS = ("Event", "Site", "Date", "Round", "Termination")


def write_pgn(board: Board, names: Sequence[str], result: str, kept: Mapping[str, str] | None = None) -> str:
    tags = {"Event": "Casual game", "Site": "?", "Date": time.strftime("%Y.%m.%d"), "Round": "-"}
    tags |= {"White": names[0], "Black": names[1], "Result": result}
    tags |= {name: value for name, value in (kept or {}).items() if name in KEPT_TAGS}
    return format_game(board, {name: printable(value) for name, value in tags.items()})


def export(request: Fields) -> Answer:
    if (result := request.text("result")) not in RESULTS.values():
        raise InputError(f"{quoted(result)} is not a result")
    return {"pgn": write_pgn(request.board(), request.texts("names", 2, 2), result, request.table("tags"))}


def read_pgn(settings: ServerSettings, path: str, shown: Game, start: int) -> Answer:
    """A page of the file's games. `shown` is the game on the user's screen."""
    games = split_games(numbered_lines(path, MAX_PGN_BYTES, MAX_PGN_BYTES))
    return _page(games, start, lambda entry: _from_pgn(settings, shown, *entry), "the file holds no games")


def read_run_games(request: Fields) -> Answer:
    settings = request.settings
    folder = settings.runs[request.number("run", 0, len(settings.runs) - 1)]
    game = settings.game(str(read_run(folder).settings.get("game")))

    def describe(record: GameRecord) -> Answer:
        try:
            _check_length(record.moves)
            board = Board(game, record.fen)
            board.extend(record.moves)
        except InputError as error:
            raise InputError(f"{folder}, game {record.number}: {error}") from None
        tags = {"Event": f"Game {record.number}", "Termination": record.reason or record.termination}
        return _entry(board, [record.white, record.black], record.result, tags)

    records = read_journal(os.path.join(folder, JOURNAL))
    return _page(records, request.number("start", 0, MAX_GAMES), describe, f"{folder} has no finished game yet")


def _page(entries: Iterable[T], start: int, describe: Callable[[T], Answer], if_none: str) -> Answer:
    """A game that cannot be replayed is listed with the reason, so that it does not hide the others."""

    def listed(entry: T) -> Answer:
        try:
            return describe(entry)
        except InputError as error:
            return {"error": str(error)}

    wanted = list(islice(entries, start, start + PAGE + 1))
    if not wanted:
        raise InputError(if_none)
    games = [describe(wanted[0])] if len(wanted) == 1 and not start else list(map(listed, wanted[:PAGE]))
    return {"games": games, "page": PAGE, "more": len(wanted) > PAGE}


def _from_pgn(settings: ServerSettings, shown: Game, first_line: int, text: str) -> Answer:
    record = parse_game(first_line, text)
    try:
        _check_length(record.moves)
        if record.variant in STANDARD_VARIANTS:
            standard = [game for game in settings.games.values() if game.standard_pgn]
            game = shown if not standard or _fits(shown, record.tags.get("fen")) else standard[0]
        else:
            game = settings.game(record.variant)
    except InputError as error:
        raise InputError(f"line {first_line}: {error}") from None
    board = record.replay(game, MAX_PLIES, lambda _: None)
    names = [record.tags.get(player.lower(), "").strip("?") or player for player in PLAYERS]
    tags = {name: record.tags[name.lower()] for name in KEPT_TAGS if name.lower() in record.tags}
    return _entry(board, names, record.result, tags)


def _fits(game: Game, fen: str | None) -> bool:
    """Whether a FEN is just as this game writes it, and so tells the game where no Variant tag does."""
    try:
        return fen is not None and Board(game, fen, warn=lambda _: None).fen() == fen
    except InputError:
        return False


def _check_length(moves: Sized) -> None:
    if len(moves) > MAX_PLIES:
        raise InputError(f"the game is longer than the limit of {MAX_PLIES:,} plies")


def _entry(board: Board, names: list[str], result: str, tags: dict[str, str]) -> Answer:
    game = board.game.name
    return {"game": game, "fen": board.root_fen, "moves": board.moves, "names": names, "result": result, "tags": tags}
