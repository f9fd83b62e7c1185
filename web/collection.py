"""Wins against the engine, and the prizes that they buy. What there is to win is the game's to say."""

from random import Random

from tilefish.engine.errors import InputError, quoted
from tilefish.engine.game import Game
from tilefish.engine.search.skill import FULL_SKILL
from tilefish.engine.view.model import Collection
from tilefish.web.fields import Answer, Fields

REMEMBERED_GAMES = 1000
LONGEST_ID = 64


def collection_for(game: Game) -> Collection:
    if collection := game.collection():
        return collection
    raise InputError(f"{game.name} has no collection")


def show(request: Fields) -> Answer:
    game = request.game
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
        if identity not in data.counted:
            data.wins.append(level)
            data.counted = [*data.counted, identity][-REMEMBERED_GAMES:]
    return show(request)


def claim(request: Fields) -> Answer:
    """Spends the least win that is enough."""
    game, item = request.game, request.text("item")
    with request.settings.storage.changing(game.name) as data:
        offered = {prize.item: prize for prize in collection_for(game).prizes(game, data.owned) if prize.offer}
        if item not in offered:
            raise InputError(f"{quoted(item)} is not there to be won")
        prize = offered[item]
        enough = [level for level in data.wins if level >= prize.needs]
        if not enough:
            raise InputError(f"that needs a win against level {prize.needs} or higher")
        data.wins.remove(min(enough))
        data.owned[item] = prize.held + 1
    return show(request)


def suggest(request: Fields) -> Answer:
    game = request.game
    return {"setup": collection_for(game).suggest(game, request.settings.storage.read(game.name).owned, Random())}
