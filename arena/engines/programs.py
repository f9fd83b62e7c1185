"""Finds the program that a user's command names."""

import os
import shlex
import sys

from tilefish.arena.engines import system
from tilefish.engine.errors import InputError


def shell_words(text: str) -> list[str]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", system.ESCAPE
    try:
        return list(words)
    except ValueError as error:
        raise InputError(str(error).lower()) from None


def with_home(word: str) -> str:
    """With the home folder for the `~` of `~/file` or `--flag=~/file`."""
    flag, equals, value = word.partition("=")
    return os.path.expanduser(word) if word.startswith("~") else flag + equals + os.path.expanduser(value)


def find_command(cmd: str, folder: str | None) -> list[str]:
    """A path may have spaces without quotes, so the longest run of words that names a program is the program."""
    if program := _find_program(cmd, folder):
        return [program]
    words = shell_words(cmd)
    for length in range(min(len(words), 20), 0, -1):
        if program := _find_program(" ".join(words[:length]), folder):
            return [program, *map(with_home, words[length:])]
    for name in (cmd, *words[:1]):
        if os.path.isfile(os.path.join(folder or "", name)):
            raise InputError(f"{name!r} is not executable; {system.HOW_TO_RUN}")
    raise InputError(f"the program {cmd[:500]!r} is not in {folder or 'the current folder'} or on the PATH")


def bot_command(path: str, function: str, folder: str | None) -> list[str]:
    path = os.path.expanduser(path)
    if not os.path.isfile(os.path.join(folder or "", path)):
        raise InputError(f"the bot's file {path[:500]!r} is not in {folder or 'the current folder'}")
    return [sys.executable, "-P", "-m", "tilefish.protocol.bots", path, function]


def _find_program(name: str, folder: str | None) -> str | None:
    name = os.path.expanduser(name)
    here = system.program_at(os.path.join(folder or os.getcwd(), name))
    installed = None if os.path.dirname(name) else system.installed_program(name)
    found = (here or installed) if folder else (installed or here)
    return os.path.abspath(found) if found else None
