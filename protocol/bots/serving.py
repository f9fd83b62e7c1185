"""Makes the running program an engine."""

from typing import NoReturn

from tilefish.engine.arguments import check_type, wrong_type
from tilefish.engine.games import canonical_name
from tilefish.protocol import pipes
from tilefish.protocol.bots.bot import Bot, Choose, ChooseSetup, options_of
from tilefish.protocol.bots.session import COMMON_OPTIONS, BotSession
from tilefish.protocol.command_loop import converse


def serve_bot(
    choose: Choose,
    name: str = "Bot",
    *,
    author: str = "unknown",
    game: str | None = None,
    choose_setup: ChooseSetup | None = None,
) -> NoReturn:
    """Speaks UGI and UCI on standard input and output until `quit`, and then ends the process.

    `choose(board, seconds)` returns a move, a move with its score, or a `SearchResult`. Its further parameters are the
    engine's options. `choose_setup(game, turn, seconds)` returns a setup. `game` is played until a manager names one.

        def choose(board, seconds):
            return board.legal_moves[0]

        serve_bot(choose, name="Mine")
    """
    if choose_setup is not None and not callable(choose_setup):
        raise wrong_type("choose_setup", choose_setup, "a function")
    name, author = (pipes.one_line(check_type(*each, str)) for each in (("name", name), ("author", author)))
    bot = Bot(choose, choose_setup, name, author, options_of(choose, COMMON_OPTIONS))
    game = None if game is None else canonical_name(check_type("game", game, str))
    pipes.keep_private()
    converse(BotSession(bot, game))
