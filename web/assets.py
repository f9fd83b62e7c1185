"""The files that the browser fetches: the page's own, and each game's artwork and setup editor."""

from collections.abc import Iterable
from pathlib import Path

from starlette.responses import FileResponse, RedirectResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from tilefish.engine.game import Game
from tilefish.engine.view.svg import COMMON_STYLE

STATIC = Path(__file__).parent / "static"


def artwork_folder(game: Game) -> Path | None:
    """The game's `web` folder. Games that share one each have a folder in it, under their own name.

    A game's artwork may also be in `static/games/NAME`.
    """
    own = Path(game.data_file("web"))
    folders = (own / game.name, own, STATIC / "games" / game.name)
    return next((folder for folder in folders if any(path.is_file() for path in folder.glob("*"))), None)


def artwork_files(game: Game) -> list[str]:
    """The names in the game's artwork folder, so that the page asks for nothing that is missing."""
    folder = artwork_folder(game)
    return sorted(path.name for path in folder.iterdir()) if folder else []


def asset_routes(games: Iterable[Game]) -> list[BaseRoute]:
    """The page at `/`, its files under `/static`, and each game's under `/static/games/NAME`."""
    artwork = {game.name: folder for game in games if (folder := artwork_folder(game))}
    return [
        Route("/", lambda request: FileResponse(STATIC / "index.html")),
        Route("/static/css/artwork.css", lambda request: FileResponse(COMMON_STYLE)),
        *(Mount(f"/static/games/{name}", StaticFiles(directory=folder)) for name, folder in artwork.items()),
        *map(_short_address, STATIC.glob("js/*/*.js")),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]


def _short_address(script: Path) -> Route:
    """Users' artwork may import a script without naming its folder, as `../../js/dom.js`."""
    return Route(f"/static/js/{script.name}", lambda request: RedirectResponse(f"{script.parent.name}/{script.name}"))
