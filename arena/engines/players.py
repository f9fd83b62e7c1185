"""A player, and the words that describe one: `name=new cmd=./engine option.Threads=2`."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tilefish.arena.engines.move_limits import MAX_SECONDS, MoveLimits, parse_clock
from tilefish.arena.engines.programs import bot_command, find_command, shell_words, with_home
from tilefish.engine.errors import InputError, check_range, quoted, suggestion
from tilefish.engine.files.printable import printable
from tilefish.protocol.client.session import PROTOCOLS, own_command

MAX_SPEC_LENGTH = 100_000
MAX_NAME_LENGTH = 200
MAX_NODES = 10**18
MAX_DEPTH = 1000
LIMIT_WORDS = ("tc", "movetime", "st", "nodes", "depth")
WORDS = (
    "name",
    "cmd",
    "bot",
    "arg",
    "args",
    "dir",
    "proto",
    "option.NAME",
    *LIMIT_WORDS,
    "timemargin",
    "setup",
    "restart",
)

Words = list[tuple[str, str]]


@dataclass(frozen=True)
class Player:
    """An engine as the user described it. `Settings.checked` fills in what was left open."""

    name: str = ""
    cmd: str | None = None  # None for this very Tilefish, on whichever machine plays
    arguments: tuple[str, ...] = ()
    folder: str | None = None
    protocol: str | None = None  # None for the game's usual one
    options: tuple[tuple[str, str], ...] = ()
    limits: MoveLimits = field(default_factory=MoveLimits)
    is_clockless: bool = False  # the run's clock does not apply
    time_margin: int | None = None  # milliseconds; None for the run's
    setup: str | None = None  # played instead of asking the engine: a token, or "random"
    restart: bool = False  # a new process for each game
    bot: tuple[str, str] | None = None  # a Python file and its function, which choose the moves

    def command(self) -> list[str]:
        """The program's full path and its arguments, on this machine."""
        if self.folder is not None and not os.path.isdir(self.folder):
            raise InputError(f"dir {quoted(self.folder)} is not a folder")
        if self.bot:
            return bot_command(*self.bot, self.folder)
        arguments = map(with_home, self.arguments)
        return [*(own_command() if self.cmd is None else find_command(self.cmd, self.folder)), *arguments]

    def sets(self, *options: str) -> bool:
        """Whether the user has set any of these options, named in lower case."""
        return any(name.lower() in options for name, _ in self.options)


def split_spec(spec: str) -> Words:
    words = []
    for word in shell_words(spec):
        key, equals, value = word.partition("=")
        if not equals:
            hint = "\"option.'Skill Level'=5\"" if word.startswith("option.") else "\"cmd='./engine iro' name=mine\""
            raise InputError(f"{quoted(word)} is not KEY=VALUE; quote what has spaces, as in {hint}")
        words.append((key, value))
    return words


def parse_player(spec: str | Words, each: Iterable[str | Words] = ()) -> Player:
    """The player's own words outrank those for `each`. They come as typed, or already apart."""
    player = Player()
    for given in (*each, spec):
        text = given if isinstance(given, str) else " ".join(map("=".join, given))
        try:
            if len(text) > MAX_SPEC_LENGTH:
                raise InputError(f"an engine's description may have at most {MAX_SPEC_LENGTH:,} characters")
            words = [(key.strip(), value) for key, value in (split_spec(given) if isinstance(given, str) else given)]
            has_clock = any(key.lower() == "tc" and parse_clock(value) for key, value in words)
            if has_clock and any(key.lower() in ("movetime", "st") for key, _ in words):
                raise InputError("give tc or a time for each move, not both")
            for key, value in words:
                player = _with_word(player, key, value)
            if player.bot and (player.cmd or player.arguments):
                raise InputError("a bot takes neither cmd nor args; set its parameters by option.NAME")
        except InputError as error:
            raise InputError(f"engine {quoted(text)}: {error}") from None
    return player


