"""What a fit of many positions costs. The positions of a few games stand for them, again and again."""

import sys

import pytest
from commands import run

MOST_GIGABYTES = 4
PATIENCE = 4 * 3600
FIT = """
import itertools, sys, tempfile, torch
from tilefish.engine.games import find_game
from tilefish.engine.network.eval_file import EvalFile
from tilefish.training.fitting import fit
from tilefish.training.samples import SampleStore, samples_of
from tilefish.training.selfplay import GAMES_PER_BATCH, play_games
from tilefish.training.torch_model import Model

torch.set_num_threads(1)
game = find_game("chess")
network = EvalFile(None).network(game)
played = (play_games(game, network.evaluator(), 50, GAMES_PER_BATCH, seed) for seed in "0123456789")
batches = itertools.cycle(samples_of(game, games) for games in played)
with tempfile.TemporaryFile(dir=".") as scratch:
    store = SampleStore(scratch)
    while store.positions < int(sys.argv[1]):
        store.add(next(batches))
    fit(Model(game, network.shape.hidden, 0, torch.device("cpu")), store, 1, 0, lambda done, total: None)
"""


@pytest.mark.long
def test_a_fit_s_memory(size, figure, tmp_path):
    """Its scratch file takes about 12 GB of disk."""
    pytest.importorskip("torch")
    positions = size(100_000_000, 10_000)
    cost = run([sys.executable, "-c", FIT, str(positions)], tmp_path, PATIENCE)
    gigabytes = cost.peak_mb / 1024
    figure(
        f"one epoch of {positions:,} chess positions",
        f"{gigabytes:.2f} GB at the peak, {cost.cpu_seconds / 60:.1f} min of CPU",
        target=f"{MOST_GIGABYTES} GB",
        met=gigabytes < MOST_GIGABYTES,
    )
