"""UGI and UCI, which are one protocol with two sets of words. All here runs on the reader's thread."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Generic, TypeVar

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, quoted, suggestion
from tilefish.engine.games import DEFAULT_GAMES, UCI_VARIANTS
from tilefish.engine.search.limits import Limits
from tilefish.protocol import pipes
from tilefish.protocol.engine_state import GameChoice
from tilefish.protocol.options import ALWAYS_OFF, EMPTY, GAME_OPTIONS, NOTICES, Option, Value, find_option
from tilefish.protocol.pipes import one_line
from tilefish.protocol.task_queue import Task, TaskQueue, cause_of
from tilefish.protocol.ugi import go
from tilefish.protocol.ugi.positions import Positions
from tilefish.protocol.ugi.tasks import NO_MOVE, PerftTask

RESULTS = {"1-0": "p1win", "0-1": "p2win", "1/2-1/2": "draw", "*": "none"}
QUERIES = ("p1turn", "gameover", "result", "moves", "fen")
OWN_COMMANDS = ("xboard", "d", "eval", "bench", "help")  # in neither UGI nor UCI
HELP = """\
isready                        answers readyok
setoption name N value V       as in: setoption name Game value NAME
uginewgame | ucinewgame        forget what earlier searches learnt
position startpos | fen FEN | setups WHITE BLACK, then perhaps: moves MOVE ...
go [depth N] [nodes N] [movetime MS] [mate N] [infinite] [ponder] [searchmoves MOVE ...]
   [p1time MS] [p2time MS] [p1inc MS] [p2inc MS] [movestogo N]
