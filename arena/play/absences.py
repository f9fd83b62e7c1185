"""With --keep-going, an engine that cannot be started again forfeits the rest of its games."""

import time
from collections.abc import Collection

from tilefish.arena.game_record import GameRecord
from tilefish.arena.play.adjudication import DRAW, WINS
from tilefish.arena.play.schedule import ScheduledGame
from tilefish.arena.settings import Settings
from tilefish.engine.board import Board
from tilefish.engine.files.printable import printable
from tilefish.engine.notation import PLAYERS


def walkover(settings: Settings, scheduled: ScheduledGame, absent: Collection[str], cause: str = "") -> GameRecord:
    """The record of a game whose absent player loses. Two absent players draw."""
    names = [settings.players[place].name for place in scheduled.players]
    sides = [side for side, name in enumerate(names) if name in absent]
    board = scheduled.opening.board(settings.game) if scheduled.opening else Board(settings.game)
    reason = f"{' and '.join(PLAYERS[side] for side in sides)} could not be started{cause and ': '}{cause}"
    result = DRAW if len(sides) == 2 else WINS[1 - sides[0]]
    return GameRecord(
        *(scheduled.number, names[0], names[1], board.root_fen, board.moves, result, "crash"),
        reason=printable(" ".join(reason.split())),
        started=time.time(),
        round=scheduled.round,
        absent=[names[side] for side in sides],
    )
