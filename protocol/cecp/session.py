"""XBoard's commands."""

import random
from collections.abc import Callable

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.games import GAMES, find_game
from tilefish.engine.notation import SIDES
from tilefish.engine.view.xboard import Mapping, mapping_for
from tilefish.protocol.agenda import Agenda, cause_of
from tilefish.protocol.cecp.clock import ParameterError
from tilefish.protocol.cecp.features import OFFERED_OPTIONS, START_OPTION, feature_lines
from tilefish.protocol.cecp.moves import Pointer, looks_like_move, read_move
from tilefish.protocol.cecp.player import Player
from tilefish.protocol.cecp.table import Table
from tilefish.protocol.options import MAX_SEED, find_option
from tilefish.protocol.pipes import one_line
from tilefish.protocol.settings import Settings

IGNORED = ("xboard", "accepted", "rejected", "otim", "name", "rating", "ics", "draw", "hover", ".")
LONGEST_LINE = 400  # XBoard would take the rest for another command


def error_line(cause: str) -> str:
    return f"tellusererror {one_line(cause)[:LONGEST_LINE]}".rstrip()


class CecpSession:
    def __init__(self, agenda: Agenda, settings: Settings) -> None:
        agenda.describe_error = error_line
        self._settings = settings
        mappings = filter(None, (mapping_for(Board(find_game(name))) for name in GAMES))
        self._variants = {mapping.variant: mapping.board.game.name for mapping in mappings}
        self._start_fen = ""
        self._chosen_seed = 0
        self._varies = False
        self._pointer = Pointer()
        self._player = player = Player(agenda, settings, Table(self._start("normal")))
        self._commands: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(IGNORED, lambda _: None),
            "protover": lambda _: player.say(feature_lines(self._variants)),
            "new": self._new,
            "variant": self._variant,
            "setboard": self._setboard,
            "usermove": self._usermove,
            "undo": lambda _: self._take_back(1),
            "remove": lambda _: self._take_back(2),
            "go": lambda _: self._play_as(0),
            "playother": lambda _: self._play_as(1),
            "force": self._force,
            "result": self._force,
            "analyze": self._analyse,
            "exit": self._force,
            "?": lambda _: player.move_now(),
            "ping": lambda number: player.ping(one_line(number)),
            "hint": lambda _: player.hint(),
            "bk": lambda _: player.say([" Tilefish has no book.", ""]),
            "level": lambda control: player.clock.level(control, player.table.moves_made),
            "st": player.clock.st,
            "sd": player.clock.sd,
            "time": player.clock.time,
            "post": lambda _: setattr(player, "posts", True),
            "nopost": lambda _: setattr(player, "posts", False),
            "hard": lambda _: self._ponder(True),
            "easy": lambda _: self._ponder(False),
            "memory": lambda size: self._option(f"Hash={size}"),
            "cores": lambda count: self._option(f"Threads={count}"),
            "option": self._option,
            "random": lambda _: self._vary(not self._varies),
            "computer": self._computer,
            "lift": lambda square: player.say(self._pointer.lift(square, player.table.mapping)),
            "put": lambda square: player.say(self._pointer.put(square, player.table.mapping)),
        }

    def handle(self, command: str, arguments: str) -> None:
        with self._player.lock:
            try:
                if command in self._commands:
                    self._commands[command](arguments.strip())
                elif looks_like_move(command):
                    self._usermove(command)
                else:
                    self._reject("unknown command", f"{command} {arguments}")
            except ParameterError as error:
                self._reject(str(error), f"{command} {arguments}")
            except Exception as error:
                self.complain(cause_of(error))

    def complain(self, cause: str) -> None:
        self._player.say([error_line(cause)])

    def finish(self, quit: bool) -> None:
        self._player.finish(quit)

    def _reject(self, kind: str, command: str) -> None:
        self._player.say([f"Error ({kind}): {one_line(command)[:LONGEST_LINE]}".rstrip()])

    def _start(self, variant: str) -> Mapping:
        if variant not in self._variants:
            raise InputError(f"unknown variant {quoted(variant)} (the variants are {', '.join(self._variants)})")
        self._settings.set_game(self._variants[variant])
        board = Board(self._settings.game)
        if self._start_fen and variant != "normal":
            board = Board(board.game, self._start_fen, warn=lambda _: None)
            if board.turn != "w":
                raise InputError(f"{START_OPTION} must have White to move")
        mapping = mapping_for(board)
        assert mapping
        return mapping

    def _set_table(self, make: Callable[[], Table]) -> None:
        player = self._player
        player.halt()
        player.redrawing = False
        player.refused = True
        player.table = make()
        player.refused = False

    def _new(self, _: str) -> None:
        self._set_table(lambda: Table(self._start("normal")))
        self._settings.forget()
        self._vary(False)
        self._player.clock.reset()
        self._player.against_engine = False
        self._player.side = None if self._player.analysing else "b"
        self._player.proceed()

    def _variant(self, name: str) -> None:
        self._set_table(lambda: Table(self._start(name)))
        self._player.say(self._player.table.setup_lines())
        self._player.proceed()

    def _setboard(self, fen: str) -> None:
        try:
            self._set_table(lambda: self._player.table.with_fen(fen))
        except InputError as error:
            raise InputError(f"Illegal position: {error}") from None
        if self._player.analysing:
            self._player.proceed()

    def _usermove(self, text: str) -> None:
        player = self._player
        found = None if player.refused or player.table.stale else read_move(text, player.table.mapping)
        if found is None:
            player.say([f"Illegal move: {one_line(text)[:LONGEST_LINE]}".rstrip()])
            return
        move, form = found
        exact = player.table.mapping.forms()[move][0]
        if exact.exact and not form.exact:
            player.say([f"Illegal move: {text}", *self._pointer.enter(exact, player.table.mapping)])
            return
        player.halt()
        player.redrawing = False
        self._pointer = Pointer()
        player.table.play_theirs(move, form)
        player.after_move()

    def _take_back(self, plies: int) -> None:
        if not self._player.table.take_back(plies):
            self._reject("command not legal now", "undo" if plies == 1 else "remove")
        else:
            self._player.proceed()

    def _play_as(self, offset: int) -> None:
        """0 for the side to move, 1 for the other."""
        player = self._player
        if player.refused:
            raise InputError("Illegal position")
        player.analysing = player.redrawing = False
        player.side = SIDES[player.table.board.position.side ^ offset]
        player.after_move()

    def _force(self, _: str) -> None:
        # XBoard answers a redraw as the end of a game, and then plays on without a word.
        if not self._player.redrawing:
            self._player.side = None
            self._player.analysing = False
            self._player.halt()

    def _analyse(self, _: str) -> None:
        self._player.side = None
        self._player.redrawing = False
        self._player.analysing = True
        self._player.proceed()

    def _ponder(self, on: bool) -> None:
        self._player.ponders = on
        self._player.reconsider()

    def _option(self, setting: str) -> None:
        name, _, text = (part.strip() for part in setting.partition("="))
        if name.lower() == START_OPTION.lower():
            self._start_fen = text
            return
        option = find_option(name)
        if option.name not in (*OFFERED_OPTIONS, "Hash", "Threads"):
            raise InputError(f"XBoard sets {option.name} by a command of its own")
        value = option.parse(text)
        self._settings.set(option.name, value)
        if option.name == "Seed":
            self._chosen_seed = int(value)
        self._player.reconsider()

    def _vary(self, on: bool) -> None:
        """A seed that the user has chosen stays."""
        self._varies = on
        self._settings.set("Seed", self._chosen_seed or (random.randint(1, MAX_SEED) if on else 0))

    def _computer(self, _: str) -> None:
        self._player.against_engine = True
        mapping = self._player.table.mapping
        if mapping.redraws:
            raise InputError(f"XBoard cannot show {mapping.board.game.title} between two engines; use tilefish serve")
