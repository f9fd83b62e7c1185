"""Text damaged at random: by character, by word, and square by square."""

import re
from itertools import groupby

JUNK = [
    *("", " ", "/", "-", "+", "@", ",", ":", "=", "0", "-1", "99", "0000", "1e9", "1000000000", "9" * 40),
    *("٣", "²", "é", "İ", "\N{KELVIN SIGN}", "\0", "\x1c", "\u2028", "\ufeff", "moves", "value", "name"),
]


def mangle(text, rng, other):
    """A few characters changed, added or dropped; the new ones are junk, or come from `other`."""
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(rng.choice([other, other, JUNK])) + text[at + rng.choice([0, 1, 1, 1]) :]
    return text


def mangle_words(line, rng):
    """Up to two words changed, so a third of the lines stay whole."""
    words = line.split(" ")
    for _ in range(rng.randrange(3)):
        place = rng.randrange(len(words))
        word = words[place]
        cut = rng.randrange(len(word) + 1)
        words[place] = rng.choice(
            [rng.choice(JUNK), rng.choice(words), word[:cut], word[:cut] + rng.choice(JUNK) + word[cut:], word.upper()]
        )
    return " ".join(words)


def rearrange(fen, rng, other):
    """In one of the FEN's boards, a square gets what a square of the other FEN's holds, or two squares swap."""
    fields = fen.split()
    boards = [index for index, field in enumerate(fields) if re.fullmatch(r"\w*/[\w/]*", field)]
    if not boards:
        return other
    index = rng.choice(boards)
    rows = [list(re.sub(r"\d+", lambda run: "." * int(run[0]), row)) for row in fields[index].split("/")]
    (first, at), (second, to) = ((row, rng.randrange(len(row))) for row in rng.choices(rows, k=2))
    if rng.random() < 0.5:
        first[at], second[to] = second[to], first[at]
    else:
        first[at] = rng.choice(re.sub("[^A-Za-z]", "", fields[index] + other.split()[index]) + "....")
    fields[index] = "/".join(map(_compress, rows))
    return " ".join(fields)


def _compress(row):
    return "".join(str(len([*run])) if cell == "." else "".join(run) for cell, run in groupby(row))
