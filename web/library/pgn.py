"""The library's games to and from PGN, and out of a run's journal."""

import re
import time
from collections.abc import Sized
from contextlib import suppress
from copy import deepcopy
from hashlib import sha256
from typing import NamedTuple

from tilefish.arena.analysis.findings import mark
from tilefish.arena.game_record import GameRecord
from tilefish.arena.pgn.reader import STANDARD_VARIANTS, PgnGame, parse_game
from tilefish.arena.pgn.terminations import TERMINATION_TAGS
from tilefish.arena.pgn.tree import MoveTree
from tilefish.arena.pgn.variations import read_tree, write_tree
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import GAMES, find_game
from tilefish.engine.notation import PLAYERS
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.web.levels import EASY_LEVEL
from tilefish.web.library.changes import MOVE_GLYPHS
from tilefish.web.library.saved_game import (
    MAX_CLOCK_SECONDS,
    MAX_NODES,
    MAX_PLIES,
    WINS,
    ClockSetting,
    Outcome,
    Participant,
    SavedGame,
    new_game,
)
from tilefish.web.server_settings import ServerSettings

USUAL_TAGS = ("Event", "Site", "Date", "Round", "TimeControl")
UNKNOWN_TAGS = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}  # what a loaded game does not say
# These are written afresh from the game, and so never outlive what they describe.
DERIVED_TAGS = {"result", "variant", "fen", "setup", "plycount", "termination", "terminationdetails", "rulesfile"}
DERIVED_TAGS |= {f"{player.lower()}{part}" for player in PLAYERS for part in ("", "type", "level")}
_TIME_CONTROL = re.compile(r"(\d{1,5}(?:\.\d{1,3})?)(?:\+(\d{1,4}(?:\.\d{1,3})?))?", re.ASCII)
_WINNER = re.compile(r"\A(?:white wins|black wins|drawn):? ", re.IGNORECASE)


class Loaded(NamedTuple):
    """A game that is ready for the library, and how its file says that it ended."""

    saved: SavedGame
    result: str
    termination: str | None


def casual_tags(when: float) -> dict[str, str]:
    return {"Event": "Casual game", "Site": "?", "Date": time.strftime("%Y.%m.%d", time.localtime(when)), "Round": "-"}


def identity_of(text: str) -> str:
    """The same game, loaded twice, is one game of the library."""
    return sha256(text.encode(errors="replace")).hexdigest()[:12]


def to_pgn(settings: ServerSettings, saved: SavedGame) -> str:
    tags = UNKNOWN_TAGS | (saved.tags or casual_tags(saved.created)) | dict(zip(PLAYERS, saved.names, strict=True))
    tags["Result"] = saved.outcome.result if saved.outcome else "*"
    if saved.outcome:
        tags |= {"Termination": saved.outcome.termination}
        tags |= {"TerminationDetails": saved.outcome.ending} if saved.outcome.ending else {}
    for colour, player in zip(PLAYERS, saved.players, strict=True):
        tags |= {f"{colour}Type": "program"} if player.engine else {}
        tags |= {f"{colour}Level": str(player.level)} if player.level is not None else {}
    tags |= {"TimeControl": f"{saved.clock.seconds:g}+{saved.clock.increment:g}"} if saved.clock else {}
    tags |= {"RulesFile": saved.rules} if saved.rules else {}
    game = find_game(saved.game)
    with suppress(InputError):  # a game whose roster is lost can still be exported
        game = settings.rules_of(saved)
    return write_tree(game, saved.fen, tags, _with_review(saved), saved.head)


def _with_review(saved: SavedGame) -> MoveTree:
    """The user's own mark outranks the review's, and a game that was exported before is not told twice."""
    tree = deepcopy(saved.tree) if saved.reviewed else saved.tree
    for index, reviewed in saved.reviewed.items():
        if mistake := reviewed.mistake:
            node, own = tree[index], saved.tree[index]
            mark(node, mistake.kind, mistake.loss, tree[mistake.better].text)
            if any(glyph in MOVE_GLYPHS for glyph in own.glyphs):
                node.glyphs = own.glyphs
            if node.comment.removeprefix(own.comment).strip() in own.comment:
                node.comment = own.comment
    return tree


