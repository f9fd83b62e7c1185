"""What there is to do at the table besides moving."""

import re

from board_server import MEEK, PERSON, eventually
from playwright.sync_api import expect

from tilefish.engine import Board


def test_a_newcomer_gets_a_game_with_one_click_and_a_reload_keeps_it(visit, server):
    tab = visit(server, reduced_motion="no-preference")
    tab.page.goto(tab.url)
    tab.page.locator(".game-card", has_text="Sitrang").click()
    tab.settle()
    tab.click("b2")
    expect(tab.page.locator(".inspector")).to_contain_text("Moves up to 3 straight")
    expect(tab.page.locator(".inspector .key")).to_have_text("moves or captures")
    assert tab.marked("legal") == {move[2:] for move in Board("sitrang").legal_moves if move.startswith("b2")}
    tab.target("a3").drag_to(tab.target("a2"))
    tab.await_plies(2)
    assert len(tab.marked("last")) == 2
    fen = tab.fen()
    tab.page.reload()
    assert tab.fen() == fen
    tab.press("Undo")
    assert tab.fen() == Board("sitrang").fen()


def test_hint_flip_and_a_resignation_that_is_undone(tab):
    tab.start("chess", fen="r5k1/8/8/8/8/8/5PPP/6K1 b - - 0 1")
    tab.press("Hint")
    expect(tab.status).to_contain_text("Try Ra1#")
    assert tab.target("a8").bounding_box()["y"] < tab.target("a1").bounding_box()["y"]
    tab.press("Flip")
    assert tab.target("a8").bounding_box()["y"] > tab.target("a1").bounding_box()["y"]
    assert tab.marked("advised") == {"a8", "a1"}
    for name, words in [("Resign", "White winsBlack resigned."), ("Undo", "Black to move"), ("Redo", "Black resigned")]:
        tab.press(name)
        expect(tab.status).to_contain_text(words)


def test_two_engines_play_until_paused_and_end_with_the_tab(tab, server):
    tab.start("linkit", [MEEK, {"engine": "shallow"}])
    expect(tab.page.locator(".who small")).to_have_text(["Black · depth=1", "White · level 3"])
    expect(tab.moves.nth(2)).to_be_visible()
    tab.press("Pause")
    expect(tab.status).to_contain_text("Paused")
    expect(tab.status.locator("button")).to_have_text(["Resume"])
    eventually(lambda: len(server.engines()) == 2)
    tab.page.close()
    eventually(lambda: not server.engines())


def test_an_engine_s_fault_is_told_and_one_that_never_answers_ends_with_the_tab(tab, server):
    for engine, words in [
        ("illegal", "The engine illegal played 'a1a1', which is not a legal move"),
        ("crashing", "exited with status 3"),
        ("silent", "silent is thinking"),
    ]:
        tab.start("iro", [{"engine": engine, "level": 3}, PERSON])
        expect(tab.status).to_contain_text(words)
    eventually(server.engines)
    tab.page.close()
    eventually(lambda: not server.engines())


def test_the_opponent_stays_when_sides_change_and_one_with_its_own_limits_has_no_level(tab):
    tab.start("chess")
    tab.choose("Play White")
    tab.page.get_by_role("slider").fill("0")
    tab.page.get_by_role("radio", name="Play Black").check()
    expect(tab.page.get_by_role("slider")).to_have_value("0")
    tab.page.get_by_role("combobox").select_option("shallow")
    expect(tab.dialog).to_contain_text("It has its own limits: depth=1")
    expect(tab.page.get_by_role("slider")).to_have_count(0)


def test_clocks_gain_their_increment_outlast_a_reload_and_end_the_game(tab):
    clocks = tab.page.get_by_role("timer")  # Black's is at the top
    tab.page.clock.install()
    tab.start("chess")
    tab.choose("Two people")
    tab.page.get_by_role("switch", name="Clocks").check()
    tab.page.get_by_label("minutes").fill("600")
    tab.page.get_by_label("seconds a move").fill("7")
    tab.follow("Start")
    tab.move("e2", "e4")
    expect(clocks.last).to_have_text("10:00:07")
    tab.page.clock.fast_forward("03:30:00")
    eventually(lambda: tab.saved["spent"] >= 3.5 * 3600_000)
    tab.reload()
    expect(clocks.first).to_have_text(re.compile(r"^6:2\d:"))
    tab.press("Pause")
    expect(tab.status).to_contain_text("Paused")
    stopped = clocks.first.text_content()
    tab.page.clock.fast_forward("09:00:00")
    expect(clocks.first).to_have_text(stopped)
    tab.press("Resume")
    expect(tab.button("Pause")).to_be_visible()
    tab.page.clock.fast_forward("07:00:00")
    expect(tab.status).to_contain_text("White winsBlack ran out of time.")
    assert '[TimeControl "36000+7"]' in (pgn := tab.export())
    assert "1. e4 {[%clk 10:00:07]} 1-0" in pgn


def test_an_engine_loses_on_time_too(tab):
    tab.start("chess", [PERSON, {"engine": "silent", "level": 3}], clock={"seconds": 1})
    tab.move("e2", "e4")
    expect(tab.status).to_contain_text("You win!Black ran out of time.")


