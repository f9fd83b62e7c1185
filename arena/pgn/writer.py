"""Writes games as PGN: standard for chess, and the same form with the game's own moves for the others."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tilefish.arena.game_record import GameRecord, Note
from tilefish.arena.outcomes import WHITE_POINTS, pair_of
from tilefish.arena.pairing import EVENT_FORMATS
from tilefish.arena.pgn.scores import write_score
from tilefish.arena.pgn.terminations import TERMINATION_TAGS
from tilefish.arena.pgn.tree import first_number
from tilefish.engine.board import Board
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game
from tilefish.engine.notation import PLAYERS

WIDTH = 79
FIRST_TAGS = ("Event", "Site", "Date", "Round", "White", "Black", "Result")  # the rest follow in ASCII order


class RunTags(NamedTuple):
    """What a run's settings add to a game's tags."""

    format: str
    clocks: Mapping[str, str | None]  # by player, withdrawn ones too


def write_game(game: Game, run: RunTags, record: GameRecord) -> str:
    board = Board(game, record.fen)
    board.extend(record.moves)
    return format_game(board, _tags(run, record), record.notes, record.reason)


def format_game(board: Board, tags: Mapping[str, str], notes: Sequence[Note] | None = None, reason: str = "") -> str:
    """`tags` has the Result; the game's and its start's are added. Moves before the `notes` are the book's."""
    closing = ("{" + reason.replace("{", "(").replace("}", ")") + "}").split() if reason else []
    return lay_out(board.game, board.root_fen, tags, (*_movetext(board, notes), *closing))


def lay_out(game: Game, fen: str, tags: Mapping[str, str], movetext: Iterable[str]) -> str:
    """The tags, and the movetext's words in lines. A word may end its line with a line feed."""
    tags = dict(tags)
    if not game.standard_pgn:
        tags["Variant"] = game.name
    if game.roster_name:
        tags["Roster"] = game.roster_name
    if not game.standard_pgn or fen != game.start_fen:
        tags |= {"SetUp": "1", "FEN": fen}
    lines = [""]
    for token in (*movetext, tags["Result"]):
        if lines[-1].endswith("\n"):
            lines[-1:] = lines[-1][:-1], token
        # A line that starts with one of these would be taken for a tag or be passed over.
        elif lines[-1] and len(lines[-1]) + len(token) >= WIDTH and token[0] not in "[%#":
            lines.append(token)
        else:
            lines[-1] = f"{lines[-1]} {token}" if lines[-1] else token
    names = [name for name in FIRST_TAGS if name in tags] + sorted(tags.keys() - FIRST_TAGS)
    return "".join(f'[{name} "{_escaped(tags[name])}"]\n' for name in names) + "\n" + "\n".join(lines) + "\n\n"


def numbered_moves(board: Board) -> Iterator[tuple[int, int, str]]:
    """The number, the side and the record's text of each move. Only Black's reply shares a number with White's ply."""
    replay = Board(board.game, board.root_fen)
    number = first_number(board.root_fen)
    previous = None
    for move in board.moves:
        side = replay.position.side
        number += previous is not None and side <= previous
        yield number, side, board.game.write_record_move(replay, move)
        replay.push(move)
        previous = side


def count_whole_games(path: str) -> int | None:
    """How many games we wrote to the file, or None if the last is cut short."""
    if not os.path.isfile(path):
        return 0
    games, last_lines = 0, (b"*\n", b"\n")
    with open(path, "rb") as file:
        for line in file:
            games += line.startswith(b"[Event ")
            last_lines = last_lines[1], line
    endings = tuple(f"{result}\n".encode() for result in (*WHITE_POINTS, "*"))
    return games if last_lines[1] == b"\n" and last_lines[0].endswith(endings) else None


def record_tags(record: GameRecord) -> dict[str, str]:
    """Those that do not depend on the run's settings."""
    tags = {
        "Site": "?",
        "Date": time.strftime("%Y.%m.%d", time.gmtime(record.started)),
        "Round": str(record.round or pair_of(record.number)),
        "White": record.white,
        "Black": record.black,
        "Result": record.result,
        "GameNumber": str(record.number),
        "PlyCount": str(len(record.moves)),
        "Termination": TERMINATION_TAGS[record.termination],
    }
    return tags | {f"{player}Setup": setup for player, setup in zip(PLAYERS, record.setups, strict=False)}


def _tags(run: RunTags, record: GameRecord) -> dict[str, str]:
    tags = record_tags(record) | {"Event": f"Tilefish {'match' if len(run.clocks) == 2 else run.format}"}
    if run.format not in EVENT_FORMATS:
        tags["Round"] = str(pair_of(record.number))
    white, black = (run.clocks[name] or "-" for name in (record.white, record.black))
    tags |= {"TimeControl": white} if white == black else {"WhiteTimeControl": white, "BlackTimeControl": black}
    return tags


def _movetext(board: Board, notes: Sequence[Note] | None) -> Iterator[str]:
    book_plies, previous = board.ply - len(notes or ()), None
    for ply, (number, side, text) in enumerate(numbered_moves(board)):
        # A reply needs its number only after a comment.
        yield text if number == previous and notes is None else f"{number}{'...' if side else '.'} {text}"
        if notes is not None:
            yield "{book}" if ply < book_plies else f"{{{note_comment(board.game, notes[ply - book_plies])}}}"
        previous = number


def note_comment(game: Game, note: Note) -> str:
    """As Cute Chess and fastchess have it: `+0.31/12 0.052s`."""
    score, depth, seconds = note
    return f"{seconds:.3f}s" if score is None else f"{write_score(game, score)}/{depth or 0} {seconds:.3f}s"


def _escaped(text: str) -> str:
    return printable(text).replace("\\", "\\\\").replace('"', '\\"')
