"""Lists the games of a PGN file or of a run's folder, and takes those that are wanted into the library."""

import os
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from tilefish.arena.game_record import GameRecord
from tilefish.arena.pgn.reader import RESULTS, split_games_or_faults
from tilefish.arena.pgn.writer import format_game
from tilefish.arena.records.journal import read_journal
from tilefish.arena.records.stored_run import JOURNAL, read_run
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.lines import numbered_lines
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game, Warn
from tilefish.web.fields import Answer, Fields
from tilefish.web.library.pgn import Loaded, casual_tags, from_pgn, from_record
from tilefish.web.server_settings import ServerSettings
from tilefish.web.storage import Unavailable

MAX_PGN_BYTES = 64 << 20
MAX_GAMES = 10_000_000
PAGE = 50
BATCH = 200  # games in one transaction
KEPT_TAGS = ("Event", "Site", "Date", "Round", "Termination")

Entry = Callable[[Warn], Loaded]  # a game that has been found, and is replayed only if it is wanted


def write_pgn(board: Board, names: Sequence[str], result: str, kept: Mapping[str, str] | None = None) -> str:
    tags = casual_tags(time.time()) | {"White": names[0], "Black": names[1], "Result": result}
    tags |= {name: value for name, value in (kept or {}).items() if name in KEPT_TAGS}
    return format_game(board, {name: printable(value) for name, value in tags.items()})


def export(request: Fields) -> Answer:
    if (result := request.text("result")) not in RESULTS.values():
        raise InputError(f"{quoted(result)} is not a result")
    return {"pgn": write_pgn(request.board(), request.texts("names", 2, 2), result, request.table("tags"))}


def read_pgn(settings: ServerSettings, path: str, shown: Game, start: int, take: str) -> Answer:
    """`shown` is the game on the user's screen."""

    def replay(found: tuple[int, str] | InputError, warn: Warn) -> Loaded:
        if isinstance(found, InputError):
            raise found
        return from_pgn(settings, shown, *found, warn)

    games = split_games_or_faults(numbered_lines(path, MAX_PGN_BYTES, MAX_PGN_BYTES))
    return _answer(settings, (partial(replay, game) for game in games), start, take, "the file holds no games")


def read_run_games(request: Fields) -> Answer:
    settings = request.settings
    folder = settings.runs[request.number("run", 0, len(settings.runs) - 1)]
    game = settings.game(str(read_run(folder).settings.get("game")))

    def replay(record: GameRecord, warn: Warn) -> Loaded:
        try:
            return from_record(settings, game.name, record)
        except InputError as error:
            raise InputError(f"the run {folder}, game {record.number}: {error}") from None

    entries = (partial(replay, record) for record in read_journal(os.path.join(folder, JOURNAL)))
    start, take = request.number("start", 0, MAX_GAMES), request.text("take") if "take" in request else ""
    return _answer(settings, entries, start, take, f"the run {folder} has no finished game yet")


def _answer(settings: ServerSettings, entries: Iterable[Entry], start: int, take: str, if_none: str) -> Answer:
    """Lists a page from `start` on; or `take`s that "one" game into the library, or "all"."""
    entries = islice(entries, start, None)
    if take == "all":
        return _take_all(settings, entries)
    wanted = list(islice(entries, 1 if take else PAGE + 1))
    if not wanted:
        raise InputError(if_none)
    if take:
        return _take_one(settings, wanted[0])
    games = [_describe(wanted[0])] if len(wanted) == 1 and not start else list(map(_listed, wanted[:PAGE]))
    return {"games": games, "page": PAGE, "more": len(wanted) > PAGE}


def _take_one(settings: ServerSettings, entry: Entry) -> Answer:
    """If the library has changed its copy, the file's game is added beside that."""
    warnings: list[str] = []
    saved = entry(warnings.append).saved
    if (settings.library.progress(saved.id) or (0, 0))[0]:
        saved.id = secrets.token_hex(6)
    settings.library.add([saved])
    return {"id": saved.id, "game": saved.game, "finished": saved.outcome is not None, "warnings": warnings}


def _take_all(settings: ServerSettings, entries: Iterator[Entry]) -> Answer:
    taken = refused = 0
    while batch := list(islice(entries, BATCH)):
        games = []
        for entry in batch:
            try:
                games.append(entry(lambda _: None).saved)
            except Unavailable:
                raise
            except InputError:
                refused += 1
        settings.library.add(games)
        taken += len(games)
    return {"taken": taken, "refused": refused}


def _listed(entry: Entry) -> Answer:
    """A game that cannot be replayed is listed with the reason, so that it does not hide the others."""
    try:
        return _describe(entry)
    except InputError as error:
        return {"error": str(error)}


def _describe(entry: Entry) -> Answer:
    saved, result, termination = entry(lambda _: None)
    tags = {name: saved.tags[name] for name in KEPT_TAGS if name in saved.tags}
    return {
        "game": saved.game,
        "fen": saved.fen,
        "moves": saved.tree.moves(saved.head),
        "names": saved.names,
        "result": result,
        "tags": tags | ({} if termination is None else {"Termination": termination}),
        "ending": saved.outcome.ending if saved.outcome else "",
    }
