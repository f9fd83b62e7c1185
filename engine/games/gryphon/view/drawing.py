"""Gryphon Chess and chess as people see them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.games.gryphon.family import position_of, roster_of
from tilefish.engine.games.gryphon.notation import HILL, Layout, parse_fen
from tilefish.engine.games.gryphon.setups import STANDARD_RANK
from tilefish.engine.games.gryphon.view.editor import editor_on
from tilefish.engine.games.gryphon.view.portraits import portray
from tilefish.engine.notation import SQUARE_NAMES, SQUARES
from tilefish.engine.view.grid import CHEQUERS, chequer, grid, waiting_moves
from tilefish.engine.view.model import Cell, Choice, Drawing, Effect, Fact, Ground, Move, Piece, Plies, Scene, View

CHESS_PRIMER = (
    "Win by checkmate: attack the enemy King so that it has no escape.",
    "A piece captures by moving onto an enemy. You may never leave your own King under attack.",
    "To castle, move the King two squares towards a Rook. Neither may have moved, nothing may stand between them, "
    "and the King may not leave, cross or enter an attacked square.",
    "A Pawn that has just stepped two squares may be captured as if it had stepped one: en passant.",
)
GRYPHON_PRIMER = (
    "This is chess, and checkmate wins, but each faction's pieces move in their own way.",
    "Hill: you also win by bringing your King to one of the four centre squares.",
    "Siege: your third check wins. Rout: so does leaving the enemy a bare King.",
    "Stars mark upgraded pieces. At its top level a piece gains its faction's ability.",
)
ON_HILL = "A King that ends its move here wins at once."
GROUNDS = {
    **CHEQUERS,
    "dark-hill": Ground("The Hill", "^", 107, ON_HILL),
    "light-hill": Ground("The Hill", "^", 150, ON_HILL),
}
PROMOTIONS = "qrbn"
ENDINGS = {
    "Hill": "the King has reached the Hill",
    "Siege": "the third check wins, by Siege",
    "Rout": "the enemy has only a bare King left, which is a Rout",
}


def describe(board: Board) -> View:
    layout, roster = parse_fen(board.fen()), roster_of(board.game)
    pieces = [
        replace(portray(roster, letter, layout.levels.get(letter, 1)), place=SQUARE_NAMES[square])
        for square, letter in layout.board.items()
    ]
    promoted = {letter: portray(roster, letter if layout.side else letter.upper()) for letter in PROMOTIONS}
    return View(
        *_grid(HILL if layout.checks else ()),
        GROUNDS,
        pieces,
        [_move(layout, text) for text in sorted(board.legal_moves, key=lambda text: PROMOTIONS.find(text[4:]))],
        [_move(layout, text) for text in _threats(board, layout)],
        choices={f"={letter}": Choice(f"Promote to a {piece.name}", piece) for letter, piece in promoted.items()},
        effects=_check(board, layout),
        facts=_facts(layout) + ([Fact("roster", name)] if (name := board.game.roster_name) else []),
    )


def scenes(plies: Plies) -> Iterator[Scene]:
    board, _ = next(plies)
    layout = position_of(board).layout()
    columns, rows, squares = _grid(HILL if layout.checks else ())
    cells = {cell.name: cell for cell in squares}
    kinds = {letter: _portrait(board.game, letter, layout.levels.get(letter, 1)) for letter in layout.board.values()}
    kinds |= {letter: _portrait(board.game, letter, 1) for letter in PROMOTIONS + PROMOTIONS.upper()}
    for _, text in chain([(board, "")], plies):
        effects = [Effect(_move(layout, text).kind, (text[:2], text[2:4]))] if text else []
        layout = position_of(board).layout()
        pieces = {SQUARE_NAMES[square]: kinds[letter] for square, letter in layout.board.items()}
        yield Scene(columns, rows, cells, pieces, effects + _check(board, layout), _facts(layout))


@lru_cache(maxsize=512)
def _portrait(game: Game, letter: str, level: int) -> Piece:
    return portray(roster_of(game), letter, level)


def _grid(hill: Collection[int]) -> tuple[list[str], list[str], list[Cell]]:
    return grid(8, 8, lambda x, y: chequer(x, y) + "-hill" * (8 * y + x in hill))


def _check(board: Board, layout: Layout) -> list[Effect]:
    if not position_of(board).in_check():
        return []
    kings = (SQUARE_NAMES[square] for square, letter in layout.board.items() if letter == "Kk"[layout.side])
    return [Effect("check", tuple(kings), "Check!")]


def _facts(layout: Layout) -> list[Fact]:
    return [Fact("checks left", str(left), side) for side, left in enumerate(layout.checks or ())]


def setup_kit(game: Game) -> dict[str, Any]:
    roster = roster_of(game)
    factions = [
        {
            "name": faction.name,
            "pieces": [
                {"role": piece.role, "levels": [portray(roster, piece.letter, n + 1) for n in range(piece.top_level)]}
                for piece in faction.pieces
            ],
        }
        for faction in roster.factions
    ]
    standard = {letter: portray(roster, letter) for letter in STANDARD_RANK + "P"}
    return {
        "grounds": GROUNDS,
        "rank": STANDARD_RANK,
        "standard": standard,
        "factions": factions,
        "budget": roster.budget,
    }


def _threats(board: Board, layout: Layout) -> list[str]:
    """No FEN lets the player who gives check move again, so their moves are then listed after a null move."""
    if not position_of(board).in_check():
        return waiting_moves(board, 1, cleared_fields=[3])
    passed = board.position.clone()
    passed.play_null()
    return [board.game.write_move(code) for code in passed.move_codes()]


def _move(layout: Layout, text: str) -> Move:
    origin, target, promotion = text[:2], text[2:4], text[4:]
    mover, victim = layout.board[SQUARES[origin]], layout.board.get(SQUARES[target])
    if victim:
        kind = "swap" if victim.islower() == mover.islower() else "capture"
    else:
        kind = "capture" if mover in "Pp" and origin[0] != target[0] else "move"
    return Move(text, (origin, target, f"={promotion}") if promotion else (origin, target), kind)


CHESS_DRAWING = Drawing(
    describe, CHESS_PRIMER, setup_kit=setup_kit, editor=editor_on(describe, counts_checks=False), scenes=scenes
)
GRYPHON_DRAWING = Drawing(
    describe,
    GRYPHON_PRIMER,
    setup_kit=setup_kit,
    editor=editor_on(describe, counts_checks=True),
    reword=lambda words: ENDINGS.get(words, words),
    scenes=scenes,
)
