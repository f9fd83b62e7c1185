"""The routes. They serve the page alone, and may change with it."""

import asyncio
import json
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import fields
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from tilefish.engine.errors import InputError, check_range
from tilefish.web import collection, pgn_files, positions, rules, setups, sketches
from tilefish.web.assets import asset_routes
from tilefish.web.engine_session import EngineSession
from tilefish.web.fields import MAX_REQUEST_BYTES, Answer, Fields
from tilefish.web.guard import SameOriginGuard
from tilefish.web.library import routes as library
from tilefish.web.library.takeover import take_over
from tilefish.web.live.routes import live_routes
from tilefish.web.live.state import LiveRun
from tilefish.web.server_settings import ServerSettings
from tilefish.web.storage import Unavailable
from tilefish.web.system import run_server

SEATS = ("white", "black", "coach", "reviewer")  # a tab's engine sessions; the coach gives hints and best lines
BAD_MESSAGE = 1008


ENDPOINTS: dict[str, Callable[[Fields], Answer]] = {
    "catalogue": positions.catalogue,
    "rules": rules.rules,
    "position": positions.position,
    "move": positions.move,
    "library/list": library.listing,
    "library/latest": library.latest,
    "library/export": library.export,
    "library/delete": library.delete,
    "library/take-over": take_over,
    "game/create": library.create,
    "game/show": library.show,
    "game/change": library.change,
    "game/watch": library.watch,
    "sketch/from-fen": sketches.from_fen,
    "sketch/palette": sketches.palette,
    "sketch/check": sketches.check,
    "setup/kit": setups.kit,
    "setup/check": setups.check,
    "setup/join": setups.join,
    "setup/list": setups.saved,
    "setup/save": setups.save,
    "setup/forget": setups.forget,
    "collection": collection.show,
    "collection/win": collection.count_win,
    "collection/claim": collection.claim,
    "collection/suggest": collection.suggest,
    "pgn/write": pgn_files.export,
    "run": pgn_files.read_run_games,
}


def serve(settings: ServerSettings, listener: socket.socket) -> None:
    """Answers on a socket that is already listening, until a signal ends it."""
    routes = [
        *asset_routes(settings.games.values()),
        *live_routes([LiveRun(folder, settings.game) for folder in settings.runs]),
        *(_route(name, partial(_ask, settings, answer)) for name, answer in ENDPOINTS.items()),
        _route("pgn/read", partial(_read_pgn, settings)),
        WebSocketRoute("/api/engines", partial(_run_engines, settings)),
    ]
    config = uvicorn.Config(
        SameOriginGuard(Starlette(routes=routes)),
        log_level="warning",
        lifespan="off",
        ws_max_size=MAX_REQUEST_BYTES,
        timeout_graceful_shutdown=2,
    )
    run_server(uvicorn.Server(config), listener)


def _route(name: str, answer: Callable[[Request], Awaitable[Answer]]) -> Route:
    """A refusal is an answer like any other: to the page, "which rule does this break?" is an everyday question."""

    async def respond(request: Request) -> Response:
        try:
            content = await answer(request)
        except Unavailable as error:
            content = {"error": str(error), "temporary": True}
        except InputError as error:
            content = {"error": str(error)}
        except OSError as error:
            content = {"error": f"the server failed: {error.strerror}", "temporary": True}
        except ClientDisconnect:
            content = {}
        return Response(json.dumps(content, default=_as_json), media_type="application/json")

    return Route(f"/api/{name}", respond, methods=["POST"])


def _as_json(data: Any) -> Answer:
    """Unlike `vars`, it has the fields that msgspec has left at their defaults."""
    return {field.name: getattr(data, field.name) for field in fields(data)}


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """What is past the limit is read and dropped, since a browser hears no answer before it has sent all."""
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size <= limit:
            yield chunk
    if size > limit:
        raise InputError(f"that is larger than the limit of {limit:,} bytes")


async def _ask(settings: ServerSettings, answer: Callable[[Fields], Answer], request: Request) -> Answer:
    body = b"".join([chunk async for chunk in _chunks(request, MAX_REQUEST_BYTES)])
    return await run_in_threadpool(answer, Fields(settings, body))


async def _read_pgn(settings: ServerSettings, request: Request) -> Answer:
    """The body is the file as the user saved it, which may be packed."""
    game, start = settings.game(request.query_params.get("game", "")), request.query_params.get("start", "0")
    first = check_range("start", int(start) if start.isdecimal() and len(start) < 10 else -1, 0, pgn_files.MAX_GAMES)
    with TemporaryDirectory(prefix="tilefish-", ignore_cleanup_errors=True) as folder:
        with open(os.path.join(folder, "upload"), "wb") as file:
            async for chunk in _chunks(request, pgn_files.MAX_PGN_BYTES):
                file.write(chunk)
        try:
            take = request.query_params.get("take", "")
            return await run_in_threadpool(pgn_files.read_pgn, settings, file.name, game, first, take)
        except InputError as error:
            raise InputError(str(error).replace(file.name, "the file")) from None


async def _run_engines(settings: ServerSettings, websocket: WebSocket) -> None:
    """A tab's engines end with its socket."""
    loop = asyncio.get_running_loop()
    sessions = {name: EngineSession(settings) for name in SEATS}

    async def send(message: Answer) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            await websocket.send_json(message)

    def reply(address: Answer, message: Answer) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: loop.create_task(send(address | message)))

    await websocket.accept()
    try:
        async for text in websocket.iter_text():
            request = Fields(settings, text)
            seat, number = request.text("seat"), request.number("id", 0, 1 << 53)
            job = None if request.text("job") == "stop" else request
            sessions[seat].submit(job, partial(reply, {"seat": seat, "id": number}))
    except (InputError, KeyError):
        await websocket.close(BAD_MESSAGE)
    finally:
        for each in sessions.values():
            each.close()
