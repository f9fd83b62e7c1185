"""What `serve` and `--watch` share: a port on this machine, and the user's browser."""

import socket
import subprocess
import sys
import threading
from importlib.util import find_spec

import click

from tilefish.cli import system
from tilefish.engine.errors import InputError

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8453
WEB_PACKAGES = ("starlette", "uvicorn", "websockets", "markdown_it")


def require_web_extra(wanted: str) -> None:
    if not all(map(find_spec, WEB_PACKAGES)):
        raise click.ClickException(f"{wanted} needs the web extra: run `make play`, or `pip install '.[web]'`")


def listen(port: int | None) -> socket.socket:
    """With None, on the usual port if that is free."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise InputError(f"cannot listen on port {port}: {str(error.strerror).partition(' (while')[0]}") from None


def address_of(port: int) -> str:
    return f"http://{LOOPBACK}:{port}/"


def open_browser(address: str) -> None:
    """Only on a desktop: without one, Python would start a text browser, which cannot show a board."""
    if system.has_desktop():
        # In a process of its own, so that nothing it prints gets into --json.
        command, nowhere = [sys.executable, "-P", "-m", "webbrowser", address], subprocess.DEVNULL
        opener = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, **system.DETACHED)
        threading.Thread(target=opener.wait, daemon=True).start()
