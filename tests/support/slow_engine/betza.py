"""The Betza notation of engine/games/gryphon/gryphon.md."""

import re

from slow_engine.grid import DIAGONAL, ORTHOGONAL, on_board, shift

LEAPS = {
    "W": ORTHOGONAL,
    "F": DIAGONAL,
    "K": ORTHOGONAL + DIAGONAL,
    "D": [(0, 2), (2, 0), (0, -2), (-2, 0)],
    "A": [(2, 2), (2, -2), (-2, -2), (-2, 2)],
    "N": [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)],
}
SLIDES = {"R": ORTHOGONAL, "B": DIAGONAL, "Q": ORTHOGONAL + DIAGONAL}


def ray(origin, step, most, pieces):
    for distance in range(1, most + 1):
        at = shift(origin, step, distance)
        if not on_board(at):
            break
        yield at
        if at in pieces:
            break


def flight(origin, pieces):
    for dx, dy in DIAGONAL:
        bend = shift(origin, (dx, dy))
        if on_board(bend):
            yield bend
            if bend not in pieces:
                yield from ray(bend, (dx, 0), 7, pieces)
                yield from ray(bend, (0, dy), 7, pieces)


def reach(betza, origin, forward, pieces):
    """Each square that the piece gets to, whoever stands there, and whether it could capture there."""
    for prefix, letter, digit in re.findall(r"([mf]?)([A-Z])(\d?)", betza):
        if letter == "G":
            squares = flight(origin, pieces)
        elif letter in LEAPS:
            squares = [at for step in LEAPS[letter] for at in ray(origin, step, 1, pieces)]
        else:
            squares = [at for step in SLIDES[letter] for at in ray(origin, step, int(digit or 7), pieces)]
        for at in squares:
            if prefix != "f" or (at[1] - origin[1]) * forward > 0:
                yield at, prefix != "m"
