"""A position as files and people give it: a FEN, `startpos`, or an EPD line, whose operations follow the FEN."""

import re
from itertools import islice

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.game import Game, Warn

MOST_READINGS = 6

_QUOTED_OPERAND = re.compile(r'(?<=\w)\s++"[^"]*+"')
_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*")
_OPCODE = re.compile(r"\s(?:[A-Za-z][A-Za-z_]\w*+|[cv]\d|D\d++)(?=\s|$)", re.ASCII)
_COUNTERS = re.compile(r"[\s;](hmvc|fmvn)\s+(\d+)")
_FEN_START = re.compile(r'"?(?:(?:\w++/){3}|\w++/\S++\s++[wb]\s|\S++\s++\d++,\d++\s++\w\s|startpos\b)', re.IGNORECASE)


def without_remarks(line: str) -> str:
    """Without its comment, and with its quoted operands emptied, since they may hold anything."""
    return _COMMENT.sub("", _QUOTED_OPERAND.sub(' ""', line)).strip()


def looks_like_position(line: str) -> bool:
    """Whether it is meant as one, however damaged, rather than as a title."""
    return bool(_FEN_START.match(line))


def read_epd(game: Game, line: str, warn: Warn) -> tuple[Board, list[str]]:
    """The position, and the operations that follow it. An error is the FEN's own."""
    line = without_remarks(line)
    head, *operations = (" ".join(part.strip(' \t",').split()) for part in line.split(";"))
    # A field of a FEN may look like an opcode, as castling's `kq` does. So the longest reading wins.
    ends = [len(head), *reversed([found.start() for found in islice(_OPCODE.finditer(head), MOST_READINGS)])]
    readings = [(head[:end], end) for end in ends]
    if counters := dict(_COUNTERS.findall(line)):
        clock_and_move = f"{counters.get('hmvc', 0)} {counters.get('fmvn', 1)}"
        readings[1:1] = [(f"{fen} {clock_and_move}", end) for fen, end in readings[1:]]
    errors = []
    for fen, end in readings:
        try:
            board = Board(game, None if fen.lower() == "startpos" else fen, warn=warn)
        except InputError as error:
            errors.append(error)
            continue
        if head[end:].startswith(" moves "):  # as in the protocol
            board.extend(head[end:].split()[1:])
        return board, [operation for operation in (head[end:].strip(), *operations) if operation]
    # A complaint about the number of fields most likely comes from a wrong reading.
    raise next((error for error in reversed(errors) if " fields " not in str(error)), errors[0])


def read_position(game: Game, text: str, warn: Warn) -> Board:
    """What was typed or pasted. One stray word after a FEN is a mistake, and no operation."""
    board, operations = read_epd(game, text, warn)
    is_stray = len(operations) == 1 and " " not in operations[0] and ";" not in text and '"' not in text
    return Board(game, text, warn=warn) if is_stray else board


def given_position(game: Game, fen: str | None, setups: tuple[str, str] | None, moves: str, warn: Warn) -> Board:
    """What `--fen`, `--setups` and `--moves` describe."""
    if setups:
        if fen is not None:
            raise InputError("give --fen or --setups, not both")
        fen = game.fen_from_setups(*setups)
    board = Board(game) if fen is None else read_position(game, fen, warn)
    board.extend(moves.split())
    return board
