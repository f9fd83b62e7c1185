"""Plays one game. Our own rules judge it; an engine's word never does."""

import time
from collections import Counter
from collections.abc import Callable
from random import Random

from tilefish.arena.books.generator import play_at_random
from tilefish.arena.engines.pool import SHORTEST_START_TIMEOUT, CannotRestart, Pool
from tilefish.arena.game_record import GameInPlay, GameRecord, Note
from tilefish.arena.outcomes import pair_of
from tilefish.arena.play.absences import walkover
from tilefish.arena.play.adjudication import DRAW, WINS, Adjudicator
from tilefish.arena.play.contestant import Contestant
from tilefish.arena.play.forfeits import (
    GRACE_SECONDS,
    Forfeit,
    Interruption,
    blame_for_death,
    death_of,
    ended_from_outside,
)
from tilefish.arena.play.schedule import ScheduledGame
from tilefish.arena.settings import RANDOM_SETUP, Settings
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, RunError, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Warn
from tilefish.engine.notation import PLAYERS
from tilefish.protocol.client.session import (
    Answer,
    Client,
    EngineCrashed,
    EngineSilent,
    position_command,
    score_and_depth,
)
from tilefish.protocol.client.system import is_from_outside

MAX_REPLAYS = 40
MAX_REPLAYS_FOR_DEATHS = 10
BENEFITS_OF_DOUBT = 2  # for each engine, in a game
SETUP_SHARE_OF_CLOCK = 1 / 20
LARGEST_SEED = 2**31 - 1

Ending = tuple[str, str, str]  # the result, the termination, and the reason in words


def play_game(
    settings: Settings,
    pool: Pool,
    scheduled: ScheduledGame,
    warn: Warn = lambda message: None,
    cores: list[int] | None = None,
    on_start: Callable[["Referee"], None] = lambda referee: None,
) -> GameRecord:
    """Plays it afresh after each interruption. Raises RunError if they do not cease. Engines keep to any `cores`."""
    causes: list[str] = []
    doubts: Counter[int | None] = Counter()
    deaths = 0
    while True:
        referee = Referee(settings, pool, scheduled, doubts)
        on_start(referee)
        try:
            return referee.play(cores or [])._replace(replays=tuple(causes))
        except CannotRestart as error:
            if not settings.keep_going:
                raise RunError(f"{error}\nWith --keep-going it forfeits the rest of its games instead") from None
            return walkover(settings, scheduled, [error.player], str(error))
        except Interruption as interruption:
            pool.check_running()
            pool.discard_idle()
            cause = printable(str(interruption))
            doubts[interruption.suspect] += 1
            deaths += interruption.is_death
        if len(causes) == MAX_REPLAYS or deaths > MAX_REPLAYS_FOR_DEATHS:
            raise RunError(
                f"game {scheduled.number} was interrupted {len(causes) + 1} times, the last because {cause}. "
                "Find what does that, such as a lack of memory; then the same command carries on"
            )
        causes.append(cause)
        warn(replay_note(scheduled.number, cause))


def replay_note(number: int, cause: str) -> str:
    return f"game {number} is played again: {cause}"


