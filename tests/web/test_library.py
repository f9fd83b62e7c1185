"""The library's routes, without a browser."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from random import Random

import pytest
from board_server import MEEK, PEOPLE, PERSON

from tilefish.engine import GAMES, Board
from tilefish.web.library.changes import CHANGES


def lines_of(saved, roots=(0,)):
    """Each node's moves, by its index."""
    nodes = saved["tree"]["nodes"]

    def moves(index):
        return (*moves(nodes[index]["parent"]), nodes[index]["move"]) if index else ()

    found = list(roots)
    for index in found:
        found += nodes[index]["children"]
    assert len(set(found)) == len(found)
    return {index: moves(index) for index in found}


@pytest.mark.parametrize("game", ["chess", "linkit"])
def test_changes_from_tabs_that_are_far_behind_keep_the_tree_whole(server, game, soak):
    rng = Random(2)
    identity = server.create(game, [PERSON, MEEK], clock={"seconds": 60})
    saved = server.show(identity)["saved"]
    for _ in range(200 * soak):
        before = lines_of(saved, [0, *(removal["node"] for removal in saved["removed"])])
        node = rng.choice([saved["head"], rng.choice(list(before))])
        board = Board(game)
        board.extend(before[node])
        move = rng.choice(board.legal_moves[:2] or ["none"])
        details = {"move": move, "moves": [move], "head": saved["head"], "side": 0, "glyph": 1, "text": "a", "was": ""}
        mistake = {"kind": "blunder", "loss": 1, "line": [move]}
        children = saved["tree"]["nodes"][node]["children"]
        details["found"] = {child: {"share": 0, "mistake": mistake} for child in children[:1]} | {0: {"share": 0}}
        action = rng.choice([*CHANGES, *["play", "reply", "play_on", "undo", "redo"] * 2])
        removed = saved["removed"][-1]["node"] if saved["removed"] else 0
        answer = server.ask("game/change", id=identity, action=action, node=node, removed=removed, **details)
        assert "error" not in answer or (action, node) == ("remove", 0)
        saved = answer.get("saved", saved)
        after = lines_of(saved, [0, *(removal["node"] for removal in saved["removed"])])
        assert before.items() <= after.items()
        assert len(set(after.values())) == len(after) == len(saved["tree"]["nodes"])
        main_line = [0]
        for index in main_line:
            main_line += saved["tree"]["nodes"][index]["children"][:1]
        assert saved["head"] in main_line
    assert len(after) > 10


def test_moves_and_comments_at_once_are_all_kept(server):
    identity, moves = server.create("chess"), Board("chess").legal_moves[:8]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda move: server.change(identity, "play", node=0, move=move), moves))
        list(pool.map(lambda move: server.change(identity, "comment", node=0, text=move, was=""), moves))
    nodes = server.show(identity)["saved"]["tree"]["nodes"]
    assert sorted(node["move"] for node in nodes[1:]) == sorted(nodes[0]["comment"].split()) == sorted(moves)


def test_of_two_tabs_engines_one_is_heard_and_a_repeated_undo_goes_back_once(server):
    identity = server.create("chess", [PERSON, MEEK], moves="e2e4 e7e5 g1f3")
    for move in ("b8c6", "g8f6"):
        saved = server.change(identity, "reply", node=3, move=move)
    assert list(lines_of(saved).values())[-1] == ("e2e4", "e7e5", "g1f3", "b8c6")
    assert [server.change(identity, "undo", node=4, head=4)["head"] for _ in range(2)] == [2, 2]


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_exported_and_loaded_as_it_was(server, game):
    identity, board = server.create(game, [PERSON, MEEK], clock={"seconds": 60, "increment": 0.5}), Board(game)
    for node in range(5):
        action, move = ("play", "reply")[board.position.side], max(board.legal_moves)
        server.change(identity, action, node=node, move=move, spent=1234)
        board.push(move)
    server.change(identity, "play", node=0, move=min(Board(game).legal_moves))
    saved = server.change(identity, "undo", node=5, head=5)
    pgn = server.ask("library/export", id=identity)["pgn"].encode()
    identities = {server.post("pgn/read?game=iro&take=one", pgn)["id"] for _ in range(2)}
    loaded = server.show(identities.pop())["saved"]
    assert not identities
    assert sorted(lines_of(loaded).values()) == sorted(lines_of(saved).values())
    assert lines_of(loaded)[loaded["head"]] == lines_of(saved)[saved["head"]]
    assert [loaded[key] for key in ("names", "clock", "clocks")] == [saved[key] for key in ("names", "clock", "clocks")]


