"""The programs that the flags name, checked before anything is measured."""

import os
import shlex
from argparse import ArgumentTypeError
from pathlib import Path
from shutil import which
from typing import NamedTuple

from tilefish.arena.engines.programs import find_command
from tilefish.engine import GAMES
from tilefish.engine.errors import InputError


class Outsider(NamedTuple):
    game: str
    command: tuple[str, ...]

    @property
    def name(self):
        """The command without its folders, which would mean nothing to the page's reader."""
        return " ".join(shlex.quote(os.path.basename(word)) if os.path.dirname(word) else word for word in self.command)

    def __str__(self):
        return f"{self.game}-{self.name}"


def source_file(text):
    if not (path := Path(text).expanduser()).is_file():
        raise ArgumentTypeError(f"there is no file at {text}")
    return path


def program(text):
    if not (path := which(os.path.expanduser(text))):
        raise ArgumentTypeError(f"there is no program at {text}")
    return Path(path).absolute()


def build(text):
    """A build's `tilefish-engine`."""
    engine = program(text)
    for name in ("tilefish", "python"):
        if not which(engine.with_name(name)):
            raise ArgumentTypeError(f"there is no {name} beside {text}; name the one in a virtual environment")
    return engine


def engine(text):
    game, _, command = text.partition("=")
    if game not in GAMES or not command.strip():
        raise ArgumentTypeError(f"{text!r} is not GAME=COMMAND, with one of the games {', '.join(GAMES)}")
    try:
        return Outsider(game, tuple(find_command(command, None)))
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None


def perft_program(text):
    found = engine(text)
    for placeholder in ("{fen}", "{depth}"):
        if not any(placeholder in word for word in found.command[1:]):
            raise ArgumentTypeError(f"{text!r} lacks {placeholder}, as in 'chess=./perft {{depth}} {{fen}}'")
    return found
