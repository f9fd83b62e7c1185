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
from time import perf_counter
from typing import NamedTuple, Self

from tilefish.engine.errors import quoted, suggestion
from tilefish.engine.games import UCI_VARIANTS
from tilefish.protocol.client.process import EngineCrashed, EngineError, EngineSilent, Log, Process
from tilefish.protocol.client.replies import (
    GAME_OPTIONS,
    Info,
    OfferedOption,
    bound_of,
    parse_info,
    parse_option,
    score_and_depth,
)

__all__ = [
    "GAME_OPTIONS",
    "Answer",
    "Client",
    "EngineCrashed",
    "EngineError",
    "EngineSilent",
    "Info",
    "own_command",
    "parse_info",
    "parse_option",
    "score_and_depth",
]

PROTOCOLS = ("ugi", "uci")
PATIENCE = 30.0  # seconds, for whatever needs no search
MAX_OPTIONS = 10_000
LONGEST_KEPT_INFO = 4096
ERROR_PREFIX = "info string error"
_UNKNOWN_GREETING = re.compile(r"unknown command\W+u[cg]i\b", re.IGNORECASE)


class WrongProtocol(EngineError):
    """The engine has said that it does not know the greeting."""


def own_command() -> list[str]:
    """Starts this very Tilefish's engine. `-P` keeps files in the current folder from being imported."""
    return [sys.executable, "-P", "-m", "tilefish.protocol.main"]


class Answer(NamedTuple):
    """A `bestmove`, and the time from the start of the wait until it came."""

    move: str  # as the engine wrote it, and empty if it named none
    seconds: float
    info_line: str  # the last one that gave the best line an exact score; see `parse_info`


def position_command(fen: str, moves: Sequence[str]) -> str:
    return f"position fen {fen} moves {' '.join(moves)}" if moves else f"position fen {fen}"


class Client:
    """Making one starts the program; call `greet` next. As a context manager, it ends the program."""

    def __init__(
        self, command: Sequence[str], protocol: str = "ugi", folder: str | None = None, log: Log | None = None
    ) -> None:
        self.protocol = protocol
        self.name = ""
        self.options: dict[str, OfferedOption] = {}  # by name in lower case
        self.last_move: str | None = None
        self.extra_move: str | None = None  # of a `bestmove` that came while none was awaited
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
        deadline = perf_counter() + timeout
        while (line := self.process.read_line(deadline)) is not None:
            yield line
        raise EngineSilent(f"sent no '{awaited}' within {timeout:g} s")

    def greet(self, timeout: float = PATIENCE) -> None:
        """Learns the engine's name and options."""
        self.send(self.protocol)
        for line in self.lines(f"{self.protocol}ok", timeout):
            line = " ".join(line.lstrip("\ufeff").split())
            if line == f"{self.protocol}ok":
                return
            if _UNKNOWN_GREETING.match(line):
                raise WrongProtocol(f"does not speak {self.protocol.upper()}: it said {quoted(line)}")
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ")[:200]
            elif (option := parse_option(line)) and len(self.options) < MAX_OPTIONS:
                self.options[option.name.lower()] = option

    def choose_game(self, game: str) -> None:
        """Sets `Game` or `UCI_Variant`, if the engine offers either."""
        if setting := self.game_setting(game):
            self.set_option(*setting)
        elif offered := [self.options[key] for key in GAME_OPTIONS if key in self.options]:
            raise EngineError(f"does not play {game}: its games are {quoted(' '.join(offered[0].choices))}")

    def game_setting(self, game: str) -> tuple[str, str] | None:
        """The option and the value that choose the game, if the engine offers it."""
        variant = UCI_VARIANTS.get(game, game)
        for option in filter(None, map(self.options.get, GAME_OPTIONS)):
            names = (game, variant) if option.name.lower() == "game" else (variant,)
            for choice in option.choices or names:
                if choice.lower() in names:
                    return option.name, choice
        return None

    def set_option(self, name: str, value: object = "") -> None:
        """Raises `EngineError` if the engine does not offer the option, or not with this value."""
        option = self.options.get(name.lower())
        if option is None:
            names = [known.name for known in self.options.values()]
            raise EngineError(f"has no option {quoted(name)}{suggestion(name, names)}")
        text = str(value).lower() if option.kind == "check" else str(value)
        if wanted := option.unmet_demand(text):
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
            self._note_extra_move(line)
            if not complaint and line.startswith(ERROR_PREFIX):
                complaint = line.removeprefix(ERROR_PREFIX).lstrip(": ")[:500]
        return complaint

    def skip_waiting_lines(self) -> None:
        """Passes over what the engine has said unasked, so that none of it is taken for the next answer."""
        for line in self.process.waiting_lines():
            self._note_extra_move(line)

    def _note_extra_move(self, line: str) -> None:
        if (words := line.split(maxsplit=2))[:1] == ["bestmove"]:
            self.extra_move = "".join(words[1:2])

    def new_game(self) -> None:
        """Sends `uginewgame` or `ucinewgame`, without waiting."""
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
        start = perf_counter()
        deadline = start + timeout
        best = latest = ""
        read_line = self.process.read_line
        while (line := read_line(deadline)) is not None:
            if "\t" in line or "  " in line:
                line = " ".join(line.split())
            keyword, _, rest = line.partition(" ")
            if keyword == "bestmove":
                self.last_move = move = rest.partition(" ")[0]
                return Answer(move, max(self.process.heard_at - start, 0.0), best)
            line = line.partition(" string ")[0]
            if keyword == "info" and " score " in line:
                if extensions and line[:LONGEST_KEPT_INFO] != latest:
                    deadline = min(perf_counter(), start + extensions * timeout) + timeout
                if " multipv " not in line or " multipv 1 " in line or line.endswith(" multipv 1"):
                    latest = line[:LONGEST_KEPT_INFO]
                    best = best if bound_of(line) else latest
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
