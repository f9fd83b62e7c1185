"""The Betza notation of the rules page, read into the offsets that a piece of White's can reach."""

import re
from functools import lru_cache
from typing import NamedTuple

from tilefish.engine.errors import InputError, quoted

Offset = tuple[int, int]  # files to the right, ranks ahead

LONGEST_SLIDE = 7
LEAPS = {"W": [(1, 0)], "F": [(1, 1)], "K": [(1, 0), (1, 1)], "D": [(2, 0)], "A": [(2, 2)], "N": [(2, 1)]}
SLIDES = {"R": [(1, 0)], "B": [(1, 1)], "Q": [(1, 0), (1, 1)]}
FLIGHT = "G"
PARTS = {"K": "WF", "Q": "RB", FLIGHT: "FG"}
STEP_OF_SLIDE = {"R": "W", "B": "F"}
# For each square, the offsets that stay on the board, as bits of a grid 16 wide on which the piece stands at (7, 7).
BOARD_AROUND = [int("00ff" * 8, 16) << 16 * (7 - rank) + 7 - file for rank in range(8) for file in range(8)]


class Atom(NamedTuple):
    """One letter, with its prefixes and its digit."""

    letter: str
    quiet: bool
    forward: bool
    limit: int  # in steps or leaps

    @property
    def offsets(self) -> set[Offset]:
        """Where it can go on an empty board."""
        distances = range(1, self.limit + 1)
        if self.letter in LEAPS:
            shapes = LEAPS[self.letter]
        elif self.letter in SLIDES:
            shapes = [(long * far, short * far) for long, short in SLIDES[self.letter] for far in distances]
        else:
            shapes = [(far, 1) for far in distances]
        turned = shapes + [(short, long) for long, short in shapes]
        ahead = {(sign * files, ranks) for files, ranks in turned for sign in (1, -1)}
        if self.forward:
            return {offset for offset in ahead if offset[1] > 0}
        return ahead | {(files, -ranks) for files, ranks in ahead}


class Reach(NamedTuple):
    """A slide needs a clear path, which its offset alone decides. The quiet sets hold the capturing ones."""

    slides: frozenset[Offset]
    leaps: frozenset[Offset]
    quiet_slides: frozenset[Offset]
    quiet_leaps: frozenset[Offset]

    def destinations(self) -> list[int]:
        """How many squares can be reached from each square of an empty board."""
        pattern = sum(1 << 16 * (ranks + 7) + files + 7 for files, ranks in self.quiet_slides | self.quiet_leaps)
        return [(pattern & board).bit_count() for board in BOARD_AROUND]


def parse_betza(text: str) -> list[Atom]:
    if not text:
        raise InputError("a piece needs at least one move")
    if doubled := re.search(f"([{''.join(LEAPS)}])\\1", text):
        raise InputError(f"{doubled[0]} is Betza's rider, which repeats a leap; the only riders here are R, B and Q")
    return [_parse_atom(*match.groups()) for match in re.finditer(r"(?=.)([a-z]*)(.?)([0-9]*)", text, re.DOTALL)]


def _parse_atom(prefixes: str, letter: str, digits: str) -> Atom:
    if not letter:
        raise InputError(f"no capital letter follows {quoted(prefixes)}")
    if letter not in (*LEAPS, *SLIDES, FLIGHT):
        raise InputError(f"{quoted(letter)} is not one of the letters {' '.join([*LEAPS, *SLIDES, FLIGHT])}")
    if prefixes not in ("", "m", "f", "mf", "fm"):
        raise InputError(f"the prefixes are m and f, once each, not {quoted(prefixes)}")
    if digits and letter not in SLIDES:
        raise InputError(f"only R, B and Q take a digit, not {letter}")
    if digits and (len(digits) > 1 or not 1 <= int(digits) <= LONGEST_SLIDE):
        raise InputError(f"a slide is 1 to {LONGEST_SLIDE} squares long, not {quoted(digits)}")
    return Atom(letter, "m" in prefixes, "f" in prefixes, 1 if letter in LEAPS else int(digits or LONGEST_SLIDE))


@lru_cache(maxsize=256)
def reach_of(text: str) -> Reach:
    slides, leaps, quiet_slides, quiet_leaps = sets = [set[Offset]() for _ in Reach._fields]
    for atom in parse_betza(text):
        offsets = atom.offsets
        (quiet_leaps if atom.letter in LEAPS else quiet_slides).update(offsets)
        if not atom.quiet:
            (leaps if atom.letter in LEAPS else slides).update(offsets)
    return Reach(*map(frozenset, sets))


def export_betza(text: str) -> str:
    """The same moves as XBoard and Fairy-Stockfish read them.

    In Fairy-Stockfish a move replaces an earlier one in its direction, so the shorter come first.
    A doubled letter is a rider, so moves without a prefix come before those with one.
    """
    atoms = {_simplest(atom, part) for atom in parse_betza(text) for part in PARTS.get(atom.letter, atom.letter)}
    ordered = sorted(atoms, key=lambda atom: (atom.limit, atom.quiet, atom.forward, atom.letter))
    return "".join(map(_export_atom, ordered))


def _simplest(atom: Atom, letter: str) -> Atom:
    if letter in LEAPS or atom.limit == 1:
        return atom._replace(letter=STEP_OF_SLIDE.get(letter, letter), limit=1)
    return atom._replace(letter=letter)


def _export_atom(atom: Atom) -> str:
    if atom.letter == FLIGHT:  # two legs, of which the second decides whether it captures
        return f"{'f' * atom.forward}ya{'m' * atom.quiet}fsF"
    forward = "fh" if atom.letter == "N" else "f"  # their fN is only the two narrow leaps
    digit = str(atom.limit) if 1 < atom.limit < LONGEST_SLIDE else ""
    return "m" * atom.quiet + forward * atom.forward + atom.letter + digit
