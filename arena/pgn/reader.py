"""Reads PGN in two steps: a quick one that only finds where games end, and a full one for the games that are wanted."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game, Warn
from tilefish.engine.games import NAMED_ROSTERS, named_rules

MAX_PGN_BYTES = 4 << 30
MAX_PGN_LINES = 100_000_000
LONGEST_GAME = 4 << 20
LONGEST_TAG = 4096
LONGEST_TITLE = 20  # lines
RESULTS = {"1-0": "1-0", "0-1": "0-1", "1/2-1/2": "1/2-1/2", "½-½": "1/2-1/2", "1/2": "1/2-1/2", "*": "*"}
NULL_MOVES = ("--", "z0", "0000", "@@@@")
STANDARD_VARIANTS = ("", "standard", "normal", "fromposition")  # Variant tags that name no other game

_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"  # what word processors and web pages make of a hyphen
_TO_HYPHENS = str.maketrans(dict.fromkeys(_DASHES, "-"))
_TAG = r'\[\s*+(?P<name>\w++)\s*+"(?P<value>(?:[^"\\\n]|\\(?!"\]\s*\[\w+ ").|"(?!\s*\])){0,4096}+\\?)"\s*\]'
# A value that ends in a backslash, as a Windows path may, does not fit the first form.
_TAG = rf'{_TAG}|\[\s*+(?P<plain_name>\w++)\s*+"(?P<plain_value>[^"\n]*+)"\s*\]'
_DASH = f"[-{_DASHES}]"
_RESULT = rf"(?<![-\w/{_DASHES}])(?:1{_DASH}0|0{_DASH}1|1/2{_DASH}1/2|½{_DASH}½|1/2)(?![-\w/{_DASHES}])|\*"
_LANDMARK = re.compile(rf"(?=[][{{;()*01½])(?:(?P<tag>{_TAG})|(?P<mark>[\[{{;()])|(?P<result>{_RESULT}))")
_TOKEN = re.compile(
    rf"(?P<tag>{_TAG})|(?P<skip>\{{[^}}]*+\}}|;.*|\$\d+|\d*+\s?[.…]++|[!?]++|e\.p\."
    rf"|[-+=/±∓⩲⩱∞{_DASHES}]++(?<!--)(?!\S))"
    rf"|(?P<open>\()|(?P<close>\))|(?P<result>{_RESULT})|(?P<move>[^\s{{}}();$!?*\[]++|\S)"
)
_BROKEN_TAG = re.compile(r'\[\s*+(?:\w++\s*+(?:"(?:[^"\\]|\\.)*+"\s*+)?)?')  # one that may go on in the next line
_FIRST_MOVE = re.compile(r"1\s?\.(?!\s?\.)")
_START = re.compile(r"[\[{]|\d+\s?\.")
_NOT_A_TITLE = re.compile(rf'\A(?:[\[{{;%#]|\d{{1,3}}\s?\.)|"\s*+\]|[{{}}]|(?:{_RESULT})\Z')
_LONG_TAG = re.compile(rf'\[\s*+\w++\s*+"(?:(?!"\s*\]).){{{LONGEST_TAG + 1}}}')


class PgnGame(NamedTuple):
    """A game as it is written, whose moves have not yet been checked against any rules."""

    tags: dict[str, str]  # by name in lower case
    moves: list[tuple[int, str]]  # the main line as written, each with its line
    result: str  # the tag's, if that gives one
    closing_result: str  # the one after the moves
    line: int
    fen_line: int

    @property
    def variant(self) -> str:
        """In lower case, and only its letters and digits: `LinkIt!` is `linkit`."""
        return re.sub(r"\W", "", self.tags.get("variant", "").lower())

    def named_rules(self, name: str) -> Game | None:
        """That game under the built-in roster that the Roster tag names. The tag is never taken for a path."""
        roster = self.tags.get("roster", "").strip().lower()
        return named_rules(roster) if roster in NAMED_ROSTERS and NAMED_ROSTERS[roster][0] == name else None

    def replay(self, game: Game, plies: int, warn: Warn, past_a_draw: bool = True) -> Board:
        """The main line, as far as a null move or so many plies. An error names its line.

        People may play on in a position that our rules call drawn.
        """
        line = self.fen_line
        try:
            fen = self.tags.get("fen", "")
            board = Board(game, None if fen.lower() in ("", "startpos") else fen, warn=warn)
            for line, move in self.moves[:plies]:  # noqa: B007
                if move.lower() in NULL_MOVES or (not past_a_draw and board.result() == "1/2-1/2"):
                    break
                board.push(game.read_record_move(board, move))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        return board


def looks_like_pgn(line: str) -> bool:
    return bool(_START.match(line))


def split_games(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Each game's first line and text, in which blank lines keep their places. Titles are passed over."""
    return _split(lines, _Splitter(None))


