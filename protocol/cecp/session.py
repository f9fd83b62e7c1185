"""XBoard's commands."""

import random
from collections.abc import Callable

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.games import GAMES, find_game
from tilefish.engine.notation import SIDES
from tilefish.engine.view.xboard import Mapping, mapping_for
from tilefish.protocol.cecp.controller import Controller
from tilefish.protocol.cecp.features import OFFERED_OPTIONS, START_OPTION, feature_lines
from tilefish.protocol.cecp.game_state import GameState
from tilefish.protocol.cecp.moves import Pointer, looks_like_move, read_move
from tilefish.protocol.cecp.time_control import ParameterError
from tilefish.protocol.engine_state import EngineState
from tilefish.protocol.options import MAX_SEED, find_option
from tilefish.protocol.pipes import one_line
from tilefish.protocol.task_queue import TaskQueue, cause_of

IGNORED = ("xboard", "accepted", "rejected", "otim", "name", "rating", "ics", "draw", "hover", ".")
LONGEST_LINE = 400  # XBoard would take the rest for another command


def error_line(cause: str) -> str:
    return f"tellusererror {one_line(cause)[:LONGEST_LINE]}".rstrip()


class CecpSession:
    """Takes over the queue and the engine's state once `xboard` has been read."""

    def __init__(self, queue: TaskQueue, engine: EngineState) -> None:
        queue.describe_error = error_line
        self._engine = engine
        mappings = filter(None, (mapping_for(Board(find_game(name))) for name in GAMES))
        self._variants = {mapping.variant: mapping.board.game.name for mapping in mappings}
        self._start_fen = ""
        self._chosen_seed = 0
        self._varies = False
        self._pointer = Pointer()
        self._controller = controller = Controller(queue, engine, GameState(self._start("normal")))
        self._commands: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(IGNORED, lambda _: None),
            "protover": lambda _: controller.say(feature_lines(self._variants)),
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
            "?": lambda _: controller.move_now(),
            "ping": lambda number: controller.ping(one_line(number)),
            "hint": lambda _: controller.hint(),
            "bk": lambda _: controller.say([" Tilefish has no book.", ""]),
            "level": lambda control: controller.time_control.level(control, controller.state.moves_made),
            "st": controller.time_control.st,
            "sd": controller.time_control.sd,
            "time": controller.time_control.time,
            "post": lambda _: setattr(controller, "posts", True),
            "nopost": lambda _: setattr(controller, "posts", False),
            "hard": lambda _: self._ponder(True),
            "easy": lambda _: self._ponder(False),
            "memory": lambda size: self._option(f"Hash={size}"),
            "cores": lambda count: self._option(f"Threads={count}"),
            "option": self._option,
            "random": lambda _: self._vary(not self._varies),
            "computer": self._computer,
            "lift": lambda square: controller.say(self._pointer.lift(square, controller.state.mapping)),
            "put": lambda square: controller.say(self._pointer.put(square, controller.state.mapping)),
        }

    def handle(self, command: str, arguments: str) -> None:
        """Never raises: a bad command gets CECP's `Error`, and any other fault `tellusererror`."""
        with self._controller.lock:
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
        """XBoard shows it to the user in a dialog."""
        self._controller.say([error_line(cause)])

    def finish(self, quit: bool) -> None:
        """Ends pondering and analysis. Without `quit`, a move that is being searched for is still made."""
        self._controller.finish(quit)

    def _reject(self, kind: str, command: str) -> None:
        self._controller.say([f"Error ({kind}): {one_line(command)[:LONGEST_LINE]}".rstrip()])

    def _start(self, variant: str) -> Mapping:
        if variant not in self._variants:
            raise InputError(f"unknown variant {quoted(variant)} (the variants are {', '.join(self._variants)})")
        self._engine.set_game(self._variants[variant])
        board = Board(self._engine.game)
        if self._start_fen and variant != "normal":
            board = Board(board.game, self._start_fen, warn=lambda _: None)
            if board.turn != "w":
                raise InputError(f"{START_OPTION} must have White to move")
        mapping = mapping_for(board)
        assert mapping
        return mapping

    def _set_state(self, make: Callable[[], GameState]) -> None:
        controller = self._controller
        controller.halt()
        controller.redrawing = False
        controller.refused = True
        controller.state = make()
        controller.refused = False

    def _new(self, _: str) -> None:
        self._set_state(lambda: GameState(self._start("normal")))
        self._engine.forget()
        self._vary(False)
        self._controller.time_control.reset()
        self._controller.against_engine = False
        self._controller.side = None if self._controller.analysing else "b"
        self._controller.proceed()

    def _variant(self, name: str) -> None:
        self._set_state(lambda: GameState(self._start(name)))
        self._controller.say(self._controller.state.setup_lines())
        self._controller.proceed()

    def _setboard(self, fen: str) -> None:
        try:
            self._set_state(lambda: self._controller.state.with_fen(fen))
        except InputError as error:
            raise InputError(f"Illegal position: {error}") from None
        if self._controller.analysing:
            self._controller.proceed()

    def _usermove(self, text: str) -> None:
        controller = self._controller
        found = None if controller.refused or controller.state.stale else read_move(text, controller.state.mapping)
        if found is None:
            controller.say([f"Illegal move: {one_line(text)[:LONGEST_LINE]}".rstrip()])
            return
        move, form = found
        exact = controller.state.mapping.forms()[move][0]
        if exact.exact and not form.exact:
            controller.say([f"Illegal move: {text}", *self._pointer.enter(exact, controller.state.mapping)])
            return
        controller.halt()
        controller.redrawing = False
        self._pointer = Pointer()
        controller.state.play_theirs(move, form)
        controller.after_move()

    def _take_back(self, plies: int) -> None:
        if not self._controller.state.take_back(plies):
            self._reject("command not legal now", "undo" if plies == 1 else "remove")
        else:
            self._controller.proceed()

    def _play_as(self, offset: int) -> None:
        """0 for the side to move, 1 for the other."""
        controller = self._controller
        if controller.refused:
            raise InputError("Illegal position")
        controller.analysing = controller.redrawing = False
        controller.side = SIDES[controller.state.board.position.side ^ offset]
        controller.after_move()

    def _force(self, _: str) -> None:
        # XBoard answers a redraw as the end of a game, and then plays on without a word.
        if not self._controller.redrawing:
            self._controller.side = None
            self._controller.analysing = False
            self._controller.halt()

    def _analyse(self, _: str) -> None:
        self._controller.side = None
        self._controller.redrawing = False
        self._controller.analysing = True
        self._controller.proceed()

    def _ponder(self, on: bool) -> None:
        self._controller.ponders = on
        self._controller.reconsider()

    def _option(self, setting: str) -> None:
        name, _, text = (part.strip() for part in setting.partition("="))
        if name.lower() == START_OPTION.lower():
            self._start_fen = text
            return
        option = find_option(name)
        if option.name not in (*OFFERED_OPTIONS, "Hash", "Threads"):
            raise InputError(f"XBoard sets {option.name} by a command of its own")
        value = option.parse(text)
        self._engine.set(option.name, value)
        if option.name == "Seed":
            self._chosen_seed = int(value)
        self._controller.reconsider()

    def _vary(self, on: bool) -> None:
        """A seed that the user has chosen stays."""
        self._varies = on
        self._engine.set("Seed", self._chosen_seed or (random.randint(1, MAX_SEED) if on else 0))

    def _computer(self, _: str) -> None:
        self._controller.against_engine = True
        mapping = self._controller.state.mapping
        if mapping.redraws:
            raise InputError(f"XBoard cannot show {mapping.board.game.title} between two engines; use tilefish serve")
