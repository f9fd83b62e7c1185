"""A piece's moves in words and as a diagram, from its Betza notation, so that a user's roster is explained too."""

from tilefish.engine.games.gryphon.roster import Roster
from tilefish.engine.games.gryphon.roster.betza import FLIGHT, LEAPS, LONGEST_SLIDE, Atom, parse_betza, reach_of
from tilefish.engine.view.model import Piece

STANDARD = {"N": ("Knight", "N"), "B": ("Bishop", "B"), "R": ("Rook", "R"), "Q": ("Queen", "Q"), "K": ("King", "K")}
PAWN_WORDS = (
    "Steps forward, two squares from its start, and captures diagonally forward. "
    "On the last rank it becomes a Queen, Rook, Bishop or Knight."
)
PAWN_DIAGRAM = [(0, 1, "move"), (0, 2, "move"), (-1, 1, "shot"), (1, 1, "shot")]
WAYS = {
    "W": "steps one square straight",
    "F": "steps one square diagonally",
    "K": "steps one square in any direction",
    "D": "leaps two squares straight",
    "A": "leaps two squares diagonally",
    "N": "leaps two squares one way and one to the side",
    "R": "straight",
    "B": "diagonally",
    "Q": "straight or diagonally",
    FLIGHT: "steps diagonally, and may fly on outwards like a rook",
}
ABILITIES = {
    "escort": "Escort: it may change places with its King beside it.",
    "elusive": "Elusive: nothing can capture it from more than two squares away.",
    "armour": "Armour: no pawn can capture it.",
}


def portray(roster: Roster, letter: str, level: int = 1) -> Piece:
    """The piece that a FEN's letter stands for, in no place."""
    side, letter = int(letter.islower()), letter.upper()
    if letter == "P":
        return Piece("", side, letter, "Pawn", PAWN_WORDS, diagram=PAWN_DIAGRAM)
    if letter in STANDARD:
        name, betza = STANDARD[letter]
        return Piece("", side, letter, name, _in_words(betza), diagram=_diagram(betza))
    piece = roster.pieces[letter]
    number, faction = next(entry for entry in enumerate(roster.factions) if piece in entry[1].pieces)
    betza, ability = piece.moves[level - 1], ABILITIES.get(piece.ability_at(level) or "", "")
    words = f"{faction.name}, level {level}. {_in_words(betza)} {ability}".rstrip()
    look: dict[str, str | int] = {"faction": number, "level": level, "role": piece.stands_in_for}
    return Piece("", side, letter, piece.name, words, str(level) if level > 1 else "", look, _diagram(betza))


def _in_words(betza: str) -> str:
    return "; or ".join(map(_way, parse_betza(betza))).capitalize() + "."


def _way(atom: Atom) -> str:
    words = WAYS[atom.letter]
    if atom.letter not in (*LEAPS, FLIGHT):
        words = f"slides up to {atom.limit} {words}" if atom.limit < LONGEST_SLIDE else f"slides {words}"
    return words + ", forwards only" * atom.forward + ", without capturing" * atom.quiet


def _diagram(betza: str) -> list[tuple[int, int, str]]:
    reach = reach_of(betza)
    captures = reach.slides | reach.leaps
    return [
        (x, y, "capture" if (x, y) in captures else "move") for x, y in sorted(reach.quiet_slides | reach.quiet_leaps)
    ]
