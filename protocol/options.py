"""The options that every dialect offers, and the numbers that it takes."""

import os
from typing import NamedTuple

from tilefish.engine.core.threads import MAX_THREADS
from tilefish.engine.errors import InputError, check_range, quoted, suggestion
from tilefish.engine.games import GAMES, UCI_VARIANTS, canonical_name
from tilefish.engine.search.manager import ALGORITHMS, DEFAULT_HASH_MB, MAX_HASH_MB, MAX_MULTIPV
from tilefish.engine.search.skill import FULL_SKILL, LEVELS_BY_ELO
from tilefish.engine.search.tuning import RANGES

EMPTY = "<empty>"
MAX_SEED = 2**31 - 1  # GUIs keep a spin's range in an int
MAX_OVERHEAD_MS = 5000
MAX_DIGITS = 30
# Larger limits could never be reached, and would not fit the search's integers.
LARGEST_COUNT = 10**15
LARGEST_PLIES = 10**6

Value = bool | int | float | str


class Option(NamedTuple):
    """An option that we offer. `least` and `most` bound a spin, and `choices` a combo."""

    name: str
    kind: str  # check, spin, combo, button or string; or real, which the protocols know as a string
    default: Value
    least: int = 0
    most: int = 0
    choices: tuple[str, ...] = ()

    def parse(self, text: str) -> Value:
        """The value in canonical form. Raises InputError, which says what the option takes."""
        if self.kind == "string":
            return "" if text == EMPTY else text
        if self.kind == "button":
            return True
        if not text:
            raise InputError(f"{self.name} needs a value")
        if self.kind == "spin":
            return check_range(self.name, parse_integer(self.name, text), self.least, self.most)
        if self.kind == "real":
            return _parse_real(self.name, text)
        if self in GAME_OPTIONS:
            return canonical_name(text)
        choices = self.choices or ("true", "false")
        if text.lower() not in choices:
            raise InputError(f"{self.name} is {' or '.join(choices)}, not {quoted(text)}")
        return text.lower() == "true" if self.kind == "check" else text.lower()


GAME_OPTIONS = (
    Option("Game", "combo", "", choices=GAMES),
    Option("UCI_Variant", "combo", "", choices=tuple(UCI_VARIANTS.get(name, name) for name in GAMES)),
)
OPTIONS = (
    *GAME_OPTIONS,
    Option("Search", "combo", ALGORITHMS[0], choices=ALGORITHMS),
    Option("Threads", "spin", 1, 1, MAX_THREADS),
    Option("Hash", "spin", DEFAULT_HASH_MB, 1, MAX_HASH_MB),
    Option("Clear Hash", "button", ""),
    Option("MultiPV", "spin", 1, 1, MAX_MULTIPV),
    Option("Ponder", "check", False),
    Option("Move Overhead", "spin", 10, 0, MAX_OVERHEAD_MS),
    Option("Seed", "spin", 0, 0, MAX_SEED),
    Option("Skill Level", "spin", FULL_SKILL, 0, FULL_SKILL),
    Option("UCI_LimitStrength", "check", False),
    Option("UCI_Elo", "spin", min(LEVELS_BY_ELO), min(LEVELS_BY_ELO), max(LEVELS_BY_ELO)),
    Option("UCI_ShowWDL", "check", False),
    Option("Show Move Stats", "check", False),
    Option("Roster", "string", ""),
    Option("EvalFile", "string", ""),
)
# GUIs send these to engines that do not offer them. The first kind only tells; the second asks for what we lack.
NOTICES = (Option("UCI_AnalyseMode", "check", False), Option("UCI_Opponent", "string", ""))
ALWAYS_OFF = tuple(
    Option(name, "check", False) for name in ("UCI_Chess960", "UCI_ShowCurrLine", "UCI_ShowRefutations", "OwnBook")
)
# Each game has its own defaults for these. They can always be set, but would crowd a GUI's list.
TUNING_OPTIONS = tuple(Option(name, "spin", 0, limits.least, limits.most) for name, limits in RANGES.items())
LISTED_OPTIONS = OPTIONS + (TUNING_OPTIONS if os.environ.get("TILEFISH_TUNING", "").strip() == "1" else ())


def find_option(
    name: str, listed: tuple[Option, ...] = OPTIONS, unlisted: tuple[Option, ...] = TUNING_OPTIONS
) -> Option:
    wanted = " ".join(name.lower().split())
    option = next((option for option in listed + unlisted if option.name.lower() == wanted), None)
    if option is None:
        raise InputError(f"unknown option {quoted(name)}{suggestion(name, (known.name for known in listed))}")
    return option


def is_integer(text: str) -> bool:
    digits = text[1:] if text.startswith(("-", "+")) else text
    return digits.isascii() and digits.isdigit() and len(digits) <= MAX_DIGITS


def _parse_real(what: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{what} needs a number, not {quoted(text)}") from None


def parse_integer(what: str, text: str) -> int:
    if not is_integer(text):
        raise InputError(f"{what} needs a whole number, not {quoted(text)}")
    return int(text)
