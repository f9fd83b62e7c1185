"""Every build of the compiled modules does the same, and the right one is chosen."""

import os
import subprocess
import sys
from functools import cache
from itertools import product

import pytest

from tilefish.engine.core import simd
from tilefish.engine.core.cpu import has_avx2
from tilefish.engine.core.magics import BISHOP_MAGICS, ROOK_MAGICS

PROGRAM = """
from pathlib import Path
from tilefish.engine import GAMES, Board, search
from tilefish.engine.core import position, sliders

print(*(Path(module.__file__).name.partition(".")[0] for module in (position, sliders)))
for game in GAMES:
    print(Board(game).perft(4))
    for algorithm in ("alphabeta", "mcts"):
        found = search(Board(game), depth=4, algorithm=algorithm)
        print(found.lines, found.nodes)
"""


@cache
def run_with(setting):
    environment = os.environ | {"TILEFISH_SIMD": setting}
    return subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment, text=True).splitlines()


@pytest.mark.skipif(not has_avx2(), reason="this processor runs only the portable build")
@pytest.mark.parametrize(
    ("setting", "modules"), [("avx2", "position_avx2 sliders_avx2"), (" PEXT ", "position_avx2 sliders_pext")]
)
def test_a_build_counts_and_searches_like_the_portable_one(setting, modules):
    assert run_with("off")[0] == "position sliders"
    assert run_with(setting) == [modules, *run_with("off")[1:]]


@pytest.mark.parametrize(
    ("avx2", "fast_pext", "wish", "build"),
    [
        (True, True, "", "pext"),
        (True, False, "", "avx2"),
        (True, False, "on", "avx2"),
        (True, False, "pext", "pext"),
        (True, True, "off", "off"),
        (False, True, "", "off"),
        (False, True, "avx2", "off"),
    ],
)
def test_the_fastest_build_is_chosen_and_never_one_that_cannot_run(avx2, fast_pext, wish, build, monkeypatch):
    monkeypatch.setattr(simd, "has_avx2", lambda: avx2)
    monkeypatch.setattr(simd, "has_fast_pext", lambda: fast_pext)
    assert simd.choose_build(wish) == build


def ray_cases(square, step):
    """Each arrangement of blockers on a ray, with the squares attacked. The last square blocks nothing."""
    places = [(square % 8 + far * step[0], square // 8 + far * step[1]) for far in range(1, 8)]
    ray = [1 << 8 * rank + file for file, rank in places if 0 <= file < 8 and 0 <= rank < 8]
    return [
        (sum(bit for bit, held in zip(ray, taken, strict=False) if held), sum(ray[: [*taken, 1].index(1) + 1]))
        for taken in product((0, 1), repeat=len(ray[:-1]))
    ]


@pytest.mark.parametrize(
    ("magics", "steps"),
    [(ROOK_MAGICS, [(1, 0), (-1, 0), (0, 1), (0, -1)]), (BISHOP_MAGICS, list(product((1, -1), repeat=2)))],
)
def test_no_magic_mixes_up_two_attacks(magics, steps):
    for square, magic in zip(range(64), magics, strict=True):
        cases, table = list(product(*(ray_cases(square, step) for step in steps))), {}
        for case in cases:
            blockers, attacks = map(sum, zip(*case, strict=True))
            assert table.setdefault(blockers * magic % 2**64 * len(cases) >> 64, attacks) == attacks
