"""The protocol loop. Every `position` is replayed from its root; `query fen` and `go perft` are not known."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from slow_engine.planting import MODULES, faults, load


def replay(new_game, words):
    fen, _, moves = " ".join(words).partition("moves")
    game = new_game(fen.strip() or None)
    for move in moves.split():
        try:
            game.play(move)
        except LookupError:  # a planted fault has left it in another position than the sender's
            print("info string cannot play", move)
            break
    return game


def serve(new_game):
    game = new_game()
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name Slow\nugiok")
            case ["isready"]:
                print("readyok")
            case ["position", "startpos" | "fen", *words]:
                game = replay(new_game, words)
            case ["query", "moves"]:
                print("response", *game.moves())
            case ["query", "p1turn"]:
                print("response", "true" if game.position.side == "w" else "false")
            case ["query", "result"]:
                print("response", game.result())
            case ["query", *_]:
                print("response error")
            case ["go", *_]:
                print("bestmove", min(game.moves(), default="0000"))
            case ["quit"]:
                break
        sys.stdout.flush()


match sys.argv[1:]:
    case [name] if name in MODULES:
        serve(load(name))
    case [name, fault] if name in MODULES and fault in faults(name):
        serve(load(name, faults(name)[fault]))
    case _:
        sys.exit(f"usage: slow_engine {'|'.join(MODULES)} [a fault of faults/GAME.toml]")