def from_pgn(settings: ServerSettings, shown: Game, first_line: int, text: str, warn: Warn) -> Loaded:
    """`shown` is the game on the user's screen. Nothing moves in the game until a person does."""
    record = parse_game(first_line, text)
    try:
        _check_length(record.moves)
        name = _game_of(settings, shown, record).name
    except InputError as error:
        raise InputError(f"line {first_line}: {error}") from None
    rules = record.tags.get("rulesfile", "")
    if not settings.rules_files.has(rules):
        named = record.named_rules(name)
        rules = settings.rules_files.keep_built_in(named) if named else settings.rules_files.keep(name)
    board = record.replay(settings.rules_files.game(name, rules), 0, warn)
    saved = new_game(identity_of(f"{rules} {' '.join(text.split())}"), board, rules, [])
    tags, saved.tree, saved.head = read_tree(board, first_line, text, warn)
    if len(saved.tree.nodes) > MAX_NODES:
        raise InputError(f"line {first_line}: the game's variations have more than the limit of {MAX_NODES:,} plies")
    usual = {tag.lower(): tag for tag in USUAL_TAGS}
    saved.tags = {
        usual.get(tag.lower(), tag): printable(value) for tag, value in tags.items() if tag.lower() not in DERIVED_TAGS
    }
    _finish(saved, board, record.result, record.tags.get("termination", ""), record.tags.get("terminationdetails"))
    if saved.outcome and record.result not in ("*", saved.outcome.result):
        warn(f"the file gives the result as {record.result}, but on the board it is {saved.outcome.result}")
    _seat(saved, record.tags, settings.engines_for(name))
    return Loaded(saved, record.result, record.tags.get("termination"))


def from_record(settings: ServerSettings, name: str, record: GameRecord) -> Loaded:
    _check_length(record.moves)
    rules = settings.rules_files.keep(name)
    board = Board(settings.rules_files.game(name, rules), record.fen)
    board.extend(record.moves)
    players = [Participant(name=printable(player)) for player in (record.white, record.black)]
    saved = new_game(identity_of(f"{rules} {record.to_line()}"), board, rules, players)
    saved.study, saved.tags = True, {"Event": f"Game {record.number}"}
    _finish(saved, board, record.result, TERMINATION_TAGS.get(record.termination, ""), record.reason or None)
    return Loaded(saved, record.result, record.reason or record.termination)


def stated_verdict(result: str, termination: str, details: str | None = None) -> Outcome:
    """PGN's "normal" is no reason, and a reason does not repeat who won."""
    is_silent = termination.lower() in ("", "?", "normal", "unterminated")
    ending = details or ("" if is_silent else termination)
    return Outcome(result, printable(_WINNER.sub("", ending)), "normal" if is_silent else printable(termination))


def _finish(saved: SavedGame, board: Board, result: str, termination: str, details: str | None) -> None:
    """People may play on, and lose, in a position that our rules call drawn."""
    if result not in ("*", board.result()) and board.result() not in WINS:
        saved.verdicts[saved.head] = stated_verdict(result, termination, details)
    saved.turn, saved.outcome = board.position.side, saved.outcome_at(board, saved.head)


def _seat(saved: SavedGame, tags: dict[str, str], engines: list[str]) -> None:
    """An unfinished game against one of the server's engines can go on. Any other is a study."""
    names = [printable(tags.get(player.lower(), "").strip("?")) for player in PLAYERS]
    saved.players = [Participant(name=name) for name in names]
    saved.study = bool(saved.outcome) or sum(name in engines for name in names) != 1
    if saved.study:
        return
    side = int(names[1] in engines)
    level = tags.get(f"{PLAYERS[side].lower()}level", "")
    levels = {str(level): level for level in range(FULL_SKILL + 1)}
    saved.players[side], saved.paused = Participant(names[side], levels.get(level, EASY_LEVEL)), True
    if (found := _TIME_CONTROL.fullmatch(tags.get("timecontrol", ""))) and 1 <= float(found[1]) <= MAX_CLOCK_SECONDS:
        saved.clock = ClockSetting(float(found[1]), float(found[2] or 0))


def _game_of(settings: ServerSettings, shown: Game, record: PgnGame) -> Game:
    if record.variant in STANDARD_VARIANTS:
        standard = [game for game in settings.games.values() if game.standard_pgn]
        return shown if not standard or _fits(shown, record.tags.get("fen")) else standard[0]
    try:
        return settings.game(record.variant)
    except InputError:
        raise InputError(f"unknown game {quoted(record.tags['variant'])} (the games are {', '.join(GAMES)})") from None


def _fits(game: Game, fen: str | None) -> bool:
    """Whether a FEN is just as this game writes it, and so tells the game where no Variant tag does."""
    try:
        return fen is not None and Board(game, fen, warn=lambda _: None).fen() == fen
    except InputError:
        return False


def _check_length(moves: Sized) -> None:
    if len(moves) > MAX_PLIES:
        raise InputError(f"the game is longer than the limit of {MAX_PLIES:,} plies")
