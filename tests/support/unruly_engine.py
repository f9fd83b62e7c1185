"""A small UGI engine that plays at random, by its seed, and has whichever faults its arguments name.

unruly_engine.py [FAULT[=VALUE] ...]
"""

import faulthandler
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from tilefish.engine import Board

faults = dict(argument.partition("=")[::2] for argument in sys.argv[1:])
options = {"Game": "linkit", "Seed": "0"}
board = Board("linkit")
searches = 0
held = stale = None


def say(*lines):
    sys.stdout.buffer.write(b"".join(line.encode(errors="surrogateescape") + b"\n" for line in lines))
    sys.stdout.buffer.flush()


def open_to_append(path, flags):
    """Python's appending on Windows is a seek and then a write, so one engine's line could overwrite another's."""
    import _winapi
    import msvcrt

    append_data, share_all, open_always = 4, 7, 4
    return msvcrt.open_osfhandle(_winapi.CreateFile(path, append_data, share_all, 0, open_always, 0, 0), os.O_WRONLY)


def note(text):
    with open(faults["log"], "a", encoding="utf-8", opener=open_to_append if os.name == "nt" else None) as log:
        log.write(f"{os.getpid()} {text}\n")


def hang():
    time.sleep(120)


def greet(protocol):
    if "dies-at-start" in faults:
        sys.exit("cannot find libtiles.so")
    if "mute" in faults:
        print("waiting for a licence", file=sys.stderr, flush=True)
        hang()
    if "child" in faults:
        note(f"child {subprocess.Popen([sys.executable, '-S', '-c', 'import time; time.sleep(120)']).pid}")
    time.sleep(float(faults.get("slow-ready", 0)))
    games = faults.get("games", "iro linkit sitrang gryphon chess").split()
    say("id name Unruly")
    say(*[f"option name Game type combo default {games[0]} var {' var '.join(games)}"] * ("gameless" not in faults))
    say(*[f"option name {faults.get('option')} type string default <empty>"] * ("option" in faults))
    say("option name Hash type spin default 1 min 1 max 64", "option name Book File type string default <empty>")
    say(*["option name Seed type spin default 0 min 0 max 1000000"] * ("seedless" not in faults), f"{protocol}ok")


def legal_moves():
    moves = sorted(board.legal_moves)
    if board.ply >= 2 and moves:  # so that only a descent finds it
        moves = moves[1:] if "missing-move" in faults else moves
        moves += [faults["extra-move"]] if "extra-move" in faults else []
        moves += moves[:1] if "repeated-move" in faults else []
    return moves


def push(move):
    """With `wrong-make`, a queen's promotion gives a rook."""
    board.push(move[:-1] + "r" if "wrong-make" in faults and len(move) == 5 and move[-1] == "q" else move)


def perft(depth):
    if depth < 2:
        return len(legal_moves()) if depth else 1
    return sum(count for _, count in divide(depth))


def divide(depth):
    for move in legal_moves():
        if depth == 1 or move == faults.get("extra-move"):
            yield move, int(depth == 1)
            continue
        push(move)
        yield move, perft(depth - 1) + ("bad-count" in faults and depth == 3)
        board.pop()


def set_position(words):
    global board
    end = words.index("moves") if "moves" in words else len(words)
    board = Board(options["Game"], " ".join(words[2:end]) or None)
    for move in words[end + 1 :]:
        push(move)
    if str(board.ply) == faults.get("dies-at-ply"):
        os._exit(5)