go setup [p1|p2] [movetime MS] choose a setup
go perft N                     count the sequences of N plies
stop | ponderhit | quit
query p1turn | gameover | result | moves | fen"""

State = TypeVar("State", bound=GameChoice)


def error_line(cause: str) -> str:
    return f"info string error: {one_line(cause)}"


class UgiSession(ABC, Generic[State]):
    """A subclass chooses the moves. With no `game_name`, the first greeting chooses the game."""

    name: str
    author: str
    unlisted_options: tuple[Option, ...] = ()
    # The first and last lines of the help.
    greetings = "ugi | uci                      choose the dialect, and list the options"
    extras = "d | help                       the board, this text"

    def __init__(self, state: type[State], options: tuple[Option, ...], game_name: str | None) -> None:
        self.queue = TaskQueue(error_line)
        self.engine = state(self.queue, game_name or DEFAULT_GAMES["ugi"], options)
        self._options = options
        self.greeted = False
        self.game_chosen = game_name is not None
        self._known_positions: Positions | None = None
        self._lent_board: Board | None = None
        self._commands: dict[str, Callable[[str], None]] = {
            "ugi": lambda _: self._greet("ugi"),
            "uci": lambda _: self._greet("uci"),
            "isready": self._isready,
            "setoption": self._setoption,
            "uginewgame": lambda _: self.engine.forget(),
            "ucinewgame": lambda _: self.engine.forget(),
            "position": self._position,
            "go": self._go,
            "stop": lambda _: self.queue.stop(),
            "ponderhit": lambda _: self.queue.ponderhit(),
            "quit": lambda _: None,  # the reader's to act on
            "query": self._query,
            "d": self._draw,
            "help": lambda _: self.queue.say(f"{self.greetings}\n{HELP}\n{self.extras}"),
            # GUIs may send these two to any engine.
            "debug": lambda _: None,
            "register": lambda _: None,
        }

    def skip_unknown_words(self, line: str) -> str:
        """The line from its command on. UCI asks that a command behind unknown words be obeyed."""
        first = "".join(line.split(maxsplit=1)[:1])
        if not first or first.lower() in self._commands:
            return line
        self.complain(f"unknown command {quoted(first)}{suggestion(first, self._commands)}")
        words, standard = line.split(), self._commands.keys() - OWN_COMMANDS
        return next((" ".join(words[place:]) for place, word in enumerate(words) if word in standard), "")

    def handle(self, command: str, arguments: str) -> None:
        """Never raises: a fault gets an `info string error` line, in its turn."""
        try:
            self._commands[command.lower()](arguments)
        except Exception as error:
            self.queue.say(error_line(cause_of(error)))

    def complain(self, cause: str) -> None:
        """Writes an `info string error` line, ahead of a running search."""
        self.queue.say_promptly(error_line(cause))

    def finish(self, quit: bool) -> None:
        """`quit` stops all but perft and bench; the end of input stops only endless searches."""
        self.queue.stop(lambda task: not task.outlasts_quit if quit else task.endless)
        self.queue.close()

    @abstractmethod
    def _search_task(self, board: Board, command: go.GoCommand) -> Task:
        """The board is not to be changed."""

    @abstractmethod
    def _setup_task(self, side: int, limits: Limits) -> Task:
        """Its answer is `bestsetup`."""

    @property
    def _positions(self) -> Positions:
        """Made when first needed, so that only the game that is played builds its tables."""
        if self._known_positions is None:
            self._known_positions = Positions(self.engine.game, self._warn)
        return self._known_positions

    def _warn(self, message: str) -> None:
        self.queue.say(f"info string warning: {one_line(message)}")

    def _greet(self, dialect: str) -> None:
        if not (self.greeted or self.game_chosen) and self.engine.game_name != DEFAULT_GAMES[dialect]:
            self.engine.set_game(DEFAULT_GAMES[dialect])
            self._known_positions = None
        self.greeted = True
        identity = [f"id name {self.name}", f"id author {self.author}"]
        self.queue.say("\n".join([*identity, *map(self._declare, self._options), f"{dialect}ok"]))

    def _default(self, option: Option) -> Value:
        if option in GAME_OPTIONS:
            name = self.engine.game_name
            return name if name in option.choices else UCI_VARIANTS[name]
        return option.default

    def _declare(self, option: Option) -> str:
        if option.kind == "button":
            return f"option name {option.name} type button"
        value, kind = self._default(option), "string" if option.kind == "real" else option.kind
        default = str(value).lower() if kind == "check" else one_line(str(value)) or EMPTY
        bounds = f" min {option.least} max {option.most}" if option.kind == "spin" else ""
        choices = "".join(f" var {choice}" for choice in option.choices)
        return f"option name {option.name} type {kind} default {default}{bounds}{choices}"

    def _isready(self, _: str) -> None:
        try:
            # Being ready includes the game's tables, which would otherwise be built on the first move's clock.
            self._positions  # noqa: B018
            self.engine.prepare()
        finally:
            self.queue.say_promptly("readyok")

    def _setoption(self, arguments: str) -> None:
        words = arguments.lower().split(maxsplit=8)
        if len(words) < 2 or words[0] != "name":
            raise InputError("setoption takes 'name NAME value VALUE'")
        end = words.index("value") if "value" in words else len(words)
        name = " ".join(arguments.split(maxsplit=8)[1:end])
        option = find_option(name, self._options, (*NOTICES, *ALWAYS_OFF, *self.unlisted_options))
        # A file's name keeps its own blanks.
        value = option.parse("".join(arguments.split(maxsplit=end + 1)[end + 1 :]).strip())
        if option in GAME_OPTIONS:
            self.engine.set_game(str(value))
            self.game_chosen = True
            self._known_positions = None
        elif option not in self._options + self.unlisted_options:
            if value and option in ALWAYS_OFF:
                raise InputError(f"{option.name} is not supported, so it can only be false")
        else:
            self.engine.set(option.name, value)
            if self._known_positions and self._known_positions.game is not self.engine.game:
                self._known_positions = None

    def _position(self, arguments: str) -> None:
        positions = self._positions
        positions.set(arguments.split(), board_in_use=positions.board is self._lent_board and not self.queue.idle)

    def _lend_board(self) -> Board:
        self._lent_board = self._positions.board
        return self._lent_board

    def _go(self, arguments: str) -> None:
        try:
            task = self._task_for(arguments.lower().split())
        except Exception as error:
            self.queue.say(f"{error_line(cause_of(error))}\n{NO_MOVE}")
            return
        if task is None:
            self.queue.say(NO_MOVE)
        else:
            self.engine.prepare()
            self.queue.add(task)

    def _task_for(self, words: list[str]) -> Task | None:
        if words[:1] == ["setup"]:
            return self._setup_task(*go.parse_setup(words[1:]))
        if self._positions.refused:
            return None
        board = self._lend_board()
        if words[:1] == ["perft"]:
            return PerftTask(board, go.parse_perft(words[1:]), self.engine.threads)
        return self._search_task(board, go.parse_search(words, board, self._warn))

    def _query(self, arguments: str) -> None:
        try:
            answer = self._answer(arguments.strip())
        except Exception as error:
            self.complain(cause_of(error))
            answer = "error"
        self.queue.say_promptly(f"response {answer}".rstrip())

    def _answer(self, query: str) -> str:
        board, refused = self._positions.board, self._positions.refused
        match query.lower():
            case "p1turn":
                return "true" if board.turn == "w" else "false"
            case "gameover":
                return "true" if refused or board.result() != "*" else "false"
            case "result":
                return "none" if refused else RESULTS[board.result()]
            case "moves":
                return " ".join(board.legal_moves)
            case "fen":
                return board.fen()
        raise InputError(f"unknown query {quoted(query)} (the queries are {', '.join(QUERIES)})")

    def _draw(self, _: str) -> None:
        from tilefish.engine.view import draw_text

        board = self._positions.board
        picture = draw_text(board, pipes.shows_colour())
        lines = [*picture.splitlines(), "", f"Fen: {board.fen()}", f"Key: {board.position.key:016X}"]
        self.queue.say("\n".join(line.rstrip() for line in lines))
