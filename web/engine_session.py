"""One engine of one tab, and the jobs that it is given."""

import math
import random
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from tilefish.arena.analysis.reviewer import DEFAULT_NODES, analyse_with
from tilefish.arena.engines.move_limits import MoveLimits, TimeControl
from tilefish.arena.engines.players import Player
from tilefish.arena.engines.pool import start_engine
from tilefish.arena.play.clocks import Clock
from tilefish.arena.settings import RANDOM_SETUP
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.game import Game
from tilefish.engine.search.results import Score
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.protocol.client.session import PATIENCE, Client, EngineError, Info, position_command
from tilefish.web.analysis import ANALYSIS_LINES, AnalysisReport, Reply
from tilefish.web.fields import Answer, Fields
from tilefish.web.levels import HINT_MS, SETUP_MS, thinking_ms
from tilefish.web.review import judgements
from tilefish.web.server_settings import ServerSettings

ANALYSIS_MS = 4000
CLOCK_SHARES = 20  # a time for each move is cut to this part of the clock
LONGEST_CLOCK_MS = 10**10
STOP_SECONDS = 3  # an engine that has not obeyed `stop` by then is ended
UNTIMED_SECONDS = 600  # for a search that only nodes or depth limit


class Cancelled(Exception):
    """Nobody waits for this job any more."""


