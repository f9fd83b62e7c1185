"""Iro's pictures, as web/art.js draws them."""

from pathlib import Path
from xml.etree.ElementTree import Element

from tilefish.engine.view.model import Piece
from tilefish.engine.view.svg import STAR, Artwork, Drawn, node

SHAPES = {
    "b": "M0-9.3a9.3 9.3 0 0 1 0 18.6a9.3 9.3 0 0 1 0-18.6z",
    "g": "M0-11L11 8H-11z",
    "r": "M-8.3-8.3h16.6v16.6h-16.6z",
    "y": STAR,
}
GEM_PLACES = ("50 30.5", "33.5 58", "66.5 58")


def draw_ground(colour: str) -> Element:
    return node("path", "emblem", d=SHAPES[colour], transform="translate(13 13) scale(.72)")


def draw_piece(piece: Piece) -> Drawn:
    gems = [
        node("path", f"gem gem-{colour}", d=SHAPES[colour], transform=f"translate({place}) scale(1.27)")
        for colour, place in zip(str(piece.look["colours"]), GEM_PLACES, strict=True)
    ]
    letter = node("text", "", piece.letter, x=50, y=79, font_size=14)
    return [node("circle", "iro-disc", cx=50, cy=50, r=39.5), *gems, letter]


ARTWORK = Artwork((Path(__file__).parent / "web/style.css",), draw_piece, draw_ground)
