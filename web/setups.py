"""Questions from the setup editors."""

from tilefish.engine.errors import InputError, SetupError, check_range
from tilefish.engine.game import Game
from tilefish.engine.notation import MAX_FIELD_LENGTH
from tilefish.engine.view import drawing_of
from tilefish.web.collection import collection_for
from tilefish.web.fields import Answer, Fields
from tilefish.web.server_settings import ServerSettings

MAX_NAME_LENGTH = 60
MAX_SAVED = 500
KEPT_DELETED = 100


def kit(request: Fields) -> Answer:
    """What an editor offers, and the setup that each side's starts from."""
    game = request.game
    describe = drawing_of(game).setup_kit
    answer: Answer = {"kit": describe and describe(game), "owned": None, "first": game.default_setups}
    if request.flag("collecting"):
        owned = request.settings.storage.read(game.name).owned
        answer |= {"owned": owned, "first": [collection_for(game).first_setup] * 2}
    return answer


def checked_setup(settings: ServerSettings, game: Game, token: str, collecting: bool) -> str:
    try:
        setup = game.check_setup(token)
    except SetupError as error:
        raise SetupError(drawing_of(game).reword(str(error))) from None
    if collecting:
        collection_for(game).check_owned(game, settings.storage.read(game.name).owned, setup)
    return setup


def check(request: Fields) -> Answer:
    return {"setup": checked_setup(request.settings, request.game, request.text("token"), request.flag("collecting"))}


def join(request: Fields) -> Answer:
    return {"fen": request.game.fen_from_setups(*request.texts("setups", 2, 2))}


def saved(request: Fields) -> Answer:
    data = request.settings.storage.read(request.game.name)
    return {"setups": sorted(data.setups.items()), "deleted": data.deleted}


def name_of(request: Fields) -> str:
    name = " ".join(request.text("name").split())
    check_range("the length of a name", len(name), 1, MAX_NAME_LENGTH)
    return name


def save(request: Fields) -> Answer:
    """A setup that breaks a rule is saved only if it is said to be `unfinished`. Saving a deleted one restores it."""
    name, setup = name_of(request), request.text("token")
    check_range("the length of a setup", len(setup), 1, MAX_FIELD_LENGTH)
    if not request.flag("unfinished"):
        setup = checked_setup(request.settings, request.game, setup, collecting=False)
    with request.settings.storage.changing(request.game.name) as data:
        if data.setups.setdefault(name, setup) != setup:
            raise InputError("another setup has that name; delete it first, or choose a new name")
        if len(data.setups) > MAX_SAVED:
            raise InputError(f"at most {MAX_SAVED} setups of a game can be saved")
        data.deleted = [entry for entry in data.deleted if entry != (name, setup)]
    return saved(request)


def forget(request: Fields) -> Answer:
    with request.settings.storage.changing(request.game.name) as data:
        if (name := request.text("name")) in data.setups:
            data.deleted = [*data.deleted, (name, data.setups.pop(name))][-KEPT_DELETED:]
    return saved(request)
