"""A UGI engine that is `meek` (it plays the first legal move in the alphabet), `illegal`, `crashing` or `silent`."""

import sys

from tilefish.engine import GAMES, Board

behaviour, game, board = sys.argv[1], "iro", None
for line in sys.stdin:
    match line.split():
        case ["ugi" | "uci" as protocol]:
            print(f"option name Game type combo default iro var {' var '.join(GAMES)}\n{protocol}ok")
        case ["isready"]:
            print("readyok")
        case ["setoption", "name", "Game", "value", name]:
            game = name
        case ["position", "fen", *words]:
            fen, _, moves = " ".join(words).partition(" moves ")
            board = Board(game, fen)
            board.extend(moves.split())
        case ["go", "setup", *_]:
            print(f"bestsetup {Board(game).game.default_setups[1]}")
        case ["go", *_] if behaviour == "crashing":
            sys.exit(3)
        case ["go", *_] if behaviour != "silent":
            print(f"bestmove {min(board.legal_moves) if behaviour == 'meek' else 'a1a1'}")
    sys.stdout.flush()
