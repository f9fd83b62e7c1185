"""The files that the browser fetches: the page's own, and each game's artwork and setup editor."""

from collections.abc import Iterable
from pathlib import Path

from starlette.responses import FileResponse, RedirectResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from tilefish.engine.game import Game
from tilefish.engine.view.assets import SHARED, own_artwork

STATIC = Path(__file__).parent / "static"
BORROWED = (("tilefish.engine.view", SHARED.name), ("tilefish.arena.records.report", "static"))  # packages' folders


def artwork_folder(game: Game) -> Path | None:
    """A game with no folder of its own may have its artwork in `static/games/NAME`."""
    with_the_page = STATIC / "games" / game.name
    return own_artwork(game) or (with_the_page if with_the_page.is_dir() else None)


def artwork_files(game: Game) -> list[str]:
    """The names in the game's artwork folder, so that the page asks for nothing that is missing."""
    folder = artwork_folder(game)
    return sorted(path.name for path in folder.iterdir()) if folder else []


def asset_routes(games: Iterable[Game]) -> list[BaseRoute]:
    """The board's page at `/`, and its files."""
    return [Route("/", lambda request: FileResponse(STATIC / "index.html")), *file_routes(games)]


def file_routes(games: Iterable[Game]) -> list[BaseRoute]:
    """The pages' files and the report's under `/static`, and each game's under `/static/games/NAME`."""
    artwork = {game.name: folder for game in games if (folder := artwork_folder(game))}
    return [
        *(Mount(f"/static/games/{name}", StaticFiles(directory=folder)) for name, folder in artwork.items()),
        *map(_short_address, scripts()),
        Mount("/static", StaticFiles(directory=STATIC, packages=[*BORROWED])),
    ]


def scripts() -> list[Path]:
    """Those of the page and those that draw a board, which the server shows as one tree."""
    return [script for root in (STATIC, SHARED) for script in root.glob("js/*/*.js")]


def _short_address(script: Path) -> Route:
    """Users' artwork may import a script without naming its folder, as `../../js/dom.js`."""
    return Route(f"/static/js/{script.name}", lambda request: RedirectResponse(f"{script.parent.name}/{script.name}"))
