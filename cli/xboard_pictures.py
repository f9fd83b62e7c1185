"""Draws what XBoard cannot: a game's board as one picture, and its pieces."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tilefish.engine.notation import square_name
from tilefish.engine.view.xboard import Mapping, Paint, Token

SQUARE = 96
PIECE = 256  # drawn large and scaled down, for smooth edges
BODIES = {"White": ("#fbf8f0", "#22252b"), "Black": ("#22252b", "#fbf8f0"), "": ("#c9c3b6", "#22252b")}
GRID = "#00000040"
LABEL = "#000000a0"
# Wide enough to be read under the dot with which XBoard marks a square.
ARROW = ((0, 0.43), (0.38, 0.04), (0.1, 0.04), (0.1, -0.38), (-0.1, -0.38), (-0.1, 0.04), (-0.38, 0.04))


def draw_board(mapping: Mapping, folder: Path, flipped: bool) -> Path | None:
    backdrop = mapping.backdrop()
    if not backdrop:
        return None
    picture = Image.new("RGB", (mapping.files * SQUARE, mapping.ranks * SQUARE))
    for file in range(mapping.files):
        for rank in range(mapping.ranks):
            column, row = (mapping.files - 1 - file, rank) if flipped else (file, mapping.ranks - 1 - rank)
            picture.paste(_square(backdrop[square_name(file, rank)]), (column * SQUARE, row * SQUARE))
    # XBoard reads from the name how many squares the picture covers. Holdings add two files on each side.
    margin = 2 if mapping.holdings else 0
    whole = Image.new("RGB", (picture.width + 2 * margin * SQUARE, picture.height), BODIES[""][0])
    whole.paste(picture, (margin * SQUARE, 0))
    path = folder / f"board-{mapping.files + 2 * margin}x{mapping.ranks}.png"
    whole.save(path)
    return path


def draw_pieces(mapping: Mapping, folder: Path) -> Path | None:
    tokens, glyphs = mapping.tokens(), mapping.glyphs()
    for letter, token in tokens.items():
        for side in ("White", "Black"):
            _piece(token, side).resize((SQUARE, SQUARE)).save(folder / f"{side}{glyphs[letter]}.png")
    return folder if tokens else None


def _square(paint: Paint) -> Image.Image:
    picture = Image.new("RGB", (SQUARE, SQUARE), paint.colour)
    pen = ImageDraw.Draw(picture, "RGBA")
    pen.rectangle((0, 0, SQUARE - 1, SQUARE - 1), outline=GRID)
    pen.text((4, 1), paint.label, fill=LABEL, font=ImageFont.load_default(SQUARE // 5))
    if paint.token:
        size = SQUARE * 3 // 4
        piece = _piece(paint.token, "").resize((size, size))
        picture.paste(piece, ((SQUARE - size) // 2,) * 2, piece)
    return picture


def _piece(token: Token, side: str) -> Image.Image:
    body, ink = BODIES[side]
    picture = Image.new("RGBA", (PIECE, PIECE))
    pen = ImageDraw.Draw(picture)
    edge = BODIES["White"][1]
    if token.heading:
        pen.rounded_rectangle(_box(0.46), PIECE // 10, body, edge, PIECE // 50)
        east, north = token.heading
        points = [(0.5 + x * north + y * east, 0.5 + x * east - y * north) for x, y in ARROW]
        pen.polygon([(x * PIECE, y * PIECE) for x, y in points], ink)
        return picture
    pen.ellipse(_box(0.44), body, edge, PIECE // 64)
    for index, colour in enumerate(token.colours):
        share = 360 / len(token.colours)
        pen.pieslice(_box(0.37), index * share - 90, (index + 1) * share - 90, colour, body, PIECE // 64)
    pen.ellipse(_box(0.2), body)
    pen.text((PIECE / 2, PIECE / 2), token.label, ink, ImageFont.load_default(PIECE * 0.3), "mm", stroke_width=2)
    return picture


def _box(radius: float) -> tuple[float, float, float, float]:
    near, far = PIECE * (0.5 - radius), PIECE * (0.5 + radius)
    return near, near, far, far
