"""Checks what a program passes to the public API. Each error names the argument."""

import os
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tilefish.engine.errors import InputError, MalformedMoveError, quoted
from tilefish.engine.files import StrPath

T = TypeVar("T")
N = TypeVar("N", bound=float)


def wrong_type(name: str, value: object, wanted: str) -> TypeError:
    """The error for an argument that is not what is `wanted`, such as "a str"."""
    return TypeError(f"{name} must be {wanted}, not {'None' if value is None else type(value).__name__}")


def check_type(name: str, value: object, kind: type[T]) -> T:
    """The value, if it is of this kind."""
    if not isinstance(value, kind):
        raise wrong_type(name, value, f"a {kind.__name__}")
    return value


def check_path(name: str, value: object) -> StrPath:
    """The value as a path, if it is one."""
    if not isinstance(value, str | bytes | os.PathLike):
        raise wrong_type(name, value, "a file's path")
    return os.fsdecode(value)


def check_moves(name: str, moves: Iterable[str]) -> Iterator[str]:
    """The moves one by one, if they are not a single string."""
    if isinstance(moves, str) and moves:
        raise MalformedMoveError(f"{name} must be a list of moves, not the one string {quoted(moves)}")
    try:
        return iter(moves)
    except TypeError:
        raise wrong_type(name, moves, "a list of moves") from None


def check_number(name: str, value: N) -> N:
    """The value, if it is a real number of Python's or numpy's."""
    if not hasattr(value, "__float__"):
        raise wrong_type(name, value, "a number")
    if value != value:
        raise InputError(f"{name} must be a number, not NaN")
    return value


def check_whole(name: str, value: Any) -> int:
    """The value as an int, if it is a whole number such as 3 or 3.0."""
    if check_number(name, value) % 1 != 0:
        raise InputError(f"{name} must be a whole number, not {value}")
    return int(value)
