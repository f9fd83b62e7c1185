"""Which of Gryphon's rosters a game in the browser has."""

import pytest
from board_server import MEEK, PERSON, Server
from playwright.sync_api import expect

OPENING = "c2c3 c7c6 e2e3 e7e6"
ONLY_IN = {"even": "b1c2", "classic": "f1c4"}  # after that opening


def roster_of(server, identity):
    for move in OPENING.split():
        server.change(identity, "play", node=server.show(identity)["saved"]["head"], move=move)
    moves = {move["text"] for move in server.show(identity)["position"]["view"]["moves"]}
    [roster] = (roster for roster, move in ONLY_IN.items() if move in moves)
    return roster


def test_a_free_game_is_even_and_says_so(tab):
    tab.open("gryphon")
    expect(tab.page.get_by_text("even", exact=True)).to_be_visible()
    tab.move("c2", "c3")
    tab.await_plies(2)
    assert '[Roster "even"]' in tab.export()


@pytest.mark.parametrize(("draft", "is_even"), [("own", True), ("collection", False)])
def test_only_the_collection_keeps_the_classic_roster(server, draft, is_even):
    identity = server.create("gryphon", [PERSON, MEEK], draft=draft)
    for side in (0, 1):
        server.change(identity, "offer", side=side, token="RNBQKBNR")
    server.change(identity, "begin")
    facts = server.show(identity)["position"]["view"]["facts"]
    assert any(fact["value"] == "even" for fact in facts) == is_even


def test_each_game_keeps_its_roster_whatever_the_server_offers_later(tmp_path):
    with Server(tmp_path / "data", "--roster", "classic") as server:
        classic = server.create("gryphon")
        server.kill()
        server.start()
        even = server.create("gryphon")
        assert roster_of(server, classic) == "classic"
        assert roster_of(server, server.create("gryphon", source=classic, node=0)) == "classic"
        server.kill()
        server.start("--roster", "classic")
        assert roster_of(server, even) == "even"


@pytest.mark.parametrize(("tag", "roster"), [('[Roster "Even"]', "even"), ("", "classic")])
def test_a_game_from_another_library_is_even_only_if_its_tag_says_so(server, tag, roster):
    text = f'[Variant "gryphon"]\n[RulesFile "0123456789abcdef"]\n{tag}\n\n{OPENING} {ONLY_IN[roster]} *'
    [loaded] = server.post("pgn/read?game=gryphon", text.encode())["games"]
    assert loaded["moves"][-1] == ONLY_IN[roster]
