"""Commands in random order, and damaged ones. TILEFISH_SOAK=N makes each run N times as long."""

import os
import random
from collections import deque

import psutil
import pytest
from engine_pipe import ERROR, EnginePipe, converse

from tilefish.engine import GAMES, Board
from tilefish.engine.xboard import mapping_for

SOAK = int(os.environ.get("TILEFISH_SOAK", "1"))
COMMANDS = 1000  # for each search and game
LIMITS = ["infinite", "", "ponder movetime 1", "depth 1", "nodes 200", "movetime 1", "p1time 20 p2time 20"]
JUNK = [
    "",
    "-1",
    "0",
    "9" * 40,
    "1e9",
    "٣",
    "²",
    "\0",
    "\x1c",
    "\u2028",
    "é",
    "moves",
    "value",
    "name",
    "/",
    "@",
    "0000",
]


@pytest.mark.timeout(300 * SOAK)
@pytest.mark.parametrize(("game", "algorithm"), list(zip(GAMES, ["alphabeta", "mcts"] * len(GAMES), strict=False)))
def test_go_stop_isready_and_position_in_any_order(game, algorithm):
    rng = random.Random(game)
    board = Board(game)
    searched = deque()  # the legal moves for each `go` that has not been answered
    readies = deque()  # for each `isready`, how many moves must have come before its answer
    gone = stopped = answered = 0
    memory = []

    def hear(line):
        nonlocal answered
        if line == "readyok":
            assert answered >= readies.popleft()
        elif line.startswith("bestmove"):
            assert line.split()[1] in searched.popleft()
            answered += 1
        else:
            assert line.startswith("info depth")

    with EnginePipe("--game", game) as engine:
        engine.sync(
            *(f"setoption name {pair}" for pair in (f"Search value {algorithm}", "Threads value 2", "Hash value 1"))
        )
        for count in range(1, COMMANDS * SOAK + 1):
            command = rng.choice(["go", "stop", "isready", "position", "ponderhit"] if count % 100 else ["stop"])
            if command == "go":
                command += " " + rng.choice(LIMITS)
                searched.append(board.legal_moves or ["0000"])
                gone += 1
            elif command == "stop":
                stopped = gone
            elif command == "isready":
                readies.append(stopped)
            elif command == "position":
                if not board.legal_moves or board.ply > 100:
                    board = Board(game)
                board.push(rng.choice(board.legal_moves))
                command += " startpos moves " + " ".join(board.moves)
            engine.send(command)
            while (line := engine.line(rng.choice([0, 0, 0, 0.001]))) is not None:
                hear(line)
            if count % 100 == 0:
                while searched or readies:
                    hear(engine.until("")[0])
                memory.append(psutil.Process(engine.process.pid).memory_info().rss)
        engine.send("quit")
        assert engine.exit_status() == 0
    assert memory[-1] - memory[len(memory) // 4] < 20 << 20


def damage(line, rng):
    words = line.split(" ")
    for _ in range(rng.randrange(3)):
        place = rng.randrange(len(words))
        word = words[place]
        cut = rng.randrange(len(word) + 1)
        words[place] = rng.choice(
            [rng.choice(JUNK), rng.choice(words), word[:cut], word[:cut] + rng.choice(JUNK) + word[cut:], word.upper()]
        )
    return " ".join(words)


def random_game(name, rng):
    board = Board(name)
    while board.legal_moves and rng.random() < 0.9:
        board.push(rng.choice(board.legal_moves))
    return board


@pytest.mark.timeout(300 * SOAK)
@pytest.mark.parametrize("game", GAMES)
def test_damaged_ugi_lines_are_used_or_refused(game):
    rng = random.Random(game)
    script = []
    for _ in range(COMMANDS * SOAK // 2):
        board = random_game(game, rng)
        line = rng.choice(
            [
                f"position startpos moves {' '.join(board.moves)}",
                f"position fen {board.fen()}",
                f"position setups {' '.join(board.game.default_setups or 'ab')}",
                f"go depth 2 nodes 99 searchmoves {' '.join(board.legal_moves[:2])}",
                *("go wtime 9 btime 9 winc 1 movestogo 2 mate 1 ponder", "go setup p2 movetime 1", "go perft 1"),
                *(
                    "setoption name MultiPV value 3",
                    "setoption name Skill Level value 5",
                    "setoption name Roster value",
                ),
                *("setoption name Search value mcts", "setoption name Search value alphabeta", "query moves", "eval"),
            ]
        )
        script += [damage(line, rng), "stop"]
    lines = converse("\n".join([*script, "position startpos", "go depth 1", ""]), "--game", game)
    starts = ("info depth", "info string", "bestmove", "bestsetup", "response", "Nodes searched")
    assert [line for line in lines if line and not line.startswith(starts) and not line.endswith(": 1")] == []
    assert [line for line in lines if line.startswith(f"{ERROR}internal")] == []
    assert lines[-1].split()[1] in Board(game).legal_moves


@pytest.mark.timeout(300 * SOAK)
@pytest.mark.parametrize("variant", ["normal", *(name for name in GAMES if name != "chess")])
def test_damaged_cecp_lines_are_used_or_refused(variant):
    rng = random.Random(variant)
    script = ["xboard", f"variant {variant}"]
    for _ in range(COMMANDS * SOAK // 4):
        mapping = mapping_for(Board("chess" if variant == "normal" else variant))
        while rng.random() < 0.7 and (forms := mapping.forms()):
            mapping.push(rng.choice(list(forms)))
        board, fen = mapping.board, mapping.fen()
        line = rng.choice(
            [
                *(f"setboard {fen}", f"setboard {fen}", f"variant {variant}", f"option Position={board.fen()}"),
                *("usermove b2b3", "usermove N@f6", "usermove b2i1,i1b2p", "usermove @@@@", "lift b2", "put b3"),
                *("level 40 0:30 1.5", "st 1", "sd 2", "time 100", "option MultiPV=2", "ping 1", "ping 2"),
                *("go", "playother", "force", "undo", "remove", "analyze", "exit", "hint", "hard", "post", "?"),
            ]
        )
        script.append(damage(line, rng))
    lines = converse("\n".join([*script, "new", "ping end", "quit", ""]))
    assert [line for line in lines if "internal error" in line] == []
    assert lines[-1] == "pong end"
