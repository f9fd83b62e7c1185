"""The pictures of Gryphon Chess and chess, as web/gryphon/art.js draws them."""

from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from tilefish.engine.view.model import Piece
from tilefish.engine.view.svg import STAR, Artwork, Drawn, node, sprite

WEB = Path(__file__).parents[1] / "web"
FACTION_COLOURS = ("#d0453e", "#3f9b52", "#e08a1e", "#4a86d8", "#9a62cf", "#24a5a5", "#d45fa0", "#8d9a2b")
picture = partial(sprite, WEB / "gryphon/pieces.svg")


def draw_ground(ground: str) -> Element | None:
    return node("path", "summit", d="M24 70l18-32 9 15 7-10 18 27z") if ground.endswith("hill") else None


def draw_piece(piece: Piece) -> Drawn:
    parts, level = [picture(piece.name), picture("base")], int(piece.look.get("level", 1))
    if parts[0] is None:
        parts[0] = picture(str(piece.look["role"]))
        parts.append(node("path", "accent", d="M64 46h30v18q0 12-15 18-15-6-15-18z"))
        parts.append(node("text", "initial", piece.letter, x=79, y=62))
    for index in range(level if level > 1 else 0):
        parts.append(node("path", "star", d=STAR, transform=f"translate({60 + 20 * index - 10 * level} 85) scale(.88)"))
    figure = node("g", "figure", *parts)
    if "faction" in piece.look:
        figure.set("--faction", FACTION_COLOURS[int(piece.look["faction"]) % len(FACTION_COLOURS)])
    return [figure]


ARTWORK = Artwork((WEB / "gryphon/style.css", WEB / "chess/style.css"), draw_piece, draw_ground)
