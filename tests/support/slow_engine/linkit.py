"""LinkIt!, from engine/games/linkit/rules.md. A construct is the tuple of its cells, from its west or south end."""

from copy import copy

from slow_engine.grid import ORTHOGONAL, letter_of, other, owner, read_field, shift

START = "- 50,50 w - -"
POOL = 49
FACING = [((1, 0), "E", "W"), ((0, 1), "N", "S")]
LINES = [(1, 0), (0, 1), (1, 1), (1, -1)]


def cell(text):
    x, y = text.split(",")
    return int(x), int(y)


def holds(tiles, at, side):
    return at in tiles and owner(tiles[at]) == side


def facing_pairs(tiles, side):
    """Two tiles of `side` that point at each other, with the enemy tiles, if any, that fill the line between them."""
    for start, tile in tiles.items():
        for step, outward, back in FACING:
            if tile == letter_of(side, outward):
                cells = [start, shift(start, step)]
                while holds(tiles, cells[-1], other(side)):
                    cells.append(shift(cells[-1], step))
                if tiles.get(cells[-1]) == letter_of(side, back):
                    yield tuple(cells)


def links(tiles, side):
    return {cells for cells in facing_pairs(tiles, side) if len(cells) == 2}


def takes(tiles, side):
    return {cells for cells in facing_pairs(tiles, side) if 2 <= len(cells) - 2 <= 5}


def fours(tiles, side):
    own = {at for at in tiles if holds(tiles, at, side)}
    found = set()
    for start in own:
        for step in LINES:
            if shift(start, step, -1) not in own and shift(start, step, 4) not in own:
                cells = tuple(shift(start, step, distance) for distance in range(4))
                if own.issuperset(cells):
                    found.add(cells)
    return found


class Position:
    has_draws = False

    def __init__(self, fen):
        field, corner, self.side, choice, owed = fen.split()
        self.tiles = {shift(at, cell(corner)): tile for at, tile in read_field(field.strip("-")).items()}
        self.choice = choice[0]
        self.choices = {cell(text) for text in choice[1:].split("/") if text}
        self.owed = 1 if owed == "+" else 0

    def winner(self):
        if len(self.tiles) < POOL or self.choice != "-":
            return None
        white = sum(owner(tile) == "w" for tile in self.tiles.values())
        return "w" if white > len(self.tiles) - white else "b"

    def moves(self):
        if self.winner():
            return []
        if self.choice == "x":
            return [f"x{x},{y}" for x, y in self.choices]
        if self.choice == "~":
            return [f"{way}~{x},{y}" for x, y in self.choices for way in "NESW" if way != self.tiles[x, y].upper()]
        cells = {shift(at, step) for at in self.tiles for step in ORTHOGONAL} - set(self.tiles)
        return [f"{way}@{x},{y}" for x, y in cells or [(50, 50)] for way in "NESW"]

    def after(self, move):
        new = copy(self)
        if move[0] == "x":
            new.take({cells[0]: cells for cells in takes(self.tiles, self.side)}[cell(move[1:])])
        else:
            new.step({cell(move[2:]): letter_of(self.side, move[0])})
        return new

    def take(self, cells):
        taken = cells[1:-1]
        self.step({at: self.tiles[at].swapcase() for at in taken}, taken)

    def step(self, changes, taken=()):
        before, self.tiles = self.tiles, self.tiles | changes
        new_links = links(self.tiles, self.side) - links(before, self.side)
        new_takes = takes(self.tiles, self.side) - takes(before, self.side)
        new_fours = fours(self.tiles, self.side) - fours(before, self.side)
        if any(not set(link) <= set(taken) for link in new_links):
            self.owed = 1
        if len(new_takes) == 1:
            self.take(new_takes.pop())
        elif new_takes:
            self.choice, self.choices = "x", {cells[0] for cells in new_takes}
        elif new_fours:
            self.choice, self.choices = "~", {at for cells in new_fours for at in cells}
        else:
            self.end_turn()

    def end_turn(self):
        self.choice, self.choices = "-", set()
        if self.owed and len(self.tiles) < POOL:
            self.owed -= 1
        else:
            self.side, self.owed = other(self.side), 0