def _on_the_clock(request: Fields, limits: MoveLimits) -> list[MoveLimits]:
    """Each side's limits, with the game's `clocks` if it has any."""
    if "clocks" not in request:
        return [limits] * 2
    clocks = request.typed("clocks", tuple[int, int], "two numbers of milliseconds")
    increment = request.number("increment", 0, LONGEST_CLOCK_MS) / 1000
    return [
        limits._replace(
            tc=TimeControl(check_range("a clock", left, 1, LONGEST_CLOCK_MS) / 1000, increment),
            movetime=limits.movetime and min(limits.movetime, left // CLOCK_SHARES + 1),
        )
        for left in clocks
    ]


class EngineSession:
    """Jobs run in turn on the session's thread, and each new one cancels those before it."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._thread = ThreadPoolExecutor(1)
        self._lock = threading.Lock()  # so that a `stop` cannot slip in before the `go` that it is meant for
        self._wanted: Fields | None = None
        self._running: Fields | None = None
        self._closed = False
        self._client: Client | None = None
        self._engine: tuple[Player, Game] | None = None
        self._root_fen = ""

    def submit(self, request: Fields | None, reply: Reply) -> None:
        """`reply` gets any `lines`, then an `answer` or an `error`. With no request the engine only stops."""
        with self._lock:
            if self._running and self._client and self._engine:
                self._client.stop()
                watch = threading.Timer(STOP_SECONDS, self._kill_if_running, [self._running])
                watch.daemon = True
                watch.start()
            self._wanted = request
        if request:
            # Asking for the result makes a fault of ours show in the log.
            self._thread.submit(self._run, request, reply).add_done_callback(Future.result)

    def close(self) -> None:
        """Kills the engine, even one that is still starting. It does not wait."""
        with self._lock:
            self._wanted, self._closed = None, True
            if self._client:
                self._client.kill()
        self._thread.submit(self._close_client)
        self._thread.shutdown(wait=False)

    def _run(self, request: Fields, reply: Reply) -> None:
        self._running = request
        try:
            self._check_wanted(request)
            message: Answer = {"answer": self._work(request, reply)}
        except Cancelled:
            return
        except InputError as error:
            message = {"error": str(error)}
        except EngineError as error:
            assert self._engine
            message = {"error": f"the engine {self._engine[0].name} {error}"}
            self._close_client()
        finally:
            self._running = None
        reply(message)

    def _kill_if_running(self, request: Fields) -> None:
        with self._lock:
            if self._running is request and self._client:
                self._client.kill()

    def _work(self, request: Fields, reply: Reply) -> Answer:
        job, engines = request.text("job"), self._settings.engines
        name = request.text("engine") if job in ("move", "setup") and "engine" in request else next(iter(engines))
        if name not in engines:
            raise InputError(f"this server has no engine {quoted(name)}; start a new game, or name it with --engine")
        if job not in ("move", "hint", "analyse", "setup", "review"):
            raise InputError(f"unknown job {quoted(job)}")
        player, level = engines[name], request.number("level", 0, FULL_SKILL) if "level" in request else FULL_SKILL
        client = self._client_for(player, request.game)
        lines = ANALYSIS_LINES if job == "analyse" else 1
        for option, value in {"skill level": level, "multipv": lines, "seed": random.randrange(1 << 30)}.items():
            if option in client.options and not player.sets(option):
                with suppress(EngineError):  # another engine's option may have another range
                    client.set_option(option, value)
        if job == "setup":
            return self._choose_setup(client, player, request)
        if job == "review":
            return self._review(client, request, reply)
        board = request.board()
        if job == "analyse":
            report = AnalysisReport(board, reply)
            limits = MoveLimits(movetime=None if request.flag("endless") else ANALYSIS_MS)
            self._search(client, request, board, [limits] * 2, report.on_info)
            report.send()
            return {}
        usual = MoveLimits(movetime=HINT_MS if job == "hint" else thinking_ms(level))
        limits = player.limits if any(player.limits) else usual
        if "clocks" in request and level == FULL_SKILL and not any(player.limits):
            limits = MoveLimits()  # at full strength it shares out its own time
        written = self._search(client, request, board, _on_the_clock(request, limits))
        try:
            move = board.parse_move(written)
        except InputError:
            raise EngineError(f"played {quoted(written)}, which is not a legal move") from None
        return {"move": move, "text": board.game.write_record_move(board, move)}

    def _review(self, client: Client, request: Fields, reply: Reply) -> Answer:
        def analyse(board: Board, effort: int) -> tuple[Score, list[str]]:
            self._check_wanted(request)
            return analyse_with(client, MoveLimits(nodes=DEFAULT_NODES), UNTIMED_SECONDS, board, effort)

        client.new_game()
        for judgement in judgements(request, analyse):
            self._check_wanted(request)  # a search that was stopped may have judged amiss
            reply({"lines": [judgement]})
        return {}

    def _choose_setup(self, client: Client, player: Player, request: Fields) -> Answer:
        game = request.game
        if player.setup == RANDOM_SETUP:
            return {"setup": game.random_setup(random.Random())}
        return {"setup": game.check_setup(player.setup or client.choose_setup(request.number("side", 0, 1), SETUP_MS))}

    def _search(
        self,
        client: Client,
        request: Fields,
        board: Board,
        limits: list[MoveLimits],
        on_info: Callable[[Info], None] | None = None,
    ) -> str:
        if board.root_fen != self._root_fen:
            self._root_fen = board.root_fen
            client.new_game()
        side = board.position.side
        clock = Clock(limits[side])
        words = clock.go_words(side, Clock(limits[1 - side]), client.protocol)
        seconds = (clock.allowance or UNTIMED_SECONDS) + PATIENCE if words else math.inf
        with self._lock:
            self._check_wanted(request)
            client.send(f"{position_command(board.root_fen, board.moves)}\ngo {words or 'infinite'}")
        move = client.await_move(seconds, on_info).move
        self._check_wanted(request)
        return move

    def _client_for(self, player: Player, game: Game) -> Client:
        if not (self._client and self._client.process.alive and self._engine == (player, game)):
            self._close_client()
            start_engine(player, game, PATIENCE, on_launch=self._adopt)
            self._engine = player, game
        assert self._client
        return self._client

    def _adopt(self, client: Client) -> None:
        with self._lock:
            self._client = client
            if self._closed:
                client.kill()

    def _close_client(self) -> None:
        with self._lock:
            client, self._client, self._engine, self._root_fen = self._client, None, None, ""
        if client:
            client.close()

    def _check_wanted(self, request: Fields) -> None:
        if self._wanted is not request:
            raise Cancelled
