"""Variations, analysis, positions and files, in the browser."""

import re
import subprocess

import pytest
from board_server import MEEK, PERSON, TILEFISH, Server, scripted_engine
from playwright.sync_api import expect

from tilefish.engine import Board

MARKUP = '<img src=x onerror="alert(1)">'
MATE_IN_TWO = "7k/8/8/8/8/8/R7/1R4K1 w - - 0 1"


def movetext(pgn):
    return " ".join(pgn.split("\n\n")[1].split())


def test_variations_are_made_commented_promoted_deleted_and_kept_by_pgn(tab):
    tab.start("chess", [PERSON, MEEK], moves="e2e4 e7e5 g1f3 b8c6")
    tab.look_at("e4")
    expect(tab.status).to_contain_text("You are looking back. A move here starts a variation.")
    tab.move("c7", "c5")
    tab.move("c2", "c3")
    tab.press("Comment")
    tab.page.get_by_role("textbox", name="Comment").fill(f"{MARKUP}\nand a }} brace")
    tab.page.get_by_role("radio", name="!?").check()
    tab.page.keyboard.press("Escape")
    expect(tab.page.locator(".variation")).to_have_text(f"1…c52.c3!?{MARKUP} and a }} brace")
    tab.press("Promote the variation")
    expect(tab.main_line).to_have_text(["e4", "c5", "c3!?"])
    expect(tab.status).to_contain_text("Paused")
    tab.page.keyboard.press("ArrowLeft")
    expect(tab.page.locator('.moves [aria-current="true"]')).to_have_text("c5")
    tab.page.keyboard.press("ArrowDown")
    expect(tab.page.locator('.moves [aria-current="true"]')).to_have_text("1…e5")
    tab.press("Delete from this move on")
    expect(tab.moves).to_have_count(3)
    tab.reload()
    tab.press("Put back deleted moves")
    expect(tab.moves).to_have_count(6)
    pgn, shown = tab.export(), tab.page.locator(".moves").text_content()
    assert movetext(pgn) == f"1. e4 c5 (1... e5 2. Nf3 Nc6) 2. c3 $5 ; {MARKUP} and a }} brace *"
    with tab.leaving():
        tab.load(pgn.replace("\n", "\r\n").encode("utf-16"))
    expect(tab.page.locator(".moves")).to_have_text(shown)
    tab.press("Play on from here")
    tab.await_plies(4)


def test_variations_of_any_depth_are_shown_in_order_and_the_arrows_step_after_a_click(tab):
    current = tab.page.locator('.moves [aria-current="true"]')
    tab.start("chess")
    with tab.leaving():
        tab.load(b"1. e4 e5 (1... c5 2. Nf3 (2. c3 d5) (2. b4) 2... d6) (1... e6) 2. d4 *")
    expect(tab.page.locator(".variation")).to_have_text(["1…c52.Nf3", "2.c3d5", "2.b4", "2…d6", "1…e6"])
    tab.look_at("d6")
    tab.move("d2", "d4")
    tab.page.keyboard.press("ArrowLeft")
    expect(current).to_have_text("2…d6")
    tab.press("Main line")
    expect(current).to_have_text("e4")
    with tab.leaving():
        tab.load(b"a3 (Nf3 a6 (Nf6 a3 (Ng1 a6 (Ng8 " * 500 + b")" * 2000 + b" *")
    assert tab.moves.count() == 4000


def test_a_pasted_fen_waits_with_its_warning_until_it_is_played_on(tab):
    tab.open("chess")
    tab.choose("Watch engines", engine="meek")
    tab.follow("Start")
    with tab.leaving():
        tab.paste("4k3/p7/8/8/8/8/P7/4K3 b KQ - 0 1")
    expect(tab.toast).to_contain_text("Dropped the castling rights KQ")
    expect(tab.status).to_contain_text("In a study you move for both sides")
    assert (tab.saved["players"], tab.saved["head"]) == ([PERSON | {"level": None, "name": ""}] * 2, 0)
    tab.follow("Play on from here")
    tab.move("a7", "a6")
    expect(tab.main_line).to_have_text(["a6", "a3"])


