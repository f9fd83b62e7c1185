"""Results go to standard output; warnings and progress go to standard error."""

from __future__ import annotations

import json
import os
import sys
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import click

from tilefish.engine.files.printable import escaped_lines
from tilefish.protocol.system import takes_colour

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141

SECONDS_BETWEEN_LINES = 10


def print_json(result: Mapping[str, Any]) -> None:
    """A figure that is not finite becomes null."""
    import msgspec

    try:  # Python's own indenting takes many seconds over the crosstable of a large field
        text = msgspec.json.format(json.dumps(result, allow_nan=False))
    except (ValueError, msgspec.DecodeError):  # the second is for a path that is not UTF-8
        text = json.dumps(json.loads(json.dumps(result), parse_constant=lambda name: None), indent=2)
    click.echo(text)


def warn(message: str) -> None:
    complain("warning", message)


def complain(label: str, message: str) -> None:
    """Every error and warning is printed here, so that no terminal code in a user's text gets through."""
    print(f"{label}: {escaped_lines(message)}", file=sys.stderr, flush=True)


def wants_colour() -> bool:
    """Whether standard output should have ANSI colour."""
    if os.environ.get("NO_COLOR"):
        return False
    is_terminal = sys.stdout.isatty() and takes_colour(sys.stdout.fileno())
    return bool(os.environ.get("FORCE_COLOR")) or (is_terminal and os.environ.get("TERM") != "dumb")


class Progress:
    """A live bar with an estimate on a terminal, an occasional plain line otherwise.

    Use it in a `with`. Any thread may call `update`. With no total there is no estimate.
    """

    def __init__(self, label: str, total: int | None = None) -> None:
        self._label = label
        self._total = total
        self._bar: Bar | None = None
        self._last_line = time.perf_counter()

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._bar = _make_bar()
            self._task = self._bar.add_task(self._label, total=self._total, note="")
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            self._bar.stop()

    def update(self, done: int, total: int | None = None, note: str = "") -> None:
        """`done` counts from the start. A `total` replaces the earlier one."""
        self._total = total or self._total
        if self._bar:
            self._bar.update(self._task, completed=done, total=self._total, note=note)
        elif time.perf_counter() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.perf_counter()
            share = f"{done:,} of {self._total:,}" if self._total else f"{done:,}"
            print(f"{self._label}: {share}  {note}".rstrip(), file=sys.stderr, flush=True)


def _make_bar() -> Bar:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.fields[note]}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        refresh_per_second=4,
    )
