"""The parts of FENs, setups and moves that games share. A square's number is 8 * rank + file, from zero."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from tilefish.engine.errors import FenError, InputError, SetupError, quoted

FILES = "abcdefgh"
LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
SIDES = "wb"
PLAYERS = ("White", "Black")
SQUARE_NAMES = [f"{file}{rank}" for rank in range(1, 9) for file in FILES]
SQUARES = {name: square for square, name in enumerate(SQUARE_NAMES)}
MAX_COUNTER = 1_000_000_000
MAX_FIELD_LENGTH = 1000


def square_name(file: int, rank: int) -> str:
    """On a board of any size up to 26 files."""
    return f"{chr(ord('a') + file)}{rank + 1}"


def by_square_name(letters: Mapping[int, str]) -> dict[str, str]:
    return {SQUARE_NAMES[square]: letter for square, letter in sorted(letters.items())}


def split_fen(fen: str, names: Sequence[str], optional: int = 0) -> list[str]:
    """The fields of a FEN, of which the last `optional` may be missing."""
    fields = fen.lstrip("\ufeff").split()
    if not len(names) - optional <= len(fields) <= len(names):
        raise FenError(f"a FEN has the {len(names)} fields '{' '.join(names)}', but this one has {len(fields)}")
    for name, field in zip(names, fields, strict=False):
        if len(field) > MAX_FIELD_LENGTH:
            raise FenError(f"the FEN's {name} field is longer than {MAX_FIELD_LENGTH} characters")
    return fields


def parse_side(field: str) -> int:
    if field.lower() not in ("w", "b"):
        raise FenError(f"the side to move is 'w' or 'b', not {quoted(field)}")
    return SIDES.index(field.lower())


def parse_number(field: str, what: str, most: int) -> int:
    if not (field.isascii() and field.isdigit() and len(field) <= 12 and int(field) <= most):
        raise FenError(f"{what} must be a number from 0 to {most:,}, not {quoted(field)}")
    return int(field)


def parse_counters(fields: Sequence[str]) -> tuple[int, int]:
    """The clock and the move number, either of which may be left out. Move 0, which some books have, is move 1."""
    clock = parse_number(fields[0], "the clock", MAX_COUNTER) if fields else 0
    move_number = parse_number(fields[1], "the move number", MAX_COUNTER) if len(fields) > 1 else 1
    return clock, max(move_number, 1)


def format_counters(clock: int, move_number: int) -> str:
    """They stop at their limit, so that every FEN that is written can be read."""
    return f"{min(clock, MAX_COUNTER)} {min(move_number, MAX_COUNTER)}"


def first_board_field(fen: str) -> list[list[str]]:
    """The ranks, from the top, of the first field that is written as boards are; none if there is no such field."""
    for text in fen.split():
        try:
            ranks = [expand_row(row, LETTERS, "board", FenError) for row in text.split("/")]
        except FenError:
            continue
        if len(ranks) > 1 and len({len(rank) for rank in ranks}) == 1 and 0 < len(ranks[0]) <= len(LETTERS) // 2:
            return ranks
    return []


def expand_row(row: str, letters: str, what: str, error: type[InputError], runs: bool = True) -> list[str]:
    """A row's cells from left to right, with "" for an empty one."""
    cells: list[str] = []
    for is_run, group in groupby(row, lambda character: runs and character in "0123456789"):
        text = "".join(group)
        if is_run and (len(text) > 2 or text[0] == "0"):
            raise error(f"{quoted(text)} is not a number of empty squares in the {what}")
        for letter in "" if is_run else text:
            if letter not in letters:
                raise error(f"{quoted(letter)} cannot stand in the {what}, whose letters are {letters}")
        cells += [""] * int(text) if is_run else text
    return cells


def compress_row(cells: Sequence[str]) -> str:
    row = "".join([cell or " " for cell in cells])
    for length in range(row.count(" "), 0, -1):
        row = row.replace(" " * length, str(length))
    return row


def parse_ranks(
    field: str, files: int, ranks: int, letters: str, what: str, error: type[InputError] = FenError, runs: bool = True
) -> dict[int, str]:
    """The letter on each filled square of a board field."""
    rows = field.split("/")
    if len(rows) != ranks:
        raise error(f"the {what} must have {ranks} ranks, not {len(rows)}")
    board = {}
    for rank, row in enumerate(reversed(rows)):
        cells = expand_row(row, letters, what, error, runs)
        if len(cells) != files:
            raise error(f"rank {rank + 1} of the {what} must have {files} squares, not {len(cells)}")
        board.update({8 * rank + file: letter for file, letter in enumerate(cells) if letter})
    return board


def format_ranks(board: Mapping[int, str], files: int, ranks: int) -> str:
    rows = ([board.get(8 * rank + file, "") for file in range(files)] for rank in reversed(range(ranks)))
    return "/".join(map(compress_row, rows))


def split_setup(token: str, first: str, second: str) -> tuple[str, str]:
    if len(token) > MAX_FIELD_LENGTH:
        raise SetupError(f"the setup is longer than {MAX_FIELD_LENGTH} characters")
    before, colon, after = token.strip().partition(":")
    if not colon:
        raise SetupError(f"a setup is the {first}, a colon and the {second}, but {quoted(token)} has no colon")
    return before, after


def turned(board: Mapping[int, str], files: int) -> dict[int, str]:
    """A setup as Black places it: turned by 180 degrees, in lower case."""
    return {56 + files - 1 - square: letter.lower() for square, letter in board.items()}