def split_games_or_faults(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str] | InputError]:
    """As `split_games`, but a damaged game gives its first fault in its place, and those after it are still read."""
    faults: dict[int, InputError] = {}
    for number, game in enumerate(_split(lines, _Splitter(faults))):
        yield faults.pop(number, game)


def _split(lines: Iterable[tuple[int, str]], splitter: "_Splitter") -> Iterator[tuple[int, str]]:
    title: list[tuple[int, str]] = []  # or else moves with no numbers: what follows tells
    is_first = True
    for number, line in lines:
        if splitter.is_between_games and len(title) < LONGEST_TITLE and not _NOT_A_TITLE.search(line):
            title.append((number, line))
            continue
        if title:
            if line[0] in "%#":
                continue
            if not (line[0] == "[" or (is_first and _FIRST_MOVE.match(line))):
                for held in title:
                    yield from splitter.feed(*held)
            title = []
        is_first = is_first and line[0] in "%#"
        yield from splitter.feed(number, line)
    for held in title:
        yield from splitter.feed(*held)
    if splitter.comment_line:
        splitter.fail(InputError(f"line {splitter.comment_line}: a comment opens with '{{' and never closes"))
    if splitter.broken_tag:
        splitter.fail(_bad_tag(*splitter.broken_tag))
    yield from splitter.finish()


def _long_tag(number: int) -> InputError:
    return InputError(f"line {number}: a tag's value is longer than the limit of {LONGEST_TAG:,} characters")


def _bad_tag(number: int, text: str) -> InputError:
    if _LONG_TAG.match(text):
        return _long_tag(number)
    return InputError(f'line {number}: a tag is written [Name "value"], not {quoted(text)}')