def test_an_export_does_not_make_up_a_date_for_a_loaded_game(server):
    identity = server.post("pgn/read?game=chess&take=one", b'[Event "Open"]\n[ECO "C20"]\n1. e4 *')["id"]
    lines = server.ask("library/export", id=identity)["pgn"].splitlines()
    assert {'[Event "Open"]', '[Date "????.??.??"]', '[ECO "C20"]'} <= set(lines)


def test_the_list_is_in_pages_with_the_unfinished_first(server):
    pgn = "".join(f'[White "p{number}"]\n1. e4 {"*" if number % 10 == 0 else "1-0"}\n' for number in range(35))
    assert server.post("pgn/read?game=chess&take=all", pgn.encode()) == {"taken": 35, "refused": 0}
    names = [game["names"][0] for start in (0, 30) for game in server.ask("library/list", start=start)["games"]]
    assert names[:5] == ["p30", "p20", "p10", "p0", "p34"]
    assert len(set(names)) == 35
    assert server.ask("library/list", search="P3 unfinished")["total"] == 1
    assert server.ask("library/list", search="' OR 1=1 -- _ \ud800")["total"] == 0


@pytest.mark.parametrize("search", ["Zo\u00eb", "ZOE\u0308", "zoe", " strasse\u00a0zoe\n"])
def test_a_search_ignores_case_accents_and_blanks(server, search):
    server.post("pgn/read?game=chess&take=all", '[White "Zoë"]\n1. e4 {Straße} *\n\n1. d4 *'.encode())
    assert [game["names"][0] for game in server.ask("library/list", search=search)["games"]] == ["Zoë"]


@pytest.mark.parametrize(("spoil", "words"), [("version", "has format version 2"), ("bytes", "is damaged")])
def test_a_library_that_is_not_understood_is_left_alone(server, spoil, words):
    identity, path = server.create("chess"), server.data / "library.sqlite"
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
        connection.execute("PRAGMA user_version = 2")
    if spoil == "bytes":
        path.write_bytes(b"no database" * 100)
    before = path.read_bytes()
    assert words in server.show(identity)["error"]
    assert words in server.ask("game/create", id="a", game="chess", players=PEOPLE)["error"]
    assert path.read_bytes() == before


def test_a_game_s_inputs_have_limits(server):
    identity = server.create("chess")
    assert (
        "0 to 10000"
        in server.ask("game/change", id=identity, action="comment", node=0, text="a" * 10_001, was="")["error"]
    )
    assert "24 hours" in server.ask("game/create", id="a", game="iro", players=PEOPLE, clock={"seconds": 1e6})["error"]
    assert "not the address" in server.show("../x")["error"]
    assert "is missing" in server.ask("position", game="gryphon", rules="../../x", fen="startpos")["error"]


@pytest.mark.parametrize("game", GAMES)
def test_the_position_editor_keeps_every_part_of_a_position(server, game):
    rng, board = Random(3), Board(game)
    if game == "gryphon":
        board = Board.from_setups(game, "TLBGKINR:G3L2", "RFOQKONE:E3O3")
    while board.result() == "*" and board.ply < 40:
        token = server.ask("sketch/from-fen", game=game, fen=board.fen())["token"]
        if game != "linkit" or board.fen().endswith(" - -"):
            assert server.ask("sketch/check", game=game, token=token) == {"fen": board.fen(), "warnings": []}
        board.push(rng.choice(board.legal_moves))
    palette = server.ask("sketch/palette", game=game, token=token)["palette"]
    assert json.loads(token)["settings"].keys() <= {setting["key"] for setting in palette["settings"]}
