"""Seeded damage to sound input."""

import copy
import json

SPLINTERS = [*"{}()[];\"\\'=*-/.,:#%$ \n\r\t\0é", "1-0", "--", "null", "1e999", "-1", "9" * 5000, "[]", "{}", "true"]
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    10**30,
    0.5,
    float("nan"),
    "",
    "x",
    "\ud800",
    "\0",
    [],
    ["x", "x"],
    [1],
    {},
    {"a": 1},
]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        pieces = [b"", rng.randbytes(1), data[other : other + 20], rng.choice(SPLINTERS).encode()]
        data[start : start + rng.choice([0, 1, 1, 8])] = rng.choice(pieces)
    return bytes(data)


def with_odd_value(value, rng):
    """JSON data that is still well formed, which damage to its bytes seldom leaves."""
    if not value or not isinstance(value, dict | list) or rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    value, key = copy.copy(value), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = with_odd_value(value[key], rng)
    return value


def damaged_json(data, rng):
    """One JSON value, or one a line."""
    if rng.random() < 0.4:
        return damaged(data, rng)
    try:
        values = [json.loads(data)]
    except ValueError:
        values = [json.loads(line) for line in data.splitlines()]
    index = rng.randrange(len(values))
    values[index] = with_odd_value(values[index], rng)
    return "".join(json.dumps(value) + "\n" for value in values).encode()
