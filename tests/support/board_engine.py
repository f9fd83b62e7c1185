"""A UGI engine that is `meek` (it plays the first legal move), `illegal`, `crashing` or `silent`.

An `inventive` one is meek, but has a setup of its own, and gives up unless it is told both clocks.
"""

import sys
from random import Random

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
        case ["go", "setup", *_] if behaviour == "inventive":
            print(f"bestsetup {Board(game).game.random_setup(Random(5))}")
        case ["go", *words] if behaviour == "inventive" and not {"p1time", "p2time", "p1inc"} <= set(words):
            sys.exit(4)
        case ["go", "setup", *_]:
            print(f"bestsetup {Board(game).game.default_setups[1]}")
        case ["go", *_] if behaviour == "crashing":
            sys.exit(3)
        case ["go", *_] if behaviour != "silent":
            print(f"bestmove {min(board.legal_moves) if behaviour != 'illegal' else 'a1a1'}")
    sys.stdout.flush()
