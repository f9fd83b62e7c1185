"""The manager's side of UGI and UCI: drives one engine, ours or anyone's.

    with Client(own_command()) as engine:
        engine.greet()
        engine.choose_game("iro")
        answer = engine.go(board.root_fen, board.moves, "movetime 100", on_info=print)

Every call blocks, and raises `EngineCrashed` or `EngineSilent` when no answer comes. After either, close the client.
`stop`, `kill` and `close` may be called from another thread.
"""

import math
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import NamedTuple, Self

from tilefish.engine.errors import quoted, suggestion
from tilefish.engine.games import UCI_VARIANTS
from tilefish.engine.search.results import Score
from tilefish.protocol.process import EngineCrashed, EngineError, EngineSilent, Log, Process

__all__ = ["Answer", "Client", "EngineCrashed", "EngineError", "EngineSilent", "Info", "own_command"]

PROTOCOLS = ("ugi", "uci")
GAME_OPTIONS = ("game", "uci_variant")
PATIENCE = 30.0  # seconds, for whatever needs no search
MAX_OPTIONS = 10_000
LONGEST_KEPT_INFO = 4096
ERROR_PREFIX = "info string error"
OPTION = re.compile(r"option name (.+?) type (\w+)(.*)")
INTEGER = re.compile(r"[-+]?[0-9]{1,20}")
SCORE = re.compile(rf" score\s+(cp|mate)\s+({INTEGER.pattern})\b")
DEPTH = re.compile(rf" depth\s+({INTEGER.pattern})\b")
COUNTS = re.compile(rf" (nodes|nps|time|multipv) ({INTEGER.pattern})\b")


def own_command() -> list[str]:
    """Starts this very Tilefish's engine. `-P` keeps files in the current folder from being imported."""
    return [sys.executable, "-P", "-m", "tilefish.protocol.main"]


class Option(NamedTuple):
    name: str
    kind: str
    least: int | None
    most: int | None
    choices: list[str]


class Info(NamedTuple):
    """An `info` line. Whatever it left out, or garbled, is None."""

    score: Score | None = None
    depth: int | None = None
    nodes: int | None = None
    nps: int | None = None
    time: int | None = None
    multipv: int = 1
    pv: tuple[str, ...] = ()


class Answer(NamedTuple):
    move: str  # as the engine wrote it, and empty if it named none
    seconds: float
    info_line: str  # the last one that scored the best line; see `parse_info`


def parse_info(line: str) -> Info:
    head, _, pv = " ".join(line.partition(" string ")[0].split()).partition(" pv ")
    numbers = {key: int(number) for key, number in COUNTS.findall(head)}
    nodes, nps, time = map(numbers.get, ("nodes", "nps", "time"))
    return Info(*score_and_depth(head), nodes, nps, time, numbers.get("multipv", 1), tuple(pv.split()))


def score_and_depth(line: str) -> tuple[Score | None, int | None]:
    """All that a match keeps of an `info` line, for a fraction of the cost of `parse_info`."""
    found, depth = SCORE.search(line), DEPTH.search(line)
    score = (Score(int(found[2])) if found[1] == "cp" else Score(None, int(found[2]))) if found else None
    return score, int(depth[1]) if depth else None


def parse_option(line: str) -> Option | None:
    found = OPTION.match(" ".join(line[:100_000].split()))
    if not found:
        return None
    name, kind, rest = found.groups()
    least, most = (re.search(rf" {bound} ({INTEGER.pattern})", rest) for bound in ("min", "max"))
    choices = rest.split(" var ")[1:] if kind == "combo" else []
    return Option(name, kind, int(least[1]) if least else None, int(most[1]) if most else None, choices)


def position_command(fen: str, moves: Sequence[str]) -> str:
    return f"position fen {fen} moves {' '.join(moves)}" if moves else f"position fen {fen}"