class _Splitter:
    def __init__(self, faults: dict[int, InputError] | None) -> None:
        self._faults = faults  # by the game's place in the file; without it they are raised
        self._count = 0
        self.comment_line = 0  # where the comment that is open began
        self.broken_tag: tuple[int, str] | None = None  # its line, and its text so far
        self._parts: list[str] = []
        self._tags: set[str] = set()
        self._first = self._last = self._size = self._depth = 0
        self._has_moves = False

    @property
    def is_between_games(self) -> bool:
        return not (self._tags or self._has_moves or self.comment_line or self.broken_tag)

    def fail(self, fault: InputError) -> None:
        if self._faults is None:
            raise fault
        self._faults.setdefault(self._count, fault)
        self._tags.add("")  # so that it is a game, though nothing else of it be read

    def feed(self, number: int, line: str) -> list[tuple[int, str]]:
        """The games that this line ends."""
        ended: list[tuple[int, str]] = []
        start = position = 0
        broken_tag, self.broken_tag = self.broken_tag, None
        if broken_tag:
            line = f"{broken_tag[1]} {line}"
        if not self.comment_line:
            if line[0] in "%#":
                return ended
            if self._has_moves and not self._depth and _FIRST_MOVE.match(line):
                ended += self.finish()
        while True:
            if self.comment_line:
                position = line.find("}", position) + 1
                if not position:
                    break
                self.comment_line = 0
            found = _LANDMARK.search(line, position)
            if not self._has_moves and line[position : found.start() if found else None].strip():
                self._has_moves = True
            if not found or found[0] == ";":
                break
            position = found.end()
            if found["tag"]:
                name = found["name"] or found["plain_name"]
                if self._has_moves or name in self._tags:
                    self._add(number, line[start : found.start()])
                    ended += self.finish()
                    start = found.start()
                self._tags.add(name)
                if len(found["plain_value"] or "") > LONGEST_TAG:
                    self.fail(_long_tag(number))
            elif found["result"] and not self._depth:
                self._has_moves = True
                self._add(number, line[start:position])
                ended += self.finish()
                start = position
            elif found[0] == "[":
                earlier = broken_tag if found.start() == 0 else None
                line, rest = line[: found.start()], line[found.start() :]
                if _BROKEN_TAG.fullmatch(rest):
                    self.broken_tag = earlier[0] if earlier else number, rest
                    break
                if self._has_moves and not line and self._faults is not None:
                    ended += self.finish()
                self.fail(_bad_tag(*earlier or (number, rest)))
                # What follows the tag is read on, since a result there still ends the damaged game.
                line += rest[len(earlier[1]) :] if earlier else rest.partition("]")[2]
                position -= 1
                continue
            elif found[0] == "{":
                self.comment_line = number
            else:
                self._depth = max(self._depth + (found[0] == "(") - (found[0] == ")"), 0)
        self._add(number, line[start:])
        return ended

    def finish(self) -> list[tuple[int, str]]:
        games = [(self._first, "".join(self._parts))] if self._tags or self._has_moves else []
        self._count += len(games)
        self._parts, self._tags, self._size, self._depth, self._has_moves = [], set(), 0, 0, False
        return games

    def _add(self, number: int, text: str) -> None:
        if not text:
            return
        if not self._parts:
            self._first = self._last = number
        self._parts.append("\n" * (number - self._last) + text)
        self._last = number
        self._size += len(self._parts[-1])
        if self._size > LONGEST_GAME:
            self.fail(
                InputError(f"line {self._first}: the game is longer than the limit of {LONGEST_GAME:,} characters")
            )


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Each is of one of the groups `tag`, `open`, `close`, `result` and `move`, or else of `skip`."""
    return _TOKEN.finditer(text)


def tag_of(token: re.Match[str]) -> tuple[str, str]:
    value = re.sub(r'\\(["\\])', r"\1", token["value"]) if token["name"] else token["plain_value"]
    return token["name"] or token["plain_name"], value.strip()


def move_of(token: re.Match[str]) -> str:
    """Empty for a move number that lacks its dot."""
    word = token[0]
    if word.isdigit() and word not in NULL_MOVES:
        return ""
    return word if word.isascii() else word.translate(_TO_HYPHENS)


def parse_game(first_line: int, text: str) -> PgnGame:
    """Comments, variations, numbers and annotations are left out. Whether the moves are legal is not checked."""
    tags, moves, result = {}, [], "*"
    variations: list[int] = []  # where each open one began
    line, fen_line, counted = first_line, first_line, 0
    for token in tokens(text):
        if token["skip"]:
            continue
        line += text.count("\n", counted, token.start())
        counted = token.start()
        if token["tag"]:
            name, value = tag_of(token)
            tags[name.lower()] = value
            fen_line = line if name.lower() == "fen" else fen_line
        elif token["open"]:
            variations.append(line)
        elif token["close"]:
            if not variations:
                raise InputError(f"line {line}: ')' closes no variation")
            variations.pop()
        elif variations:
            continue
        elif token["result"]:
            result = RESULTS[token[0].translate(_TO_HYPHENS)]
        elif move := move_of(token):
            moves.append((line, move))
    if variations:
        raise InputError(f"line {variations[0]}: a variation opens with '(' and never closes")
    stated = RESULTS.get("".join(tags.get("result", "*").translate(_TO_HYPHENS).split()), "*")
    return PgnGame(tags, moves, result if stated == "*" else stated, result, first_line, fen_line)
