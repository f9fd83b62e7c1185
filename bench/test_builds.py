"""The builds side by side, which shows whether this processor is given the right one."""

from contextlib import ExitStack
from functools import partial

import pytest
from counters import of_engine
from side_by_side import all_positions, rate, search, speeds, start

from tilefish.engine import GAMES
from tilefish.engine.core import simd
from tilefish.engine.core.cpu import has_avx2
from tilefish.protocol.client.session import own_command

BUILDS = ("avx2", "off", "pext")
PERFT_DEPTH = 5
# Iro and LinkIt have no sliders, so their `avx2` and `pext` are the same code, and differ only by noise.
NOISE = 0.1


@pytest.mark.long
@pytest.mark.skipif(not has_avx2(), reason="this processor runs only the portable build")
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("work", ["perft", "alpha-beta"])
def test_the_chosen_build_is_the_fastest(work, game, benchmark, rounds, figure):
    def run(engine, fen):
        return of_engine(engine)(fen, PERFT_DEPTH) if work == "perft" else search(engine, fen, "movetime 150")

    with ExitStack() as stack:
        commands = [["env", f"TILEFISH_SIMD={build}", *own_command()] for build in BUILDS]
        engines = [stack.enter_context(start(command, Game=game)) for command in commands]
        found = speeds(benchmark, rounds, all_positions(game), *(partial(run, engine) for engine in engines))
    speed = dict(zip(BUILDS, found, strict=True))
    figure(
        f"builds, {work}, {game}",
        f"`{simd.BUILD}` {rate(speed[simd.BUILD])}",
        f"`off` {rate(speed['off'])}",
        ", ".join(f"`{build}` {speed[build] / speed['off']:.2f}x" for build in ("avx2", "pext")),
        f"within {NOISE:.0%} of the best",
        speed[simd.BUILD] >= (1 - NOISE) * max(found),
    )
