"""Wins and prizes, in the browser."""

from board_server import MEEK, PERSON
from playwright.sync_api import expect

NEAR_THE_HILL = "e2e3 a7a6 e1e2 a6a5 e2f3 a5a4"


def nearly_won(tab, level=3):
    """Opens a collection game that the King wins by stepping from f3 to e4."""
    server = tab.server
    identity = server.create("gryphon", [PERSON, MEEK | {"level": level}], draft="collection")
    for side in (0, 1):
        server.change(identity, "offer", side=side, token="RNBQKBNR")
    saved = server.change(identity, "begin")
    for ply, move in enumerate(NEAR_THE_HILL.split()):
        saved = server.change(identity, ("play", "reply")[ply % 2], node=saved["head"], move=move)
    tab.open(f"gryphon/{identity}")


def wins(tab):
    return tab.server.ask("collection", game="gryphon")["wins"]


def test_each_win_buys_one_prize_for_the_next_set(tab):
    for level in (5, 9):
        nearly_won(tab, level)
        expect(tab.status).to_contain_text(f"Collection game · level {level}")
        tab.move("f3", "e4")
    expect(tab.status).to_contain_text("You win!")
    expect(tab.status).to_contain_text("The King has reached the Hill")
    tab.press("Undo")
    tab.settle()
    tab.move("f3", "e4")
    tab.press("Choose your prize")
    owl = tab.page.locator(".prize", has_text="Owl")
    expect(owl).to_contain_text("Replaces a bishop. Woodland, level 1. ")
    expect(tab.dialog.locator(".key")).to_contain_text("only moves")
    tab.button("Unlock: Owl").dblclick(delay=300)
    expect(owl).to_contain_text("Level 1")
    assert wins(tab) == [9]
    tab.press("Upgrade: Owl")
    expect(tab.page.locator(".prize button")).to_have_count(0)
    expect(tab.status.locator("button")).to_have_text(["Play again"])
    tab.press("Play a collection game")
    tab.follow("Start")
    expect(tab.button("Owl at level 2")).to_be_enabled()
    expect(tab.button("Owl at level 3")).to_be_disabled()


def test_a_change_of_level_counts_at_the_lower_and_a_move_for_the_engine_does_not_count(tab):
    nearly_won(tab, level=9)
    first = tab.id
    tab.choose("Two people", "This position")
    expect(tab.dialog).to_contain_text("does not count for your collection")
    tab.page.get_by_role("radio", name="Play White").check()
    tab.page.get_by_role("slider").fill("5")
    expect(tab.dialog).to_contain_text("It counts for your collection, at the lowest level")
    tab.follow("Start")
    second = tab.id
    tab.open(f"gryphon/{first}")
    tab.look_at("e2f3")
    tab.move("h7", "h6")
    tab.press("Play on from here")
    expect(tab.status).to_contain_text("No prize: you moved for the engine")
    tab.move("f3", "e4")
    expect(tab.status).to_contain_text("You win!")
    assert wins(tab) == []
    tab.open(f"gryphon/{second}")
    tab.move("f3", "e4")
    assert wins(tab) == [5]


def test_a_win_that_the_collection_cannot_take_is_kept_until_it_can(tab, server):
    nearly_won(tab)
    (server.data / "gryphon.json").write_text("{")
    tab.move("f3", "e4")
    expect(tab.status).to_contain_text("The win is kept, and will be counted")
    tab.press("Undo")
    expect(tab.status).to_contain_text("Your move")
    tab.press("Collection")
    expect(tab.dialog).to_contain_text("gryphon.json is damaged")
    tab.press("Close")
    tab.choose("Play White", "Collection")
    tab.press("Start")
    expect(tab.page.locator(".curtain")).to_contain_text("gryphon.json is damaged")
    (server.data / "gryphon.json").unlink()
    tab.follow("Try again")
    expect(tab.verdict).to_have_text("This setup is legal.")
    assert wins(tab) == [3]
