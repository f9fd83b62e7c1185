"""What there is to do at the table besides moving."""

import subprocess

import pytest
from board_server import TILEFISH, Server, eventually, scripted_engine
from playwright.sync_api import expect

from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}
MARKUP = '<img src=x onerror="alert(1)">'


def test_a_newcomer_gets_a_game_with_one_click_and_a_reload_keeps_it(visit, server):
    tab = visit(server, reduced_motion="no-preference")
    tab.page.goto(tab.url)
    tab.page.locator(".game-card", has_text="Sitrang").click()
    tab.settle()
    tab.click("b2")
    expect(tab.page.locator(".inspector")).to_contain_text("Moves up to 3 straight")
    assert tab.marked("legal") == {move[2:] for move in Board("sitrang").legal_moves if move.startswith("b2")}
    tab.target("a3").drag_to(tab.target("a2"))
    tab.await_plies(2)
    assert len(tab.marked("last")) == 2
    fen = tab.fen()
    tab.page.reload()
    assert tab.fen() == fen
    tab.press("Undo")
    assert tab.fen() == Board("sitrang").fen()
    tab.press("Rules")
    expect(tab.page.locator("dialog table").first).to_contain_text("mountain")


def test_hint_analysis_flip_and_resign(tab):
    tab.two_people("chess", "r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1")
    tab.press("Hint")
    expect(tab.status).to_contain_text("Try Ra1#")
    assert tab.marked("advised") == {"a8", "a1"}
    tab.page.get_by_role("switch").check()
    expect(tab.page.locator(".lines button").first).to_have_text("#\N{MINUS SIGN}1Ra1#")
    expect(tab.page.get_by_role("meter")).to_have_attribute("aria-valuenow", "0")
    assert tab.target("a8").bounding_box()["y"] < tab.target("a1").bounding_box()["y"]
    tab.press("Flip")
    assert tab.target("a8").bounding_box()["y"] > tab.target("a1").bounding_box()["y"]
    tab.press("Resign")
    expect(tab.status).to_contain_text("White winsBlack resigned.")


def test_two_engines_play_until_paused_and_end_with_the_tab(tab, server):
    tab.open("linkit")
    tab.new_game("Watch engines", engine="Tilefish")
    expect(tab.moves.nth(2)).to_be_visible()
    tab.press("Pause")
    expect(tab.status).to_contain_text("Paused")
    eventually(lambda: len(server.engines()) == 2)
    tab.page.close()
    eventually(lambda: not server.engines())


def test_an_engine_that_never_answers_ends_with_the_tab(tab, server):
    tab.open("iro")
    tab.new_game("Play Black", engine="silent")
    expect(tab.status).to_contain_text("silent is thinking")
    eventually(server.engines)
    tab.page.close()
    eventually(lambda: not server.engines())


@pytest.mark.parametrize(("engine", "words"), [("illegal", "not a legal move"), ("crashing", "exited with status 3")])
def test_an_engines_fault_is_told(tab, engine, words):
    tab.open("iro")
    tab.new_game("Play Black", engine=engine)
    expect(tab.status).to_contain_text(words)


def test_a_move_made_while_the_server_is_away_is_kept(tab):
    tab.two_people("chess")
    tab.page.route("**/api/position", lambda route: route.fulfill(body="<html>"), times=1)
    tab.click("e2", "e4")
    expect(tab.status).to_contain_text("The server does not answer")
    tab.press("Try again")
    expect(tab.moves).to_have_text(["e4"])


def test_a_bad_fen_or_move_is_explained_and_the_game_stays(tab):
    tab.two_people("iro")
    tab.paste("nonsense")
    expect(tab.page.locator("dialog .problem")).to_contain_text("a FEN has the 5 fields")
    tab.press("Close")
    tab.page.get_by_label("Type a move").fill("a1a8")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("#toast")).to_contain_text("illegal move 'a1a8'")
    assert tab.fen() == Board("iro").fen()


def test_the_keyboard_alone_plays_and_steps_back(tab):
    tab.two_people("linkit")
    keyboard = tab.page.keyboard
    tab.page.get_by_role("link", name="Chess", exact=True).focus()
    for key in ("Tab", "Enter", "Tab", "Enter"):
        keyboard.press(key)
    tab.await_plies(1)
    for key in ("ArrowUp", "Enter", "Escape", "ArrowDown", "ArrowLeft", "Space", "Enter"):
        keyboard.press(key)
    tab.await_plies(2)
    tab.page.get_by_label("Type a move").fill("s@50,51")
    keyboard.press("Enter")
    expect(tab.moves).to_have_text(["E@50,50", "N@49,50", "S@50,51"])
    tab.page.get_by_role("button", name="Flip").focus()
    keyboard.press("ArrowLeft")
    expect(tab.status).to_contain_text("Ply 2 of 3")


def test_constructs_are_shown_as_they_fire(visit, server):
    tab = visit(server, reduced_motion="no-preference")
    tab.two_people("linkit", "Enn 50,50 w - -")
    tab.click("53,50", "=W")
    expect(tab.status).to_contain_text("TakeIt! TurnIt!")
    expect(tab.page.locator(".construct")).to_have_count(2)
    assert tab.marked("ready") == {"50,50", "51,50", "52,50", "53,50"}


