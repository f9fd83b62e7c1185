"""The TakeIts and TurnIts that stand on a table, for checking a FEN's choice and for showing them to people."""

Cell = tuple[int, int]
Tiles = dict[Cell, str]

DIRECTIONS = "NESW"
STEPS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
AXES = ((1, 0), (0, 1), (1, 1), (1, -1))


def takeits(tiles: Tiles, side: int) -> dict[Cell, list[Cell]]:
    """Each TakeIt's west or south end, and all its cells from that end on."""
    found = {}
    for start, letter in tiles.items():
        if letter.islower() == side and letter.upper() in "NE":
            step = STEPS[letter.upper()]
            enemies = _run(tiles, 1 - side, _beyond(start, step), step)
            end = _beyond(start, step, len(enemies) + 1)
            facing_back = letter.translate(str.maketrans("NEne", "SWsw"))
            if 2 <= len(enemies) <= 5 and tiles.get(end) == facing_back:
                found[start] = [start, *enemies, end]
    return found


def turnits(tiles: Tiles, side: int) -> list[list[Cell]]:
    return [
        run
        for start in tiles
        for step in AXES
        if not _owns(tiles, side, _beyond(start, step, -1)) and len(run := _run(tiles, side, start, step)) == 4
    ]


def _owns(tiles: Tiles, side: int, cell: Cell) -> bool:
    return cell in tiles and tiles[cell].islower() == side


def _beyond(cell: Cell, step: Cell, times: int = 1) -> Cell:
    return cell[0] + times * step[0], cell[1] + times * step[1]


def _run(tiles: Tiles, side: int, start: Cell, step: Cell) -> list[Cell]:
    cells: list[Cell] = []
    while _owns(tiles, side, cell := _beyond(start, step, len(cells))):
        cells.append(cell)
    return cells
