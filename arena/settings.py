"""Everything that decides which games a run plays, and how they go."""

import math
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import Player, named_apart
from tilefish.arena.pairing import EVENT_FORMATS, new_event
from tilefish.arena.pairing.event import Event
from tilefish.arena.statistics.sprt import Sprt
from tilefish.arena.statistics.spsa import Parameter
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.game import Game, Warn

FORMATS = ("round-robin", "gauntlet", *EVENT_FORMATS)
SETUP_MODES = ("default", "random", "engines")
RANDOM_SETUP = "random"
MAX_PLAYERS = 1000
DEFAULT_MOVETIME = 100


class Adjudication(NamedTuple):
    """When a game is ended early. Scores are in centipawns, and None turns a rule off."""

    win_score: int | None = None
    win_plies: int = 6
    draw_score: int | None = None
    draw_plies: int = 16
    draw_after: int = 60
    max_plies: int | None = None

    @property
    def applies(self) -> bool:
        """Whether any rule is turned on."""
        return any(rule is not None for rule in (self.win_score, self.draw_score, self.max_plies))


def check_playable(start: Board) -> None:
    if start.result() != "*":
        raise InputError(f"no game can start from a position in which it is over: {start.ending()}")


@dataclass(frozen=True)
class Settings:
    """A run's settings as given. `Run` plays by their `checked` form."""

    game: Game
    players: tuple[Player, ...]
    games: int | None = None  # for each pairing; None until the SPRT decides
    limits: MoveLimits = field(default_factory=MoveLimits)  # under each player's own
    format: str = "round-robin"
    time_margin: int = 100  # milliseconds
    timeout: float = 30
    book: str | None = None
    book_plies: int = 16
    setup_mode: str = "default"
    random_plies: int | None = None  # None for the setup mode's usual number
    level_openings: bool = True  # whether generated ones are checked by a search
    seed: int = 0
    sprt: Sprt | None = None
    adjudication: Adjudication = field(default_factory=Adjudication)
    rounds: int | None = None  # of a Swiss; None for the fewest that leave one player unbeaten
    fen: str | None = None  # where openings start, with the moves that follow it
    moves: tuple[str, ...] = ()
    keep_going: bool = False
    tuned: tuple[Parameter, ...] = ()  # the options that a tuning varies

    @property
    def pairings(self) -> list[tuple[int, int]]:
        """Who meets whom in each round of a round robin or gauntlet, by their places in `players`."""
        if self.format == "gauntlet":
            return [(0, other) for other in range(1, len(self.players))]
        return list(combinations(range(len(self.players)), 2))

    @property
    def pairs(self) -> int | None:
        """For each pairing. A pair is one opening, with both colours."""
        return None if self.games is None else (self.games + 1) // 2

    @property
    def total_games(self) -> int | None:
        """Of all pairings together, but for a knockout's tie-breaks; None if only the SPRT ends the run."""
        players = len(self.players)
        meetings = {"swiss": players // 2 * (self.rounds or 0), "round-robin": math.comb(players, 2)}
        return self.pairs and 2 * self.pairs * meetings.get(self.format, players - 1)

    def new_event(self) -> Event | None:
        """Of checked settings: a Swiss or knockout before its first game, and None for the other formats."""
        return new_event(self.format, len(self.players), self.pairs or 0, self.rounds)

    @property
    def limits_in_words(self) -> str:
        """Of checked settings: everyone's limits, or each player's if they differ."""
        if len({player.limits for player in self.players}) == 1:
            return str(self.players[0].limits)
        return "; ".join(f"{player.limits} for {player.name}" for player in self.players)

    def checked(self, warn: Warn) -> "Settings":
        """With nothing left open: each player has its limits, its margin and a name of its own."""
        check_range("the number of engines", len(self.players), 2, MAX_PLAYERS)
        if self.limits.tc and self.limits.movetime:
            raise InputError("give --tc or --movetime, not both")
        if self.sprt and len(self.players) != 2:
            raise InputError("--sprt compares two engines, and no more")
        if self.games is None and not self.sprt:
            raise InputError("give --games or --sprt")
        if self.book is not None and (self.setup_mode != "default" or self.random_plies is not None):
            raise InputError("a --book holds whole openings, so it goes with neither --setup-mode nor --random-plies")
        self._check_format()
        self._check_start()
        if self.games and self.games % 2:
            warn(f"games come in pairs, so each pairing plays {self.games + 1}")
        setup_mode = self.setup_mode
        if setup_mode != "default" and not self.game.default_setups:
            warn(f"{self.game.name} has no setups, so games start a few random plies from the start position")
            setup_mode = "default"
        players = tuple(map(self._completed, named_apart(self.players)))
        rounds = self.rounds or (len(players) - 1).bit_length() if self.format == "swiss" else None
        return replace(self, players=players, setup_mode=setup_mode, rounds=rounds)

    def _check_format(self) -> None:
        if self.rounds and self.format != "swiss":
            raise InputError("--rounds goes with --format swiss; for N pairs in each pairing, give --games 2N")
        if self.sprt and self.format in EVENT_FORMATS:
            raise InputError(f"--sprt does not go with --format {self.format}")
        if self.sprt and self.keep_going:
            raise InputError("--keep-going does not go with --sprt, which forfeits would decide")

    def _check_start(self) -> None:
        if self.fen is None:
            return
        if self.book is not None or self.setup_mode != "default":
            raise InputError("--fen, --setups and --moves go with neither --book nor --setup-mode")
        board = Board(self.game, self.fen)
        board.extend(self.moves)
        check_playable(board)

    def _completed(self, player: Player) -> Player:
        common = self.limits._replace(tc=None) if player.is_clockless else self.limits
        limits = common.overridden_by(player.limits)
        return replace(
            player,
            limits=limits if any(limits) else MoveLimits(movetime=DEFAULT_MOVETIME),
            protocol=player.protocol or self.game.protocol,
            time_margin=self.time_margin if player.time_margin is None else player.time_margin,
            setup=self._checked_setup(player),
        )

    def _checked_setup(self, player: Player) -> str | None:
        if player.setup is None:
            return None
        try:
            token = RANDOM_SETUP if player.setup.lower() == RANDOM_SETUP else self.game.check_setup(player.setup)
            if self.setup_mode != "engines" or not self.game.default_setups:
                raise InputError("setup= needs --setup-mode engines, and a game with setups")
        except InputError as error:
            raise InputError(f"{quoted(player.name)}: {error}") from None
        return token
