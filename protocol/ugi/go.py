"""The words after `go`."""

from typing import NamedTuple

from tilefish.engine.board import Board
from tilefish.engine.errors import IllegalMoveError, InputError, MalformedMoveError, check_range, quoted, suggestion
from tilefish.engine.game import Warn
from tilefish.engine.perft.counting import MAX_DEPTH
from tilefish.engine.search.limits import Limits
from tilefish.protocol.options import LARGEST_COUNT, LARGEST_PLIES, parse_integer

CLOCKS = ("p1time", "p2time")
INCREMENTS = ("p1inc", "p2inc")
COUNTS = ("depth", "nodes", "movetime", "mate", "movestogo")
FLAGS = ("infinite", "ponder")
UCI_WORDS = {"wtime": "p1time", "btime": "p2time", "winc": "p1inc", "binc": "p2inc"}
KEYWORDS = frozenset((*CLOCKS, *INCREMENTS, *COUNTS, *FLAGS, *UCI_WORDS, "searchmoves"))
SETUP_SIDES = {"p1": 0, "p2": 1}


class GoCommand(NamedTuple):
    """A search as `go` asked for it. One with no limit that is not pondering is `infinite`."""

    limits: Limits
    infinite: bool
    ponder: bool


def parse_search(words: list[str], board: Board, warn: Warn) -> GoCommand:
    numbers: dict[str, int] = {}
    flags = set()
    root_moves: list[str] = []
    rest = words[::-1]
    while rest:
        word = rest.pop()
        if word in FLAGS:
            flags.add(word)
        elif word == "searchmoves":
            root_moves += _take_moves(rest, board, warn)
        elif word in KEYWORDS:
            numbers[UCI_WORDS.get(word, word)] = _take_number(word, rest)
        else:
            raise InputError(f"go does not take {quoted(word)}{suggestion(word, [*KEYWORDS, 'perft', 'setup'])}")
    limits = _limits(numbers, board.position.side, tuple(dict.fromkeys(root_moves)))
    ponder = "ponder" in flags
    return GoCommand(limits, "infinite" in flags or not (limits.bounded or ponder), ponder)


def _limits(numbers: dict[str, int], side: int, root_moves: tuple[str, ...]) -> Limits:
    limits = Limits(
        depth=numbers.get("depth"),
        nodes=numbers.get("nodes"),
        movetime=numbers.get("movetime"),
        mate=numbers.get("mate"),
        clock=numbers.get(CLOCKS[side]),
        increment=numbers.get(INCREMENTS[side], 0),
        moves_to_go=numbers.get("movestogo") or None,
        root_moves=root_moves,
    )
    # Whoever sends only the other player's clock is playing a timed game, and would wait for ever.
    return limits._replace(clock=0) if not limits.bounded and CLOCKS[1 - side] in numbers else limits


def _take_number(word: str, rest: list[str]) -> int:
    if not rest:
        raise InputError(f"{word} needs a number")
    number = parse_integer(word, rest.pop())
    if number < 0 and word in COUNTS:
        raise InputError(f"{word} cannot be negative, as {number} is")
    return max(0, min(number, LARGEST_PLIES if word in ("depth", "mate", "movestogo") else LARGEST_COUNT))


def _take_moves(rest: list[str], board: Board, warn: Warn) -> list[str]:
    """Illegal moves are left out, unless none is legal. A word that is no move at all may be a mistyped limit."""
    written = {}
    while rest and rest[-1] not in KEYWORDS:
        written[rest.pop()] = True
    if not written:
        raise InputError("searchmoves needs at least one move")
    legal, illegal = [], []
    for move in written:
        try:
            legal.append(board.parse_move(move))
        except IllegalMoveError:
            illegal.append(move)
        except MalformedMoveError as error:
            raise InputError(f"searchmoves: {error}") from None
    complaint = f"searchmoves: illegal move {quoted(' '.join(illegal))} in {board.fen()}"
    if not legal:
        raise InputError(complaint)
    if illegal:
        warn(f"{complaint}; the others are searched")
    return legal


def parse_perft(words: list[str]) -> int:
    if len(words) != 1:
        raise InputError("go perft takes a depth and nothing else")
    return check_range("perft's depth", parse_integer("perft", words[0]), 0, MAX_DEPTH)


def parse_setup(words: list[str]) -> tuple[int, Limits]:
    """The side and the limits."""
    side, movetime = 0, None
    rest = words[::-1]
    while rest:
        word = rest.pop()
        if word in SETUP_SIDES:
            side = SETUP_SIDES[word]
        elif word == "movetime":
            movetime = _take_number(word, rest)
        else:
            raise InputError(f"go setup takes p1 or p2, and movetime, not {quoted(word)}")
    return side, Limits(movetime=movetime)
