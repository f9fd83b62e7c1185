"""What a page can do to a game that is still being set up. Whatever an edit replaces goes into the history."""

from collections.abc import Callable

from tilefish.arena.pgn.tree import MoveTree
from tilefish.engine.board import Board
from tilefish.engine.errors import InputError, check_range
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game
from tilefish.web.fields import Fields
from tilefish.web.library.saved_game import Draft, History, SavedGame, Stake
from tilefish.web.setups import checked_setup, name_of
from tilefish.web.sketches import board_of

MAX_TOKEN_LENGTH = 20_000
MAX_TURNS = 100
UNDO_STEPS = 500

DraftChange = Callable[[SavedGame, Draft, Game, Fields], None]


def token_of(request: Fields) -> str:
    token = request.text("token")
    check_range("the length of a setup or a position", len(token), 0, MAX_TOKEN_LENGTH)
    return printable(token)


def offer(saved: SavedGame, draft: Draft, game: Game, request: Fields) -> None:
    """The setup that an engine has chosen, or that a person starts from, unless another tab was first."""
    side = request.number("side", 0, 1)
    if draft.tokens[side] is None:
        draft.tokens[side] = token_of(request)


def edit(saved: SavedGame, draft: Draft, game: Game, request: Fields) -> None:
    side, token, history = request.number("side", 0, 1), token_of(request), _history(draft, request)
    if (present := draft.tokens[side]) not in (None, token):
        history.past, history.future = [*history.past, present or ""][-UNDO_STEPS:], []
    draft.tokens[side], saved.provisional = token, False


def retrace(saved: SavedGame, draft: Draft, game: Game, request: Fields) -> None:
    """Undo, or Redo if `forward`. The page gives the token, since a step may take only its own part of an old one."""
    side, history = request.number("side", 0, 1), _history(draft, request)
    source, other = (history.future, history.past) if request.flag("forward") else (history.past, history.future)
    if source and source[-1] == request.text("old"):
        source.pop()
        other.append(draft.tokens[side] or "")
        draft.tokens[side] = token_of(request)


def go_to_turn(saved: SavedGame, draft: Draft, game: Game, request: Fields) -> None:
    """An engine whose setup has been seen chooses afresh, if the person goes back to a secret step."""
    if draft.turn == request.number("turn", 0, MAX_TURNS):
        draft.turn = request.number("to", 0, MAX_TURNS)
        for side, player in enumerate(saved.players):
            if player.engine and request.flag("afresh"):
                draft.tokens[side] = None


def keep_secret(saved: SavedGame, draft: Draft, game: Game, request: Fields) -> None:
    draft.secrets.setdefault(printable(name_of(request)), request.number("side", 0, 1))


def begin(saved: SavedGame, draft: Draft, game: Game, request: Fields) -> None:
    setups = [token or "" for token in draft.tokens]
    if draft.kind == "position":
        saved.fen = board_of(game, setups[0], lambda _: None).fen()
    else:
        saved.fen = Board.from_setups(game, *setups).fen()
    if draft.kind == "collection":
        people = [side for side, player in enumerate(saved.players) if player.engine is None]
        if len(people) != 1:
            raise InputError("a collection game is between a person and an engine")
        checked_setup(request.settings, game, setups[people[0]], collecting=True)
        saved.stake = Stake(saved.id, setups, people[0])
    saved.tree, saved.draft, saved.provisional = MoveTree.starting_at(saved.fen), None, False


def _history(draft: Draft, request: Fields) -> History:
    return draft.histories.setdefault(request.number("turn", 0, MAX_TURNS), History())


DRAFT_CHANGES: dict[str, DraftChange] = {
    change.__name__: change for change in (offer, edit, retrace, go_to_turn, keep_secret, begin)
}
