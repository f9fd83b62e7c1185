"""Wins against the engine, and the prizes that they buy. What there is to win is the game's collection.py's to say."""

from random import Random
from types import ModuleType

from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game
from tilefish.web.fields import Answer, Fields
from tilefish.web.levels import TOP_LEVEL

REMEMBERED_GAMES = 1000
LONGEST_ID = 64


def rules_of_collection(game: Game) -> ModuleType | None:
    """Games may share a folder, but only one with setups can have a collection."""
    return game.part("collection") if game.default_setups else None


def collection_for(game: Game) -> ModuleType:
    if rules := rules_of_collection(game):
        return rules
    raise InputError(f"{game.name} has no collection")


def show(request: Fields) -> Answer:
    game = request.game
    belongings = request.house.storage.read(game.name)
    best_win = max(belongings.wins, default=-1)
    prizes = collection_for(game).prizes(game, belongings.owned)
    return {
        "wins": belongings.wins,
        "prizes": [{**vars(prize), "affordable": bool(prize.offer) and best_win >= prize.needs} for prize in prizes],
    }


def count_win(request: Fields) -> Answer:
    game, setups, side = request.game, request.texts("setups", 2, 2), request.number("side", 0, 1)
    level, identity = request.number("level", 0, TOP_LEVEL), request.text("id")[:LONGEST_ID]
    if request.board(game.fen_from_setups(*setups)).result() != ("1-0", "0-1")[side]:
        raise InputError("that game was not won")
    with request.house.storage.changing(game.name) as belongings:
        collection_for(game).check_owned(game, belongings.owned, setups[side])
        if identity not in belongings.counted:
            belongings.wins.append(level)
            belongings.counted = [*belongings.counted, identity][-REMEMBERED_GAMES:]
    return show(request)


def claim(request: Fields) -> Answer:
    """Spends the least win that is enough."""
    game, item = request.game, request.text("item")
    with request.house.storage.changing(game.name) as belongings:
        offered = {prize.item: prize for prize in collection_for(game).prizes(game, belongings.owned) if prize.offer}
        if item not in offered:
            raise InputError(f"{quoted(item)} is not there to be won")
        prize = offered[item]
        enough = [level for level in belongings.wins if level >= prize.needs]
        if not enough:
            raise InputError(f"that needs a win against level {prize.needs} or higher")
        belongings.wins.remove(min(enough))
        belongings.owned[item] = prize.held + 1
    return show(request)


def suggest(request: Fields) -> Answer:
    game = request.game
    return {"setup": collection_for(game).suggest(game, request.house.storage.read(game.name).owned, Random())}
