"""LinkIt's pictures, as web/art.js draws them."""

from pathlib import Path
from xml.etree.ElementTree import Element

from tilefish.engine.games.linkit.constructs import DIRECTIONS
from tilefish.engine.view.model import Piece
from tilefish.engine.view.svg import Artwork, Drawn, node


def draw_ground(ground: str) -> Element:
    return node("rect", "vacancy", x=9, y=9, width=82, height=82, rx=13)


def draw_piece(piece: Piece) -> Drawn:
    turned = f"translate(50 48) rotate({90 * DIRECTIONS.index(piece.letter)})"
    return [
        node("rect", "tile-depth", x=6, y=9, width=88, height=87, rx=14),
        node("rect", "tile-face", x=6, y=5, width=88, height=86, rx=14),
        node("path", "tile-arrow", d="M0-29L26 1H10v26h-20V1h-16z", transform=turned),
    ]


ARTWORK = Artwork((Path(__file__).parent / "web/style.css",), draw_piece, draw_ground, surface="#2b6f60")
