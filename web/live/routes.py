"""Each run's page is at /runs/N/, from 1. Its routes serve the page alone, and may change with it."""

import json
from collections.abc import Callable, Sequence
from functools import partial

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route

from tilefish.arena.records.report.game_list import MAX_GAMES
from tilefish.engine.errors import InputError, check_range
from tilefish.web.assets import STATIC
from tilefish.web.fields import Answer
from tilefish.web.live.state import LiveRun


def live_routes(runs: Sequence[LiveRun]) -> list[BaseRoute]:
    return [Mount(f"/runs/{number}", routes=routes_of(run)) for number, run in enumerate(runs, 1)]


def routes_of(run: LiveRun) -> list[BaseRoute]:
    def state(query: QueryParams) -> Answer:
        return run.state(query.get("reading", ""), _count(query, "rows"), query.get("seen", ""))

    return [
        Route("/", lambda request: FileResponse(STATIC / "live.html")),
        Route("/state", partial(_respond, state), methods=["GET"]),
        Route("/replay", partial(_respond, lambda query: run.replay(_count(query, "index"))), methods=["GET"]),
    ]


def _count(query: QueryParams, name: str) -> int:
    word = query.get(name, "0")
    return check_range(name, int(word) if word.isdecimal() and len(word) < 10 else -1, 0, MAX_GAMES)


def _respond(answer: Callable[[QueryParams], Answer], request: Request) -> Response:
    try:
        content = answer(request.query_params)
    except InputError as error:
        content = {"fault": str(error)}
    except OSError as error:
        content = {"fault": f"cannot read {error.filename or 'the run'}: {error.strerror}"}
    return Response(json.dumps(content, separators=(",", ":")), media_type="application/json")
