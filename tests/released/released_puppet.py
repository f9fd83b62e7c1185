"""An engine that plays the first legal move in the alphabet, notes what it hears, and has a fault if told to."""

import json
import os
import sys
import time

from tilefish.engine import GAMES, Board

RESULTS = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw", "*": "none"}
GREETING = f"""id name Puppet
option name Game type combo default chess var {" var ".join(GAMES)}
option name Seed type spin default 0 min 0 max 1000000
option name Roster type string default <empty>
option name Own Score type spin default 0 min -5000 max 5000
option name Setup type string default -
option name Fault type string default none"""


def note(line):
    with open(sys.argv[1], "a", encoding="utf-8") as log:
        log.write(line + "\n")


def read_position(words):
    place, _, moves = " ".join(words[1:]).partition("moves")
    board = Board(options["Game"], place or None, roster=options["Roster"])
    board.extend(moves.split())
    return board


def listed_moves():
    moves = sorted(board.legal_moves)
    return [*moves[1:], "a1a8", moves[-1]] if options["Fault"] == "moves" else moves


def count(depth):
    total = 0
    for move in listed_moves():
        below = 1
        if depth > 1:
            board.push(move)
            below = board.perft(depth - 1) + (options["Fault"] == "count")
            board.pop()
        print(f"{move}: {below}")
        total += below
    print(f"\nNodes searched: {total}")


def answer(question):
    fault = options["Fault"]
    return {
        "moves": " ".join(listed_moves()),
        "fen": Board(options["Game"]).fen() if fault == "fen" else board.fen(),
        "result": "none" if fault == "result" else RESULTS[board.result()],
        "p1turn": str(board.turn == "w").lower(),
        "gameover": str(board.result() != "*").lower(),
    }.get(question, "error")


def break_down():
    """Only once a game is under way, so that it cannot be taken for an engine of another game."""
    if len(board.moves) >= 2 and options["Fault"] == "crash":
        sys.exit(3)
    if len(board.moves) >= 2 and options["Fault"] == "hang":
        time.sleep(60)


def choose():
    break_down()
    print(f"info depth 3 score cp {options['Own Score']}")
    print("bestmove", "a1a1" if options["Fault"] == "illegal" and len(board.moves) >= 2 else min(board.legal_moves))


options = {"Game": "chess", "Roster": None, "Own Score": "0", "Setup": "-", "Fault": "none"}
board = Board("chess")
note("started " + json.dumps({"folder": os.getcwd(), "arguments": sys.argv[2:], "mark": os.environ.get("MARK")}))
for line in sys.stdin:
    note(line.strip())
    match line.split():
        case ["ugi" | "uci" as greeting]:
            print(f"{GREETING}\n{greeting}ok")
        case ["isready"]:
            print("readyok")
        case ["setoption", "name", *_]:
            name, _, value = line.partition(" name ")[2].partition(" value ")
            options[name] = value.strip()
        case ["position", *words]:
            board = read_position(words)
        case ["query", question]:
            break_down()
            print("response", answer(question))
        case ["go", "perft", depth]:
            break_down()
            count(int(depth))
        case ["go", "setup", *_]:
            print("bestsetup", options["Setup"])
        case ["go", *_]:
            choose()
        case ["quit"]:
            break
    sys.stdout.flush()
