"""The main thread: reads lines, and hands each to the dialect that the first greeting chose."""

import gc
import os
from typing import Any, NoReturn, Protocol

from tilefish.protocol import pipes
from tilefish.protocol.ugi.own_session import OwnSession
from tilefish.protocol.ugi.session import UgiSession


class Session(Protocol):
    """One dialect. Its methods run on the reader's thread, and only `finish` waits for a search."""

    def handle(self, command: str, arguments: str) -> None:
        """Acts on a line's first word and the rest. A fault is answered, never raised."""

    def complain(self, cause: str) -> None:
        """Reports an error in the dialect's own form."""

    def finish(self, quit: bool) -> None:
        """Returns when all is answered. Without `quit`, the input has ended."""


def serve(game_name: str | None) -> NoReturn:
    """Tilefish's own engine."""
    converse(OwnSession(game_name))


def converse(ugi: UgiSession[Any]) -> NoReturn:
    """Answers commands until `quit` or the end of input, and then ends the process."""
    pipes.prepare_to_read()
    pipes.exit_when_output_closes()
    session: Session = ugi
    # What start-up made lives for ever, so the collector need not walk it in the middle of a move.
    gc.freeze()
    gc.enable()
    command = ""
    for line in pipes.read_lines():
        if line is None:
            session.complain(f"a line is longer than the limit of {pipes.MAX_LINE_BYTES:,} bytes")
            continue
        if session is ugi:
            line = ugi.skip_unknown_words(line)
        command, arguments = [*line.split(maxsplit=1), "", ""][:2]
        if command.lower() == "quit":
            break
        if command.lower() == "xboard" and session is ugi and isinstance(ugi, OwnSession) and not ugi.greeted:
            from tilefish.protocol.cecp.session import CecpSession

            session = CecpSession(ugi.queue, ugi.engine)
        elif command:
            session.handle(command, arguments)
    session.finish(quit=command.lower() == "quit")
    # Nothing is buffered, and tearing the interpreter down would only keep the manager waiting.
    os._exit(0)
