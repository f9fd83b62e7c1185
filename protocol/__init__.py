"""UGI, UCI and XBoard: the engine's side, and a client for other engines. Only `serve_bot` is public."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tilefish.protocol.bots.serving import serve_bot

__all__ = ["serve_bot"]


def __getattr__(name: str) -> object:
    """The engine starts sooner without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tilefish.protocol.bots.serving import serve_bot

    return serve_bot
