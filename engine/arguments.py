"""Checks what a program passes to the public API. Each error names the argument."""

from typing import Any, TypeVar

from tilefish.engine.errors import InputError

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