class Referee:
    """One try at a game. `doubts` counts, by side, the earlier tries that an engine may have spoiled itself."""

    def __init__(self, settings: Settings, pool: Pool, scheduled: ScheduledGame, doubts: Counter[int | None]) -> None:
        self._pool, self._scheduled, self._doubts = pool, scheduled, doubts
        self._settings = settings
        self._players = [settings.players[index] for index in scheduled.players]
        self._patience = max(settings.timeout, SHORTEST_START_TIMEOUT)
        self._engines: list[Client] = []
        self._contestants: list[Contestant] = []
        self._side = 0  # whose engine is being heard, and so answers for what goes wrong
        self._board = scheduled.opening.board(settings.game) if scheduled.opening else Board(settings.game)
        self._setups: list[str] = []
        self._answers: list[Answer] = []
        self._fen, self._moves = self._board.root_fen, list[str]()  # the board as text, which another thread may read
        self._book_plies, self._asked = 0, 0.0

    def so_far(self) -> GameInPlay:
        """Any thread may ask."""
        answers, scheduled = list(self._answers), self._scheduled
        first = scheduled.number, scheduled.round, self._players[0].name, self._players[1].name, self._fen
        if not self._asked:
            return GameInPlay(*first, ())
        white, black = (contestant.clock.allowance for contestant in self._contestants)
        moves = self._moves[: self._book_plies + len(answers)]
        return GameInPlay(*first, moves, _notes(answers), (white, black), self._side, self._asked)

    def play(self, cores: list[int]) -> GameRecord:
        """Raises `Interruption` rather than give a result that the engines did not earn."""
        started = time.time()
        at_fault = None
        try:
            for index in self._scheduled.players:
                self._engines.append(self._pool.take(index))
                self._engines[-1].process.keep_to(cores or ())
            self._contestants = [
                Contestant(player, engine, self._pool.heartbeat, self._settings.timeout, self._patience)
                for player, engine in zip(self._players, self._engines, strict=True)
            ]
            try:
                self._prepare_engines()
                if self._scheduled.opening is None:
                    self._set_up()
                ending = self._play_moves()
            except (Forfeit, EngineCrashed, EngineSilent) as error:
                at_fault = self._side
                ending = self._forfeit(error)
                self._check_earned(ending[1])
        except BaseException:
            for engine in self._engines:
                self._pool.discard(engine)
            raise
        for side, engine in enumerate(self._engines):
            if side == at_fault:
                self._pool.discard(engine)
            else:
                self._pool.give_back(self._scheduled.players[side], engine)
        return self._record(ending, started)

    def _record(self, ending: Ending, started: float) -> GameRecord:
        white, black = (player.name for player in self._players)
        board = self._board
        overruns = tuple(contestant.overruns for contestant in self._contestants)
        return GameRecord(
            *(self._scheduled.number, white, black, board.root_fen, board.moves, *ending),
            notes=_notes(self._answers),
            setups=self._setups,
            started=started,
            overruns=overruns if any(overruns) else (),
            round=self._scheduled.round,
        )

    def _prepare_engines(self) -> None:
        for side, engine in enumerate(self._engines):
            if (option := engine.options.get("seed")) and not self._players[side].sets("seed"):
                least = max(option.least or 0, 0)
                most = LARGEST_SEED if option.most is None else min(option.most, LARGEST_SEED)
                if option.kind in ("spin", "string") and least <= most:
                    engine.set_option("Seed", self._rng("seed", self._scheduled.number, side).randint(least, most))
            for name, value in self._scheduled.options[side]:
                engine.set_option(name, value)
            engine.new_game()
            engine.send("isready")
        # Both are heard out, so that the innocent one has no `readyok` left over for its next game.
        failures = []
        for side, engine in enumerate(self._engines):
            try:
                engine.await_ready(self._patience)
            except (EngineCrashed, EngineSilent) as error:
                failures.append((side, error))
        if failures:
            self._side, failure = failures[0]
            raise failure

    def _set_up(self) -> None:
        """Neither engine hears of the other's setup until both are fixed."""
        game, pair = self._settings.game, pair_of(self._scheduled.number)
        for side, player in enumerate(self._players):
            self._side = side
            if player.setup == RANDOM_SETUP:
                self._setups.append(game.random_setup(self._rng("setup", pair, self._scheduled.players[side])))
            else:
                self._setups.append(player.setup or self._ask_for_setup(side))
        self._board = Board.from_setups(game, *self._setups)
        play_at_random(self._board, self._settings.random_plies or 0, self._rng("plies", pair))

    def _ask_for_setup(self, side: int) -> str:
        limits = self._players[side].limits
        movetime = max(round(1000 * limits.tc.seconds * SETUP_SHARE_OF_CLOCK), 1) if limits.tc else limits.movetime
        token = self._engines[side].choose_setup(side, movetime, self._settings.timeout)
        try:
            return self._settings.game.check_setup(token)
        except InputError as error:
            raise Forfeit("illegal", f"sent the illegal setup {quoted(token)}: {error}") from None

    def _play_moves(self) -> Ending:
        board = self._board
        rules = self._settings.adjudication
        adjudicator = Adjudicator(rules) if rules.applies else None
        verdict, moves = None, board.moves
        self._fen, self._moves, self._book_plies = board.root_fen, moves, len(moves)
        while (result := board.result()) == "*":
            if verdict:
                return verdict[0], "adjudication", f"{_outcome(verdict[0])} by {verdict[1]}"
            self._side = side = board.position.side
            self._asked = time.time()
            mover, opponent = self._contestants[side], self._contestants[1 - side]
            answer = mover.ask_for_move(position_command(board.root_fen, moves), side, opponent)
            try:
                board.push(answer.move)
            except InputError:
                raise mover.refuse_move(answer.move) from None
            moves.append(board.game.write_move(board.played[-1]))
            self._answers.append(answer)
            if adjudicator:
                verdict = adjudicator.hear(side, score_and_depth(answer.info_line)[0])
        return result, "rules", f"{_outcome(result)}: {board.game.ending(board)}"

    def _check_earned(self, termination: str) -> None:
        """Raises `Interruption` if a signal, a freeze or a stall may be what the loser failed by."""
        loser, winner = self._contestants[self._side], self._contestants[1 - self._side]
        process = loser.engine.process
        if termination == "hang":
            loser.check_heard()
        if termination != "illegal" or is_from_outside(process.own_status):
            time.sleep(GRACE_SECONDS)
        self._pool.check_running()
        if termination == "crash" or is_from_outside(process.own_status):
            blame = blame_for_death(process.own_status, winner.engine, self._patience)
            if blame == "outside" or (blame == "unsure" and self._doubts[self._side] < BENEFITS_OF_DOUBT):
                interruption = ended_from_outside(loser.player.name, process.own_status)
                interruption.suspect = self._side if blame == "unsure" else None
                raise interruption
            return
        if termination != "illegal":
            loser.check_undisturbed()
            if process.is_paused():
                raise Interruption(f"engine {loser.player.name!r} was stopped by a signal")
        # An engine that has caught a signal may fall silent, or give up its search with no move.
        for contestant, status in ((winner, death_of(winner.engine, self._patience)), (loser, process.own_status)):
            if is_from_outside(status) or (status == 0 and contestant is winner):
                raise ended_from_outside(contestant.player.name, status)

    def _forfeit(self, error: Exception) -> Ending:
        if isinstance(error, Forfeit):
            termination, deed = error.args
        elif isinstance(error, EngineCrashed):
            termination, deed = "crash", " ".join(f"{error}{self._engines[self._side].process.error_output()}".split())
        else:
            termination, deed = "hang", str(error)
        return WINS[1 - self._side], termination, printable(f"{PLAYERS[self._side]} {deed}")

    def _rng(self, *purpose: object) -> Random:
        return Random(repr((self._settings.seed, *purpose)))


def _notes(answers: list[Answer]) -> list[Note]:
    return [Note(*score_and_depth(answer.info_line), round(answer.seconds, 4)) for answer in answers]


def _outcome(result: str) -> str:
    return "Drawn" if result == DRAW else f"{PLAYERS[WINS.index(result)]} wins"
