"""One engine in one game: what it is asked, its clock, and what it forfeits by."""

from contextlib import suppress
from time import perf_counter

from tilefish.arena.engines.heartbeat import Heartbeat
from tilefish.arena.engines.players import Player
from tilefish.arena.play.clocks import Clock
from tilefish.arena.play.forfeits import GRACE_SECONDS, Forfeit, Interruption
from tilefish.arena.play.stopwatch import Stopwatch
from tilefish.engine.errors import quoted
from tilefish.protocol.client.session import Answer, Client, EngineError, EngineSilent

TIMEOUT_EXTENSIONS = 9  # with no clock, an engine that keeps reporting may take ten timeouts
MOVETIME_SLACK = 0.01  # an engine that searches for exactly its movetime answers a little after it
SECOND_ANSWER_SECONDS = 2.0


class Contestant:
    """Its methods raise `Forfeit` or `EngineError` for the engine's faults, and `Interruption` for others'."""

    def __init__(self, player: Player, engine: Client, heartbeat: Heartbeat, timeout: float, patience: float) -> None:
        self.player, self.engine, self.patience = player, engine, patience
        self.clock = Clock(player.limits)
        self.overruns = 0
        self._heartbeat, self._timeout = heartbeat, timeout
        self._stopwatch = Stopwatch(engine.process, heartbeat)
        self._began = self._asked = perf_counter()
        self._moves = 0
        self._earlier_move: str | None = None  # before the latest, perhaps in another game
        engine.process.was_paused()  # a pause between games harmed neither

    def ask_for_move(self, position: str, side: int, opponent: "Contestant") -> Answer:
        """The engine's answer, in time but not checked against the rules."""
        engine = self.engine
        go = f"go {self.clock.go_words(side, opponent.clock, engine.protocol)}"
        self._earlier_move, self._asked = engine.last_move, perf_counter()
        if (allowance := self.clock.allowance) is None:
            engine.skip_waiting_lines()
            self._refuse_second_answer()
            engine.send(f"{position}\n{go}")
            answer = engine.await_move(self._timeout, extensions=TIMEOUT_EXTENSIONS)
        else:
            engine.send(f"{position}\nisready")
            engine.await_ready(self.patience)
            self._refuse_second_answer()
            answer = self._timed_move(go, allowance)
        self._moves += 1
        if answer.move == self._earlier_move:  # it may be stale, and legal all the same
            engine.synchronise(self.patience)
            self._refuse_stale_answer()
        return answer

    def refuse_move(self, move: str) -> Forfeit:
        """Why an illegal move loses. If another answer follows it, it was left over from the search before."""
        engine = self.engine
        if self._earlier_move is not None:
            is_repeated = move == self._earlier_move
            with suppress(EngineError):
                if is_repeated:
                    engine.stop()
                engine.extra_move = engine.await_move(SECOND_ANSWER_SECONDS if is_repeated else GRACE_SECONDS).move
            self._refuse_stale_answer()
        return Forfeit("illegal", f"played the illegal move {quoted(move)}")

    def check_undisturbed(self) -> None:
        """Raises `Interruption` if we or the engine have been frozen during this game."""
        if seconds := self._heartbeat.frozen_since(self._began):
            raise Interruption(f"the manager was stopped or asleep for {seconds:.1f} s")
        if self.engine.process.was_paused():
            raise Interruption(f"engine {self.player.name!r} was stopped by a signal")

    def check_heard(self) -> None:
        """Raises `Interruption` if we were stalled for most of the time in which the engine seemed silent."""
        now = perf_counter()
        stalled = sum(last - first for first, last in self._heartbeat.stalls_between(self._asked, now))
        if stalled > (now - self._asked) / 2:
            raise Interruption(f"the manager was too busy to listen for {stalled:.1f} s")

    def _timed_move(self, go: str, allowance: float) -> Answer:
        longest = max(allowance + (self.player.time_margin or 0) / 1000, 0)
        stopwatch = self._stopwatch
        stopwatch.start(go)
        answer = self._await_late_move(longest)
        self.check_undisturbed()
        charged = seconds = stopwatch.seconds()
        if seconds > allowance:
            # A busy machine may run a clock down, but not into debt.
            charged = min(seconds, max(stopwatch.least_seconds(self.engine.process.heard_at), allowance))
        if answer is None or charged > longest:
            debt = f", with {-1000 * allowance:.0f} ms of its margin spent" if allowance < 0 else ""
            raise Forfeit("time", f"did not move within {1000 * longest:.0f} ms{debt}")
        self.overruns += seconds > allowance + (0 if self.player.limits.tc else MOVETIME_SLACK)
        self.clock.charge(charged)
        return answer._replace(seconds=seconds)

    def _await_late_move(self, longest: float) -> Answer | None:
        """Waits past the limit, since only afterwards can it be told whose delay it was."""
        with suppress(EngineSilent):
            return self.engine.await_move(longest + GRACE_SECONDS)
        self.check_undisturbed()
        if (owed := longest - self._stopwatch.least_seconds(perf_counter())) > 0:
            with suppress(EngineSilent):
                return self.engine.await_move(owed + GRACE_SECONDS)
        return None

    def _refuse_second_answer(self) -> None:
        """Before a `go`. What is left over from an earlier game does not count in this one."""
        extra, self.engine.extra_move = self.engine.extra_move, None
        if extra is not None and self._moves:
            raise Forfeit("illegal", f"answered twice: {quoted(self._earlier_move or '')}, then {quoted(extra)}")

    def _refuse_stale_answer(self) -> None:
        """After an answer, which was stale if another has followed."""
        if self.engine.extra_move is None:
            return
        if self._moves == 1:
            raise Interruption(f"engine {self.player.name!r} answered twice, perhaps for the game before")
        raise Forfeit("illegal", f"answered twice: it sent another 'bestmove' after {quoted(self._earlier_move or '')}")