def test_a_loaded_game_against_the_engine_goes_on_when_the_person_moves(tab):
    tab.start("iro")
    with tab.leaving():
        tab.load(b'[White "You"]\n[Black "meek"]\n[Result "*"]\n\n1. e4 e5 *')
    tab.move("g1", "f3")
    expect(tab.main_line).to_have_text(["e4", "e5", "Nf3", "a5"])


def test_the_ending_that_is_shown_is_the_one_that_happened(tab):
    tab.start("chess")
    with tab.leaving():
        tab.load(b'[Result "1-0"]\n[Termination "Normal"]\n\n1. e4 e5 1-0')
    expect(tab.status).to_contain_text("Result 1-0")
    tab.press("To the end")
    expect(tab.status.locator(".words")).to_have_text("Black played e5.White wins")
    with tab.leaving():
        tab.load(b'[Termination "White wins: by a mile"]\n\n1. d4 d5 1-0')
    tab.move("c2", "c4")
    tab.move("c7", "c5")
    tab.follow("Play on from here")
    tab.press("Resign")
    expect(tab.status).to_contain_text("Black wins")
    pgn = tab.export()
    with tab.leaving():
        tab.load(pgn.encode())
    tab.press("To the end")
    expect(tab.status.locator(".words")).to_have_text("Black played c5.Black winsWhite resigned.")
    with tab.leaving():
        tab.load(b"1. f3 e5 2. g4 Qh4# 1-0")
    expect(tab.toast).to_have_text("The file gives the result as 1-0, but on the board it is 0-1.")


def test_a_file_s_list_names_each_fault_and_each_game_and_keeps_its_place(tab):
    entries = tab.page.locator(".entry")
    tab.start("chess")
    tab.load(b"1. e4 *\n\n" * 51 + b'[Variant "LinkIt!"]\n1. N@50,50 *\n\n' * 49)
    tab.press("Later")
    expect(entries.first).to_contain_text("51")
    expect(entries.first).to_be_in_viewport()
    with tab.leaving():
        entries.nth(30).click()
    tab.press("Load")
    expect(entries.nth(30)).to_contain_text("Just seen · LinkIt!")
    expect(entries.nth(30)).to_be_in_viewport()
    damaged = '[White "a"]\n1. e4 *\n\n[White alice]\n1. d4 *\n\n[White "c"]\n1. c4 *\n\n'
    tab.load(f'{damaged}1. e4 -- 2. d4 1-0\n\n[Variant "AtoMic"]\n1. e4 *'.encode(), "second.pgn")
    faults = ["Line 4: a tag is written", "Line 10: '--' is a null move", "Line 12: unknown game 'AtoMic'"]
    expect(entries).to_contain_text(["a – Black", faults[0], "c – Black", *faults[1:]])  # noqa: RUF001
    tab.load(b"BOOK\0\0\0\1\x07\xff\0\0\0\0\0\x09\x81", "third.pgn")
    expect(tab.dialog).to_contain_text("is not text")
    expect(entries).to_have_count(0)


def test_a_runs_games_are_replayed(visit, tmp_path):
    engines = [*scripted_engine(MARKUP, "meek"), *scripted_engine("other", "meek")]
    match = ["match", "linkit", *engines, "--games", "2", "--depth", "1", "--out", str(tmp_path / "run")]
    subprocess.run([*TILEFISH, *match], check=True, capture_output=True)
    with Server(tmp_path / "data", "--run", str(tmp_path / "run")) as server:
        tab = visit(server)
        tab.start("iro")
        tab.press("Load", str(tmp_path / "run"))
        expect(tab.page.locator(".entry")).to_have_count(2)
        with tab.leaving():
            tab.page.locator(".entry", has_text=MARKUP).first.click()
        expect(tab.page.locator(".who b", has_text=MARKUP)).to_be_visible()
        tab.press("To the end")
        expect(tab.status).to_contain_text("tiles against")


