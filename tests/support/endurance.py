"""Long runs of a real engine process, for the tests and for the benchmarks."""

import os
import random
from collections import deque

from engine_pipe import EnginePipe
from systems import behind_launcher

from tilefish.engine import Board

LIMITS = ["infinite", "", "ponder movetime 1", "depth 1", "nodes 200", "movetime 1", "p1time 20 p2time 20"]
MEMORY_SAMPLE_COMMANDS = 100
# AddressSanitizer holds freed memory back, so the size of its process says nothing.
SANITIZED = "asan" in os.environ.get("LD_PRELOAD", "")


def start_engine(game, algorithm):
    engine = EnginePipe("--game", game)
    options = {"Search": algorithm, "Threads": 2, "Hash": 1}
    assert engine.sync(*(f"setoption name {name} value {value}" for name, value in options.items())) == []
    return engine


def memory_of(engine):
    return behind_launcher(engine.process).memory_info().rss


def growth(memory):
    """In bytes, after the first quarter of the samples, in which tables and caches fill."""
    warm = len(memory) // 4
    return max(memory[warm:]) - memory[warm]


def send_commands_in_any_order(game, algorithm, commands):
    """Checks that each answer comes, is legal and is in its turn. Returns samples of the engine's memory."""
    rng = random.Random(f"{game} {algorithm}")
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

    with start_engine(game, algorithm) as engine:
        for count in range(1, commands + 1):
            pause = count % MEMORY_SAMPLE_COMMANDS == 0
            command = "stop" if pause else rng.choice(["go", "stop", "isready", "position", "ponderhit"])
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
            if pause:
                while searched or readies:
                    hear(engine.until("")[0])
                memory.append(memory_of(engine))
        engine.send("quit")
        assert engine.exit_status() == 0
    return memory
