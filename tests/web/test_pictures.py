"""`Board.svg()` against the page, whose artwork it shares."""

from xml.etree import ElementTree

import pytest

from tilefish.engine import GAMES, Board, InputError

FENS = {
    "linkit": "Nw/eS 50,50 w - -",
    "gryphon": Board.from_setups("gryphon", "TLIGKILT:G3L2", "AHSWKSHA").fen(),
    "sitrang": "8/8/8/8/8/8/mfc5/wr6 7k/8/8/8/8/8/d7/RSLHEXCK w a1 0 1",
}
# The shapes of each cell's piece, each with its outline and its paints as the browser works them out.
SHAPES = """(root, pieces) => Object.fromEntries([...root.querySelectorAll(pieces)].map((piece) => [
    piece.closest("[data-target], [data-cell]").dataset.target ?? piece.closest("[data-cell]").dataset.cell,
    [...piece.querySelectorAll("path, circle, rect, text")].map((shape) => {
        const style = getComputedStyle(shape), { x, y, width, height } = shape.getBBox();
        const placed = [shape.getAttribute("transform"), shape.parentNode.getAttribute("transform") ?? "scale(1)"];
        const outline = shape.textContent || [x, y, width, height].map(Math.round);
        return [shape.tagName, outline, placed, style.fill, style.fillOpacity, style.stroke, style.strokeWidth];
    }),
]))"""


@pytest.mark.parametrize("name", GAMES)
def test_the_pieces_look_as_they_do_on_the_page(name, tab):
    board = Board(name, FENS.get(name))
    tab.start(name, fen=board.fen())
    on_page = tab.page.locator(".table .cells").evaluate(SHAPES, ".cell > .piece")
    tab.page.goto("about:blank")
    tab.page.set_content(board.svg())
    assert tab.page.locator("svg").evaluate(SHAPES, "[data-cell] > [transform='scale(1)']") == on_page
    assert on_page.keys() == board.pieces().keys()


def test_a_picture_needs_no_stylesheet_and_can_be_turned():
    def places(picture):
        return {group.get("data-cell"): group.get("transform") for group in ElementTree.fromstring(picture).iter()}

    board = Board("iro")
    assert "class=" not in board.svg()
    assert "var(" not in board.svg()
    assert places(board.svg(flipped=True))["a1"] == places(board._repr_svg_())["f8"]
    assert ElementTree.fromstring(board.svg(size=90)).get("height") == "90"
    with pytest.raises(InputError, match="size must be from 1"):
        board.svg(size=0)
