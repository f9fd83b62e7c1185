"""Plays one game. Our own rules judge it; an engine's word never does."""

import time
from random import Random

from tilefish.arena.adjudication import DRAW, WINS, Adjudicator
from tilefish.arena.books.generator import play_at_random
from tilefish.arena.limits import Clock
from tilefish.arena.pool import SHORTEST_START_TIMEOUT, Pool
from tilefish.arena.records.record import GameRecord, Note, pair_of
from tilefish.arena.schedule import Fixture
from tilefish.arena.settings import RANDOM_SETUP
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.notation import PLAYERS
from tilefish.protocol.client import Answer, Client, EngineCrashed, EngineSilent, position_command, score_and_depth

TIMEOUT_EXTENSIONS = 9  # with no clock, an engine that keeps reporting may take ten timeouts
SETUP_SHARE_OF_CLOCK = 1 / 20
LARGEST_SEED = 2**31 - 1

Ending = tuple[str, str, str]  # the result, the termination, and the reason in words


class Forfeit(Exception):
    """The player who is being heard has lost. The arguments are the termination and what the player did."""


def play_game(pool: Pool, fixture: Fixture) -> GameRecord:
    return Referee(pool, fixture).play()


class Referee:
    def __init__(self, pool: Pool, fixture: Fixture) -> None:
        self._pool = pool
        self._fixture = fixture
        self._settings = settings = pool.settings
        self._players = [settings.players[index] for index in fixture.players]
        self._clocks = [Clock(player.limits) for player in self._players]
        self._patience = max(settings.timeout, SHORTEST_START_TIMEOUT)
        self._engines: list[Client] = []
        self._side = 0  # whose engine is being heard, and so answers for what goes wrong
        self._board = fixture.opening.board(settings.game) if fixture.opening else Board(settings.game)
        self._setups: list[str] = []
        self._answers: list[Answer] = []

    def play(self) -> GameRecord:
        started = time.time()
        at_fault = None
        try:
            for index in self._fixture.players:
                self._engines.append(self._pool.take(index))
            try:
                self._prepare_engines()
                if self._fixture.opening is None:
                    self._set_up()
                ending = self._play_moves()
            except (Forfeit, EngineCrashed, EngineSilent) as error:
                at_fault = self._side
                ending = self._forfeit(error)
        except BaseException:
            for engine in self._engines:
                self._pool.discard(engine)
            raise
        for side, engine in enumerate(self._engines):
            if side == at_fault:
                self._pool.discard(engine)
            else:
                self._pool.give_back(self._fixture.players[side], engine)
        white, black = (player.name for player in self._players)
        board = self._board
        notes = [Note(*score_and_depth(answer.info_line), round(answer.seconds, 4)) for answer in self._answers]
        return GameRecord(
            self._fixture.number, white, black, board.root_fen, board.moves, *ending, notes, self._setups, started
        )

    def _prepare_engines(self) -> None:
        for side, engine in enumerate(self._engines):
            if (option := engine.options.get("seed")) and not self._players[side].sets("seed"):
                least = max(option.least or 0, 0)
                most = LARGEST_SEED if option.most is None else min(option.most, LARGEST_SEED)
                if option.kind in ("spin", "string") and least <= most:
                    engine.set_option("Seed", self._rng("seed", self._fixture.number, side).randint(least, most))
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
            for side, _ in failures[1:]:
                self._engines[side].kill()
            self._side, failure = failures[0]
            raise failure

    def _set_up(self) -> None:
        """Neither engine hears of the other's setup until both are fixed."""
        game, pair = self._settings.game, pair_of(self._fixture.number)
        for side, player in enumerate(self._players):
            self._side = side
            if player.setup == RANDOM_SETUP:
                self._setups.append(game.random_setup(self._rng("setup", pair, self._fixture.players[side])))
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
        while (result := board.result()) == "*":
            if verdict:
                return verdict[0], "adjudication", f"{_outcome(verdict[0])} by {verdict[1]}"
            self._side = side = board.position.side
            answer = self._ask_for_move(side, position_command(board.root_fen, moves))
            try:
                board.push(answer.move)
            except InputError:
                raise Forfeit("illegal", f"played the illegal move {quoted(answer.move)}") from None
            moves.append(board.game.write_move(board.played[-1]))
            self._answers.append(answer)
            if adjudicator:
                verdict = adjudicator.hear(side, score_and_depth(answer.info_line)[0])
        return result, "rules", f"{_outcome(result)}: {board.game.ending(board)}"

    def _ask_for_move(self, side: int, position: str) -> Answer:
        engine, clock = self._engines[side], self._clocks[side]
        go = f"go {clock.go_words(side, self._clocks[1 - side], engine.protocol)}"
        allowance = clock.allowance
        if allowance is None:
            engine.send(f"{position}\n{go}")
            return engine.await_move(self._settings.timeout, extensions=TIMEOUT_EXTENSIONS)
        engine.send(f"{position}\nisready")
        engine.await_ready(self._patience)
        longest = allowance + (self._players[side].time_margin or 0) / 1000
        engine.send(go)
        try:
            answer = engine.await_move(longest)
        except EngineSilent:
            raise Forfeit("time", f"did not move within {1000 * longest:.0f} ms") from None
        clock.charge(answer.seconds)
        return answer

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


def _outcome(result: str) -> str:
    return "Drawn" if result == DRAW else f"{PLAYERS[WINS.index(result)]} wins"
