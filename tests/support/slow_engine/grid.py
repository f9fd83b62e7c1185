"""Players, squares and board fields. A square is (file, rank), counted from 0."""

import re

ORTHOGONAL = [(0, 1), (1, 0), (0, -1), (-1, 0)]
DIAGONAL = [(1, 1), (1, -1), (-1, -1), (-1, 1)]


def other(side):
    return "b" if side == "w" else "w"


def owner(letter):
    return "w" if letter.isupper() else "b"


def letter_of(side, letter):
    return letter.upper() if side == "w" else letter.lower()


def square(text):
    return ord(text[0]) - ord("a"), int(text[1]) - 1


def name(at):
    return f"{chr(ord('a') + at[0])}{at[1] + 1}"


def shift(at, step, times=1):
    return at[0] + step[0] * times, at[1] + step[1] * times


def on_board(at):
    return 0 <= at[0] < 8 and 0 <= at[1] < 8


def read_field(field):
    """The letter on each square that has one."""
    letters = {}
    for y, row in enumerate(reversed(field.split("/"))):
        x = 0
        for run, letter in re.findall(r"(\d+)|(\D)", row):
            if letter:
                letters[x, y] = letter
            x += int(run or 1)
    return letters
