"""XBoard on a virtual screen, started by `tilefish xboard` and worked with the mouse."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time

PATIENCE = 60


@contextlib.contextmanager
def virtual_screen(xvfb):
    reader, writer = os.pipe()
    arguments = [xvfb, "-displayfd", str(writer), "-screen", "0", "1100x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(arguments, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        try:
            with open(reader) as number:
                yield f":{int(number.readline())}"
        finally:
            server.terminate()


class XBoard:
    def __init__(self, display, folder, mapping, *arguments, flags=()):
        self.folder = folder
        self._mapping = mapping
        self._flipped = "black" in arguments
        self._environment = os.environ | {"DISPLAY": display, "HOME": str(folder), "NO_AT_BRIDGE": "1"}
        self._heard = 0
        quiet = "-xanimate -soundMove '' -debug -nameOfDebugFile log"
        saves = "-saveGameFile game.pgn -savePositionFile end.fen -xautoraise"
        game = [mapping.board.game.name, "--fen", mapping.board.fen()]
        words = [word.strip("'") for word in f"{quiet} {saves}".split()]
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tilefish.cli", "xboard", *game, *arguments, "--", *words, *flags],
            cwd=folder,
            env=self._environment,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def log(self):
        path = self.folder / "log"
        return path.read_text(errors="replace") if path.exists() else ""

    def wait_for(self, pattern):
        """The next match in XBoard's log, where `<first` marks what the engine said and `>first` what it was told."""
        deadline = time.perf_counter() + PATIENCE
        while not (found := re.compile(pattern, re.MULTILINE).search(self.log(), self._heard)):
            assert time.perf_counter() < deadline, f"no {pattern} in:\n{self.log()[self._heard :][-3000:]}"
            time.sleep(0.02)
        self._heard = found.end()
        return found

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True, timeout=PATIENCE).stdout

    def _window(self):
        """Its id, width and height."""
        window = self.xdotool("search", "--sync", "--onlyvisible", "--class", "xboard").split()[0]
        size = re.search(r"Geometry: (\d+)x(\d+)", self.xdotool("getwindowgeometry", window))
        return window, int(size[1]), int(size[2])

    def _columns(self):
        return self._mapping.files + (4 if self._mapping.holdings else 0)

    def click(self, square):
        """White's holdings are on the second file beyond the board."""
        window, width, height = self._window()
        column, row = ord(square[0]) - ord("a") + (2 if self._mapping.holdings else 0), int(square[1:]) - 1
        if self._flipped:
            column, row = self._columns() - 1 - column, self._mapping.ranks - 1 - row
        square = width // self._columns()
        x, y = (column + 0.5) * square, height - (row + 0.5) * square
        self.xdotool("mousemove", "--window", window, int(x), int(y), "mousedown", 1, "sleep", 0.05, "mouseup", 1)

    def click_white_clock(self):
        self.xdotool("mousemove", "--window", self._window()[0], 100, 45, "click", 1)

    def key(self, keys):
        window, _, _ = self._window()
        self.xdotool("windowfocus", window, "key", keys)

    def move(self, start, target):
        self.click(start)
        self.wait_for(r"<first : highlight")
        self.click(target)

    def final_board(self, quit=True):
        """Ends XBoard, and gives its board as the first field of a FEN."""
        if quit:
            self.key("ctrl+q")
        assert self.process.wait(PATIENCE) == 0
        fens = re.findall(r"^(\S+/[^\s\[]+)\S* [wb] ", (self.folder / "end.fen").read_text(), re.MULTILINE)
        return fens[-1]
