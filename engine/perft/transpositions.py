"""Tells which positions must have the same perft: transpositions, and images under the game's symmetries."""

from hashlib import blake2b

from tilefish.engine.core.position import Position
from tilefish.engine.game import Game
from tilefish.engine.symmetry import Symmetries

KEY_BYTES = 16


def without_counters(fen: str) -> str:
    """The FEN less its clock and its move number, which perft ignores."""
    return " ".join(field for field in fen.split() if not field.isdigit())


def is_symmetric(game: Game, fen: str) -> bool:
    """Whether the position is its own image. Below any other, two lines hardly ever reach each other's images."""
    symmetries = game.symmetries()
    if symmetries is None:
        return False
    images = symmetries.shapes(fen) if symmetries.shapes else list(map(without_counters, _images(symmetries, fen)))
    return len(set(images)) < len(images)


def merge_key(game: Game, position: Position, symmetries: Symmetries | None) -> bytes:
    """Equal for transpositions and, given the symmetries, for images. Equal keys mean equal counts at every depth."""
    if not position.move_codes():
        return b""
    fen = game.write_fen(position)
    if symmetries and symmetries.shapes:
        text = min(symmetries.shapes(fen))
    else:
        if symmetries and (least := min(_images(symmetries, fen), key=without_counters)) != fen:
            position = game.read_fen(least, lambda correction: None)
            fen = game.write_fen(position)
        text = f"{position.key} {without_counters(fen)}"  # the Zobrist key covers any other field that is a number
    return blake2b(text.encode(), digest_size=KEY_BYTES).digest()


def _images(symmetries: Symmetries, fen: str) -> list[str]:
    group = list(symmetries.group)
    if symmetries.colour_blind:
        group += [symmetry._replace(colours=not symmetry.colours) for symmetry in symmetries.group]
    return [image for symmetry in group if (image := symmetries.map_fen(fen, symmetry))]
