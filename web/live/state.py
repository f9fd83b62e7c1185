"""What the page is told of a run."""

import os
import secrets
import threading
import time
from collections.abc import Callable

from tilefish.arena.game_record import GameInPlay
from tilefish.arena.records import figures, live
from tilefish.arena.records.follower import Follower
from tilefish.arena.records.report.conditions import conditions_of
from tilefish.arena.records.report.game_list import MAX_GAMES
from tilefish.arena.records.report.page import heading_of, render_standings
from tilefish.arena.records.report.replays import remarks_of, replay_of
from tilefish.arena.records.report.writer import replay_of_record
from tilefish.arena.records.stored_run import RUN
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, check_range
from tilefish.engine.game import Game
from tilefish.web.assets import artwork_files
from tilefish.web.fields import Answer

MAX_BOARDS = 12
SHORTEST_SHOWN_MOVETIME = 1  # in seconds; a clock for less would stand at nought
NO_ROSTER = "it was played with a roster; name that file with --roster"


class LiveRun:
    """One folder, for any number of tabs and threads. Nothing is read until a tab asks."""

    def __init__(self, folder: str, find_game: Callable[[str], Game]) -> None:
        self.asked = threading.Event()
        self._folder, self._find_game = folder, find_game
        self._lock = threading.Lock()
        self._follower: Follower | None = None
        self._reading = ""  # names the follower, so that a tab can tell when what it holds is void
        self._first_ask = self._last_ask = float("-inf")  # of an unbroken series, while the folder is in use

    def state(self, reading: str, rows: int, seen: str) -> Answer:
        """The tab holds so many rows of that reading, and the tables that were stamped `seen`."""
        with self._lock:
            self.asked.set()
            # Before the journal is read, so that a run which has ended is seen with all its games.
            is_in_use = live.is_in_use(self._folder)
            if not os.path.exists(os.path.join(self._folder, RUN)):
                return {"stage": "waiting"}
            told = live.last_answer(self._folder)
            playing = live.games_in_play(self._folder) if is_in_use else []
            follower = self._caught_up()
            answer: Answer = {
                "stage": self._stage(follower, is_in_use, told),
                "reading": self._reading,
                "rows": follower.rows[rows if reading == self._reading else 0 :],
                "boards": [self._board(follower, game, told or 0) for game in playing[:MAX_BOARDS]],
                "playing": len(playing),
            }
            if reading != self._reading:
                answer["about"] = self._about(follower)
            if seen != (stamp := f"{self._reading}-{follower.standings.games}"):
                answer["standings"] = self._standings(follower) | {"stamp": stamp}
            return answer

    def replay(self, index: int) -> Answer:
        """Of one of the rows."""
        with self._lock:
            follower = self._caught_up()
            check_range("the game's place in the list", index, 0, len(follower.rows) - 1)
            return replay_of_record(self._rules(follower), follower.game(index))

    def _caught_up(self) -> Follower:
        follower, self._follower = self._follower, None  # after an error it is not used again
        if follower is None or follower.is_outdated:
            follower, self._reading = Follower(self._folder), secrets.token_hex(4)
        follower.catch_up()
        self._follower = follower
        return follower

    def _stage(self, follower: Follower, is_in_use: bool, told: float | None) -> str:
        """A killed run leaves its lock behind, so it is known by giving no answer."""
        now = time.perf_counter()
        if is_in_use:
            self._first_ask = now if now - self._last_ask > live.STALE_SECONDS else self._first_ask
            self._last_ask = now
            if told or now - self._first_ask < live.STALE_SECONDS:
                return "playing"
        return "finished" if follower.is_complete else "stopped"

    def _game(self, follower: Follower) -> Game:
        return self._find_game(str(follower.run.settings.get("game")))

    def _rules(self, follower: Follower) -> Game:
        game = self._game(follower)
        if follower.run.settings.get("roster") and game.rules_file is None:
            raise InputError(NO_ROSTER)
        return game

    def _about(self, follower: Follower) -> Answer:
        game = self._game(follower)
        return {
            "game": {"name": game.name, "title": game.title, "files": artwork_files(game)},
            "endings": figures.ENDINGS,
            "conditions": conditions_of(follower.run.settings | {"game": game.title}),
        }

    def _standings(self, follower: Follower) -> Answer:
        run, standings, notes = follower.run, follower.standings, follower.attendance.notes()
        heading = heading_of(run.names, self._game(follower).title, run.settings["format"], run.total_games)
        if standings.games > MAX_GAMES:
            notes.append(f"The list of games has room for the first {MAX_GAMES:,}")
        return {
            "heading": heading.text,
            "progress": heading.progress(standings),
            "tables": render_standings(standings, notes),
        }

    def _board(self, follower: Follower, game: GameInPlay, told: float) -> Answer:
        """As it stood when it was told. A quick move may have been made since, so only a long one's clock runs on."""
        try:
            board = Board(self._rules(follower), game.fen)
            replay = replay_of(board, game.moves, remarks_of(game.moves, game.notes))
        except InputError as error:
            replay = {"fault": str(error)}
        names, controls, spent = [game.white, game.black], follower.run.tags.clocks, max(told - game.since, 0)
        clocks = [
            round(1000 * (left - spent * (side == game.turn)))
            if left is not None and (controls.get(names[side]) or left >= SHORTEST_SHOWN_MOVETIME)
            else None
            for side, left in enumerate(game.clocks)
        ]
        timing = {"turn": game.turn, "clocks": clocks, "ticks": spent > live.SECONDS_BETWEEN_WRITES}
        return {"number": game.number, "names": names, "replay": replay, **timing}