def search(words):
    global searches, held, stale
    searches += 1
    if "echo" in faults and stale and searches > int(faults.get("after", 0)):
        say(f"bestmove {faults['echo'] or stale}")
    if searches > int(faults.get("after", 0)):
        if "grave" in faults:
            Path(faults["grave"]).touch()
        if "crash" in faults:
            print("assertion failed: tiles < 50", file=sys.stderr, flush=True)
            os._exit(int(faults["crash"] or 3))
        if "exit" in faults:  # as a signed number, which is how Python takes Windows' statuses
            os._exit(int(faults["exit"], 16) - 2**32)
        if "takes-along" in faults:  # the engine that wrote last in that log
            os.kill(int(Path(faults["takes-along"]).read_text().splitlines()[-1].split()[0]), signal.SIGKILL)
        if "stray-read" in faults:
            faulthandler._read_null()
        if "signal" in faults:
            os.kill(os.getpid(), getattr(signal, faults["signal"]))
        if "hang" in faults:
            hang()
        if "hangs-once" in faults and " hanging" not in Path(faults["log"]).read_text():
            note("hanging")
            time.sleep(float(faults["hangs-once"] or 120))
        if "illegal" in faults:
            return say(f"bestmove {faults['illegal']}")
    time.sleep(float(faults.get("sleep", 0)) if board.turn in faults.get("sleeps-as", "wb") else 0)
    if "flood" in faults and searches == 1:
        for _ in range(int(faults["flood"])):
            sys.stdout.buffer.write(b"info string \xff\xfe" + b"x" * (1 << 20))
            sys.stderr.buffer.write(b"\xff" * (1 << 20))
        say("", *["info currmove ?"] * 20_000)
    for depth in range(int(faults.get("ponders", 0))):
        say(f"info depth {depth} score cp {depth}")
        time.sleep(0.05)
    move = Random(options["Seed"] + board.fen()).choice(sorted(board.legal_moves))
    say(f"info depth 3 score {faults.get('score', 'cp 12')} nodes 1 pv {move}")
    say(*[f"info depth 4 score {faults.get('then')} pv {move}"] * ("then" in faults))
    if "infinite" in words and "impatient" not in faults:
        held = move
    else:
        say(*[faults.get("bestmove", "bestmove {}").format(move)] * (1 + ("twice" in faults)))
    stale = move


def answer(question):
    if question in faults.get("unanswered", "").split():
        return "error"
    result = "*" if "missed-draw" in faults and board.position.times_repeated() >= 2 else board.result()
    result = "*" if "missed-clock" in faults and " 100 " in board.fen() else result
    return {
        "moves": " ".join(legal_moves()),
        "fen": board.fen(),
        "result": {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw", "*": "none"}[result],
        "gameover": str(result != "*").lower(),
        "p1turn": str(board.turn == "w").lower(),
    }[question]


if "grave" in faults and Path(faults["grave"]).exists():
    sys.exit(9)
if "on-term" in faults:
    signal.signal(signal.SIGTERM, lambda *_: os._exit(int(faults["on-term"])))

for line in sys.stdin:
    if "log" in faults:
        note(line.strip())
    match line.split():
        case ["ugi" | "uci" as protocol]:
            greet(protocol)
        case ["isready"]:
            time.sleep(float(faults.get("slow-ready", 0)))
            say("readyok")
        case ["uginewgame"] if "dies-at-new-game" in faults:
            os._exit(4)
        case ["setoption", "name", *name, "value", value]:
            options[" ".join(name)] = value
            say(*["info string error: no such book"] * (value == "missing"))
        case ["position", *_] as words:
            set_position(words)
        case ["go", "setup", *_]:
            say(f"bestsetup {faults.get('setup') or Board(options['Game']).game.random_setup(Random(options['Seed']))}")
        case ["go", "perft", depth] if "no-perft" not in faults:
            counts = list(divide(int(depth)))
            branch, total = faults.get("branch", "{}: {}"), faults.get("total", "Nodes searched: {}")
            say(*(branch.format(*entry) for entry in counts), "", total.format(sum(n for _, n in counts)))
        case ["go", *words]:
            search(words)
        case ["stop"] if held:
            say(f"bestmove {held}")
            held = None
        case ["query", question]:
            say(f"response {answer(question)}")
        case ["quit"] if "stubborn" not in faults:
            break
else:
    if "stubborn" in faults:
        hang()
