"""A UGI engine that plays more random moves the further its options are from their best values."""

import sys
from random import Random

from tilefish.engine import Board, Searcher

BEST_AIM, BEST_NERVE = 140, 0.25
options = {"Aim": "20", "Nerve": "0.9"}
searcher, board = Searcher(hash_mb=1), Board("iro")


def best_move():
    carelessness = abs(int(options["Aim"]) - BEST_AIM) / 250 + abs(float(options["Nerve"]) - BEST_NERVE) / 2
    rng = Random(board.fen())
    if rng.random() < carelessness:
        return rng.choice(sorted(board.legal_moves))
    return searcher.search(board, depth=2).best_move


for line in sys.stdin:
    match line.split():
        case ["ugi"]:
            print("option name Aim type spin default 20 min 0 max 200\noption name Nerve type string default 0.9")
            print("option name Ponder type check default false\nugiok", flush=True)
        case ["isready"]:
            print("readyok", flush=True)
        case ["uginewgame"]:
            searcher.clear()
        case ["setoption", "name", name, "value", value]:
            options[name] = value
        case ["position", *_]:
            start, _, moves = line.partition(" moves ")
            board = Board("iro", " ".join(start.split()[2:]) or None)
            board.extend(moves.split())
        case ["go", *_]:
            print("bestmove", best_move(), flush=True)
        case ["quit"]:
            break
