"""A Gryphon position's rules as a variant for Fairy-Stockfish's variants.ini."""

from tilefish.engine.errors import InputError
from tilefish.engine.games.gryphon.notation import HILL, Layout, format_fen
from tilefish.engine.games.gryphon.roster import Piece, Roster
from tilefish.engine.games.gryphon.roster.betza import FLIGHT, export_betza
from tilefish.engine.notation import PLAYERS, SQUARE_NAMES

VARIANT = "gryphonchess"


def write_variant(layout: Layout, roster: Roster) -> str:
    """Raises InputError, which lists all that Fairy-Stockfish cannot express."""
    levels = _levels_on_board(layout, roster)
    if obstacles := [obstacle for piece, by_side in levels.items() for obstacle in _obstacles(piece, by_side)]:
        raise InputError(f"Fairy-Stockfish cannot express {'; '.join(obstacles)}")
    hill = " ".join(SQUARE_NAMES[square] for square in HILL)
    keys = {
        f"customPiece{number}": f"{piece.letter.lower()}:{export_betza(piece.moves[max(by_side.values()) - 1])}"
        for number, (piece, by_side) in enumerate(levels.items(), 1)
    } | {
        "castlingRookPieces": "r" + "".join(piece.letter.lower() for piece in levels if piece.role == "R"),
        "flagPiece": "k",
        "flagRegionWhite": hill,
        "flagRegionBlack": hill,
        "checkCounting": "true",
        "extinctionValue": "loss",
        "extinctionPieceTypes": "*",
        "extinctionPieceCount": "1",
        "startFen": format_fen(layout._replace(levels={})),
    }
    return f"[{VARIANT}:chess]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())


def _levels_on_board(layout: Layout, roster: Roster) -> dict[Piece, dict[str, int]]:
    """Each kind of faction piece in play, with its level for each player who has it."""
    levels = {
        piece: {
            player: layout.levels.get(letter, 1)
            for player, letter in zip(PLAYERS, (piece.letter, piece.letter.lower()), strict=True)
            if letter in layout.board.values()
        }
        for piece in roster.pieces.values()
    }
    return {piece: by_side for piece, by_side in levels.items() if by_side}


def _obstacles(piece: Piece, by_side: dict[str, int]) -> list[str]:
    levels = set(by_side.values())
    obstacles = []
    if any(FLIGHT in piece.moves[level - 1] for level in levels):
        obstacles.append(f"the {piece.name}'s bent flight")
    if ability := piece.ability_at(max(levels)):
        obstacles.append(f"the {piece.name}'s ability, {ability}")
    if len(levels) > 1:
        both = " and ".join(f"{level} for {player}" for player, level in by_side.items())
        obstacles.append(f"the {piece.name} at two levels, {both}")
    return obstacles
