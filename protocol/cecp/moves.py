"""Moves as XBoard writes them, and as its user clicks them."""

import re

from tilefish.engine.view.xboard import HAND, Form, Mapping

PASS = "@@@@"
_DROP = re.compile(r"([a-z])@([a-z]\d+)")
_LEGS = re.compile(r"([a-z]\d+)([a-z]\d+)(?:,([a-z]\d+)(.\d+))?([a-z]?)")

# The colours of `highlight`, to which XBoard gives these meanings.
QUIET, CAPTURE, ANOTHER_LEG, CHOOSE_PIECE, BECOME_PIECE, CHANGED = "YRCMBG"


def write_legs(form: Form) -> list[str]:
    """What follows `move`, on a line for each leg."""
    if not form.path:
        return [PASS]
    if form.path[0] == HAND:
        return [f"{form.letter}@{form.path[1]}"]
    *first, last = (start + end for start, end in zip(form.path, form.path[1:], strict=False))
    return [*(f"{leg}," for leg in first), last + form.letter.lower()]


def read_move(text: str, mapping: Mapping) -> tuple[str, Form] | None:
    """The legal move and the form in which it was written."""
    path, letter = _parse(text.lower())
    for move, forms in mapping.forms().items():
        for form in forms:
            if form.path == path and (form.letter == letter or (len(path) > 2 and not letter)):
                return move, form
    return None


def looks_like_move(text: str) -> bool:
    return _parse(text.lower())[0] is not None


def _parse(text: str) -> tuple[tuple[str, ...] | None, str]:
    if text == PASS:
        return (), ""
    if drop := _DROP.fullmatch(text):
        return (HAND, drop[2]), drop[1].upper()
    legs = _LEGS.fullmatch(text)
    if not legs:
        return None, ""
    start, stop, restart, end, letter = legs.groups()
    if restart is None:
        return (start, stop), letter.upper()
    # XBoard takes Black's move over an empty square for castling. It then sends the whole move, that square
    # and a made-up one, and leaves the promotion out.
    return (start, stop, end) if restart == stop else (start, restart, stop), letter.upper()


class Pointer:
    """Follows the user's mouse, to mark where the lifted piece can go."""

    def __init__(self) -> None:
        self._path: tuple[str, ...] = ()
        self._put = ""
        self._entered: Form | None = None

    def enter(self, form: Form, mapping: Mapping) -> list[str]:
        """Clicks a move for the user. XBoard heeds that only with -oneClickMove, so the second time we explain."""
        start, *stops, end = form.path
        if form == self._entered:
            return [f"telluser XBoard can show this move only if you type it as {'x'.join((start, *stops))}-{end}"]
        self._entered = form
        lines = [f"click {start}"]
        for square, mark in [*((stop, ANOTHER_LEG) for stop in stops), (end, QUIET)]:
            lines += [f"highlight {mapping.write_squares({square: mark})}", f"click {square}"]
        return lines

    def lift(self, square: str, mapping: Mapping) -> list[str]:
        """The lines that mark the targets of the piece on that square, or of its move's next leg."""
        continued = (*self._path, square)
        goes_on = square == self._put and bool(_forms_from(continued, mapping))
        self._path = continued if goes_on else (square if square in mapping.squares() else HAND,)
        self._put = ""
        forms = _forms_from(self._path, mapping)
        lines = [f"highlight {mapping.write_squares(self._marks(forms, mapping))}"]
        if letters := _letters(forms):
            lines.append(f"choice {letters}")
        if goes_on and len(forms) == 1:
            lines.append(f"click {forms[0].path[-1]}")
        return lines

    def put(self, square: str, mapping: Mapping) -> list[str]:
        """The line that offers promotions, if the piece has any on that square."""
        self._put = square.rstrip(",")
        letters = _letters([form for form in _forms_from(self._path, mapping) if form.path[-1] == self._put])
        return [f"choice {letters}"] if letters else []

    def _marks(self, forms: list[Form], mapping: Mapping) -> dict[str, str]:
        pieces = mapping.pieces()
        white = mapping.board.turn == "w"
        marks = {}
        for form in forms:
            target, *later = form.path[len(self._path) :]
            if later:
                marks[target] = ANOTHER_LEG
            elif form.letter and form.path[0] != HAND:
                marks[target] = CHOOSE_PIECE if len(form.path) == 2 else BECOME_PIECE
            else:
                marks[target] = CAPTURE if target in pieces and pieces[target].isupper() != white else QUIET
        return marks


def _forms_from(path: tuple[str, ...], mapping: Mapping) -> list[Form]:
    forms = (form for forms in mapping.forms().values() for form in forms if form.clickable)
    return [form for form in forms if len(form.path) > len(path) and form.path[: len(path)] == path]


def _letters(forms: list[Form]) -> str:
    """What the piece may become. XBoard offers the first unless the user asks for another."""
    letters = {form.letter for form in forms if form.letter and form.path[0] != HAND}
    return "".join(sorted(letters, key=lambda letter: ("QRBN" + letter).index(letter)))
