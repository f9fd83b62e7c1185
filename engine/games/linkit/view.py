"""LinkIt as people see it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import cast

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.games.linkit import constructs, notation
from tilefish.engine.games.linkit.constructs import STEPS, Tiles
from tilefish.engine.games.linkit.notation import PLACE, TAKE, TURN, format_cell
from tilefish.engine.games.linkit.position import LinkItPosition
from tilefish.engine.view.model import Cell, Choice, Drawing, Effect, Fact, Ground, Move, Piece, Plies, Scene, View
from tilefish.engine.view.sketch import Palette, PositionEditor, Sketch

PRIMER = (
    "Take turns to lay a tile beside another, pointing any way. After 49 tiles, whoever owns more wins.",
    "TakeIt: two of yours that point at each other, with 2 to 5 enemy tiles between them, take those tiles.",
    "LinkIt: two of yours side by side that point at each other earn you another turn.",
    "TurnIt: exactly four of yours in a line, diagonals too, make you turn one of the four.",
)
GROUNDS = {"table": Ground("", shade=65)}
HEADINGS = {"N": "north", "E": "east", "S": "south", "W": "west"}
ARROWS = dict(zip("NESW", "^>v<", strict=True))
PROMPTS = {
    PLACE: "Lay a tile: choose a free cell, then the way that it points.",
    TURN: "Turn one of the marked tiles to point another way.",
    TAKE: "You have made more than one TakeIt: choose the tiles to take.",
}
LEAST_SIZE = 9  # of the square of the table that is shown


def describe(board: Board) -> View:
    layout = notation.parse_fen(board.fen())
    tiles, side = layout.tiles, layout.side
    shown = sorted(_around(tiles) or {notation.CENTRE} if len(tiles) < notation.ALL_TILES else tiles)
    laid = [notation.parse_cell(move[2:]) for move in board.moves if move[1] == PLACE]
    xs, ys = _window([[cell for cell in tiles if cell not in laid], *([cell] for cell in laid if cell)])
    return View(
        list(map(str, xs)),
        list(map(str, ys)),
        list(_cells(shown, xs, ys).values()),
        GROUNDS,
        [_tile(format_cell(cell), letter.islower(), letter.upper()) for cell, letter in tiles.items()],
        _takes(layout) if layout.action == TAKE else [_pointing(text) for text in board.legal_moves],
        choices={f"={way}": Choice(f"Point {HEADINGS[way]}", _tile("", side, way), STEPS[way]) for way in STEPS},
        effects=_pending(layout),
        facts=_facts(tiles),
        prompt=PROMPTS[layout.action] + (" Another turn follows." if layout.owed else ""),
        flips=False,
    )


def effects(before: Board, move: str, after: Board) -> list[Effect]:
    return _effects(notation.parse_fen(before.fen()), move, notation.parse_fen(after.fen()))


def scenes(plies: Plies) -> Iterator[Scene]:
    before, window, cells = None, _window([]), dict[str, Cell]()
    for board, move in plies:
        layout = cast(LinkItPosition, board.position).layout()
        tiles, earlier = layout.tiles, window
        new = tiles.keys() - (before.tiles if before else ())
        window = _widened(window, new, [notation.CENTRE, *tiles])
        if len(tiles) == notation.ALL_TILES:
            cells = _cells(tiles, *window)
        elif before and window is earlier:
            cells = _cells(_around(new), *window) | cells
        else:
            cells = _cells(_around(tiles) or {notation.CENTRE}, *window)
        if not before or window is not earlier:
            columns, rows = (list(map(str, axis)) for axis in window)
        pieces = dict(map(_laid, tiles.items()))
        found: list[Effect] = _effects(before, move, layout) if before else []
        yield Scene(columns, rows, cells, pieces, found + _pending(layout), _facts(tiles))
        before = layout


def _around(tiles: Iterable[constructs.Cell]) -> set[constructs.Cell]:
    """They and their neighbours."""
    return {(x + right, y + up) for x, y in tiles for right, up in ((0, 0), *STEPS.values())}


def _cells(shown: Iterable[constructs.Cell], xs: range, ys: range) -> dict[str, Cell]:
    cells = (Cell(format_cell((x, y)), x - xs[0], y - ys[0], "table") for x, y in shown)
    return {cell.name: cell for cell in cells}


@lru_cache(maxsize=4096)
def _laid(tile: tuple[constructs.Cell, str]) -> tuple[str, Piece]:
    cell, letter = tile
    return format_cell(cell), _tile(format_cell(cell), letter.islower(), letter.upper())


def _facts(tiles: Tiles) -> list[Fact]:
    black = sum(map(str.islower, tiles.values()))
    left = Fact("Tiles left", str(notation.ALL_TILES - len(tiles)))
    return [Fact("tiles", str(len(tiles) - black), 0), Fact("tiles", str(black), 1), left]


def _effects(start: notation.Layout, move: str, end: notation.Layout) -> list[Effect]:
    """Goes through the ply's steps again. Which takes happened is read from the position that they led to."""
    side, tiles = start.side, dict(start.tiles)
    cell = notation.parse_cell(move[1:] if start.action == TAKE else move[2:])
    assert cell
    found: list[Effect] = []

    def step(changes: Tiles) -> None:
        standing = _links(tiles, side, changes)
        tiles.update({place: letter.lower() if side else letter.upper() for place, letter in changes.items()})
        new = (link for link in _links(tiles, side, changes) - standing if not changes.keys() >= set(link))
        found.extend(_effect("link", link, "LinkIt!") for link in sorted(new))

    if start.action == TAKE:
        take = constructs.takeits(tiles, side)[cell]
    else:
        found.append(_effect("place", [cell]))
        step({cell: move[0]})
        take = _new_take(start.tiles, tiles, side, end.tiles)
    while take:
        found.append(_effect("take", take, "TakeIt!"))
        earlier = dict(tiles)
        step({place: tiles[place] for place in take[1:-1]})
        take = _new_take(earlier, tiles, side, end.tiles)
    return found


