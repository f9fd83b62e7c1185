"""Questions from the setup editors."""

from tilefish.engine.errors import InputError, check_range
from tilefish.engine.view import drawing_of
from tilefish.web.collection import collection_for
from tilefish.web.fields import Answer, Fields

MAX_NAME_LENGTH = 60
MAX_SAVED = 500


def kit(request: Fields) -> Answer:
    """What an editor offers, and the setup that each side's starts from."""
    game = request.game
    describe = drawing_of(game).setup_kit
    answer: Answer = {"kit": describe and describe(game), "owned": None, "first": game.default_setups}
    if request.flag("collecting"):
        owned = request.settings.storage.read(game.name).owned
        answer |= {"owned": owned, "first": [collection_for(game).first_setup] * 2}
    return answer


def check(request: Fields) -> Answer:
    game = request.game
    setup = game.check_setup(request.text("token"))
    if request.flag("collecting"):
        collection_for(game).check_owned(game, request.settings.storage.read(game.name).owned, setup)
    return {"setup": setup}


def join(request: Fields) -> Answer:
    return {"fen": request.game.fen_from_setups(*request.texts("setups", 2, 2))}


def saved(request: Fields) -> Answer:
    return {"setups": sorted(request.settings.storage.read(request.game.name).setups.items())}


def save(request: Fields) -> Answer:
    name, setup = " ".join(request.text("name").split()), request.game.check_setup(request.text("token"))
    check_range("the length of a name", len(name), 1, MAX_NAME_LENGTH)
    with request.settings.storage.changing(request.game.name) as data:
        if data.setups.setdefault(name, setup) != setup:
            raise InputError("another setup has that name; delete it first, or choose a new name")
        if len(data.setups) > MAX_SAVED:
            raise InputError(f"at most {MAX_SAVED} setups of a game can be saved")
    return saved(request)


def forget(request: Fields) -> Answer:
    with request.settings.storage.changing(request.game.name) as data:
        data.setups.pop(request.text("name"), None)
    return saved(request)
