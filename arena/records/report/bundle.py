"""The board's scripts and styles, for a page that may load no other file."""

import posixpath
import re
from base64 import b64encode
from functools import lru_cache
from mimetypes import guess_type
from pathlib import Path
from typing import NamedTuple

from tilefish.engine.games import GAMES, find_game
from tilefish.engine.view.assets import SHARED, own_artwork

STATIC = Path(__file__).with_name("static")
MAIN = "js/report/report.js"
STYLES = ("css/stage.css", "css/board.css", "css/overlay.css", "css/artwork.css", "css/graph.css", "css/games.css")

_IMPORT = re.compile(r"""((?:from|import)\s*)["'](\.\.?/[^"']+)["']""")
_FILE_BESIDE = re.compile(r"""new URL\(["']([^"']+)["'],\s*import\.meta\.url\)""")


class Bundle(NamedTuple):
    """Scripts are named by the paths that the board's server gives them under /static."""

    modules: dict[str, str]  # for an import map: each one's data URL
    style: str


@lru_cache(maxsize=8)
def bundle_for(games: tuple[str, ...]) -> Bundle:
    """With those games' artwork."""
    modules: dict[str, str] = {}
    for name in (MAIN, *(f"games/{game}/art.js" for game in games)):
        _add_module(name, modules)
    sheets = map(_find, (*STYLES, *(f"games/{game}/style.css" for game in games)))
    return Bundle(modules, "".join(sheet.read_text(encoding="utf-8") for sheet in sheets if sheet))


def _add_module(name: str, modules: dict[str, str]) -> None:
    """A data URL has no folder to be relative to, so what a script names beside itself is named anew."""

    def beside(relative: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))

    def imported(found: re.Match[str]) -> str:
        other = re.sub(r"^js/(?=[^/]+$)", "js/shared/", beside(found[2]))  # artwork may leave the folder out
        _add_module(other, modules)
        return f'{found[1]}"{other}"'

    def inlined(found: re.Match[str]) -> str:
        file = _find(beside(found[1]))
        return f'new URL("{_data_url(file.read_bytes(), guess_type(file)[0])}")' if file else found[0]

    if name not in modules and (path := _find(name)):
        modules[name] = ""
        script = _FILE_BESIDE.sub(inlined, _IMPORT.sub(imported, path.read_text(encoding="utf-8")))
        modules[name] = _data_url(script.encode(), "text/javascript;charset=utf-8")


def _find(name: str) -> Path | None:
    match name.split("/"):
        case ["games", game, *rest] if game in GAMES:
            paths = [folder.joinpath(*rest) for folder in [own_artwork(find_game(game))] if folder]
        case _:
            paths = [STATIC / name, SHARED / name]
    return next(filter(Path.is_file, paths), None)


def _data_url(content: bytes, kind: str | None) -> str:
    return f"data:{kind or ''};base64,{b64encode(content).decode()}"
