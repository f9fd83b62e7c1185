"""The view of a game that declares no drawing: a board read off its FEN, and clicks read off its moves."""

import re
from collections import Counter

from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.notation import PLAYERS, first_board_field, square_name
from tilefish.engine.view.grid import CHEQUERS, chequer, grid
from tilefish.engine.view.model import Choice, Fact, Move, Piece, View


def primer(game: Game) -> list[str]:
    return [f"{game.title}: {game.summary}.", "Choose a piece to see where it can go."]


def describe(board: Board) -> View:
    fen = board.fen()
    ranks = first_board_field(fen)
    columns, rows, cells = grid(len(ranks[0]) if ranks else 0, len(ranks), chequer)
    pieces = [
        Piece(square_name(x, y), int(letter.islower()), letter.upper(), letter.upper())
        for y, rank in enumerate(reversed(ranks))
        for x, letter in enumerate(rank)
        if letter
    ]
    enemies = {piece.place for piece in pieces if piece.side != board.position.side}
    moves, choices = _clicks(board.legal_moves, {cell.name for cell in cells}, enemies)
    facts = [] if cells else [Fact("Position", fen)]
    prompt = "" if cells else f"Choose one of {PLAYERS[board.position.side]}'s moves."
    return View(columns, rows, cells, CHEQUERS, pieces, moves, choices=choices, facts=facts, prompt=prompt)


def _clicks(legal_moves: list[str], cells: set[str], enemies: set[str]) -> tuple[list[Move], dict[str, Choice]]:
    """A move is the cells that it names, and then a button with its text unless those tell it from all others."""
    named = {text: tuple(name for name in re.findall(r"[a-z]\d+", text) if name in cells) for text in legal_moves}
    beginnings = Counter(path[:length] for path in named.values() for length in range(len(path) + 1))
    moves, choices = [], {}
    for text, path in named.items():
        kind = "place" if len(path) < 2 else "capture" if path[-1] in enemies else "move"
        if not path or beginnings[path] > 1:
            choices[f"={text}"] = Choice(text)
            path += (f"={text}",)
        moves.append(Move(text, path, kind))
    return moves, choices
