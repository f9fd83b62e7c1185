"""The real engine at the end of a pipe."""

import os
import subprocess
import sys
import time

from systems import INTERRUPTIBLE, has_input

ENGINE = [sys.executable, "-m", "tilefish.protocol.main"]
PATIENCE = 60  # seconds; only a hang reaches it
ERROR = "info string error: "


class EnginePipe:
    def __init__(self, *arguments, command=ENGINE):
        self.process = subprocess.Popen(
            [*command, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            **INTERRUPTIBLE,
        )
        self._unread = b""

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        complaints = self.process.stderr.read()
        self.process.__exit__(*exception)
        assert complaints == b""

    def send(self, *lines):
        self.send_bytes("".join(f"{line}\n" for line in lines).encode())

    def send_bytes(self, data):
        while data:
            data = data[self.process.stdin.write(data) :]

    def line(self, timeout=PATIENCE):
        """The next line, or None if none comes in time."""
        deadline = time.perf_counter() + timeout
        while b"\n" not in self._unread:
            if not has_input(self.process.stdout, max(deadline - time.perf_counter(), 0)):
                return None
            chunk = os.read(self.process.stdout.fileno(), 1 << 16)
            assert chunk, "the engine has gone"
            self._unread += chunk
        line, _, self._unread = self._unread.partition(b"\n")
        assert line == line.rstrip()
        return line.decode()

    def until(self, *starts):
        """The lines up to and with the first that starts so."""
        lines = []
        while not (lines and lines[-1].startswith(starts)):
            line = self.line()
            assert line is not None, f"no {starts} after {lines[-5:]}"
            lines.append(line)
        return lines

    def sync(self, *lines):
        """What the engine says to the lines before it is ready again."""
        self.send(*lines, "isready")
        return self.until("readyok")[:-1]

    def query(self, what):
        self.send(f"query {what}")
        return self.until("response")[-1].removeprefix("response").strip()

    def go(self, limits):
        self.send(f"go {limits}")
        return self.until("bestmove")

    def best(self, limits):
        return self.go(limits)[-1].split()[1]

    def exit_status(self):
        return self.process.wait(PATIENCE)


def converse(script, *arguments):
    """All that the engine says to a script and the end of its input."""
    data = script if isinstance(script, bytes) else script.encode()
    done = subprocess.run([*ENGINE, *arguments], input=data, capture_output=True, timeout=5 * PATIENCE)
    assert (done.returncode, done.stderr) == (0, b""), done
    return done.stdout.decode().splitlines()


def info_fields(line):
    head, _, pv = line.partition(" pv ")
    bound = next((word for word in head.split() if word.endswith("bound")), None)
    words = [word for word in head.split()[1:] if word not in ("score", bound)]
    numbers = {key: int(value) for key, value in zip(words[::2], words[1::2], strict=True)}
    return numbers | {"bound": bound, "pv": pv.split()}


def answers(lines):
    """The lines without the search's reports."""
    return [line for line in lines if not line.startswith("info depth")]
