"""A view as lines of text. Without colour they are ASCII, and say all that the colours would."""

from collections.abc import Collection

from tilefish.engine.notation import PLAYERS
from tilefish.engine.view.model import Cell, Piece, View

# Ink and paper, from xterm's 256 colours.
SIDE_COLOURS = ((16, 231), (231, 234))
MARK_INK = 236
POINTED_SHADE = 228
TWO_LINES_WIDTH = 8  # cells this wide look more like squares with a second line
RESET = "\x1b[0m"


def render(view: View, colour: bool, flipped: bool = False, pointed: Collection[str] = ()) -> str:
    """The `pointed` cells are lit, or bracketed where there is no colour or a cell's own matters."""
    on_board = {cell.name for cell in view.cells}
    lines = _board(view, colour, flipped and view.flips, pointed) if view.cells else []
    notes = [_legend(view, colour)]
    for side, player in enumerate(PLAYERS):
        reserve = [piece for piece in view.pieces if piece.side == side and piece.place not in on_board]
        if reserve:
            notes.append(f"{player}'s reserve: " + " ".join(_piece(view, piece, colour) for piece in reserve))
        if facts := [f"{fact.label} {fact.value}" for fact in view.facts if fact.side == side]:
            notes.append(f"{player}: {', '.join(facts)}")
    notes += [f"{fact.label}: {fact.value}" for fact in view.facts if fact.side is None]
    notes.append(" ".join(dict.fromkeys(effect.label for effect in view.effects if effect.label)))
    return "\n".join(line.rstrip() for line in [*lines, *filter(None, notes)])


def _board(view: View, colour: bool, flipped: bool, pointed: Collection[str]) -> list[str]:
    cells = {(cell.x, cell.y): cell for cell in view.cells}
    pieces = {piece.place: piece for piece in view.pieces}
    # Where the ground matters, it is marked beside each piece too; a letter needs a gap to be told from the piece's.
    marks = {ground.mark for ground in view.grounds.values()}
    lead = 0 if len(marks) <= 2 else 2 if any(map(str.isalpha, marks)) else 1
    room = max((len(piece.letter + piece.badge) for piece in view.pieces), default=1)
    width = lead + room + 2

    def draw(cell: Cell | None, blank: bool = False) -> str:
        if cell is None:
            return " " * width
        ground, piece = view.grounds[cell.ground], pieces.get(cell.name)
        lit = colour and not lead and cell.name in pointed
        paper = _paint(MARK_INK, POINTED_SHADE if lit else ground.shade) if colour else ""
        if blank:
            return f"{paper}{' ' * width}{RESET}"
        left, right = "[]" if cell.name in pointed and not lit else "  "
        if piece:
            body = _piece(view, piece, colour) + paper + " " * (room - len(piece.letter + piece.badge))
        else:
            body = ("" if lead else ground.mark).ljust(room)
        mark = (" " if piece and ground.mark == "." else ground.mark).ljust(lead)[:lead]
        return f"{paper}{left}{mark}{body}{right}{RESET if colour else ''}"

    xs, ys = sorted({x for x, _ in cells}), sorted({y for _, y in cells}, reverse=True)
    if flipped:
        xs, ys = xs[::-1], ys[::-1]
    margin = max(map(len, view.rows))
    lines = []
    for y in ys:
        lines.append(f"{view.rows[y]:>{margin}} " + "".join(draw(cells.get((x, y))) for x in xs))
        if colour and width >= TWO_LINES_WIDTH:
            lines.append(" " * (margin + 1) + "".join(draw(cells.get((x, y)), blank=True) for x in xs))
    return [*lines, " " * (margin + 1) + "".join(view.columns[x].center(width) for x in xs)]


def _piece(view: View, piece: Piece, colour: bool) -> str:
    letter = piece.letter.lower() if piece.side else piece.letter
    if not colour:
        return letter + piece.badge
    ink, paper = SIDE_COLOURS[piece.side]
    badge = "".join(_paint(16, view.inks[c]) + c if c in view.inks else _paint(ink, paper) + c for c in piece.badge)
    return f"\x1b[1m{_paint(ink, paper)}{letter}{badge}{RESET}"


def _legend(view: View, colour: bool) -> str:
    shown = {cell.ground for cell in view.cells}
    grounds = {ground.mark: ground for key, ground in view.grounds.items() if key in shown and ground.mark != "."}
    return "  ".join(
        f"{_paint(MARK_INK, ground.shade)} {mark} {RESET} {ground.name}" if colour else f"{mark} {ground.name}"
        for mark, ground in grounds.items()
    )


def _paint(ink: int, paper: int) -> str:
    return f"\x1b[38;5;{ink};48;5;{paper}m"
