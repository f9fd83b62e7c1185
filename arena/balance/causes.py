"""Why sides win: by which endings, and with which pieces."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from tilefish.arena.game_record import GameRecord
from tilefish.engine.board import Board
from tilefish.engine.game import Game
from tilefish.engine.view import drawing_of

WINNERS = {"1-0": 0, "0-1": 1}


@dataclass
class Deeds:
    """One side's, over all its games. Pieces go by their capital letters."""

    wins: Counter[str] = field(default_factory=Counter)  # by ending
    losses: Counter[str] = field(default_factory=Counter)
    winning_moves: Counter[str] = field(default_factory=Counter)
    captures: Counter[str] = field(default_factory=Counter)
    lost: Counter[str] = field(default_factory=Counter)


class Causes:
    """It replays each game."""

    def __init__(self, game: Game) -> None:
        self.endings: Counter[str] = Counter()
        self._game = game
        self._sides: defaultdict[str, Deeds] = defaultdict(Deeds)

    def add(self, record: GameRecord) -> None:
        """A game that the rules did not end counts under its termination."""
        board, sides = Board(self._game, record.fen), (self._sides[record.white], self._sides[record.black])
        pieces, mover, piece = board.pieces(), 0, ""
        for move in record.moves:
            before, mover, piece = pieces, board.position.side, pieces.get(move[:2], "").upper()
            board.push(move)
            pieces = board.pieces()
            if piece and len(pieces) < len(before):
                taken = _army(before, 1 - mover) - _army(pieces, 1 - mover)
                sides[mover].captures[piece] += taken.total()
                sides[1 - mover].lost += taken
        ending = board.ending() if record.termination == "rules" else None
        self.endings[ending or record.termination] += 1
        if (winner := WINNERS.get(record.result)) is not None:
            sides[winner].wins[ending or record.termination] += 1
            sides[1 - winner].losses[ending or record.termination] += 1
            if ending and piece and mover == winner:
                sides[winner].winning_moves[piece] += 1

    def of_side(self, name: str) -> dict[str, Any]:
        """As JSON, with the pieces that won most first."""
        deeds, editor = self._sides[name], drawing_of(self._game).editor
        known = editor.pieces(self._game) if editor else {}
        counts = {"winning_moves": deeds.winning_moves, "captures": deeds.captures, "lost": deeds.lost}
        letters = sorted(set().union(*counts.values()))
        letters.sort(key=lambda letter: (-deeds.winning_moves[letter], -deeds.captures[letter]))
        pieces = [
            {"letter": letter, "name": known[letter].name if letter in known else letter}
            | {key: counted[letter] for key, counted in counts.items()}
            for letter in letters
        ]
        return {"wins": dict(deeds.wins.most_common()), "losses": dict(deeds.losses.most_common()), "pieces": pieces}


def _army(pieces: dict[str, str], side: int) -> Counter[str]:
    return Counter(letter.upper() for letter in pieces.values() if letter.islower() == side)
