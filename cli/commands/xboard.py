import os
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import click

from tilefish.cli import options, system
from tilefish.cli.output import warn
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game
from tilefish.engine.search.searcher import search
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.engine.view.xboard import Mapping, mapping_for
from tilefish.protocol.client.session import own_command
from tilefish.web.levels import EASY_LEVEL

PLAYING_TC = "600+5"
WATCHING_TC = "30+0.5"
OPENING_MS = 200
LONGEST_SETTING = 500
BOARD_PIXELS = 576  # high
XBoardSettings = dict[str, str | int | bool]


@click.command("xboard")
@options.game_argument
@options.position_options
@options.rules_file_option
@click.option("--level", type=click.IntRange(0, FULL_SKILL), metavar="N", help="0 to 20; an easy one unless told.")
@click.option("--side", type=click.Choice(("white", "black"), case_sensitive=False), default="white", help="Yours.")
@click.option("--watch", is_flag=True, help="Watch two engines, at full strength unless told.")
@click.option("--tc", metavar="SECONDS[+INC]", help=f"The clocks: {PLAYING_TC} unless told, or {WATCHING_TC} to watch.")
@click.argument("flags", nargs=-1, metavar="[-- XBOARD_FLAGS]")
def command(
    game: Game,
    fen: str | None,
    setups: tuple[str, str] | None,
    moves: str,
    level: int | None,
    side: str,
    watch: bool,
    tc: str | None,
    flags: tuple[str, ...],
) -> None:
    """Play in XBoard.

    Draws the board's picture, and starts XBoard with the flags that the game needs. Your own XBoard settings
    are not changed.

    \b
    Example:
      tilefish xboard sitrang --level 5 --tc 300+3
      tilefish xboard iro --watch -- -size medium
    """
    mapping = mapping_for(options.make_board(game, fen, setups, moves))
    if mapping is None:
        raise InputError(f"XBoard cannot show {game.title}; try 'tilefish serve'")
    if mapping.redraws and watch:
        raise InputError(f"XBoard redraws {game.title} only when you play White; to watch, try 'tilefish serve'")
    level = (FULL_SKILL if watch else EASY_LEVEL) if level is None else level
    if mapping.redraws:
        mapping, side = _at_the_users_turn(mapping, side, level), "white"
    if mapping.board.turn != "w" and not mapping.native:
        raise InputError(f"in XBoard, {game.title} must start with White to move")
    settings = _clock_settings(tc or (WATCHING_TC if watch else PLAYING_TC)) | _engine_settings(mapping, level)
    program = shutil.which("xboard", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if program is None:
        raise click.ClickException(system.NO_XBOARD)
    with tempfile.TemporaryDirectory(prefix="tilefish_") as name:
        settings |= _board_settings(mapping, Path(name), side, watch)
        path = Path(name, "settings")
        path.write_bytes(os.fsencode("".join(f"-{flag} {_written(value)}\n" for flag, value in settings.items())))
        status = subprocess.call([program, f"@{path}", *flags])
    if status:
        raise click.ClickException(f"XBoard ended with status {status}")


def _at_the_users_turn(mapping: Mapping, side: str, level: int) -> Mapping:
    """After a redraw XBoard's user always has White and the move, so the game must start that way too."""
    board = mapping.board
    while board.turn != side[0] and board.legal_moves:
        mapping.push(search(board, movetime=OPENING_MS, skill=level, seed=random.getrandbits(32)).pv[0])
    if not board.legal_moves:
        raise InputError("the game is over before your first move")
    if side == "black":
        warn("XBoard lets you play this game only with the white pieces, so the colours are exchanged")
        return mapping.with_colours_exchanged()
    return mapping_for(board) or mapping  # afresh, as the engine will make it


def _clock_settings(tc: str) -> XBoardSettings:
    found = re.fullmatch(r"([1-9]\d{0,5})(?:\+(\d{1,4}(?:\.\d+)?))?", tc, re.ASCII)
    if not found:
        raise InputError(f"--tc takes whole seconds and perhaps an increment, like 300+3, not {quoted(tc)}")
    minutes, seconds = divmod(int(found[1]), 60)
    return {"searchTime": "", "timeControl": f"{minutes}:{seconds:02}", "timeIncrement": found[2] or "0"}


def _engine_settings(mapping: Mapping, level: int) -> XBoardSettings:
    path = mapping.board.game.rules_file
    if path and re.search("[\r\n]", os.path.abspath(path)):
        raise InputError(f"XBoard cannot be given a path with a line break, as in {quoted(path)}")
    python, *arguments = own_command()
    # XBoard would cut -firstOptions at a comma, which a FEN or a path may hold.
    start = f"option Roster={os.path.abspath(path)}\n" if path else ""
    start += "" if mapping.native else f"option Position={mapping.board.fen()}\n"
    settings: XBoardSettings = {"ponderNextMove": False, "saveSettingsOnExit": False, "popupExitMessage": False}
    for engine in ("first", "second"):
        settings[f"{engine}ChessProgram"] = f'"{python}" {" ".join(arguments)}'
        settings[f"{engine}InitString"] = start.replace("\\", "\\\\") + "new\nrandom\n"
        settings[f"{engine}Options"] = f"Skill Level={level}"
    return settings


def _board_settings(mapping: Mapping, folder: Path, side: str, watch: bool) -> XBoardSettings:
    from tilefish.cli.xboard_pictures import draw_board, draw_pieces

    flipped = side == "black"
    settings: XBoardSettings = {
        "variant": mapping.variant,
        "flipView": flipped,
        "autoFlipView": False,
        "startupMessage": "",
    }
    # XBoard's size is an eighth of the board's width, however many files it has.
    columns = mapping.files + (4 if mapping.holdings else 0)
    settings["size"] = BOARD_PIXELS // mapping.ranks * columns // 8
    if watch:
        settings["initialMode"] = "TwoMachines"
    elif side[0] != mapping.board.turn:
        settings["initialMode"] = "MachineWhite" if side == "black" else "MachineBlack"
    elif side == "black":
        warn("XBoard cannot wait for Black's first move: make it, and then choose Mode > Machine White")
    if mapping.native:
        if mapping.fen() != mapping.board.game.start_fen:
            (folder / "start.fen").write_text(mapping.fen() + "\n")
            settings["loadPositionFile"] = str(folder / "start.fen")
        return settings
    # The engine judges moves, results and draws, and finishes a move of two legs with a click of its own.
    settings |= {"testLegality": False, "testClaims": False, "ruleMoves": 0, "repeatsToDraw": 0}
    settings |= {"showTargetSquares": True, "highlightDragging": True, "oneClickMove": True, "sweepPromotions": True}
    if picture := draw_board(mapping, folder, flipped):
        settings |= {"useBoardTexture": True, "liteBackTextureFile": str(picture), "darkBackTextureFile": str(picture)}
    if pieces := draw_pieces(mapping, folder):
        settings |= {"pieceImageDirectory": str(pieces), "trueColors": True}
    return settings


def _written(value: str | int | bool) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if "}" in value or len(os.fsencode(value)) > LONGEST_SETTING:
        raise InputError(f"XBoard cannot be given a '}}', or more than {LONGEST_SETTING} bytes, as in {quoted(value)}")
    return f"{{{value}}}"
