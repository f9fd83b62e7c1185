"""Sitrang's pictures, as web/art.js draws them."""

from functools import partial
from pathlib import Path

from tilefish.engine.view.model import Piece
from tilefish.engine.view.svg import Artwork, Drawn, node, sprite

WEB = Path(__file__).parent / "web"
picture = partial(sprite, WEB / "pieces.svg")


def draw_piece(piece: Piece) -> Drawn:
    flood = [
        node("path", "flood", d="M10 66q10-9 20 0t20 0 20 0 20 0v16q0 10-10 10H20q-10 0-10-10z"),
        node("text", "stuck", "STUCK", x=50, y=81),
    ]
    return [
        node("circle", "unit-disc royal" if piece.letter == "K" else "unit-disc", cx=50, cy=50, r=37),
        node("g", "stamp", picture(piece.name), transform="translate(21 21) scale(.58)"),
        *(flood if piece.look.get("stuck") else ()),
    ]


ARTWORK = Artwork((WEB / "style.css",), draw_piece, picture)