def named_apart(players: Sequence[Player]) -> tuple[Player, ...]:
    """Everyone gets a name of their own: the second `x` becomes `x (2)`."""
    names = [player.name or _default_name(player) for player in players]
    taken = set(names)
    seen: Counter[str] = Counter()
    for index, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[index] = f"{name} ({seen[name]})"
    return tuple(replace(player, name=name) for player, name in zip(players, names, strict=True))


def _with_word(player: Player, key: str, value: str) -> Player:
    if "\0" in value or "\n" in value or "\r" in value:
        raise InputError(f"the value of {quoted(key)} must be one line of text")
    if key.lower().startswith("option."):
        name = key[len("option.") :]
        others = [option for option in player.options if option[0].lower() != name.lower()]
        return replace(player, options=(*others, (name, os.path.expanduser(value))))
    key = key.lower()
    if key not in WORDS:
        raise InputError(f"unknown word {quoted(key)}{suggestion(key, WORDS) or '; the words are ' + ', '.join(WORDS)}")
    if not value.strip():
        raise InputError(f"{key} has no value")
    match key:
        case "name":
            check_range("a name's length", len(value), 1, MAX_NAME_LENGTH)
            return replace(player, name=printable(value.strip()))
        case "cmd":
            return replace(player, cmd=value)
        case "bot":
            path, colon, function = value.rpartition(":")
            return replace(player, bot=(path, function) if colon and function.isidentifier() else (value, "choose"))
        case "arg" | "args":
            return replace(player, arguments=(*player.arguments, *([value] if key == "arg" else shell_words(value))))
        case "dir":
            return replace(player, folder=os.path.abspath(os.path.expanduser(value)))
        case "proto":
            return replace(player, protocol=_choice(key, value, PROTOCOLS))
        case "restart":
            return replace(player, restart=_choice(key, value, ("on", "off", "true", "false")) in ("on", "true"))
        case "setup":
            return replace(player, setup=value.strip())
        case "tc" if parse_clock(value) is None:
            return replace(player, limits=player.limits._replace(tc=None), is_clockless=True)
        case "timemargin":
            return replace(player, time_margin=_number(key, value, 0, 1000 * MAX_SECONDS))
    return replace(player, limits=player.limits.overridden_by(_limit(key, value)))


def _limit(key: str, value: str) -> MoveLimits:
    match key:
        case "tc":
            return MoveLimits(tc=parse_clock(value))
        case "movetime":
            return MoveLimits(movetime=_number(key, value, 1, 1000 * MAX_SECONDS))
        case "nodes":
            return MoveLimits(nodes=_number(key, value, 1, MAX_NODES))
        case "depth":
            return MoveLimits(depth=_number(key, value, 1, MAX_DEPTH))
    try:
        return MoveLimits(movetime=check_range(key, round(float(value) * 1000), 1, 1000 * MAX_SECONDS))
    except (ValueError, OverflowError):
        raise InputError(f"st must be from 0.001 to {MAX_SECONDS:,} seconds, not {quoted(value)}") from None


def _number(key: str, value: str, least: int, most: int) -> int:
    try:
        number = int(value)
    except ValueError:
        raise InputError(f"{key} must be a whole number, not {quoted(value)}") from None
    return check_range(key, number, least, most)


def _choice(key: str, value: str, choices: Sequence[str]) -> str:
    if value.lower() not in choices:
        raise InputError(f"{key} is {' or '.join(choices)}, not {quoted(value)}")
    return value.lower()


def _default_name(player: Player) -> str:
    if player.cmd is None:
        name = f"{os.path.basename(player.bot[0])}:{player.bot[1]}" if player.bot else "Tilefish"
        return printable(" ".join([name, *(f"{name}={value}" for name, value in player.options)]))
    try:
        words = [os.path.basename(word) for word in player.command()]
    except InputError:
        words = [player.cmd]
    return printable(" ".join(words))[:MAX_NAME_LENGTH]
