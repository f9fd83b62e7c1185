"""LinkIt's FENs and moves."""

from typing import NamedTuple

from tilefish.engine.errors import FenError, quoted
from tilefish.engine.games.linkit.constructs import DIRECTIONS, STEPS, Cell, Tiles, takeits, turnits
from tilefish.engine.notation import PLAYERS, SIDES, compress_row, expand_row, parse_side, split_fen

START_FEN = "- 50,50 w - -"
CENTRE = (50, 50)
ALL_TILES = 49
PLACE, TURN, TAKE = SIGNS = ("@", "~", "x")  # in the order of `Action` in state.pxd


class Layout(NamedTuple):
    """A FEN's fields."""

    tiles: Tiles
    side: int
    action: str  # PLACE, TURN or TAKE
    choices: list[Cell]
    owed: bool


def parse_fen(fen: str) -> Layout:
    tiles, corner, side, choice, owed = split_fen(fen, ["tiles", "corner", "side", "choice", "owed"])
    if owed not in ("+", "-"):
        raise FenError(f"the owed turn is '+' or '-', not {quoted(owed)}")
    if owed == "+" and choice == "-":
        raise FenError("a turn can be owed only while there is a choice to make")
    layout = Layout(_parse_tiles(tiles, corner), parse_side(side), *_parse_choice(choice), owed == "+")
    _check_tiles(layout.tiles)
    _check_choices(layout)
    return layout


def format_fen(layout: Layout) -> str:
    table = START_FEN.rsplit(maxsplit=3)[0]
    if layout.tiles:
        xs, ys = (range(min(values), max(values) + 1) for values in zip(*layout.tiles, strict=True))
        rows = (compress_row([layout.tiles.get((x, y), "") for x in xs]) for y in reversed(ys))
        table = f"{'/'.join(rows)} {xs[0]},{ys[0]}"
    choice = "-" if layout.action == PLACE else layout.action + "/".join(map(format_cell, sorted(layout.choices)))
    return f"{table} {SIDES[layout.side]} {choice} {'+' if layout.owed else '-'}"


def parse_cell(text: str) -> Cell | None:
    x, _, y = text.partition(",")
    if all(number.isascii() and number.isdigit() and len(number) <= 2 for number in (x, y)):
        return int(x), int(y)
    return None


def format_cell(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def parse_move(text: str) -> int | None:
    direction, sign, place = ("N", TAKE, text[1:]) if text[:1] == TAKE else (text[:1].upper(), text[1:2], text[2:])
    cell = parse_cell(place)
    if cell is None or direction not in STEPS or sign not in SIGNS or (sign == TAKE) != (text[0] == TAKE):
        return None
    x, y = cell
    low_bits = x % 16 | y % 16 << 4 | DIRECTIONS.index(direction) << 8 | SIGNS.index(sign) << 10
    return low_bits | x // 16 << 12 | y // 16 << 15


def format_move(code: int) -> str:
    sign = SIGNS[code >> 10 & 3]
    x, y = code & 15 | code >> 8 & 0x70, code >> 4 & 15 | code >> 11 & 0x70
    return f"{'' if sign == TAKE else DIRECTIONS[code >> 8 & 3]}{sign}{x},{y}"


def _parse_tiles(field: str, corner_field: str) -> Tiles:
    corner = parse_cell(corner_field)
    if corner is None:
        raise FenError(f"the corner is a cell such as '50,50', not {quoted(corner_field)}")
    if field == "-":
        if corner != CENTRE:
            raise FenError(f"with no tiles the corner is 50,50, not {format_cell(corner)}")
        return {}
    rows = [expand_row(row, DIRECTIONS + DIRECTIONS.lower(), "tiles", FenError) for row in reversed(field.split("/"))]
    if len(widths := {len(row) for row in rows}) > 1:
        raise FenError(f"the rows of tiles must be equally long, but have from {min(widths)} to {max(widths)} cells")
    tiles = {(x, y): tile for y, row in enumerate(rows, corner[1]) for x, tile in enumerate(row, corner[0]) if tile}
    if CENTRE not in tiles:
        raise FenError("the tiles must cover 50,50, where the first one goes")
    return tiles


def _parse_choice(field: str) -> tuple[str, list[Cell]]:
    if field == "-":
        return PLACE, []
    action, names = field[0].lower(), field[1:].split("/")
    cells = [cell for name in names if (cell := parse_cell(name))]
    if action not in (TURN, TAKE) or len(cells) < len(names):
        raise FenError(f"the choice is '-', or 'x' or '~' and cells as in 'x48,50/51,47', not {quoted(field)}")
    if len(set(cells)) < len(cells):
        raise FenError("the choice names a cell twice")
    return action, cells


def _check_tiles(tiles: Tiles) -> None:
    if len(tiles) > ALL_TILES:
        raise FenError(f"there are {len(tiles)} tiles, but the game has only {ALL_TILES}")
    apart, joined = set(tiles) - {CENTRE}, [CENTRE]
    for x, y in joined:
        neighbours = apart & {(x + dx, y + dy) for dx, dy in STEPS.values()}
        apart -= neighbours
        joined += neighbours
    if apart:
        raise FenError(f"the tiles must hang together by their edges, but {format_cell(min(apart))} is apart")


def _check_choices(layout: Layout) -> None:
    chosen, player = set(layout.choices), PLAYERS[layout.side]
    if layout.action == TAKE:
        if len(chosen) < 2:
            raise FenError("a choice of takes needs two or more; a single take happens at once")
        if false := chosen - takeits(layout.tiles, layout.side).keys():
            raise FenError(f"{format_cell(min(false))} is not the west or south end of a TakeIt of {player}'s")
    elif layout.action == TURN:
        real = {cell for run in turnits(layout.tiles, layout.side) if chosen.issuperset(run) for cell in run}
        if false := chosen - real:
            raise FenError(
                f"{format_cell(min(false))} is not in a TurnIt of {player}'s whose four tiles are all listed"
            )
