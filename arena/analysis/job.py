"""A review from its source to its files."""

import os
from itertools import islice
from tempfile import TemporaryFile
from typing import NamedTuple

from tilefish.arena.analysis.findings import Review, ReviewedGame, annotated, as_book, sum_up
from tilefish.arena.analysis.reviewer import OnProgress, review_games
from tilefish.arena.engines.players import Player
from tilefish.arena.records.played_games import PlayedGame, games_in
from tilefish.arena.records.stored_run import JOURNAL, OPENINGS, PGN, RUN
from tilefish.engine.errors import InputError, quoted, suggestion
from tilefish.engine.files.writing import replace_file
from tilefish.engine.game import Game, Warn

MAX_GAMES = 100_000
RUN_FILES = (RUN, JOURNAL, OPENINGS, PGN)


class ReviewJob(NamedTuple):
    """The flags of `tilefish review`. The engine has its limits."""

    rules: Game
    source: str
    engine: Player
    player: str | None
    out: str | None
    positions: str | None
    concurrency: int
    timeout: float

    def run(self, warn: Warn, on_progress: OnProgress) -> Review:
        """All input is checked before the first search."""
        self._check_outputs()
        numbered = self._games(warn)
        games = [game for _, game in numbered]
        found = review_games(self.rules, games, self.engine, self.player, self.concurrency, self.timeout, on_progress)
        reviewed = [
            ReviewedGame(number, game.white, game.black, game.result, mistakes)
            for (number, game), mistakes in zip(numbered, found, strict=True)
        ]
        review = sum_up(reviewed, self.player)
        if self.out is not None:
            replace_file(self.out, map(annotated, games, found))
        if self.positions is not None:
            replace_file(self.positions, as_book(review))
        return review

    def _games(self, warn: Warn) -> list[tuple[int, PlayedGame]]:
        games = list(islice(games_in(self.source, self.rules, warn), MAX_GAMES + 1))
        if len(games) > MAX_GAMES:
            raise InputError(f"{self.source} has more than the limit of {MAX_GAMES:,} games for a review")
        if not games:
            raise InputError(f"{self.source} holds no game")
        for place, game in enumerate(games, 1):
            if game.game != self.rules.name:
                raise InputError(f"{self.source}: game {place} is of {game.game}, not {self.rules.name}")
        names = {name for game in games for name in (game.white, game.black)}
        if self.player is not None and self.player not in names:
            raise InputError(f"{quoted(self.player)} plays no game in {self.source}{suggestion(self.player, names)}")
        numbered = [(_number(game, place), game) for place, game in enumerate(games, 1)]
        return [(number, game) for number, game in numbered if self.player in (None, game.white, game.black)]

    def _check_outputs(self) -> None:
        taken = [os.path.realpath(self.source)]
        for flag, path in (("--out", self.out), ("--positions", self.positions)):
            if path is None:
                continue
            real = os.path.realpath(path)
            if real in taken or (os.path.dirname(real) == taken[0] and os.path.basename(real) in RUN_FILES):
                raise InputError(f"{flag} would overwrite {path}, which the review reads or writes")
            if os.path.isdir(real):
                raise InputError(f"{flag} {path} is a folder")
            try:
                TemporaryFile(dir=os.path.dirname(real)).close()
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from None
            taken.append(real)


def _number(game: PlayedGame, place: int) -> int:
    stated = game.tags.get("GameNumber", "")
    return int(stated) if stated.isascii() and stated.isdigit() and len(stated) < 20 else place
