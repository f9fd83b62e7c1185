"""No click, tab, restart or disk costs a game."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from board_server import MEEK, PERSON, TILEFISH, Server, eventually
from playwright.sync_api import expect

from tilefish.engine import Board
from tilefish.engine.games import find_game

OPENING = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6"
IN_SAN = ["e4", "e5", "Nf3", "Nc6", "Bb5", "a6"]


def test_undo_a_move_made_in_the_past_and_a_new_game_keep_every_later_move(tab):
    tab.start("chess", moves=OPENING)
    first = tab.id
    tab.look_at("e5")
    tab.press("Undo")
    expect(tab.main_line).to_have_text(["e4"])
    expect(tab.moves).to_have_text(IN_SAN)
    tab.press("Redo")
    expect(tab.main_line).to_have_text(IN_SAN)
    tab.look_at("e4")
    tab.move("c7", "c5")
    expect(tab.page.locator(".variation")).to_have_text("1…c5")
    tab.new_game("Two people", "This position")
    expect(tab.moves).to_have_text(["e4", "c5"])
    with tab.leaving():
        tab.load(b'[Variant "LinkIt"]\n1. N@50,50 *')
    expect(tab.moves).to_have_text(["N@50,50"])
    tab.open(f"chess/{first}")
    expect(tab.main_line).to_have_text(IN_SAN)
    expect(tab.moves).to_have_count(7)


def test_a_swap_made_while_looking_back_is_only_a_variation(tab):
    tab.start("iro", moves="b2d4 f8d6")
    tab.look_at("b2d4")
    tab.move("a8", "b-D")
    expect(tab.page.locator(".variation")).to_contain_text("D@a8")
    expect(tab.main_line).to_have_text(["b2d4", "f8d6"])


def test_tabs_of_two_servers_stay_in_step_and_one_that_is_behind_overwrites_nothing(tab, visit, server):
    tab.start("chess")
    with Server(server.data) as second:
        other = visit(second)
        other.open(f"chess/{tab.id}")
        other.move("e2", "e4")
        expect(tab.moves).to_have_text(["e4"])
        tab.page.route("**/game/watch", lambda route: None)  # it hears no more news
        tab.reload()
        other.move("e7", "e5")
        other.move("g1", "f3")
        tab.move("c7", "c5")
        expect(other.moves).to_have_text(["e4", "e5", "1…c5", "Nf3"])
        other.page.close()
    tab.reload()
    expect(tab.main_line).to_have_text(["e4", "e5", "Nf3"])


def test_while_the_server_is_away_every_screen_says_so_and_a_move_waits(visit, tmp_path):
    with Server(tmp_path) as server:
        tab = visit(server)
        editor, stranded = visit(server, beside=tab), visit(server, beside=tab)
        tab.start("chess", moves=OPENING)
        editor.start("gryphon", [PERSON, {"engine": "Tilefish", "level": 0}], draft="own")
        eventually(lambda: all(editor.saved["draft"]["tokens"]))
        expect(editor.verdict).to_have_text("This setup is legal.")
        stranded.open("sitrang")
        stranded.choose("Play White", "Own setups")
        server.kill()
        stranded.press("Start")
        expect(stranded.dialog).to_contain_text("The server does not answer")
        stranded.page.evaluate("location.hash = 'iro'")
        stranded.press("Try again")
        expect(stranded.page.locator(".curtain")).to_contain_text("The server does not answer")
        editor.press("Saurians")
        expect(editor.verdict).to_contain_text("Not saved yet. The server does not answer")
        expect(editor.button("Try again")).to_be_visible()
        tab.press("Undo", "Undo", "Undo")
        tab.move("b5", "a4")
        expect(tab.status).to_contain_text("Not saved yet")
        address = f"chess/{tab.id}"
        tab.page.close()

        server.start()
        stranded.follow("Try again")
        expect(stranded.page.locator(".board.game-iro")).to_be_visible()
        stranded.open(address)
        expect(stranded.main_line).to_have_text([*IN_SAN, "Ba4"])
        editor.follow("Done")
        assert "/AHSWKSHA w" in editor.fen()


def test_a_request_that_is_lost_at_the_last_done_can_be_tried_again(tab):
    def lose_the_start(route):
        route.abort() if route.request.post_data_json["action"] == "begin" else route.continue_()

    tab.start("sitrang", [PERSON, MEEK], draft="own")
    tab.page.route("**/game/change", lose_the_start)
    tab.press("Done")
    expect(tab.page.locator(".curtain")).to_contain_text("The server does not answer")
    tab.page.unroute("**/game/change")
    tab.press("Try again")
    assert tab.fen() == Board("sitrang").fen()


def test_a_game_keeps_its_roster_when_the_flag_and_the_file_are_gone(visit, tmp_path):
    roster = Path(find_game("gryphon").data_file("roster.toml")).read_text()
    (tmp_path / "roster.toml").write_text(roster.replace('"Lancer"', '"Marmot"').replace('"WD"', '"WA"'))
    with Server(tmp_path / "data") as server:
        tab = visit(server)
        server.create("gryphon", provisional=True)  # a table that was only looked at, under the usual roster
        server.kill()
        server.start("--roster", str(tmp_path / "roster.toml"))
        tab.open("gryphon")
        expect(tab.target("b1")).to_have_accessible_name("b1, light square, White Marmot")
        expect(tab.target("b1").locator(".initial")).to_have_text("L")
        tab.move("b1", "d3")
        tab.await_plies(2)
        server.kill()
        (tmp_path / "roster.toml").unlink()
        server.start()
        tab.reload()
        expect(tab.target("g1")).to_have_accessible_name("g1, dark square, White Marmot")
        tab.move("g1", "e3")
        tab.await_plies(4)
        [loaded] = server.post("pgn/read?game=iro", tab.export().encode())["games"]
        assert loaded["moves"][::2] == ["b1d3", "g1e3"]


@pytest.fixture
def small_disk(system_program, tmp_path):
    """A server whose data folder is a real disk of 1 MB, which only it can see, and a way to run commands there."""
    apart = [system_program("unshare"), "--map-root-user", "--mount"]
    mount = f"mount -t tmpfs -o size=1m small '{tmp_path}'"
    if subprocess.run([*apart, "sh", "-c", mount], capture_output=True).returncode:
        pytest.skip("this system lets no user mount a disk of their own")
    with Server(tmp_path, program=[*apart, "sh", "-c", f'{mount} && exec "$@"', "sh", *TILEFISH]) as server:
        inside = ["nsenter", f"--target={server.process.pid}", "--user", "--mount", "--preserve-credentials"]
        yield server, lambda command: subprocess.run([*inside, "sh", "-c", command, tmp_path], capture_output=True)


@pytest.mark.skipif(sys.platform != "linux", reason="the disk is made with Linux's namespaces")
def test_a_full_or_read_only_disk_is_named_and_loses_nothing(visit, small_disk):
    server, run = small_disk
    tab = visit(server)
    tab.start("chess", moves="e2e4")
    server.ask("setup/save", game="gryphon", name="kept", token="RNBQKBNR")
    troubles = [
        ('cat /dev/zero > "$0/filler"', 'rm "$0/filler"', "the disk is full", "No space left", ("e7", "e5")),
        ('mount -o remount,bind,ro "$0"', 'mount -o remount,bind,rw "$0"', "read-only", "Read-only", ("g1", "f3")),
    ]
    for plies, (spoil, repair, words, system_words, clicks) in enumerate(troubles, 1):
        run(spoil)
        tab.move(*clicks)
        expect(tab.status).to_contain_text(words)
        assert system_words in server.ask("setup/save", game="gryphon", name="new", token="TLIGKILT")["error"]
        tab.reload()
        expect(tab.status).to_contain_text("Not saved yet")
        expect(tab.moves).to_have_text(IN_SAN[:plies])
        assert server.ask("setup/list", game="gryphon")["setups"] == [["kept", "RNBQKBNR"]]
        assert run(repair).returncode == 0
        expect(tab.moves).to_have_text(IN_SAN[: plies + 1])


def test_the_home_page_finds_exports_deletes_and_restores(tab, server):
    finished = b'[White "<b>Zo\xc3\xab</b>"]\n[Black "100% O\'Neil"]\n\n1. e4 {A gambit} e5 1-0\n\n'
    server.create("iro", moves="b2d4")
    tab.open("sitrang")  # only looked at, and so not listed
    tab.page.get_by_role("link", name="All games", exact=True).click()
    rows = tab.page.locator(".game-list a")
    expect(rows).to_have_count(1)
    tab.load(gzip.compress(finished + b"1. d4 0-1\n\n1. Ke3 *"))
    tab.press("Add all to the library")
    expect(tab.dialog).to_contain_text("2 games in your library. 1 could not be read.")
    tab.press("Close")
    expect(rows).to_contain_text(["Iro", "0-1", "<b>Zoë</b> – 100% O'Neil"])  # noqa: RUF001
    tab.page.get_by_role("searchbox").fill("ZOE gambit %")
    expect(rows).to_have_count(1)
    assert "1. e4 {A gambit} 1... e5 1-0" in tab.export()
    tab.page.get_by_role("searchbox").fill("")
    expect(rows).to_have_count(3)
    tab.page.get_by_role("button", name="Delete").first.dblclick(delay=150)
    expect(rows).to_have_count(2)
    tab.press("Undo")
    expect(rows).to_have_count(3)
    tab.page.get_by_role("button", name="Delete").first.click()
    tab.page.get_by_role("switch", name="Deleted").check()
    expect(rows).to_have_count(1)
    with tab.leaving():
        rows.click()
    tab.press("Restore")
    expect(tab.status).to_contain_text("Black to move")


def test_what_the_last_release_kept_is_taken_over_once_and_what_cannot_be_is_left(visit, server):
    won = ["e2e3", "a7a6", "e1e2", "a6a5", "e2f3", "a5a4", "f3e4"]
    sets, players = ["RNBQKBNR"] * 2, [PERSON, MEEK]
    resigned = {"result": "0-1", "ending": "White resigned"}
    stored = {
        "gryphon": {"fen": Board.from_setups("gryphon", *sets).fen(), "moves": won, "setups": sets},
        "chess": {"fen": Board("chess").fen(), "moves": ["e2e4"], "verdict": resigned},
        "iro": {"fen": "damaged", "moves": []},
    }
    items = [
        {"name": f"tilefish.1.match.{game}", "value": json.dumps({"id": game, "players": players, **match})}
        for game, match in stored.items()
    ]
    tab = visit(server, storage_state={"origins": [{"origin": server.url.rstrip("/"), "localStorage": items}]})
    tab.open("chess")
    expect(tab.toast).to_contain_text("A game of Iro from this browser is not in the library yet")
    expect(tab.status).to_contain_text("Black winsWhite resigned.")
    tab.reload()
    assert server.ask("library/list")["total"] == 2
    assert server.ask("collection", game="gryphon")["wins"] == [3]
    assert "damaged" in tab.page.evaluate("localStorage['tilefish.1.match.iro']")
