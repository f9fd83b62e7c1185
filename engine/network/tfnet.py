"""Network files. docs/strength.md describes the format."""

import os
import struct
import zlib
from functools import cache
from typing import NamedTuple

from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath
from tilefish.engine.files.reading import read_bytes
from tilefish.engine.game import Game
from tilefish.engine.network.inference import HIDDEN_STEP, MOST_HIDDEN, Network

MAGIC = b"TILEFISH"
FORMAT_VERSION = 1
MAX_FILE_BYTES = 8 << 20
MAX_OUTPUT_SCALE = 10_000
HAND_WRITTEN = "none"  # as the path of a network: use no network
_PREAMBLE = struct.Struct("<8sII")  # the magic, the version, and the CRC-32 of all that follows
_SHAPE = struct.Struct("<96sHHHih")


class Shape(NamedTuple):
    """A network file's header."""

    fingerprint: str
    board_planes: int
    fact_planes: int
    hidden: int
    output_bias: int
    output_scale: int

    @property
    def weight_count(self) -> int:
        """How many numbers follow the header."""
        return (64 * (self.board_planes + self.fact_planes) + 3) * self.hidden


def encode_network(shape: Shape, weights: bytes) -> bytes:
    body = _SHAPE.pack(shape.fingerprint.encode(), *shape[1:]) + weights
    return _PREAMBLE.pack(MAGIC, FORMAT_VERSION, zlib.crc32(body)) + body


def read_network(path: StrPath) -> Network:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return decode_network(data)
    except InputError as error:
        raise InputError(f"{os.fspath(path)} {error}") from None


def decode_network(data: bytes) -> Network:
    if not data.startswith(MAGIC):
        raise InputError("is not a Tilefish network")
    if len(data) < _PREAMBLE.size + _SHAPE.size:
        raise InputError("is damaged: it ends within its header")
    _, version, checksum = _PREAMBLE.unpack_from(data)
    if version != FORMAT_VERSION:
        raise InputError(f"has network format {version}, but this Tilefish reads format {FORMAT_VERSION}")
    if zlib.crc32(data[_PREAMBLE.size :]) != checksum:
        raise InputError("is damaged: its checksum is wrong")
    fingerprint, *numbers = _SHAPE.unpack_from(data, _PREAMBLE.size)
    shape = Shape(fingerprint.rstrip(b"\0").decode(errors="replace"), *numbers)
    weights = data[_PREAMBLE.size + _SHAPE.size :]
    fits = 0 < shape.hidden <= MOST_HIDDEN and shape.hidden % HIDDEN_STEP == 0
    if not (fits and 0 <= shape.output_scale <= MAX_OUTPUT_SCALE and len(weights) == 2 * shape.weight_count):
        raise InputError("is damaged: its sizes do not agree")
    return Network(*shape, weights)


def mismatch(network: Network, game: Game) -> str | None:
    """Why the network cannot serve the game, if it cannot."""
    if network.fingerprint != game.fingerprint:
        return f"the network was trained for {network.fingerprint!r}, not for {game.fingerprint!r}"
    if (network.board_planes, network.fact_planes) != feature_planes(game):
        return f"the network's inputs are not those of {game.name}"
    return None


def feature_planes(game: Game) -> tuple[int, int]:
    position = game.read_fen(game.start_fen, print)
    return position.board_planes, position.fact_planes


class EvalFile:
    """What that option stands for. None is the shipped evaluation."""

    def __init__(self, path: StrPath | None) -> None:
        self._hand_written = path == HAND_WRITTEN
        self._network = None if path is None or self._hand_written else read_network(path)

    def check(self, game: Game) -> None:
        """Raises InputError if the user's network was trained for other rules."""
        if self._network and (reason := mismatch(self._network, game)):
            raise InputError(reason)

    def network_for(self, game: Game, algorithm: str = "alphabeta") -> Network | None:
        """A game that the file cannot serve gets its shipped evaluation."""
        if self._network and not mismatch(self._network, game):
            return self._network
        return None if self._hand_written or algorithm in game.algorithms_without_network else shipped_network(game)


def shipped_network(game: Game) -> Network | None:
    network = _read_if_present(game.data_file(f"{game.name}.tfnet"))
    return network if network and network.fingerprint == game.fingerprint else None


@cache
def _read_if_present(path: str) -> Network | None:
    return read_network(path) if os.path.exists(path) else None