class Client:
    def __init__(
        self, command: Sequence[str], protocol: str = "ugi", folder: str | None = None, log: Log | None = None
    ) -> None:
        self.protocol = protocol
        self.name = ""
        self.options: dict[str, Option] = {}  # by name in lower case
        self.process = Process(command, folder, log)
        self.send = self.process.send
        self.kill = self.process.kill
        self._told_to_quit = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def lines(self, awaited: str, timeout: float) -> Iterator[str]:
        """The engine's lines, for as long as the caller wants more. `awaited` names the answer, for the error."""
        deadline = monotonic() + timeout
        while (line := self.process.read_line(deadline)) is not None:
            yield line
        raise EngineSilent(f"sent no '{awaited}' within {timeout:g} s")

    def greet(self, timeout: float = PATIENCE) -> None:
        """Learns the engine's name and options."""
        self.send(self.protocol)
        for line in self.lines(f"{self.protocol}ok", timeout):
            line = line.lstrip("\ufeff")
            if line == f"{self.protocol}ok":
                return
            if line.startswith("id name"):
                self.name = line.removeprefix("id name").strip()[:200]
            elif (option := parse_option(line)) and len(self.options) < MAX_OPTIONS:
                self.options[option.name.lower()] = option

    def choose_game(self, game: str) -> None:
        """Sets `Game` or `UCI_Variant`, if the engine offers either."""
        variant = UCI_VARIANTS.get(game, game)
        offered = [self.options[key] for key in GAME_OPTIONS if key in self.options]
        for option in offered:
            names = (game, variant) if option.name.lower() == "game" else (variant,)
            for choice in option.choices or names:
                if choice.lower() in names:
                    self.set_option(option.name, choice)
                    return
        if offered:
            raise EngineError(f"does not play {game}: its games are {quoted(' '.join(offered[0].choices))}")

    def set_option(self, name: str, value: object = "") -> None:
        """Raises `EngineError` if the engine does not offer the option, or not with this value."""
        option = self.options.get(name.lower())
        if option is None:
            names = [known.name for known in self.options.values()]
            raise EngineError(f"has no option {quoted(name)}{suggestion(name, names)}")
        text = str(value).lower() if option.kind == "check" else str(value)
        if wanted := _unmet_demand(option, text):
            raise EngineError(f"takes {wanted} for {option.name}, not {quoted(text)}")
        self.send(f"setoption name {option.name}" + ("" if option.kind == "button" else f" value {text}"))

    def synchronise(self, timeout: float = PATIENCE) -> str:
        """Waits until the engine has dealt with all that was sent. Returns its first complaint, if it had any."""
        self.send("isready")
        return self.await_ready(timeout)

    def await_ready(self, timeout: float = PATIENCE) -> str:
        """The second half of `synchronise`, so that several engines can get ready at once."""
        complaint = ""
        for line in self.lines("readyok", timeout):
            if line == "readyok":
                break
            if not complaint and line.startswith(ERROR_PREFIX):
                complaint = line.removeprefix(ERROR_PREFIX).lstrip(": ")[:500]
        return complaint

    def new_game(self) -> None:
        self.send(f"{self.protocol}newgame")

    def go(
        self,
        fen: str,
        moves: Sequence[str],
        limits: str,
        timeout: float = math.inf,
        on_info: Callable[[Info], None] | None = None,
    ) -> Answer:
        """Searches a position. `limits` are the words after `go`; `on_info` hears each line that has a score."""
        self.send(f"{position_command(fen, moves)}\ngo {limits}")
        return self.await_move(timeout, on_info)

    def await_move(
        self, timeout: float = math.inf, on_info: Callable[[Info], None] | None = None, extensions: int = 0
    ) -> Answer:
        """Follows a `go`. While new scores come in, the timeout starts afresh, up to `extensions` times its length."""
        start = monotonic()
        deadline = start + timeout
        best = ""
        read_line = self.process.read_line
        while (line := read_line(deadline)) is not None:
            if line.startswith("bestmove"):
                words = line.split(None, 2)
                return Answer(words[1] if len(words) > 1 else "", monotonic() - start, best)
            if " score " in line and line.startswith("info") and not line.startswith("info string"):
                if extensions and line[:LONGEST_KEPT_INFO] != best:
                    deadline = min(monotonic(), start + extensions * timeout) + timeout
                if " multipv " not in line or " multipv 1 " in line or line.endswith(" multipv 1"):
                    best = line[:LONGEST_KEPT_INFO]
                if on_info:
                    on_info(parse_info(line))
        raise EngineSilent(f"sent no 'bestmove' within {deadline - start:.3g} s")

    def choose_setup(self, side: int, movetime: int | None = None, timeout: float = PATIENCE) -> str:
        """The engine's setup for White (0) or Black (1), unchecked."""
        self.send(f"go setup p{side + 1}" + ("" if movetime is None else f" movetime {movetime}"))
        answers = (line.split() for line in self.lines("bestsetup", timeout + (movetime or 0) / 1000))
        # An engine that does not know `go setup` may take it for a search.
        words = next(words for words in answers if words[:1] in (["bestsetup"], ["bestmove"]))
        return words[1] if len(words) > 1 else ""

    def stop(self) -> None:
        """Makes a running `go` answer now."""
        self.send("stop")

    def quit(self) -> None:
        """Asks the engine to end, without waiting for it."""
        if self.process.alive and not self._told_to_quit:
            self._told_to_quit = True
            self.send("quit")

    def close(self) -> None:
        """Asks the engine to end; after a second, kills it and its children."""
        try:
            self.quit()
        finally:
            self.process.close()


def _unmet_demand(option: Option, value: str) -> str:
    if "\n" in value or "\r" in value:
        return "one line"
    if option.kind == "check" and value not in ("true", "false"):
        return "true or false"
    if option.kind == "spin" and option.least is not None and option.most is not None:
        in_range = INTEGER.fullmatch(value) and option.least <= int(value) <= option.most
        return "" if in_range else f"a whole number from {option.least} to {option.most}"
    # Another option may add to the games, as Fairy-Stockfish's VariantPath does.
    is_closed_list = option.choices and option.name.lower() not in GAME_OPTIONS
    if is_closed_list and value.lower() not in map(str.lower, option.choices):
        return f"one of {', '.join(option.choices)}"
    return ""
