"""`serve`: its flags, its routes, and a data folder that the release wrote."""

import gzip
import json
import os
import shutil
import socket
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest
from released_support import (
    CHESS,
    CORSAIRS,
    GAMES,
    MATE_IN_ONE,
    ROSTER,
    STORED,
    assert_includes,
    is_score,
    journal,
    serving,
    stored_json,
)

from tilefish.engine import Board

STARTS = stored_json("answers/games.json")
KEPT = stored_json("answers/data.json")
SCHOLAR_S_MATE = ["e2e4", "e7e5", "d1h5", "b8c6", "f1c4", "g8f6", "h5f7"]
WIN = {"game": "gryphon", "setups": ["RNBQKBNR"] * 2, "moves": SCHOLAR_S_MATE, "side": 0}
RUNS = ("match", "own-engine")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = shutil.copytree(STORED / "project", tmp_path_factory.mktemp("site") / "project")
    shutil.copytree(STORED / "data", folder / "data")
    runs = [f"--run={folder / name}" for name in RUNS]
    with serving(
        "--port=0", "--no-browser", f"--data-dir={folder / 'data'}", "--engine=name=guest depth=1", *runs
    ) as site:
        yield site


def held(collection):
    return {prize["item"]: prize["held"] for prize in collection["prizes"]}


def test_the_page_and_the_catalogue(site):
    assert b"Tilefish" in site.fetch("")
    found = site.ask("catalogue")
    assert_includes(found, {"engines": ["Tilefish", "guest"], "level": 3, "topLevel": 20})
    assert [Path(run).name for run in found["runs"]] == list(RUNS)
    games = {game["name"]: game for game in found["games"]}
    for name in GAMES:
        assert games[name].keys() >= {"title", "summary", "primer", "fen", "setups", "collects", "files", "picture"}
        assert games[name]["collects"] == (name == "gryphon")
    assert Board.from_setups("iro", *games["iro"]["setups"]).fen() == games["iro"]["fen"] == STARTS["iro"]["startpos"]
    assert "Trebuchet" in site.ask("rules", game="sitrang")["page"]


def test_another_site_is_refused(site):
    with pytest.raises(HTTPError) as refusal:
        site.fetch("api/catalogue", b"{}", Origin="http://other.invalid")
    with refusal.value:
        assert refusal.value.code == 403


@pytest.mark.parametrize("game", GAMES)
def test_position(site, game):
    played = stored_json("answers/boards.json")[game]
    found = site.ask("position", game=game, fen=played["root_fen"], moves=played["moves"])
    assert_includes(found, {"fen": played["fen"], "turn": "wb".index(played["turn"]), "outcome": None})
    assert len(found["record"]) == len(played["moves"])
    view = found["view"]
    parts = "columns rows cells grounds pieces moves threats choices effects facts prompt inks flips"
    assert view.keys() >= set(parts.split())
    assert sorted({move["text"] for move in view["moves"]}) == played["legal_moves"]
    assert view["moves"][0].keys() >= {"clicks", "kind", "route"}
    assert view["cells"][0].keys() >= {"name", "x", "y", "ground"}
    assert view["pieces"][0].keys() >= {"place", "side", "letter", "name"}


def test_an_earlier_ply_a_typed_move_and_a_refusal(site):
    found = site.ask("position", game="chess", fen=MATE_IN_ONE, moves=["a1a8"], ply=0)
    assert_includes(found, {"fen": MATE_IN_ONE, "record": [{"side": 0, "text": "Ra8#"}], "outcome": {"result": "1-0"}})
    assert found["outcome"]["ending"]
    assert "number" in found["record"][0]
    assert site.ask("move", game="chess", fen=CHESS, moves=["e2e4"], text="Nf6")["move"] == "g8f6"
    assert site.ask("move", game="chess", fen=CHESS, text="Nf6")["error"]


@pytest.mark.parametrize("game", KEPT["setups"])
def test_setups_and_the_saved_ones(site, game):
    setups, kept = STARTS[game]["setups"], KEPT["setups"][game]
    kit = site.ask("setup/kit", game=game)
    assert (bool(kit["kit"]), kit["owned"], len(kit["first"])) == (True, None, 2)
    assert site.ask("setup/check", game=game, token=setups[0])["setup"] == setups[0]
    assert site.ask("setup/check", game=game, token="nonsense")["error"]
    assert site.ask("setup/join", game=game, setups=setups)["fen"] == STARTS[game]["setups_fen"]
    assert site.ask("setup/list", game=game)["setups"] == kept
    assert site.ask("setup/save", game=game, name="A new one", token=setups[1])["setups"] == [
        ["A new one", setups[1]],
        *kept,
    ]
    assert site.ask("setup/forget", game=game, name="A new one")["setups"] == kept


