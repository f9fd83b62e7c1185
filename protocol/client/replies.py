"""Reads the `option` and `info` lines of other engines, whose fields may come in any order, or garbled."""

import re
from itertools import takewhile
from typing import NamedTuple

from tilefish.engine.search.results import Score

GAME_OPTIONS = ("game", "uci_variant")
LONGEST_OPTION = 100_000
INFO_KEYWORDS = frozenset(
    (
        *("depth", "seldepth", "time", "nodes", "pv", "multipv", "score", "currmove", "currmovenumber", "hashfull"),
        *("nps", "tbhits", "sbhits", "cpuload", "refutation", "currline", "wdl"),
    )
)
_INTEGER = re.compile(r"[-+]?[0-9]{1,20}")
_NUMBER = rf"({_INTEGER.pattern})(?!\S)"
_OPTION = re.compile(r"option name (.+?) type (\w+)(.*)")
_BOUND = re.compile(rf" (min|max) {_NUMBER}")
_CHOICE = re.compile(r" var (.+?)(?= var | default |$)")
_SCORE = re.compile(rf" score\s+(?:(?:lower|upper)bound\s+)?(cp|mate)\s+{_NUMBER}")
_DEPTH = re.compile(rf" depth\s+{_NUMBER}")
_COUNTS = re.compile(rf" (nodes|nps|time|multipv) {_NUMBER}")


class OfferedOption(NamedTuple):
    """An option as another engine declared it. A bound that it left out is None."""

    name: str
    kind: str
    least: int | None
    most: int | None
    choices: list[str]
    default: str = ""  # its first word

    def unmet_demand(self, value: str) -> str:
        """What the option takes, in words, if the value is not that."""
        if "\n" in value or "\r" in value:
            return "one line"
        if self.kind == "check" and value not in ("true", "false"):
            return "true or false"
        if self.kind == "spin" and self.least is not None and self.most is not None:
            in_range = _INTEGER.fullmatch(value) and self.least <= int(value) <= self.most
            return "" if in_range else f"a whole number from {self.least} to {self.most}"
        # Another option may add to the games, as Fairy-Stockfish's VariantPath does.
        is_closed_list = self.choices and self.name.lower() not in GAME_OPTIONS
        if is_closed_list and value.lower() not in map(str.lower, self.choices):
            return f"one of {', '.join(self.choices)}"
        return ""


class Info(NamedTuple):
    """An `info` line. Whatever it left out, or garbled, is None."""

    score: Score | None = None
    depth: int | None = None
    nodes: int | None = None
    nps: int | None = None
    time: int | None = None
    multipv: int = 1
    pv: tuple[str, ...] = ()
    bound: str | None = None  # "lower" or "upper", if the score is no more than that


def parse_option(line: str) -> OfferedOption | None:
    found = _OPTION.match(" ".join(line[:LONGEST_OPTION].split()))
    if not found:
        return None
    name, kind, rest = found.groups()
    bounds = {bound: int(number) for bound, number in _BOUND.findall(rest)}
    choices, default = _CHOICE.findall(rest) if kind == "combo" else [], rest.partition(" default ")[2].split()[:1]
    return OfferedOption(name, kind, bounds.get("min"), bounds.get("max"), choices, *default)


def parse_info(line: str) -> Info:
    line = " ".join(line.split()).partition(" string ")[0]
    numbers = {key: int(number) for key, number in _COUNTS.findall(line)}
    nodes, nps, time = map(numbers.get, ("nodes", "nps", "time"))
    pv = takewhile(lambda word: word not in INFO_KEYWORDS, line.partition(" pv ")[2].split())
    return Info(*score_and_depth(line), nodes, nps, time, numbers.get("multipv", 1), tuple(pv), bound_of(line))


def bound_of(line: str) -> str | None:
    """Which bound an `info` line's score is, or None if it is exact."""
    return "lower" if " lowerbound" in line else "upper" if " upperbound" in line else None


def score_and_depth(line: str) -> tuple[Score | None, int | None]:
    """All that a match keeps of an `info` line, for a fraction of the cost of `parse_info`."""
    found, depth = _SCORE.search(line), _DEPTH.search(line)
    score = (Score(int(found[2])) if found[1] == "cp" else Score(None, int(found[2]))) if found else None
    return score, int(depth[1]) if depth else None
