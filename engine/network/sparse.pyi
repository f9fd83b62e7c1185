import numpy as np
from numpy.typing import NDArray

_Floats = NDArray[np.float32]
_Ints = NDArray[np.int32]
_Longs = NDArray[np.int64]
_Shorts = NDArray[np.uint16]

def list_rows(
    features: _Shorts, starts: _Longs, views: _Longs, row_numbers: _Shorts, ends: _Ints, rows: _Ints
) -> None: ...
def sum_bags(rows: _Ints, ends: _Ints, weights: _Floats, sums: _Floats) -> None: ...
def spread_bags(rows: _Ints, ends: _Ints, sums: _Floats, weights: _Floats) -> None: ...
def forward(
    rows: _Ints,
    ends: _Ints,
    buckets: _Longs,
    weights: _Floats,
    biases: _Floats,
    output_weights: _Floats,
    units: _Floats,
    outputs: _Floats,
) -> None: ...
def backward(
    rows: _Ints,
    ends: _Ints,
    buckets: _Longs,
    output_weights: _Floats,
    units: _Floats,
    of_outputs: _Floats,
    of_weights: _Floats,
    of_biases: _Floats,
    of_output_weights: _Floats,
) -> None: ...