def test_the_collection_is_kept_and_goes_on(site):
    found = site.ask("collection", game="gryphon")
    assert (found["wins"], held(found)) == (KEPT["wins"], KEPT["held"])
    assert found["prizes"][0].keys() >= {"group", "piece", "offer", "needs", "affordable"}
    assert site.ask("setup/kit", game="gryphon", collecting=True)["owned"] == {"Lancer": 2, "Owl": 1}
    assert site.ask("setup/check", game="gryphon", token="RLBQKBLR:L2", collecting=True)["setup"] == "RLBQKBLR:L2"
    assert site.ask("setup/check", game="gryphon", token="RLBQKBLR:L3", collecting=True)["error"]
    suggested = site.ask("collection/suggest", game="gryphon")["setup"]
    assert site.ask("setup/check", game="gryphon", token=suggested, collecting=True)["setup"] == suggested
    assert site.ask("collection/win", id="game-0", level=3, **WIN)["wins"] == KEPT["wins"]
    assert site.ask("collection/win", id="another", level=1, **WIN)["wins"] == [*KEPT["wins"], 1]
    found = site.ask("collection/claim", game="gryphon", item="Fox")
    assert (found["wins"], held(found)) == (KEPT["wins"], KEPT["held"] | {"Fox": 1})


def test_pgn_is_written_and_read(site):
    game = {"game": "chess", "fen": CHESS, "moves": SCHOLAR_S_MATE, "names": ["Ann", "Zoë"], "result": "1-0"}
    game["tags"] = {"Event": "A test"}
    pgn = site.ask("pgn/write", **game)["pgn"]
    assert "4. Qxf7#" in pgn
    found = json.loads(site.fetch("api/pgn/read?game=iro&start=1", gzip.compress("\n".join([pgn] * 3).encode())))
    assert_includes(found, {"games": [game] * 2, "more": False})
    assert found["page"] > 2


@pytest.mark.parametrize("name", RUNS)
def test_a_stored_run_s_games_and_its_pgn(site, name):
    folder = STORED / "project" / name
    games = [
        {"names": [game["white"], game["black"]], **{key: game[key] for key in ("fen", "moves", "result")}}
        for game in journal(folder)
    ]
    assert_includes(site.ask("run", run=RUNS.index(name), start=0), {"games": games, "more": False})
    assert_includes(
        json.loads(site.fetch("api/pgn/read?game=iro", (folder / "games.pgn").read_bytes()))["games"], games
    )


def test_the_engines_socket(site, python_package):
    python_package("websockets")
    from websockets.sync.client import connect

    def ask(number, seat, **job):
        link.send(json.dumps({"seat": seat, "id": number, **job}))
        while (message := json.loads(link.recv())).get("id") != number:
            continue
        assert message["seat"] == seat
        return message

    mate = {"game": "chess", "fen": MATE_IN_ONE, "moves": []}
    plug = socket.create_connection(("127.0.0.1", urlsplit(site.url).port))  # past any proxy
    with plug, connect(site.url.replace("http", "ws") + "api/engines", sock=plug) as link:
        found = ask(1, "white", job="move", engine="guest", level=20, **mate)
        assert_includes(found["answer"], {"move": "a1a8", "text": "Ra8#"})
        assert ask(2, "coach", job="hint", **mate)["answer"]["move"] == "a1a8"
        line = ask(3, "coach", job="analyse", **mate)["lines"][0]
        assert is_score(line["score"])
        assert line.keys() >= {"depth", "move", "text", "rest"}
        link.send(json.dumps({"seat": "coach", "id": 4, "job": "stop"}))
        setup = ask(5, "black", job="setup", game="iro", side=1)["answer"]["setup"]
        assert Board.from_setups("iro", setup, setup).legal_moves
        assert ask(6, "white", job="move", engine="nobody", **mate)["error"]


@pytest.mark.skipif(sys.platform != "linux", reason="the usual folder is another one")
def test_a_port_a_roster_the_usual_data_folder_and_the_user_s_browser(tmp_path):
    shutil.copytree(STORED / "data", tmp_path / "share/tilefish")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    os.mkfifo("opened")
    variables = {"XDG_DATA_HOME": str(tmp_path / "share"), "BROWSER": "sh -c 'echo %s > opened'"}
    with serving("--port", port, "--roster", ROSTER, **variables) as site:
        assert urlsplit(Path("opened").read_text().strip()).port == urlsplit(site.url).port == port
        assert site.ask("setup/list", game="iro")["setups"] == KEPT["setups"]["iro"]
        assert site.ask("setup/join", game="gryphon", setups=["RCBMKBCR"] * 2)["fen"] == CORSAIRS
