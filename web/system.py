"""Where a server differs between Windows and POSIX."""

import asyncio
import mimetypes
import os
import socket
import sys

import uvicorn

if sys.platform == "win32":
    import psutil

    def lower_priority() -> None:
        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS)

    def run_server(server: uvicorn.Server, listener: socket.socket) -> None:
        """Until it is told to end."""
        # Python reads these from the registry, where other programs often leave text/plain.
        for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
            mimetypes.add_type(kind, suffix)
        # The usual loop prints a traceback whenever a browser drops a connection.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(server.serve([listener]))

else:
    LOWEST_PRIORITY = 19

    def lower_priority() -> None:
        os.nice(LOWEST_PRIORITY)

    def run_server(server: uvicorn.Server, listener: socket.socket) -> None:
        """Until it is told to end."""
        server.run([listener])
