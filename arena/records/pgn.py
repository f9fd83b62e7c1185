"""Writes games as PGN: standard for chess, and the same form with the game's own moves for the others."""

import os
import time
from collections.abc import Iterator

from tilefish.arena.records.record import WHITE_POINTS, GameRecord, Note, pair_of
from tilefish.arena.settings import Settings
from tilefish.engine.board import Board
from tilefish.engine.notation import PLAYERS

WIDTH = 79
# PGN's own words where it has them, and fastchess's for the rest.
TERMINATION_TAGS = {
    "rules": "normal",
    "adjudication": "adjudication",
    "time": "time forfeit",
    "illegal": "illegal move",
    "crash": "abandoned",
    "hang": "stalled connection",
}


def write_game(settings: Settings, record: GameRecord) -> str:
    tags = "".join(f'[{name} "{_escaped(value)}"]\n' for name, value in _tags(settings, record).items())
    lines = [""]
    for token in _movetext(Board(settings.game, record.fen), record):
        # A line that starts with either of these would be taken for a tag or an escape.
        if lines[-1] and len(lines[-1]) + len(token) >= WIDTH and token[0] not in "[%":
            lines.append(token)
        else:
            lines[-1] = f"{lines[-1]} {token}" if lines[-1] else token
    return tags + "\n" + "\n".join(lines) + "\n\n"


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


def _tags(settings: Settings, record: GameRecord) -> dict[str, str]:
    game = settings.game
    tags = {
        "Event": f"Tilefish {'match' if len(settings.players) == 2 else settings.format}",
        "Site": "?",
        "Date": time.strftime("%Y.%m.%d", time.gmtime(record.started)),
        "Round": str(pair_of(record.number)),
        "White": record.white,
        "Black": record.black,
        "Result": record.result,
        "GameNumber": str(record.number),
    }
    if not game.standard_pgn:
        tags["Variant"] = game.name
    if not game.standard_pgn or record.fen != game.start_fen:
        tags |= {"SetUp": "1", "FEN": record.fen}
    tags |= {f"{player}Setup": setup for player, setup in zip(PLAYERS, record.setups, strict=False)}
    limits = {player.name: player.limits for player in settings.players}
    white, black = (str(limits[name].tc or "-") for name in (record.white, record.black))
    tags |= {"TimeControl": white} if white == black else {"WhiteTimeControl": white, "BlackTimeControl": black}
    return tags | {"PlyCount": str(len(record.moves)), "Termination": TERMINATION_TAGS[record.termination]}


def _movetext(board: Board, record: GameRecord) -> Iterator[str]:
    """Every ply has its number, since a comment stands before it. Only Black's reply shares one with White's ply."""
    game = board.game
    last_counter = [field for field in record.fen.split()[2:] if field.isdigit()][1:2]
    number = int(last_counter[0]) if last_counter else 1
    notes = [None] * (len(record.moves) - len(record.notes)) + list(record.notes)
    previous = None
    for move, note in zip(record.moves, notes, strict=True):
        side = board.position.side
        number += previous is not None and side <= previous
        yield f"{number}{'...' if side else '.'} {game.write_record_move(board, move)}"
        yield f"{{{_comment(note)}}}"
        board.push(move)
        previous = side
    if record.reason:
        yield from ("{" + record.reason.replace("{", "(").replace("}", ")") + "}").split()
    yield record.result


def _comment(note: Note | None) -> str:
    """As Cute Chess and fastchess have it: `+0.31/12 0.052s`, the score being the mover's."""
    if note is None:
        return "book"
    score, depth, seconds = note
    if score is None:
        return f"{seconds:.3f}s"
    if score.mate is None:
        return f"{(score.cp or 0) / 100:+.2f}/{depth or 0} {seconds:.3f}s"
    return f"{'+' if score.mate > 0 else '-'}M{abs(score.mate)}/{depth or 0} {seconds:.3f}s"


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')
