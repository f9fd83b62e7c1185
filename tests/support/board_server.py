"""A real `tilefish serve`, for the tests of the browser board."""

import json
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

TILEFISH = [sys.executable, "-m", "tilefish.cli"]


def scripted_engine(name, behaviour):
    command = shlex.join([sys.executable, str(Path(__file__).with_name("board_engine.py")), behaviour])
    return ["--engine", shlex.join([f"name={name}", f"cmd={command}"])]


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Server:
    def __init__(self, data, *arguments, program=TILEFISH):
        self.data = data
        command = [*program, "serve", "--port", "0", "--no-browser", "--data-dir", str(data), *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        found = re.search(r"http://\S+:(\d+)/", self.process.stdout.readline())
        assert found, self.process.stderr.read()
        self.url, self.port = found[0], int(found[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        try:
            complaints = self.process.communicate(timeout=30)[1]
        finally:
            self.process.kill()
        assert not complaints.strip()

    def get(self, path):
        with build_opener(ProxyHandler({})).open(self.url + path) as response:
            return response.read()

    def post(self, question, body):
        with build_opener(ProxyHandler({})).open(f"{self.url}api/{question}", body) as response:
            return json.load(response)

    def ask(self, question, **fields):
        return self.post(question, json.dumps(fields).encode())

    def engines(self):
        found = []
        for child in psutil.Process(self.process.pid).children():
            try:
                found += [child] * bool(re.search(r"protocol\.main|board_engine", " ".join(child.cmdline())))
            except psutil.Error:
                continue
        return found
