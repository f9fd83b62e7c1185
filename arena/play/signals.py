"""Requests to stop, heard between games' records."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tilefish.arena.engines.system import STOP_SIGNALS


@contextmanager
def signals_put_off() -> Iterator[list[int]]:
    """Lists the signals that ask us to stop, and acts on the first afterwards, so that no record is left half made."""
    received: list[int] = []
    usual: dict[int, Any] = {}

    def note(number: int, _: object) -> None:
        received.append(number)
        signal.signal(number, usual[number])  # whoever asks twice does not want to wait

    if threading.current_thread() is threading.main_thread():
        for stop in STOP_SIGNALS:
            if signal.getsignal(stop) not in (signal.SIG_IGN, None):
                usual[int(stop)] = signal.getsignal(stop)
                signal.signal(stop, note)
    try:
        yield received
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if received:
        signal.raise_signal(received[0])
