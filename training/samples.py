"""Positions to learn from, and the scratch file from which a fit streams them."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilefish.engine.game import Game
from tilefish.engine.network.sampling import MoveSampler, Sampler
from tilefish.training.selfplay import WHITE_POINTS, SelfPlayGame

# Scores and targets are the mover's, and so is the first view. A target is a share of the point.
SAMPLE = np.dtype(
    [
        ("target", "f4"),
        ("score", "i2"),
        ("hand_score", "i2"),
        ("ply", "u2"),
        ("feature_count", "u2"),
        ("bucket", "u1"),
        ("side", "u1"),
        ("views", "u1", 2),
    ]
)
WINDOW_BYTES = 64 << 20  # so much is read, and shuffled, at a time
HELD_OUT_SHARE = 0.04
MOST_HELD_OUT = 200_000


class Samples(NamedTuple):
    """A row of `SAMPLE` for each position, and all their features one after another."""

    table: NDArray[np.void]
    features: NDArray[np.uint16]

    def starts(self) -> NDArray[np.int64]:
        """Where each position's features begin."""
        counts = self.table["feature_count"]
        starts: NDArray[np.int64] = counts.cumsum(dtype=np.int64) - counts
        return starts

    def split(self, count: int) -> tuple["Samples", "Samples"]:
        """So many of the first positions, and the rest."""
        used = int(self.table["feature_count"][:count].sum())
        return Samples(self.table[:count], self.features[:used]), Samples(self.table[count:], self.features[used:])


def samples_of(game: Game, games: Iterable[SelfPlayGame], for_policy: bool = False) -> Samples:
    """Raises ValueError for a game that cannot have been played."""
    feature_sets, read_move = game.feature_sets(), cache(lambda text: game.read_move(text.lower()) or 0)
    sampler = Sampler(feature_sets[-1].version if feature_sets else 0, game.tuning.win_scale)
    if for_policy:
        sampler = MoveSampler(len(game.move_features), game.tuning.win_scale)
    for played in games:
        position, codes = game.read_fen(played.fen, print), list(map(read_move, played.moves))
        sampler.add_game(position, codes, played.scores, set(played.explored), WHITE_POINTS.get(played.result))
    return Samples(np.frombuffer(sampler.samples, SAMPLE), np.frombuffer(sampler.features, np.uint16))


def joined(parts: Iterable[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


class _Chunk(NamedTuple):
    offset: int
    positions: int
    size: int


class SampleStore:
    """Keeps samples in a file, so that a fit's memory does not grow with them. A few are held out to judge it by."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self.positions = 0  # to train on
        self.held_out_positions = 0
        self._scratch = scratch
        self._chunks: list[_Chunk] = []
        self._held_out: list[Samples] = []

    def add(self, samples: Samples) -> None:
        """The last games of each of the first few calls are held out."""
        if self.held_out_positions < MOST_HELD_OUT:
            samples, held_out = samples.split(int(len(samples.table) * (1 - HELD_OUT_SHARE)))
            self._held_out.append(joined([held_out]))  # a copy, which lets the rest go
            self.held_out_positions += len(held_out.table)
        offset = self._scratch.seek(0, 2)
        size = self._scratch.write(samples.table.tobytes() + samples.features.tobytes())
        self._chunks.append(_Chunk(offset, len(samples.table), size))
        self.positions += len(samples.table)

    def held_out(self) -> Samples:
        """Those that `windows` leaves out."""
        return joined(self._held_out)

    def windows(self, rng: np.random.Generator) -> Iterator[Samples]:
        """Every sample once, in parts of about WINDOW_BYTES, each drawn from all over the file."""
        windows = -(-sum(chunk.size for chunk in self._chunks) // WINDOW_BYTES)
        for numbers in np.array_split(rng.permutation(len(self._chunks)), min(windows, len(self._chunks))):
            yield joined(self._read(self._chunks[number]) for number in sorted(numbers))

    def _read(self, chunk: _Chunk) -> Samples:
        self._scratch.seek(chunk.offset)
        data = self._scratch.read(chunk.size)
        table = np.frombuffer(data, SAMPLE, chunk.positions)
        return Samples(table, np.frombuffer(data, np.uint16, offset=table.nbytes))
