"""Wins against the engine, and the prizes that they buy. What there is to win is the game's to say."""

from random import Random

from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.engine.view.model import Collection
from tilefish.web.fields import Answer, Fields
from tilefish.web.library.saved_game import SavedGame
from tilefish.web.server_settings import ServerSettings
from tilefish.web.storage import PlayerData

REMEMBERED_GAMES = 1000
LONGEST_ID = 64


def collection_for(game: Game) -> Collection:
    if collection := game.collection():
        return collection
    raise InputError(f"{game.name} has no collection")


def show(request: Fields) -> Answer:
    game = request.game
    _count_owed_wins(request.settings)
    data = request.settings.storage.read(game.name)
    best_win = max(data.wins, default=-1)
    prizes = collection_for(game).prizes(game, data.owned)
    return {
        "wins": data.wins,
        "prizes": [{**vars(prize), "affordable": bool(prize.offer) and best_win >= prize.needs} for prize in prizes],
    }


def count_win(request: Fields) -> Answer:
    game, setups, side = request.game, request.texts("setups", 2, 2), request.number("side", 0, 1)
    level, identity = request.number("level", 0, FULL_SKILL), request.text("id")[:LONGEST_ID]
    if request.board(game.fen_from_setups(*setups)).result() != ("1-0", "0-1")[side]:
        raise InputError("that game was not won")
    with request.settings.storage.changing(game.name) as data:
        collection_for(game).check_owned(game, data.owned, setups[side])
        _count(data, identity, level)
    return show(request)


def prize_of(settings: ServerSettings, saved: SavedGame, game: Game) -> Answer:
    """For a collection game that is won: whether a prize waits, or why the win is not counted yet."""
    try:
        _count_owed_wins(settings)
        data = settings.storage.read(game.name)
    except InputError as error:
        return {"problem": str(error)}
    prizes = collection_for(game).prizes(game, data.owned)
    return {"waits": any(prize.offer and prize.needs <= max(data.wins, default=-1) for prize in prizes)}


def _count_owed_wins(settings: ServerSettings) -> None:
    """The library stores a win with its move, and owes it until the collection has it, so no failure loses one."""
    for identity in settings.library.owed():
        with settings.library.changing(identity) as saved, settings.storage.changing(saved.game) as data:
            if saved.stake and saved.stake.beaten is not None:
                _count(data, saved.stake.origin, saved.stake.beaten)
                saved.stake.counted = True


def _count(data: PlayerData, identity: str, level: int) -> None:
    if identity not in data.counted:
        data.wins.append(level)
        data.counted = [*data.counted, identity][-REMEMBERED_GAMES:]


def claim(request: Fields) -> Answer:
    """Spends the least win that is enough. With `held`, only if the player still has just so much of the item."""
    game, item = request.game, request.text("item")
    with request.settings.storage.changing(game.name) as data:
        offered = {prize.item: prize for prize in collection_for(game).prizes(game, data.owned) if prize.offer}
        if item not in offered:
            raise InputError(f"{quoted(item)} is not there to be won")
        prize = offered[item]
        if "held" in request and request.number("held", 0, 1000) != prize.held:
            raise InputError(f"you have just taken that prize; nothing more was spent on the {item}")
        enough = [level for level in data.wins if level >= prize.needs]
        if not enough:
            raise InputError(f"that needs a win against level {prize.needs} or higher")
        data.wins.remove(min(enough))
        data.owned[item] = prize.held + 1
    return show(request)


def suggest(request: Fields) -> Answer:
    game = request.game
    return {"setup": collection_for(game).suggest(game, request.settings.storage.read(game.name).owned, Random())}
