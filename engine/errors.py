"""What bad input and failed runs raise. Every message names the cause in a line that can be shown as it is."""

from collections.abc import Iterable

LONGEST_QUOTE = 60


class InputError(ValueError):
    """Something that a user typed or saved cannot be used."""


class FenError(InputError):
    """A FEN is malformed, or its position breaks a rule."""


class SetupError(InputError):
    """A setup is malformed or breaks a rule."""


class MalformedMoveError(InputError):
    """The text is not a move in this game's notation."""


class IllegalMoveError(InputError):
    """The move is well written, but cannot be played here."""


class OtherGamesRoster(InputError):
    """The file may be sound, but it is for another game."""


class RunError(Exception):
    """A run cannot go on, through no fault of its settings. What it has finished is kept."""


class WriteError(RunError):
    """A file cannot be written."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}. Once that is corrected, the same command carries on"


class FileInUse(WriteError):
    """Another program has the file open, and so Windows will not replace it."""


def quoted(text: str) -> str:
    """A user's text as messages show it: on one line, and short."""
    return repr(text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "...")


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A message's ending that offers the nearest choice, or nothing if none is near."""
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    near = get_close_matches(word[:LONGEST_QUOTE].lower(), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[near[0]]!r}?" if near else ""


def check_range(what: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise InputError(f"{what} must be from {least} to {most}, not {value}")
    return value
