"""A position as a picture, in the browser's artwork. A game's art.py does here what its art.js does on the page."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tilefish.engine.board import Board
from tilefish.engine.errors import check_range
from tilefish.engine.view import view_of
from tilefish.engine.view.assets import SHARED
from tilefish.engine.view.model import Piece, View
from tilefish.engine.view.stylesheets import Rule, apply_rules, read_rules

CELL, MARGIN, RESERVE_CELL = 100, 36, 70
LARGEST_SIZE = 100_000
COMMON_STYLE = SHARED / "css" / "artwork.css"
FRAME, LABEL_INK, LAST_MOVE = "#19242e", "#9db0bf", "#ffe25a"
STAR = "M0-11.5l3.6 7.2 7.9 1.2-5.7 5.6 1.3 7.9L0 6.6l-7.1 3.8 1.3-7.9-5.7-5.6 7.9-1.2z"

Drawn = list[Element | None]


def node(tag: str, classes: str = "", *content: Element | str | None, **attributes: object) -> Element:
    """An attribute's underscores become hyphens."""
    element = Element(tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    element.set("class", classes)
    element.text = "".join(part for part in content if isinstance(part, str))
    element.extend(part for part in content if isinstance(part, Element))
    return element


def lettered_disc(piece: Piece) -> Drawn:
    return [node("circle", "figure", cx=50, cy=50, r=37), node("text", "", piece.letter, x=50, y=51, font_size=44)]


class Artwork(NamedTuple):
    """Pieces and grounds are drawn in a square of 100 by 100."""

    stylesheets: tuple[Path, ...] = ()
    draw_piece: Callable[[Piece], Drawn] = lettered_disc
    draw_ground: Callable[[str], Element | None] = lambda ground: None
    surface: str = FRAME  # under the cells


def sprite(sheet: Path, name: str) -> Element | None:
    """A copy of a group of an SVG file, by its name, or None if the file has no such group."""
    return deepcopy(_groups(sheet).get(name.lower().replace(" ", "-")))


def draw_svg(board: Board, flipped: bool, size: int) -> str:
    check_range("size", size, 1, LARGEST_SIZE)
    view, artwork = view_of(board), board.game.artwork() or Artwork()
    flipped = flipped and view.flips
    cells = {cell.name for cell in view.cells}
    reserves = [[piece for piece in view.pieces if piece.side == side and piece.place not in cells] for side in (0, 1)]
    inner_width, inner_height = CELL * len(view.columns), CELL * len(view.rows)
    band = RESERVE_CELL if any(reserves) else 0
    width, height = inner_width + 2 * MARGIN, inner_height + 2 * (MARGIN + band)
    table = node("g", transform=f"translate({MARGIN} {MARGIN + band})")
    table.append(node("rect", width=inner_width, height=inner_height, fill=artwork.surface))
    table.extend([*_cells(view, artwork, flipped), _labels(view, flipped)])
    for side, reserve in enumerate(reserves):
        top = inner_height + MARGIN if side == flipped else -MARGIN // 2 - band
        step = min(RESERVE_CELL, inner_width // max(len(reserve), 1))
        for place, piece in enumerate(reserve):
            table.append(_piece(artwork, piece, f"translate({step * place} {top}) scale({step / CELL})"))
    picture = node(
        "svg",
        f"game-{board.game.name}",
        node("title", "", f"{board.game.title}: {board.fen()}"),
        node("rect", width=width, height=height, rx=12, fill=FRAME),
        table,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=round(size * width / max(width, height)),
        height=round(size * height / max(width, height)),
        font_family="sans-serif",
    )
    apply_rules(picture, _rules(artwork.stylesheets))
    return ElementTree.tostring(picture, "unicode")


def _cells(view: View, artwork: Artwork, flipped: bool) -> Iterator[Element]:
    moved = {cell for effect in view.effects for cell in effect.cells[:1] + effect.cells[-1:]}
    pieces = {piece.place: piece for piece in view.pieces}
    for cell in view.cells:
        x, y = (len(view.columns) - 1 - cell.x, cell.y) if flipped else (cell.x, len(view.rows) - 1 - cell.y)
        yield node(
            "g",
            "",
            node("rect", f"ground-{cell.ground}", width=CELL, height=CELL, fill="none"),
            artwork.draw_ground(cell.ground),
            node("path", d="M3 3h94v94H3z", fill="none", stroke=LAST_MOVE, stroke_width=6)
            if cell.name in moved
            else None,
            _piece(artwork, pieces[cell.name], "scale(1)") if cell.name in pieces else None,
            transform=f"translate({CELL * x} {CELL * y})",
            data_cell=cell.name,
        )


def _piece(artwork: Artwork, piece: Piece, transform: str) -> Element:
    return node("g", f"piece side-{piece.side}", *artwork.draw_piece(piece), transform=transform)


def _labels(view: View, flipped: bool) -> Element:
    columns, rows = (view.columns[::-1], view.rows) if flipped else (view.columns, view.rows[::-1])
    below = [node("text", "", name, x=CELL * x + 50, y=CELL * len(rows) + 26) for x, name in enumerate(columns)]
    beside = [node("text", "", name, x=-MARGIN // 2, y=CELL * y + 58) for y, name in enumerate(rows)]
    return node("g", "", *below, *beside, fill=LABEL_INK, font_size=23, text_anchor="middle")


@cache
def _rules(stylesheets: tuple[Path, ...]) -> list[Rule]:
    return read_rules(path.read_text(encoding="utf-8") for path in (COMMON_STYLE, *stylesheets))


@cache
def _groups(sheet: Path) -> dict[str, Element]:
    root = ElementTree.parse(sheet).getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return {group.attrib.pop("id"): group for group in root if "id" in group.attrib}
