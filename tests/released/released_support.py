"""Tilefish as its users reach it: by a command line, a pipe or HTTP."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

HERE = Path(__file__).parent
STORED = HERE / "stored"
ROSTER = STORED / "corsairs.toml"
GAMES = ("iro", "linkit", "sitrang", "gryphon", "chess")
TILEFISH = [sys.executable, "-m", "tilefish.cli"]
ENGINE = [sys.executable, "-m", "tilefish.protocol.main"]
PATIENCE = 240

CHESS = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"
MATED = "R5k1/5ppp/8/8/8/8/8/4K3 b - - 1 1"
CORSAIRS = "rcbmkbcr/pppppppp/8/8/8/8/PPPPPPPP/RCBMKBCR w KQkq - 3+3 0 1"

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs scripts that run by their first line, or signals")


def stored_json(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def environment(**variables):
    """Scripts find this Python as `python3`, and nothing of the caller's decides about colour."""
    inherited = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "FORCE_COLOR")}
    return inherited | {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]} | variables


def command_line(line, *more):
    """`line` is split as a shell would; each of `more` is one argument."""
    return [*TILEFISH, *shlex.split(line), *map(str, more)]


def tilefish(line, *more, status=0, typed="", **variables):
    done = subprocess.run(
        command_line(line, *more),
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=environment(**variables),
        timeout=PATIENCE,
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def tilefish_json(line, *more, **settings):
    return json.loads(tilefish(line, *more, "--json", **settings).stdout)


def refused(line, *more):
    assert tilefish(line, *more, status=2).stderr.strip()


def puppet(name, words=""):
    """The flag for released_puppet.py as a player. It notes what it hears in NAME.log."""
    command = shlex.join([sys.executable, str(HERE / "released_puppet.py"), str(Path(f"{name}.log").absolute())])
    return f"--engine=name={name} cmd={shlex.quote(command)} {words}"


def heard(name, start=""):
    return [line for line in Path(f"{name}.log").read_text(encoding="utf-8").splitlines() if line.startswith(start)]


def journal(folder):
    lines = Path(folder, "games.jsonl").read_text(encoding="utf-8").splitlines()
    return sorted(map(json.loads, lines), key=lambda game: game["number"])


def assert_includes(found, released, where="the answer"):
    """All that the release gave is there. Objects may have gained keys, and a fit may converge further."""
    if isinstance(released, dict):
        assert isinstance(found, dict), where
        for key, value in released.items():
            assert key in found, f"{where} lacks {key!r}"
            assert_includes(found[key], value, f"{where}[{key!r}]")
    elif isinstance(released, list):
        assert isinstance(found, list), where
        assert len(found) == len(released), where
        for index, value in enumerate(released):
            assert_includes(found[index], value, f"{where}[{index}]")
    elif isinstance(released, float):
        assert found == pytest.approx(released, rel=1e-3, abs=1e-3), where
    else:
        assert found == released, where


def is_score(score):
    return [type(score.get(unit)) for unit in ("cp", "mate")].count(int) == 1


@contextmanager
def running(command, **settings):
    """A process that ends with the block, together with its children."""
    settings = {"stdout": subprocess.PIPE, "encoding": "utf-8", "env": environment()} | settings
    with subprocess.Popen(command, **settings) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                family = psutil.Process(process.pid).children(recursive=True)
                process.kill()
                for child in family:
                    try:
                        child.kill()
                    except psutil.NoSuchProcess:
                        continue


class Conversation:
    """An engine's process. A line that never comes is left to the timeout of the tests."""

    def __init__(self, process):
        self.process = process

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines))
        self.process.stdin.flush()

    def until(self, start, *lines):
        """Sends the lines, and gives all that is said up to the first line with that start."""
        self.send(*lines)
        said = []
        for line in self.process.stdout:
            said.append(line.rstrip("\n"))
            if line.startswith(start):
                return said
        raise AssertionError(f"the engine ended before {start!r}: {said}")

    def query(self, question, *lines):
        return self.until("response", *lines, f"query {question}")[-1].removeprefix("response").strip()

    def best_move(self, *lines):
        return self.until("bestmove", *lines)[-1].split()[1]

    def evaluation(self, *lines):
        said = self.until("info string eval", *lines, "eval")
        assert not complaints(said)
        return int(re.search(r"cp (-?\d+)", said[-1])[1])


def complaints(said):
    return [line for line in said if line.startswith("info string error:")]


@contextmanager
def conversation(*arguments, **variables):
    with running([*ENGINE, *arguments], stdin=subprocess.PIPE, env=environment(**variables)) as process:
        yield Conversation(process)


class Site:
    def __init__(self, url):
        self.url = url

    def fetch(self, path, body=None, **headers):
        with build_opener(ProxyHandler({})).open(Request(self.url + path, body, headers), timeout=PATIENCE) as answer:
            return answer.read()

    def ask(self, route, **fields):
        return json.loads(self.fetch(f"api/{route}", json.dumps(fields).encode()))


@contextmanager
def serving(*arguments, **variables):
    with running(command_line("serve", *arguments), env=environment(**variables)) as process:
        address = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in process.stdout)))
        yield Site(address[0])
