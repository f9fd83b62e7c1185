"""Reviews from a program."""

import os

from tilefish.arena.analysis.findings import Review
from tilefish.arena.analysis.job import ReviewJob
from tilefish.arena.analysis.reviewer import with_limits
from tilefish.arena.api.contests import Engine, read_flag, warn
from tilefish.arena.config import description_of, flag_text
from tilefish.arena.engines.move_limits import MoveLimits
from tilefish.arena.engines.players import parse_player
from tilefish.engine.arguments import check_path, check_type
from tilefish.engine.board import resolve_game
from tilefish.engine.core.threads import usable_cores
from tilefish.engine.files import StrPath


def review(
    game: str,
    source: StrPath,
    *,
    engine: Engine = "",
    nodes: int | None = None,
    movetime: int | None = None,
    depth: int | None = None,
    player: str | None = None,
    out: StrPath | None = None,
    positions: StrPath | None = None,
    concurrency: int | None = None,
    timeout: float = 30,
    roster: StrPath | None = None,
) -> Review:
    """Finds the mistakes in a PGN file or a run, as `tilefish review` does.

    >>> write_games("fool.pgn", [PlayedGame("chess", "startpos", ["f2f3", "e7e5", "g2g4", "d8h4"], "0-1")])
    >>> worst = review("chess", "fool.pgn", nodes=1000).worst()[0]
    >>> worst.ply, worst.move, worst.kind
    (3, 'g2g4', 'blunder')
    """
    given = {"nodes": nodes, "movetime": movetime, "depth": depth, "concurrency": concurrency, "timeout": timeout}
    flags = {key: read_flag(key, flag_text(key, value)) for key, value in given.items() if value is not None}
    limits = MoveLimits(None, flags.get("movetime"), flags.get("nodes"), flags.get("depth"))
    job = ReviewJob(
        resolve_game(game, roster),
        os.fspath(check_path("source", source)),
        with_limits(parse_player(description_of(engine)), limits),
        None if player is None else check_type("player", player, str),
        None if out is None else os.fspath(check_path("out", out)),
        None if positions is None else os.fspath(check_path("positions", positions)),
        flags.get("concurrency") or usable_cores(),
        flags.get("timeout", 30),
    )
    return job.run(warn, lambda done, total: None)
