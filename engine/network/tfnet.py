"""Network files. docs/training.md describes the formats."""

import os
import struct
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from tilefish.engine.errors import InputError
from tilefish.engine.files import StrPath
from tilefish.engine.files.reading import read_bytes
from tilefish.engine.network.inference import HIDDEN_STEP, MOST_HIDDEN, Network
from tilefish.engine.network.policy import Policy

if TYPE_CHECKING:
    from tilefish.engine.network.format1.inference import CorrectingNetwork

MAGIC = b"TILEFISH"
FORMAT_VERSION = 2
MAX_FILE_BYTES = 32 << 20
MAX_OUTPUT_SCALE = 10_000
_PREAMBLE = struct.Struct("<8sII")  # the magic, the version, and the CRC-32 of all that follows
_SHAPE = struct.Struct("<96s7H")
_POLICY_VERSION = struct.Struct("<H")


class Shape(NamedTuple):
    """A network file's header."""

    fingerprint: str
    feature_version: int
    features: int
    views: int
    buckets: int
    rows: int
    hidden: int
    output_scale: int

    @property
    def array_bytes(self) -> int:
        """How many follow the header."""
        return 2 * (self.rows + 1 + 2 * self.buckets) * self.hidden + 4 * self.buckets + 2 * self.views * self.features


def encode_network(shape: Shape, arrays: bytes, policy: Policy | None = None) -> bytes:
    body = _SHAPE.pack(shape.fingerprint.encode(), *shape[1:]) + arrays
    if policy:
        body += _POLICY_VERSION.pack(policy.version) + policy.arrays
    return _PREAMBLE.pack(MAGIC, FORMAT_VERSION, zlib.crc32(body)) + body


def read_network(path: StrPath) -> "Network | CorrectingNetwork":
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return decode_network(data)
    except InputError as error:
        raise InputError(f"{os.fspath(path)} {error}") from None


def decode_network(data: bytes) -> "Network | CorrectingNetwork":
    if not data.startswith(MAGIC):
        raise InputError("is not a Tilefish network")
    try:
        _, version, checksum = _PREAMBLE.unpack_from(data)
        body = memoryview(data)[_PREAMBLE.size :]
        if version not in (1, FORMAT_VERSION):
            raise InputError(f"has network format {version}, but this Tilefish reads formats 1 and {FORMAT_VERSION}")
        if len(body) >= _SHAPE.size and zlib.crc32(body) != checksum:
            raise InputError("is damaged: its checksum is wrong")
        if version == 1:
            from tilefish.engine.network.format1.body import decode_body

            return decode_body(bytes(body))
        return _decode_body(body)
    except struct.error:
        raise InputError("is damaged: it ends within its header") from None


def _decode_body(body: memoryview) -> Network:
    fingerprint, *numbers = _SHAPE.unpack_from(body)
    shape = Shape(fingerprint.rstrip(b"\0").decode(errors="replace"), *numbers)
    end = _SHAPE.size + shape.array_bytes
    arrays, rest = body[_SHAPE.size : end], body[end:]
    fits = 0 < shape.hidden <= MOST_HIDDEN and shape.hidden % HIDDEN_STEP == 0
    if fits and shape.output_scale <= MAX_OUTPUT_SCALE and len(arrays) == shape.array_bytes:
        with suppress(ValueError, struct.error):
            return Network(shape, arrays, _decode_policy(rest) if rest else None)
    raise InputError("is damaged: its sizes do not agree")


def _decode_policy(data: memoryview) -> Policy:
    return Policy(_POLICY_VERSION.unpack_from(data)[0], bytes(data[_POLICY_VERSION.size :]))