def _window(arrivals: list[list[constructs.Cell]]) -> list[range]:
    """The columns and rows of a square that holds the tiles and their neighbours, given in the order that they came.

    It stays put until a tile is laid on its edge, and then leaves room to spare, so that the table seldom shifts.
    """
    tiles = [notation.CENTRE]
    window = [range(middle - LEAST_SIZE // 2, middle + LEAST_SIZE // 2 + 1) for middle in notation.CENTRE]
    for cells in arrivals:
        tiles += cells
        window = _widened(window, cells, tiles)
    return window


def _widened(window: list[range], new: Iterable[constructs.Cell], tiles: list[constructs.Cell]) -> list[range]:
    if all(x in window[0][1:-1] and y in window[1][1:-1] for x, y in new):
        return window
    spans = [(min(values), max(values)) for values in zip(*tiles, strict=True)]
    size = max(len(window[0]), *(last - first + 5 for first, last in spans))
    return [range(start, start + size) for start in ((first + last + 1 - size) // 2 for first, last in spans)]


def _new_take(earlier: Tiles, tiles: Tiles, side: int, final: Tiles) -> list[constructs.Cell]:
    if tiles == final:
        return []
    old = constructs.takeits(earlier, side)
    new = [cells for end, cells in constructs.takeits(tiles, side).items() if end not in old]
    return new[0] if len(new) == 1 else []


def _links(tiles: Tiles, side: int, near: Iterable[constructs.Cell]) -> set[tuple[constructs.Cell, constructs.Cell]]:
    """Those that one of the `near` tiles has a part in."""
    facing = {"n": "s", "e": "w"} if side else {"N": "S", "E": "W"}
    return {
        ((x, y), other)
        for column, row in near
        for x, y in ((column, row), (column - 1, row), (column, row - 1))
        if (letter := tiles.get((x, y), "")) in facing
        and tiles.get(other := (x + STEPS[letter.upper()][0], y + STEPS[letter.upper()][1])) == facing[letter]
    }


def _pending(layout: notation.Layout) -> list[Effect]:
    """The constructs that wait for the mover's choice."""
    if layout.action == TAKE:
        takes = constructs.takeits(layout.tiles, layout.side)
        return [_effect("offer", takes[end], "Which TakeIt?") for end in sorted(layout.choices)]
    runs = constructs.turnits(layout.tiles, layout.side) if layout.choices else []
    return [_effect("turn", run, "TurnIt!") for run in sorted(runs) if set(layout.choices).issuperset(run)]


def _takes(layout: notation.Layout) -> list[Move]:
    """A take is chosen by any tile that no other take on offer shares; its west or south end always is its own."""
    takes = constructs.takeits(layout.tiles, layout.side)
    uses = Counter(cell for end in layout.choices for cell in takes[end])
    return [
        Move(f"{TAKE}{format_cell(end)}", (format_cell(cell),), "capture")
        for end in layout.choices
        for cell in takes[end]
        if uses[cell] == 1 or cell == end
    ]


def _pointing(text: str) -> Move:
    return Move(text, (text[2:], f"={text[0]}"), "place")


def _tile(place: str, side: int, way: str) -> Piece:
    words = f"It points {HEADINGS[way]}. Tiles never move, but they can be taken or turned."
    return Piece(place, int(side), way, f"tile, pointing {HEADINGS[way]}", words, ARROWS[way])


def _effect(kind: str, cells: Iterable[constructs.Cell], label: str = "") -> Effect:
    return Effect(kind, tuple(map(format_cell, cells)), label)


def _every_piece(game: Game) -> dict[str, Piece]:
    return {letter: _tile("", letter.islower(), letter.upper()) for letter in "NESWnesw"}


def _sketched(sketch: Sketch) -> Tiles:
    return {cell: letter for name, letter in sketch.pieces.items() if (cell := notation.parse_cell(name))}


def _palette(game: Game, sketch: Sketch) -> Palette:
    xs, ys = _window([[cell] for cell in _sketched(sketch)])
    cells = list(_cells(((x, y) for x in xs for y in ys), xs, ys).values())
    return Palette(list(map(str, xs)), list(map(str, ys)), cells, GROUNDS, _every_piece(game), [])


def _write(game: Game, sketch: Sketch) -> str:
    """The player to move lays a tile: no choice is left open."""
    return notation.format_fen(notation.Layout(_sketched(sketch), sketch.side, PLACE, [], False))


EDITOR = PositionEditor(_every_piece, _palette, lambda board: {}, _write)
DRAWING = Drawing(describe, PRIMER, effects=effects, editor=EDITOR, scenes=scenes)
