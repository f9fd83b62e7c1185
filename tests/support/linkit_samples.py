"""LinkIt positions in which takes cascade, which random play almost never reaches."""

from tilefish.engine.games.linkit.constructs import STEPS
from tilefish.engine.games.linkit.notation import PLACE, Layout, format_fen

OPPOSITE = dict(zip("NESW", "SWNE", strict=True))


def cascade(rng):
    """A FEN, and a placement whose take makes two or more new takes."""
    along = rng.choice("NESW")
    across = [direction for direction in "NESW" if direction not in (along, OPPOSITE[along])]
    length = rng.randint(2, 4)
    tiles = {}

    def lay_line(start, direction, enemies):
        dx, dy = STEPS[direction]
        cells = [(start[0] + i * dx, start[1] + i * dy) for i in range(1, enemies + 2)]
        tiles.update({cell: rng.choice("nesw") for cell in cells[:-1]} | {cells[-1]: OPPOSITE[direction]})
        return cells[:-1]

    gap = (50 - STEPS[along][0], 50 - STEPS[along][1])
    for cell in rng.sample(lay_line(gap, along, length), rng.randint(2, length)):
        direction = rng.choice(across)
        tiles[cell] = direction.lower()
        lay_line(cell, direction, rng.randint(2, 3))
    for _ in range(rng.randint(0, 48 - len(tiles))):
        (x, y), (dx, dy) = rng.choice(list(tiles)), rng.choice(list(STEPS.values()))
        if (x + dx, y + dy) != gap:
            tiles.setdefault((x + dx, y + dy), rng.choice("NESWnesw"))
    side = rng.randrange(2)
    tiles = {cell: letter.swapcase() if side else letter for cell, letter in tiles.items()}
    return format_fen(Layout(tiles, side, PLACE, [], False)), f"{along}@{gap[0]},{gap[1]}"
