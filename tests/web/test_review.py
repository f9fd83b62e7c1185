"""The review in the browser."""

import io

import chess.pgn
from board_server import MEEK, PERSON
from playwright.sync_api import expect
from screens import SERIOUS_FAULTS, assert_fits

FOOL = "f2f3 e7e5 g2g4 d8h4"
SHUFFLE = "a2a3 a7a6 b2b3 b7b6 c2c3 c7c6 d2d3 d7d6 e2e3 e7e6 f2f3 f7f6 g2g3 g7g6 h2h3 h7h6 a3a4 a6a5 b3b4 b6b5"


def found(*line, kind="blunder"):
    return {"share": 0.1, "mistake": {"kind": kind, "loss": 0.4, "line": line}}


def remark(node):
    return " ".join(" ".join(getattr(node, "comments", None) or [node.comment]).split())


def test_a_blunder_is_marked_and_can_be_tried_again(tab, axe):
    tab.start("chess", [PERSON, MEEK], FOOL)
    reviewed = tab.id
    tab.press("Review the game")
    expect(tab.page.locator(".moves .comment.blunder")).to_contain_text("was better")
    tab.reload()
    tab.page.evaluate(axe)
    expect(tab.main_line.nth(2)).to_have_text("g4??")
    expect(tab.page.locator(".review .summary")).to_contain_text("1 blunder")
    expect(tab.status).to_contain_text("Black wins")
    graph, dot = (tab.page.locator(selector).bounding_box() for selector in (".graph", ".graph .blunder"))
    assert dot["y"] > graph["y"] + graph["height"] / 2
    tab.page.mouse.click(dot["x"] + 4, dot["y"] + 4)
    expect(tab.status).to_contain_text("Blunder: 2. g4")
    assert tab.page.evaluate(SERIOUS_FAULTS) == []

    better = tab.saved["tree"]["nodes"][tab.saved["reviewed"]["3"]["mistake"]["better"]]
    tab.press("The better line")
    expect(tab.page.locator('.variation [aria-current="true"]')).to_contain_text(better["text"])
    tab.press("To the end", "Previous mistake")
    expect(tab.status).to_contain_text("Blunder: 2. g4")
    tab.page.set_viewport_size({"width": 390, "height": 720})
    tab.press("Review")
    assert_fits(tab.page, [".cell", ".graph", ".review button", ".summary", ".status button", ".status p"])

    before = tab.saved
    tab.follow("Try again from here")
    expect(tab.status).to_contain_text("Your move")
    assert (tab.main_line.all_inner_texts(), tab.saved["players"][1]["engine"]) == (["f3", "e5"], "meek")
    assert tab.server.show(reviewed)["saved"] == before


def test_a_review_that_is_stopped_keeps_what_it_found(tab):
    tab.start("chess", moves=SHUFFLE)
    tab.press("Review the game")
    tab.page.wait_for_function(
        "() => document.querySelector('progress').value > 0 && !document.querySelector('.review .link').click()"
    )
    expect(tab.button("Review again")).to_be_visible()
    tab.settle()
    judged = len(tab.saved["reviewed"])
    assert 0 < judged < 20
    expect(tab.page.locator(".review .summary")).to_contain_text(f"in {judged} of 20 plies")
    tab.move("c3", "c4")
    tab.await_plies(21)


def test_the_user_s_comments_marks_and_variations_stay(server):
    identity = server.create("chess", moves=FOOL)
    server.change(identity, "comment", node=3, text="My idea", was="")
    server.change(identity, "judge", node=3, glyph=5)
    before = server.change(identity, "add_line", node=2, moves=["e2e4", "f8c5"])
    findings = {"1": found("e2e4", kind="mistake"), "3": found("e2e4", "d7d5"), "99": found("a2a3")}
    saved = server.change(identity, "review", node=0, found=findings)
    assert server.change(identity, "review", node=0, found=findings) == saved
    assert (saved["head"], saved["outcome"]) == (before["head"], before["outcome"])

    game = chess.pgn.read_game(io.StringIO(server.ask("library/export", id=identity)["pgn"]))
    first, second, third, _ = game.mainline()
    assert (first.nags, remark(first)) == ({2}, "Mistake: it loses 40%; e4 was better.")
    assert (third.nags, remark(third)) == ({5}, "My idea Blunder: it loses 40%; e4 was better.")
    assert [reply.san() for reply in second.variations[1].variations] == ["Bc5", "d5"]


def test_bad_findings_change_nothing(server):
    identity = server.create("chess", moves=FOOL)
    before = server.show(identity)["saved"]
    for findings, message in [
        ({"1": found("e2e4"), "3": found("e2e5")}, "illegal move"),
        ({"1": found()}, "found must be"),
        ({"1": found("e2e4", kind="howler")}, "found must be"),
        ({str(node): found("e2e4") for node in range(2002)}, "plies in a review"),
    ]:
        assert message in server.ask("game/change", id=identity, action="review", node=0, found=findings)["error"]
    assert server.show(identity)["saved"] == before
