"""Sitrang's FENs and moves."""

from typing import NamedTuple

from tilefish.engine.errors import FenError, InputError, quoted
from tilefish.engine.games.sitrang.units import TILE_LETTERS, UNIT_LETTERS, UNITS
from tilefish.engine.notation import (
    PLAYERS,
    SIDES,
    SQUARE_NAMES,
    SQUARES,
    format_counters,
    format_ranks,
    parse_counters,
    parse_ranks,
    parse_side,
    split_fen,
)

MOST_UNITS = 32
PASS = 1 << 12


class Layout(NamedTuple):
    """A FEN's fields, with squares numbered from a1."""

    terrain: dict[int, str]  # grass is left out
    units: dict[int, str]
    side: int
    stuck: list[int]  # White's first
    clock: int
    move_number: int


def parse_fen(fen: str) -> Layout:
    names = ["terrain", "units", "side", "stuck", "clock", "move"]
    terrain_field, units_field, side, stuck, *counters = split_fen(fen, names, optional=2)
    terrain = parse_ranks(terrain_field.lower(), 8, 8, TILE_LETTERS, "terrain")
    units = parse_ranks(units_field, 8, 8, UNIT_LETTERS + UNIT_LETTERS.lower(), "units")
    layout = Layout(terrain, units, parse_side(side), _parse_stuck(stuck, terrain, units), *parse_counters(counters))
    _check_armies(layout)
    check_mountains_are_clear(terrain, units, FenError)
    return layout


def format_fen(layout: Layout) -> str:
    boards = " ".join(format_ranks(board, 8, 8) for board in (layout.terrain, layout.units))
    stuck = "".join(SQUARE_NAMES[square] for square in layout.stuck) or "-"
    return f"{boards} {SIDES[layout.side]} {stuck} {format_counters(layout.clock, layout.move_number)}"


def parse_move(text: str) -> int | None:
    if text == "pass":
        return PASS
    origin, target = SQUARES.get(text[:2]), SQUARES.get(text[2:])
    return None if origin is None or target is None else origin << 6 | target


def format_move(code: int) -> str:
    return "pass" if code == PASS else SQUARE_NAMES[code >> 6] + SQUARE_NAMES[code & 63]


def check_mountains_are_clear(terrain: dict[int, str], units: dict[int, str], error: type[InputError]) -> None:
    for square, letter in units.items():
        if terrain.get(square) == "m" and letter.upper() != "D":
            unit = UNITS[letter.upper()].name
            raise error(f"the {unit} on {SQUARE_NAMES[square]} is on a mountain, where only a Dragon may stand")


def _parse_stuck(field: str, terrain: dict[int, str], units: dict[int, str]) -> list[int]:
    names = [] if field == "-" else [field[i : i + 2].lower() for i in range(0, len(field), 2)]
    by_side: dict[bool, int] = {}
    for name in names:
        if name not in SQUARES:
            raise FenError(f"the stuck units are '-' or squares such as 'c3f6', not {quoted(field)}")
        square = SQUARES[name]
        if square not in units:
            raise FenError(f"{name} is listed as stuck, but has no unit")
        if terrain.get(square) != "w":
            raise FenError(f"the unit on {name} is listed as stuck, but is not in water")
        if units[square].upper() == "D":
            raise FenError(f"the Dragon on {name} is listed as stuck, but Dragons never are")
        side = units[square].islower()
        if side in by_side:
            raise FenError(f"{PLAYERS[side]} has more than one stuck unit")
        by_side[side] = square
    return [by_side[side] for side in sorted(by_side)]


def _check_armies(layout: Layout) -> None:
    for side, player in enumerate(PLAYERS):
        army = [letter.upper() for letter in layout.units.values() if letter.islower() == side]
        if len(army) > MOST_UNITS:
            raise FenError(f"{player} has {len(army)} units, but at most {MOST_UNITS} are allowed")
        if army.count("K") > 1:
            raise FenError(f"{player} has {army.count('K')} Kings")
        if "K" not in army and side != layout.side:
            raise FenError(f"{player} has no King, and only the side to move may have lost its own")
