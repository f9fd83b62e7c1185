"""Rosters and positions for Gryphon's tests."""

import re

from tilefish.engine import Board, FenError
from tilefish.engine.games.gryphon.game import Gryphon
from tilefish.engine.games.gryphon.notation import Layout, format_fen
from tilefish.engine.games.gryphon.roster import ABILITIES, ROLES, Faction, Piece, Roster


def random_betza(rng, letters):
    def atom():
        letter = rng.choice(letters)
        digit = rng.choice(["", "", *"12345"]) if letter in "RBQ" else ""
        return rng.choice(["", "", "", "m", "f", "mf"]) + letter + digit

    return re.sub(r"([A-Z])\1+", r"\1", "".join(atom() for _ in range(rng.randint(1, 3))))


def random_game(rng, letters="WFKDANRBQGG", abilities=ABILITIES):
    """Gryphon with one faction of odd pieces."""
    pieces = tuple(
        Piece(letter, letter, role, tuple(random_betza(rng, letters) for _ in range(3)), (300, 400, 500), ability)
        for letter, role, ability in zip("CDEF", ROLES, rng.choices([*abilities, None], k=4), strict=True)
    )
    return Gryphon(Roster((Faction("Odd", pieces),), 6))


def scattered_board(game, rng):
    """Pieces at random, which pin, check and promote far more often than in play."""
    letters = game.roster.letters.replace("K", "") + "PPP"
    while True:
        board = {}
        for case, home in ((str.upper, 0), (str.lower, 56)):
            for square in rng.sample(range(64), rng.randint(1, 13)):
                letter = rng.choice(letters)
                board[square] = case("N" if letter == "P" and square // 8 in (0, 7) else letter)
            castler = {home: case("R"), home + 4: case("K"), home + 7: case("R")}
            board |= castler if rng.random() < 0.3 else {rng.randrange(64): case("K")}
        levels = {letter: rng.randint(1, 3) for capital in game.roster.pieces for letter in (capital, capital.lower())}
        checks = (rng.randint(1, 3), rng.randint(1, 3)) if game.name == "gryphon" else None
        fen = format_fen(Layout(board, rng.randrange(2), "KQkq", None, checks, 0, 1, levels))
        try:
            scattered = Board(game, fen, warn=lambda message: None)
        except FenError:
            continue
        if scattered.legal_moves:
            return scattered


def random_play(board, rng, plies):
    """Yields the board before each ply, and at the end."""
    yield board
    while board.ply < plies and board.legal_moves:
        board.push(rng.choice(board.legal_moves))
        yield board
