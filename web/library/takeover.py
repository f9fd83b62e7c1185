"""Takes into the library the games and the unfinished setups that release 0.1.0 kept in the browser."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from tilefish.engine.board import Board
from tilefish.engine.errors import InputError
from tilefish.engine.files.printable import printable
from tilefish.web.fields import Answer, Fields
from tilefish.web.library.drafts import MAX_TOKEN_LENGTH, MAX_TURNS
from tilefish.web.library.pgn import identity_of, stated_verdict
from tilefish.web.library.saved_game import MAX_PLIES, Draft, Participant, SavedGame, Stake, new_game

PAIR = Meta(min_length=2, max_length=2)


@dataclass
class _Verdict:
    result: Literal["1-0", "0-1", "1/2-1/2"]
    ending: str = ""


@dataclass
class _Match:
    id: str
    fen: str
    players: Annotated[list[Participant], PAIR]
    moves: Annotated[list[str], Meta(max_length=MAX_PLIES)]
    tags: dict[str, str] = field(default_factory=dict)
    setups: Annotated[list[str], PAIR] | None = None
    verdict: _Verdict | None = None
    paused: bool = False


@dataclass
class _Setups:
    players: Annotated[list[Participant], PAIR]
    tokens: Annotated[list[Annotated[str, Meta(max_length=MAX_TOKEN_LENGTH)] | None], PAIR]
    collecting: bool = False
    turn: Annotated[int, Meta(ge=0, le=MAX_TURNS)] = 0


def take_over(request: Fields) -> Answer:
    """The id follows from what was stored, so nothing is taken twice."""
    settings, name = request.settings, request.game.name
    rules = settings.rules_files.keep(name)
    if "setup" in request:
        setups = request.typed("setup", _Setups, "a setup as the last release stored it")
        board = Board(settings.rules_files.game(name, rules))
        saved = new_game(identity_of(ascii((name, setups))), board, rules, setups.players)
        tokens = [token and printable(token) for token in setups.tokens]
        saved.draft = Draft("collection" if setups.collecting else "own", tokens, setups.turn)
    else:
        match = request.typed("match", _Match, "a game as the last release stored it")
        try:
            saved = _from_match(request, match, rules)
        except InputError:
            saved = _from_match(request, match, "")  # it was begun before the server had a rules file
    settings.library.add([saved])
    return {"id": saved.id}


def _from_match(request: Fields, match: _Match, rules: str) -> SavedGame:
    board = Board(request.settings.rules_files.game(request.game.name, rules), match.fen, warn=lambda _: None)
    board.extend(match.moves)
    saved = new_game(identity_of(ascii(match)), board, rules, match.players)
    saved.tags = {
        name: printable(value) for name, value in match.tags.items() if name in ("Event", "Site", "Date", "Round")
    }
    saved.paused, saved.study = match.paused, any(player.name for player in match.players)
    saved.provisional = board.root_fen == board.game.start_fen and not (match.setups or match.verdict)
    for node in saved.tree.path(saved.head):
        if (player := match.players[saved.tree[node].side]).engine:
            saved.levels[node] = player.level or 0
    if match.verdict:
        saved.verdicts[saved.head] = stated_verdict(match.verdict.result, match.verdict.ending)
        saved.verdicts[saved.head].termination = "normal"
    if match.setups and board.game.collection():
        saved.stake = Stake(printable(match.id), list(map(printable, match.setups)), int(bool(match.players[0].engine)))
    saved.take_stock(board.game)
    return saved
