"""Runs the arena's commands, against the engine in unruly_engine.py."""

import contextlib
import io
import json
import shlex
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from typing import NamedTuple

import psutil
from systems import INTERRUPTIBLE, wrapper_script

from tilefish.cli.main import run

UNRULY = str(Path(__file__).with_name("unruly_engine.py"))
TILEFISH = [sys.executable, "-c", "from tilefish.cli.main import main; main()"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out, parse_constant=lambda name: 1 / 0)


def unruly(name, *faults, words=""):
    """The arguments that add such a player."""
    command = shlex.join([sys.executable, UNRULY, *map(str, faults)])
    return ["--engine", f"{shlex.join([f'name={name}', f'cmd={command}'])} {words}"]


def mortal(path):
    """A player that crashes in its first game, and cannot start after that."""
    program = wrapper_script(path, sys.executable, UNRULY, "crash", f"grave={Path(path).absolute()}.dead")
    return ["--engine", shlex.join([f"name={Path(path).name}", f"cmd={program.absolute()}"])]


def flat(arguments):
    return [str(word) for part in arguments for word in (part if isinstance(part, list) else [part])]


def tilefish(*arguments):
    """Runs a command in this process. Its engines are real subprocesses."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = run(flat(arguments))
    return Outcome(status, out.getvalue(), err.getvalue())


def match(*arguments, game="linkit", games=2):
    return tilefish("match", game, "--games", games, "--json", *arguments)


@contextlib.contextmanager
def started(*arguments, **options):
    """A command in a process of its own, which is killed at the end."""
    pipe, options = subprocess.PIPE, INTERRUPTIBLE | {"encoding": "utf-8"} | options
    with subprocess.Popen([*TILEFISH, *flat(arguments)], stdout=pipe, stderr=pipe, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def zipped(data, *others, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("books/book.epd", *others):
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return buffer.getvalue()


def journal(folder):
    """The whole lines, in the order of the games' numbers."""
    path = Path(folder, "games.jsonl")
    lines = path.read_text("utf-8", "replace").split("\n")[:-1] if path.exists() else []
    return sorted(map(json.loads, lines), key=lambda game: game["number"])


def games_played(folder):
    keys = ("number", "white", "black", "fen", "moves", "result", "termination")
    return [[game[key] for key in keys] for game in journal(folder)]


def heard(log):
    """What engines with `log=` were sent, as (process, line)."""
    lines = Path(log).read_text("utf-8").split("\n")[:-1] if Path(log).exists() else []
    return [(int(process), text) for process, _, text in (line.partition(" ") for line in lines)]


def is_running(process):
    try:
        return psutil.Process(process).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_for(condition, seconds=60):
    deadline = time.perf_counter() + seconds
    while not condition():
        assert time.perf_counter() < deadline, "it never happened"
        time.sleep(0.005)
