"""Reads an answer to `go perft`, in the forms in which engines print it."""

import re
from collections.abc import Callable

from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable

MOST_MOVES = 10_000

_COUNT = r"(?P<count>\d{1,3}(?:[,_']\d{3}){1,9}|\d{1,30})"
_GAP = r"[\s:=>,|(\[\u2013\u2192-]"
_NODES = r"(?:nodes?|leaves|leafs|positions)"
_NUMBERING = r"(?:move\s*+)?(?:\d{1,5}(?:\s*+[.:)]|\s)\s*+)?(?:move\s*+)?:?\s*+"
_BRANCH = (
    rf"{_NUMBERING}(?P<move>[^\s:]{{2,40}}?){_GAP}++(?:(?:{_NODES}|moves){_GAP}*+)?{_COUNT}(?:\s++{_NODES})?[)\]]?"
)
_LABEL = rf"(?:(?:total|leaf|searched|visited|perft)\s)?{_NODES}(?:\s(?:searched|visited|counted|count|total))?"
_TOTALS = (
    rf"{_COUNT}",
    rf"(?:{_LABEL}|total|sum|result|perft(?:\sresult)?){_GAP}*+{_COUNT}(?:[,.;]?\s.*|\.)?",
    rf"(?:[a-z ]{{1,30}}{_GAP}++)?{_COUNT}\s++(?:total\s|leaf\s)?{_NODES}(?![/\w]|\s*+(?:/|per\b|[:=])).*",
)
_TOTALS_AT_DEPTH = (
    rf"(?:perft|depth)[\s:(]*+(?P<depth>\d{{1,3}})\)?{_GAP}++(?:(?:{_LABEL}|total){_GAP}*+)?{_COUNT}(?:,?\s.*)?",
    rf"info\s(?:.*?\bdepth\s(?P<depth>\d{{1,3}})\s)?(?:.*?\s)?nodes\s{_COUNT}(?:\s.*)?",
)
_BRANCH_LINE = re.compile(_BRANCH, re.I)
_TOTAL_LINES = [re.compile(pattern, re.I | re.A) for pattern in (*_TOTALS_AT_DEPTH, *_TOTALS)]
_SEARCH_LINE = re.compile(r"info\b.*\b(?:score|pv|currmove)\b")
_REMARK = re.compile(r"(?:total\s|legal\s)?(?:time|took|elapsed|[km]?nps|speed|moves|depth|nodes\s*+(?:/|per))\b", re.I)
_REFUSAL = re.compile(r"\b(?:error|unknown|unsupported|unrecogni[sz]ed|invalid|not (?:supported|implemented))\b", re.I)
_LONGEST_LINE = 300


class UnreadPerftError(InputError):
    """The engine counts, but says so in a form that is not known."""

    def __init__(self, line: str, problem: str = "was not understood") -> None:
        super().__init__(
            f"this line of the engine's answer to 'go perft' {problem}: {printable(line[:200])!r}. "
            "Print a line such as 'e2e4: 20' for each move, and then 'Nodes searched: 400'"
        )


class PerftAnswer:
    """Takes lines until it has a `total`. `canonical` gives a move's canonical text, or None for what is no move."""

    def __init__(self, depth: int, canonical: Callable[[str], str | None]) -> None:
        self._depth, self._canonical = depth, canonical
        self.branches: list[tuple[str, int]] = []
        self.total: int | None = None
        self.unread: list[str] = []  # lines with figures, which may have been meant as counts
        self.malformed: list[str] = []  # lines of `branches` whose move is not in the game's notation
        self.refusal = ""
        self.last_line = ""  # of those that counted

    def read(self, whole_line: str) -> None:
        """Takes in one line."""
        line = whole_line[:_LONGEST_LINE].removeprefix("info string").strip()
        branch = _BRANCH_LINE.fullmatch(line)
        if branch and (move := self._canonical(branch["move"])):
            self._add(move, branch, whole_line)
        elif _SEARCH_LINE.match(line):
            pass
        elif total := next(filter(None, (form.fullmatch(line) for form in _TOTAL_LINES)), None):
            if int(total.groupdict().get("depth") or self._depth) == self._depth:
                self.total, self.last_line = _number(total), whole_line
        elif _REFUSAL.search(line):
            self.refusal = self.refusal or whole_line
        elif branch and not branch["move"].isalpha() and not _REMARK.match(line):
            self._add(printable(branch["move"]), branch, whole_line)
            self.malformed += [whole_line] * (len(self.malformed) < MOST_MOVES)
        elif re.search(r"\d", line) and not (_REMARK.match(line) or whole_line.startswith("info")):
            self.unread += [whole_line] * (len(self.unread) < MOST_MOVES)

    def check(self) -> None:
        """Raises UnreadPerftError if lines that were passed over may hold counts that the answer lacks."""
        if self.total is None:
            if self.unread:
                raise UnreadPerftError(self.unread[-1 if self.branches else 0])
            if self.branches:
                raise UnreadPerftError(self.last_line, "is followed by no total")
        elif self.total != sum(count for _, count in self.branches):
            for line in self.unread:
                if any(map(self._canonical, re.findall(r"[a-zA-Z][@~]?\d[\w,]*\w|\w@\w+|pass", line))):
                    raise UnreadPerftError(line)

    def _add(self, move: str, branch: re.Match[str], line: str) -> None:
        self.last_line = line
        if len(self.branches) < MOST_MOVES:
            self.branches.append((move, _number(branch)))


def _number(found: re.Match[str]) -> int:
    return int(re.sub(r"\D", "", found["count"]))