def test_a_best_line_is_previewed_and_played_into_the_tree_and_outlasts_a_hint(tab):
    best = tab.page.locator(".best")
    tab.start("chess", fen=MATE_IN_TWO, study=True)
    tab.page.get_by_role("switch").check()
    expect(best.first.locator("b")).to_have_text("#+2")
    expect(best.first.get_by_role("button")).to_have_count(3)
    expect(tab.page.get_by_role("meter")).to_have_attribute("aria-valuenow", "100")
    expect(tab.page.locator(".legend")).to_contain_text("Scores are White's")
    tab.press("Hint", "Flip")
    expect(tab.status).to_contain_text("Try R")
    expect(tab.page.locator(".arrow.advice")).to_be_attached()
    expect(best).to_have_count(3)
    best.first.get_by_role("button").nth(1).click()
    expect(tab.status).to_contain_text("Ply 2 of 3")
    expect(tab.target("g8").locator(".piece")).to_be_visible()
    tab.page.keyboard.press("ArrowRight")
    expect(tab.status).to_contain_text("Ply 3 of 3")
    expect(tab.moves).to_have_count(0)
    tab.press("Add these moves")
    expect(tab.status).to_contain_text("White winsCheckmate.")
    expect(tab.main_line).to_have_count(3)


def test_analysis_goes_on_until_it_is_stopped_and_shows_linkit_s_tiles(tab):
    jobs = []
    tab.page.on("websocket", lambda socket: socket.on("framesent", lambda message: jobs.append(message)))
    tab.start("linkit", moves="N@50,50")
    tab.page.get_by_role("switch").check()
    tab.press("Keep going")
    first = tab.page.locator(".best button").first
    expect(first.locator(".piece.side-1 .tile-arrow")).to_be_attached()
    expect(first).to_have_attribute("title", re.compile("Black plays"))
    assert '"endless":true' in jobs[-1]
    with tab.page.expect_request("**/game/watch"):
        tab.press("Stop")
    assert '"job":"stop"' in jobs[-1]
    expect(tab.page.locator(".best")).to_have_count(3)


EDITS = {
    "chess": (["White Queen", "@d4", "Erase", "@a2"], "rnbqkbnr/pppppppp/8/8/3Q4/8/1PPPPPPP/RNBQKBNR b KQkq - 0 1"),
    "gryphon": (
        ["@b1", "@b4", "White Wyvern", "@d1"],
        "efoukofe/pppppppp/8/8/1L6/8/PPPPPPPP/T1IWKILT b KQkq - 3+3 0 1",
    ),
    "iro": (["red", "@a1", "White C (blue, blue, yellow)", "@a4"], "rygrbg kgfaip/emhlbc/6/6/C5/6/1BLHME/PIAFGK b 0 1"),
    "sitrang": (
        ["Ruin", "@a1", "White Dragon", "@a4"],
        "rf1cw1fm 1de1kt2/1hlrclh1/rxs2sxr/8/D7/RXS2SXR/1HLCRLH1/2TK1ED1 b - 0 1",
    ),
    "linkit": (["White tile, pointing east", "@50,50", "@51,50"], "EE 50,50 b - -"),
}


def test_an_editor_that_was_only_looked_at_is_not_listed_or_opened_again(tab, server):
    tab.start("chess", moves="e2e4")
    tab.follow("Edit board")
    tab.open("chess")
    expect(tab.moves).to_have_text(["e4"])
    tab.follow("Edit board")
    tab.press("Clear")
    tab.settle()
    tab.page.get_by_role("link", name="Finish later").click()
    expect(tab.page.locator(".game-list b")).to_have_text(["Editing a position", "Two people"])


@pytest.mark.parametrize("game", EDITS)
def test_a_position_is_edited(tab, game):
    steps, ending = EDITS[game]
    tab.start(game)
    tab.follow("Edit board")
    for step in steps:
        tab.click(step[1:]) if step[0] == "@" else tab.press(step)
    tab.page.get_by_role("radio", name="Black to move").check()
    if game == "chess":
        tab.press("Clear")
        expect(tab.verdict).to_contain_text("must have one King")
        tab.reload()
        tab.press("Undo")
    expect(tab.verdict).to_have_text("This position is legal.")
    tab.follow("Done")
    assert tab.fen().endswith(ending)
    assert Board(game, tab.saved["fen"]).turn == "b"
