"""A real `tilefish serve`, for the tests of the browser board."""

import json
import re
import secrets
import shlex
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
from systems import INTERRUPTIBLE, behind_launcher, press_ctrl_c

TILEFISH = [sys.executable, "-m", "tilefish.cli"]
PERSON = {"engine": None}
PEOPLE = [PERSON, PERSON]
MEEK = {"engine": "meek", "level": 3}


def scripted_engine(name, behaviour):
    command = shlex.join([sys.executable, str(Path(__file__).with_name("board_engine.py")), behaviour])
    return ["--engine", shlex.join([f"name={name}", f"cmd={command}"])]


def eventually(condition, seconds=30):
    deadline = time.perf_counter() + seconds
    while not condition():
        assert time.perf_counter() < deadline, "it never happened"
        time.sleep(0.05)


class Server:
    def __init__(self, data, *arguments, program=TILEFISH):
        self.data, self.program, self.port = data, program, 0
        self.start(*arguments)

    def start(self, *arguments):
        """After `kill`, on the same port."""
        command = [*self.program, "serve", f"--port={self.port}", "--no-browser", f"--data-dir={self.data}", *arguments]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **INTERRUPTIBLE
        )
        found = re.search(r"http://\S+:(\d+)/", self.process.stdout.readline())
        assert found, self.process.stderr.read()
        self.url, self.port = found[0], int(found[1])

    def kill(self):
        self.process.kill()
        assert not self.process.communicate(timeout=30)[1].strip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        press_ctrl_c(self.process)
        try:
            complaints = self.process.communicate(timeout=30)[1]
        finally:
            self.process.kill()
        assert not complaints.strip(), complaints

    def get(self, path):
        with build_opener(ProxyHandler({})).open(self.url + path) as response:
            return response.read()

    def post(self, question, body):
        with build_opener(ProxyHandler({})).open(f"{self.url}api/{question}", body) as response:
            return json.load(response)

    def ask(self, question, **fields):
        return self.post(question, json.dumps(fields).encode())

    def create(self, game, players=PEOPLE, moves="", **details):
        """A game of the library, by its id."""
        answer = self.ask("game/create", id=secrets.token_hex(6), game=game, players=players, **details)
        assert "error" not in answer, answer
        for move in moves.split():
            saved = self.show(answer["id"])["saved"]
            action = "reply" if players[saved["turn"]]["engine"] else "play"
            self.change(answer["id"], action, node=saved["head"], move=move)
        return answer["id"]

    def show(self, identity):
        return self.ask("game/show", id=identity)

    def change(self, identity, action, **details):
        answer = self.ask("game/change", id=identity, action=action, **details)
        assert "error" not in answer, answer
        return answer["saved"]

    def engines(self):
        found = []
        for child in behind_launcher(self.process).children():
            try:
                found += [child] * bool(re.search(r"protocol\.main|board_engine", " ".join(child.cmdline())))
            except psutil.Error:
                continue
        return found
