"""The ways to count perft. A counter maps a FEN and a depth to the count and its seconds."""

from time import perf_counter

import commands

from tilefish.arena.verify.perft_output import PerftAnswer
from tilefish.engine import Board
from tilefish.engine.perft.counting import Perft

# From the start and from middle games. All count the same tree, so the slowest peer sets these.
DEPTHS = {"iro": (4, 4), "linkit": (7, 4), "sitrang": (5, 5), "gryphon": (5, 4), "chess": (6, 5)}
PLAIN_DEPTHS = {"iro": (3, 3), "linkit": (5, 3), "sitrang": (4, 4), "gryphon": (5, 4), "chess": (5, 4)}
STAGES = ("start", "middle games")
SHORTEST_TIMING = 0.1


def depth_for(depths, game, stage):
    return depths[game][STAGES.index(stage)]


def nodes_searched(lines, depth):
    """Quicker than `any_total`, whose reading would weigh on a count of a few milliseconds."""
    return int(next(line for line in lines if line.startswith("Nodes searched")).split()[-1])


def any_total(lines, depth):
    answer = PerftAnswer(depth, lambda move: None)
    for line in lines:
        answer.read(line)
        if answer.total is not None:
            return answer.total
    raise ValueError(f"the answer holds no total; it ends with {answer.unread[-1:] or answer.last_line!r}")


def own(game, **way):
    def count(fen, depth):
        position, began = Board(game, fen).position, perf_counter()
        return Perft(**way).count(position, depth), perf_counter() - began

    return count


def of_engine(client, total=nodes_searched, patience=commands.PATIENCE):
    def count(fen, depth):
        client.send(f"position fen {fen}")
        client.synchronise()
        began = perf_counter()
        client.send(f"go perft {depth}")
        return total(client.lines("Nodes searched", patience), depth), perf_counter() - began

    return count


def of_program(command):
    """Its start-up, which is the time of a count of one ply, is left out."""

    def count(fen, depth):
        start_up, whole = (
            commands.run([word.replace("{fen}", fen).replace("{depth}", str(plies)) for word in command])
            for plies in (1, depth)
        )
        return any_total(whole.output.splitlines(), depth), whole.seconds - min(start_up.seconds, whole.seconds / 2)

    return count


def contestant(count, depth, counts):
    """For `speeds`. A quick count is repeated, and all that share `counts` must agree."""

    def run(fen):
        work = seconds = 0
        while seconds < SHORTEST_TIMING:
            nodes, taken = count(fen, depth)
            assert counts.setdefault((fen, depth), nodes) == nodes, f"the counts differ at depth {depth} of {fen}"
            work, seconds = work + nodes, seconds + taken
        return work, seconds

    return run
