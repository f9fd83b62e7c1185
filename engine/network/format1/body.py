"""What follows the preamble in a file of format 1."""

import struct

from tilefish.engine.errors import InputError
from tilefish.engine.network.format1.inference import HIDDEN_STEP, MOST_HIDDEN, CorrectingNetwork

HEADER = struct.Struct("<96sHHHih")
MAX_OUTPUT_SCALE = 10_000


def decode_body(body: bytes) -> CorrectingNetwork:
    fingerprint, board_planes, fact_planes, hidden, output_bias, output_scale = HEADER.unpack_from(body)
    weights = body[HEADER.size :]
    fits = 0 < hidden <= MOST_HIDDEN and hidden % HIDDEN_STEP == 0 and 0 <= output_scale <= MAX_OUTPUT_SCALE
    if not fits or len(weights) != 2 * (64 * (board_planes + fact_planes) + 3) * hidden:
        raise InputError("is damaged: its sizes do not agree")
    name = fingerprint.rstrip(b"\0").decode(errors="replace")
    return CorrectingNetwork(name, board_planes, fact_planes, hidden, output_bias, output_scale, weights)