def test_a_pass_is_a_button(tab):
    tab.two_people("sitrang", "8/8/8/8/8/8/8/w7 7k/8/8/8/8/8/8/K7 w a1 0 1")
    expect(tab.target("a1")).to_contain_text("STUCK")
    tab.press("Pass")
    expect(tab.moves).to_have_text(["pass"])


def test_every_game_fits_a_phone_and_is_played_by_touch(visit, server):
    tab = visit(server, **PHONE)
    for game in GAMES:
        tab.open(game)
        expect(tab.page.locator(f".board.game-{game}")).to_be_in_viewport(ratio=1)
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
    tab.target("e2").tap()
    tab.target("e4").tap()
    expect(tab.moves.first).to_have_text("e4")


def test_a_saved_game_loads_again_and_its_names_stay_text(tab, tmp_path):
    tab.two_people("iro")
    board = Board("iro")
    for move in ("D@a1", "D@a8"):
        tab.play(board, move)
    with tab.page.expect_download() as download:
        tab.press("Save")
    text = download.value.path().read_text().replace('"White"', '"' + MARKUP.replace('"', '\\"') + '"')
    (tmp_path / "game.pgn").write_text(text, encoding="utf-16", newline="\r\n")
    tab.open("chess")
    tab.press("Load")
    tab.page.get_by_label("PGN file").set_input_files(tmp_path / "game.pgn")
    expect(tab.page.locator(".who b").last).to_have_text(MARKUP)
    assert tab.fen() == board.fen()


def test_a_runs_games_are_replayed(visit, tmp_path):
    engines = [*scripted_engine(MARKUP, "meek"), *scripted_engine("other", "meek")]
    match = ["match", "linkit", *engines, "--games", "2", "--depth", "1", "--out", str(tmp_path / "run")]
    subprocess.run([*TILEFISH, *match], check=True, capture_output=True)
    with Server(tmp_path / "data", "--run", str(tmp_path / "run")) as server:
        tab = visit(server)
        tab.open("iro")
        tab.press("Load")
        tab.press(str(tmp_path / "run"))
        expect(tab.page.locator(".entry")).to_have_count(2)
        tab.page.locator(".entry", has_text=MARKUP).first.click()
        expect(tab.status).to_contain_text("Ply 0 of")
        tab.press("To the end")
        expect(tab.status).to_contain_text("tiles against")


def test_a_win_earns_a_piece_for_a_set_that_can_be_saved(tab, server):
    tab.open("gryphon")
    tab.new_game("Play White", "Collection", engine="meek")
    expect(tab.page.get_by_role("button", name="Gryphon at level 1")).to_be_disabled()
    tab.press("Done")
    for number, move in enumerate(["e2e3", "e1e2", "e2f3", "f3e4"]):
        tab.await_plies(2 * number)
        tab.click(move[:2], move[2:])
    expect(tab.status).to_contain_text("You win!")
    tab.page.reload()
    tab.press("Choose your prize")
    tab.press("Unlock: Owl")
    expect(tab.page.locator(".prize.held")).to_contain_text("Owl")
    expect(tab.page.locator(".prize button")).to_have_count(0)
    tab.press("Play a collection game")
    tab.press("Start")
    tab.press("Owl at level 1")
    tab.press("Saved")
    tab.page.get_by_label("Name").fill(MARKUP)
    tab.press("Save")
    expect(tab.page.locator(".saved b")).to_have_text(MARKUP)
    assert server.ask("setup/list", game="gryphon") == {"setups": [[MARKUP, "RNOQKONR"]]}


def test_a_suggested_setup_is_played_against_the_engines_own(tab):
    tab.open("sitrang")
    tab.new_game("Play White", "Own setups", engine="Tilefish")
    tab.press("Clear")
    expect(tab.page.locator(".cell .piece")).to_have_count(0)
    tab.press("Suggest")
    expect(tab.page.locator(".cell .piece")).to_have_count(16)
    tab.press("Done")
    assert tab.fen() != Board("sitrang").fen()


def test_a_users_faction_is_drawn_and_played(visit, tmp_path):
    with open(find_game("gryphon").data_file("roster.toml")) as file:
        (tmp_path / "roster.toml").write_text(file.read().replace('"Lancer"', '"Marmot"').replace('"WD"', '"WA"'))
    with Server(tmp_path / "data", "--roster", str(tmp_path / "roster.toml")) as server:
        tab = visit(server)
        tab.open("gryphon")
        expect(tab.target("b1")).to_have_accessible_name("b1, light square, White Marmot")
        expect(tab.target("b1").locator(".initial")).to_have_text("L")
        tab.click("b1", "d3")
        tab.await_plies(2)


def test_a_game_that_cannot_be_replayed_does_not_hide_the_others(tab, tmp_path):
    (tmp_path / "games.pgn").write_text('[Variant "Atomic"]\n1. e4 *\n\n1. d4 *\n')
    tab.open("chess")
    tab.press("Load")
    tab.page.get_by_label("PGN file").set_input_files(tmp_path / "games.pgn")
    expect(tab.page.locator(".entry:disabled")).to_contain_text("line 1: unknown game 'atomic'")
    tab.page.locator(".entry:enabled").click()
    expect(tab.moves).to_have_text(["d4"])
