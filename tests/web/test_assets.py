"""Where a game's artwork is found, and what the server shows of it."""

from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError

import pytest

from tilefish.engine.games import find_game
from tilefish.web import assets

ARTWORK = {
    "iro": ("web", ["art.js", "editor.js", "style.css"]),
    "linkit": ("web", ["art.js", "style.css"]),
    "sitrang": ("web", ["art.js", "editor.js", "pieces.svg", "style.css"]),
    "gryphon": ("web/gryphon", ["art.js", "editor.js", "pieces.svg", "style.css"]),
    "chess": ("web/chess", ["art.js", "style.css"]),
}


def test_each_game_s_files_are_listed_and_come_from_its_folder(server):
    listed = {game["name"]: game["files"] for game in server.ask("catalogue")["games"]}
    for game, (folder, names) in ARTWORK.items():
        assert listed[game] == names
        for name in names:
            assert (
                server.get(f"static/games/{game}/{name}") == Path(find_game(game).data_file(folder), name).read_bytes()
            )


@pytest.mark.parametrize(
    "path", ["iro/game.py", "iro/../game.py", "iro/%2e%2e/game.py", "chess/../../roster.toml", "iro/", "nothing/art.js"]
)
def test_nothing_else_of_a_game_s_folder_is_served(server, path):
    with pytest.raises(HTTPError, match="404") as refusal:
        server.get(f"static/games/{path}")
    refusal.value.close()


def test_a_script_can_be_imported_without_its_folder(tab):
    tab.open("iro")
    exports = "async (path) => Object.keys(await import(path))"
    assert "svg" in tab.page.evaluate(exports, "/static/js/dom.js")
    assert "Workbench" in tab.page.evaluate(exports, "/static/js/editing.js")


def test_no_two_scripts_want_one_short_address():
    names = [script.name for script in assets.scripts()]
    assert len(set(names)) == len(names) > 0


def test_a_game_with_no_web_folder_may_keep_its_artwork_with_the_page(tmp_path, monkeypatch):
    monkeypatch.setattr(assets, "STATIC", tmp_path / "static")
    game = SimpleNamespace(name="new", data_file=lambda name: tmp_path / name)
    assert assets.artwork_files(game) == []
    (tmp_path / "static/games/new").mkdir(parents=True)
    (tmp_path / "static/games/new/art.js").touch()
    assert assets.artwork_files(game) == ["art.js"]