def test_a_bad_fen_or_move_is_explained_and_the_game_stays(tab):
    tab.start("iro")
    tab.paste("nonsense")
    expect(tab.page.locator("dialog .problem")).to_contain_text("A FEN has the 5 fields")
    tab.press("Close")
    tab.page.get_by_label("Type a move").fill("a1a8")
    tab.page.keyboard.press("Enter")
    expect(tab.toast).to_have_text("Illegal move 'a1a8': click a piece to see where it can go.")
    assert tab.fen() == Board("iro").fen()


def test_a_double_click_does_not_choose_a_promotion_and_a_checking_piece_shows_its_moves(tab):
    tab.start("chess", fen="8/7P/8/8/8/8/8/k3K3 w - - 0 1")
    tab.click("h7")
    tab.target("h8").dblclick(delay=100)
    expect(tab.page.locator(".picker button")).to_have_count(4)
    tab.page.keyboard.press("Escape")
    tab.click("h7")
    tab.target("h8").press("Enter")
    for key, piece in [("ArrowRight", "=r"), ("ArrowLeft", "=q")]:
        tab.page.keyboard.press(key)
        expect(tab.target(piece)).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab.moves).to_have_text(["h8=Q+"])
    tab.click("h8")
    assert tab.marked("threat") >= {"a1", "b2", "a8", "h1"}


def test_the_keyboard_alone_plays_and_steps_back(tab):
    tab.start("linkit")
    keyboard = tab.page.keyboard
    tab.page.get_by_role("link", name="Chess", exact=True).focus()
    for key in ("Tab", "Enter", "ArrowRight", "Enter"):
        keyboard.press(key)
    tab.await_plies(1)
    for key in ("ArrowUp", "Enter", "Escape", "ArrowDown", "ArrowLeft", "Space", "ArrowLeft"):
        keyboard.press(key)
    expect(tab.target("=W")).to_have_css("outline", "rgb(255, 255, 255) solid 3px")
    expect(tab.target("=W")).to_have_css("box-shadow", re.compile(r"rgb\(16, 24, 31\)"))
    keyboard.press("Enter")
    tab.await_plies(2)
    tab.page.get_by_label("Type a move").fill("s@50,51")
    keyboard.press("Enter")
    expect(tab.moves).to_have_text(["E@50,50", "W@49,50", "S@50,51"])
    tab.button("Flip").focus()
    keyboard.press("ArrowLeft")
    expect(tab.page.locator('.moves [aria-current="true"]')).to_have_text("W@49,50")


def test_the_focus_is_never_lost(tab):
    def press(control, focused):
        control.press("Enter")
        tab.settle()
        expect(focused).to_be_focused()

    cell = tab.page.locator(".cell:focus")
    tab.start("iro")
    tab.choose("Two people")
    with tab.leaving():
        tab.button("Start").press("Enter")
    expect(cell).to_be_focused()
    tab.target("a1").press("Enter")
    press(tab.target("w-D"), cell)
    expect(tab.moves).to_have_text(["D@a1"])
    press(tab.button("Undo"), tab.button("Undo"))
    expect(tab.button("Undo")).to_be_disabled()
    press(tab.button("Resign"), tab.button("Resign"))


def test_constructs_are_shown_as_they_fire(visit, server):
    tab = visit(server, reduced_motion="no-preference")
    tab.start("linkit", fen="Enn 50,50 w - -")
    tab.click("53,50", "=W")
    expect(tab.status).to_contain_text("TakeIt! TurnIt!")
    expect(tab.page.locator(".construct")).to_have_count(2)
    assert tab.marked("ready") == {"50,50", "51,50", "52,50", "53,50"}


def test_gryphon_s_endings_are_told_in_words(tab):
    for fen, move, words in [
        ("4k3/p7/8/8/8/8/8/4K2R w - - 1+3 0 1", "h1h8", "The third check wins, by Siege."),
        ("4k3/p7/8/8/8/8/8/R3K3 w - - 3+3 0 1", "a1a7", "The enemy has only a bare King left, which is a Rout."),
    ]:
        tab.start("gryphon", fen=fen, moves=move)
        expect(tab.status).to_contain_text(words)


def test_a_pass_is_a_button_whatever_is_clicked(tab):
    tab.start("sitrang", fen="8/8/8/8/8/8/8/w7 7k/8/8/8/8/8/8/K7 w a1 0 1")
    expect(tab.target("a1")).to_contain_text("STUCK")
    tab.click("a1", "b2")
    tab.press("Pass")
    expect(tab.moves).to_have_text(["pass"])


def test_the_rules_say_how_pieces_move_and_how_games_are_drawn(tab):
    tab.start("chess")
    tab.press("Rules")
    expect(tab.dialog.locator(".about")).to_contain_text(
        ["King", "Queen", "Rook", "Bishop", "Knight. Leaps two", "Pawn"]
    )
    tab.start("sitrang")
    tab.press("Rules")
    tab.dialog.get_by_role("link", name="draw rules").click()
    expect(tab.dialog.get_by_text("stands for the third time").last).to_be_in_viewport()
