"""A LinkIt position apart from where it lies on the table, which has no edge, and from which player is to move."""

from tilefish.engine.games.linkit.constructs import STEPS, takeits
from tilefish.engine.games.linkit.notation import TAKE, parse_fen
from tilefish.engine.symmetry import ALL_ROUND

ROW = 128  # cells are numbered in rows longer than the tiles can reach


def _number(x: int, y: int) -> int:
    return x + ROW * y


# For each rotation and reflection: the steps that east and north become, and those of the four directions.
_TURNS = [
    (_number(*turn.cell(1, 0)), _number(*turn.cell(0, 1)), {way: _number(*turn.cell(*STEPS[way])) for way in STEPS})
    for turn in ALL_ROUND
]


def shapes(fen: str) -> list[str]:
    """A text for each rotation and reflection. Positions that share one have the same game tree."""
    layout = parse_fen(fen)
    tiles = [(x, y, letter.upper(), letter.islower() ^ layout.side) for (x, y), letter in layout.tiles.items()]
    # A TakeIt goes by its west or south end, which in an image may be the other one.
    runs = takeits(layout.tiles, layout.side) if layout.action == TAKE else {}
    choices = [runs.get(cell, [cell]) for cell in layout.choices]
    found = []
    for east, north, steps in _TURNS:
        turned = sorted([(x * east + y * north, steps[way], owner) for x, y, way, owner in tiles])
        origin = turned[0][0] if turned else 0
        table = "".join([f"{cell - origin},{step},{owner} " for cell, step, owner in turned])
        offered = sorted([sorted(x * east + y * north - origin for x, y in cells) for cells in choices])
        found.append(f"{table}{layout.action}{offered}{layout.owed}")
    return found
