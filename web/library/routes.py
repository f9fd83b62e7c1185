"""The page's questions about the library, and about one game in it."""

from tilefish.engine.board import Board
from tilefish.engine.epd import read_position
from tilefish.engine.errors import InputError, check_range, quoted
from tilefish.engine.files.printable import printable
from tilefish.engine.game import Game
from tilefish.engine.view import view_of
from tilefish.web import collection
from tilefish.web.fields import Answer, Fields
from tilefish.web.library.changes import CHANGES, LONGEST_TIME
from tilefish.web.library.drafts import DRAFT_CHANGES, edit
from tilefish.web.library.pgn import to_pgn
from tilefish.web.library.saved_game import MAX_NODES, ClockSetting, Draft, Participant, SavedGame, new_game
from tilefish.web.sketches import first_token

PAGE = 30
MAX_GAMES = 10_000_000
MAX_SEARCH_WORDS = 20


def listing(request: Fields) -> Answer:
    start = request.number("start", 0, MAX_GAMES) if "start" in request else 0
    total, games = request.settings.library.find(_words(request), request.flag("deleted"), start, PAGE)
    return {"games": games, "total": total, "page": PAGE}


def latest(request: Fields) -> Answer:
    """A game with nothing in it is worth opening again only as a table, and under this server's rules."""
    settings, name = request.settings, request.game.name
    if identity := settings.library.latest(name):
        saved = settings.library.read(identity)
        if saved.is_listed or (not saved.draft and saved.rules == settings.rules_files.keep_for_free_play(name)):
            return {"id": identity}
    return {"id": None}


def export(request: Fields) -> Answer:
    """One game, or all that a search finds. A game that has not begun has no PGN."""
    settings = request.settings
    if "id" in request:
        identities = [request.identity("id")]
    else:
        identities = [game["id"] for game in settings.library.find(_words(request), request.flag("deleted"))[1]]
    games = [to_pgn(settings, saved) for saved in settings.library.read_each(identities) if not saved.draft]
    return {"pgn": "".join(games), "count": len(games)}


def delete(request: Fields) -> Answer:
    """With `deleted` false, brings the game back."""
    with request.settings.library.changing(request.identity("id")) as saved:
        saved.deleted = request.flag("deleted")
    return {}


def create(request: Fields) -> Answer:
    """From the game's start, a `fen`, a `draft`, or the line to a `node` of a `source`. The page chooses the id."""
    settings, identity, warnings = request.settings, request.identity("id"), list[str]()
    players = request.typed("players", list[Participant], "a list of players")
    check_range("the number of players", len(players), 2, 2)
    source = settings.library.read(request.identity("source")) if "source" in request else None
    name = source.game if source else request.game.name
    kind = request.text("draft") if "draft" in request else None
    keep = settings.rules_files.keep if kind == "collection" else settings.rules_files.keep_for_free_play
    rules = source.rules if source else keep(name)
    game = settings.rules_files.game(name, rules)
    if "fen" in request:
        board = read_position(game, request.text("fen"), warnings.append)
    else:
        board = source.board_at(game, _node(source, request)) if source else Board(game)
    saved = new_game(identity, Board(game) if kind else board, rules, players)
    saved.study, saved.provisional = request.flag("study"), request.flag("provisional")
    if "clock" in request:
        saved.clock = request.typed("clock", ClockSetting, "a time from 1 second to 24 hours, and an increment")
    match kind:
        case "own" | "collection":
            saved.draft = Draft("own" if kind == "own" else "collection", [None, None])
        case "position":
            saved.draft = Draft("position", [first_token(board), None])
        case None if source and "fen" not in request:
            _inherit(saved, source, _node(source, request))
            saved.take_stock(game)
        case str():
            raise InputError(f"{quoted(kind)} is not a kind of draft")
    settings.library.add([saved])
    return {"id": identity, "game": name, "warnings": warnings}


def show(request: Fields) -> Answer:
    saved = request.settings.library.read(request.identity("id"))
    return _shown(request, saved, request.settings.rules_of(saved), None)


def change(request: Fields) -> Answer:
    """The answer leaves only when the change is on the disk, so all that a page shows is kept."""
    action, look = request.text("action"), None
    if action not in CHANGES.keys() | DRAFT_CHANGES.keys():
        raise InputError(f"unknown action {quoted(action)}")
    with request.settings.library.changing(request.identity("id")) as saved:
        game = request.settings.rules_of(saved)
        if saved.draft and action in DRAFT_CHANGES:
            DRAFT_CHANGES[action](saved, saved.draft, game, request)
        elif not saved.draft and action in CHANGES:
            node = _node(saved, request)
            if saved.holds(node) or action in ("play", "add_line", "comment"):
                look = CHANGES[action](saved, game, node, request)
        elif action == edit.__name__:
            raise InputError("that game has begun in another tab, so its setups can no longer change")
        saved.take_stock(game)
    return _shown(request, saved, game, look)


def watch(request: Fields) -> Answer:
    """Asked every second by each tab, to learn of other tabs' changes, and to keep a running clock."""
    library, identity = request.settings.library, request.identity("id")
    if "spent" in request:
        library.spend(identity, request.number("revision", 0, LONGEST_TIME), request.number("spent", 0, LONGEST_TIME))
    revision, spent = library.progress(identity) or (None, 0)
    return {"revision": revision, "spent": spent}


def _inherit(saved: SavedGame, source: SavedGame, node: int) -> None:
    """A collection game still counts for as long as the same person has an engine against them."""
    for old, new in zip(source.tree.path(node), saved.tree.path(saved.head), strict=True):
        saved.tree[new].comment, saved.tree[new].glyphs = source.tree[old].comment, source.tree[old].glyphs
        if old in source.levels:
            saved.levels[new] = source.levels[old]
    stake = source.stake
    if stake and [player.engine is None for player in saved.players] == [side == stake.side for side in (0, 1)]:
        saved.stake = stake


def _shown(request: Fields, saved: SavedGame, game: Game, look: int | None) -> Answer:
    """The game, and the position at the node to `look` at, which is the head unless another is asked for."""
    node = request.number("look", 0, MAX_NODES) if look is None and "look" in request else look
    node = node if node is not None and saved.holds(node) else saved.head
    board = saved.board_at(game, node)
    outcome = saved.outcome_at(board, node)
    view = view_of(board)
    derived = {"names": saved.names, "clocks": saved.clocks, "levelAtStake": saved.level_at_stake}
    return {
        "saved": vars(saved) | derived,
        "position": {"node": node, "fen": board.fen(), "turn": board.position.side, "view": view, "outcome": outcome},
        "moved": look is not None,
        "prize": collection.prize_of(request.settings, saved, game) if saved.wins_a_prize else None,
    }


def _node(saved: SavedGame, request: Fields) -> int:
    return request.number("node", 0, len(saved.tree.nodes) - 1)


def _words(request: Fields) -> list[str]:
    words = [printable(word) for word in request.text("search").split()] if "search" in request else []
    check_range("the number of words in a search", len(words), 0, MAX_SEARCH_WORDS)
    return words
