"""The routes. They serve the page alone, and may change with it."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from functools import partial
from tempfile import NamedTemporaryFile

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from tilefish.engine.errors import InputError, check_range
from tilefish.web import collection, positions, records, setups
from tilefish.web.assets import asset_routes
from tilefish.web.fields import MAX_REQUEST_BYTES, Answer, Fields
from tilefish.web.guard import Guard
from tilefish.web.house import House
from tilefish.web.seat import Seat

SEATS = ("white", "black", "coach")
BAD_MESSAGE = 1008


def _catalogue(request: Fields) -> Answer:
    catalogue = positions.catalogue(request)
    for game in catalogue["games"]:
        game["engines"] = request.house.engines_for(game["name"])
    return catalogue


QUESTIONS: dict[str, Callable[[Fields], Answer]] = {
    "catalogue": _catalogue,
    "rules": positions.rules,
    "position": positions.position,
    "move": positions.move,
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
    "pgn/write": records.export,
    "run": records.read_run_games,
}


def serve(house: House, listener: socket.socket) -> None:
    """Answers on a socket that is already listening, until a signal ends it."""
    routes = [
        *asset_routes(house.games.values()),
        *(_route(name, partial(_ask, house, answer)) for name, answer in QUESTIONS.items()),
        _route("pgn/read", partial(_read_pgn, house)),
        WebSocketRoute("/api/engines", partial(_run_engines, house)),
    ]
    config = uvicorn.Config(
        Guard(Starlette(routes=routes)),
        log_level="warning",
        lifespan="off",
        ws_max_size=MAX_REQUEST_BYTES,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])


def _route(name: str, answer: Callable[[Request], Awaitable[Answer]]) -> Route:
    """A refusal is an answer like any other: to the page, "which rule does this break?" is an everyday question."""

    async def respond(request: Request) -> Response:
        try:
            content = await answer(request)
        except InputError as error:
            content = {"error": str(error)}
        except OSError as error:
            content = {"error": f"the server failed: {error.strerror}"}
        except ClientDisconnect:
            content = {}
        return Response(json.dumps(content, default=vars), media_type="application/json")

    return Route(f"/api/{name}", respond, methods=["POST"])


async def _chunks(request: Request, limit: int) -> AsyncIterator[bytes]:
    """What is past the limit is read and dropped, since a browser hears no answer before it has sent all."""
    size = 0
    async for chunk in request.stream():
        size += len(chunk)
        if size <= limit:
            yield chunk
    if size > limit:
        raise InputError(f"that is larger than the limit of {limit:,} bytes")


async def _ask(house: House, answer: Callable[[Fields], Answer], request: Request) -> Answer:
    body = b"".join([chunk async for chunk in _chunks(request, MAX_REQUEST_BYTES)])
    return await run_in_threadpool(answer, Fields(house, body))


async def _read_pgn(house: House, request: Request) -> Answer:
    """The body is the file as the user saved it, which may be packed."""
    game, start = house.game(request.query_params.get("game", "")), request.query_params.get("start", "0")
    first = check_range("start", int(start) if start.isdecimal() and len(start) < 10 else -1, 0, records.MAX_GAMES)
    with NamedTemporaryFile() as file:
        async for chunk in _chunks(request, records.MAX_PGN_BYTES):
            file.write(chunk)
        file.flush()
        try:
            return await run_in_threadpool(records.read_pgn, house, file.name, game, first)
        except InputError as error:
            raise InputError(str(error).replace(file.name, "the file")) from None


async def _run_engines(house: House, websocket: WebSocket) -> None:
    """A tab's engines end with its socket."""
    loop = asyncio.get_running_loop()
    seats = {name: Seat(house) for name in SEATS}

    async def send(message: Answer) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            await websocket.send_json(message)

    def tell(address: Answer, message: Answer) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(lambda: loop.create_task(send(address | message)))

    await websocket.accept()
    try:
        async for text in websocket.iter_text():
            request = Fields(house, text)
            seat, number = request.text("seat"), request.number("id", 0, 1 << 53)
            job = None if request.text("job") == "stop" else request
            seats[seat].give(job, partial(tell, {"seat": seat, "id": number}))
    except (InputError, KeyError):
        await websocket.close(BAD_MESSAGE)
    finally:
        for each in seats.values():
            each.close()
