"""A user's functions, the options that they offer, and what they may return."""

import inspect
import math
from collections.abc import Callable
from typing import NamedTuple

from tilefish.engine.arguments import check_number, wrong_type
from tilefish.engine.errors import InputError, quoted
from tilefish.engine.search.results import Score, SearchResult
from tilefish.protocol.options import MAX_SEED, Option, Value

Choice = str | tuple[str, float | Score] | SearchResult
Choose = Callable[..., Choice]
ChooseSetup = Callable[[str, str, float], str]

KINDS = {bool: "check", int: "spin", float: "real", str: "string"}
LARGEST_SCORE = 1_000_000


class Bot(NamedTuple):
    """`options` are the parameters of `choose` that follow the board and the seconds."""

    choose: Choose
    choose_setup: ChooseSetup | None
    name: str
    author: str
    options: tuple[Option, ...]

    def answer(self, *position: object, **values: Value) -> tuple[str, Score | None]:
        """The move as the bot wrote it, and its score if it gave one."""
        choice = self.choose(*position, **{option.name: values[option.name] for option in self.options})
        if isinstance(choice, SearchResult):
            return one_word("the move", choice.best_move), choice.score
        if isinstance(choice, tuple) and len(choice) == 2:
            return one_word("the move", choice[0]), _score(choice[1])
        return one_word("the move", choice), None


def options_of(choose: Choose, taken: tuple[Option, ...]) -> tuple[Option, ...]:
    """A parameter whose default is a bool, a number or a string is an option."""
    if not callable(choose):
        raise wrong_type("choose", choose, "a function")
    signature = inspect.signature(choose)
    try:
        given = signature.bind("board", "seconds").arguments
    except TypeError:
        raise TypeError(f"choose must take (board, seconds), and defaults for any more, not {signature}") from None
    options = tuple(
        Option(name, KINDS[type(parameter.default)], parameter.default, -MAX_SEED, MAX_SEED)
        for name, parameter in signature.parameters.items()
        if name not in given and type(parameter.default) in KINDS
    )
    for option in options:
        if option.name.lower() in (*(other.name.lower() for other in taken), "value"):
            raise InputError(f"a bot's parameter cannot be called {quoted(option.name)}, which the protocol uses")
    return options


def one_word(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong_type(f"{what} that a bot returns", value, "a str")
    if len(value.split()) != 1 or not value.strip().isprintable():
        raise InputError(f"{what} that a bot returns must be one word, not {quoted(value)}")
    return value.strip()


def _score(score: float | Score) -> Score:
    if isinstance(score, Score) and score.mate is not None:
        return Score(mate=int(score.mate))
    number = float(check_number("the score that a bot returns", score.cp or 0 if isinstance(score, Score) else score))
    return Score(cp=round(math.copysign(min(abs(number), LARGEST_SCORE), number)))
