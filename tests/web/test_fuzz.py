"""Damaged requests and stored data are answered or refused. The server's fixture fails if it logs a fault."""

import json
from random import Random

import pytest
from damage import damaged, damaged_json, with_odd_value
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

from tilefish.engine import GAMES, Board
from tilefish.web.library.changes import CHANGES
from tilefish.web.library.drafts import DRAFT_CHANGES
from tilefish.web.server import BAD_MESSAGE, ENDPOINTS

SOUND = {
    "setups": ["RNBQKBNR"] * 2,
    "moves": ["e2e3", "a7a6", "e1e2", "a6a5", "e2f3", "a5a4", "f3e4"],
    "fen": Board.from_setups("gryphon", "RNBQKBNR", "RNBQKBNR").fen(),
    "game": "gryphon",
    "names": ["a", "b"],
    "tags": {"Event": "e"},
    **{"side": 0, "ply": 1, "level": 3, "run": 0, "start": 0, "collecting": True},
    **{"text": "e4e5", "token": "RNBQKBNR", "name": "n", "id": "i", "item": "Fox", "result": "*"},
    **{"players": [{"engine": None}, {"engine": "meek", "level": 1}], "clock": {"seconds": 5}, "search": "a"},
    **{"node": 0, "look": 0, "head": 0, "move": "e2e4", "was": "", "glyph": 1, "turn": 0, "to": 0, "old": ""},
    "found": {"1": {"share": 0.5, "mistake": {"kind": "blunder", "loss": 0.5, "line": ["d2d4"]}}},
    "match": {"id": "m", "fen": "startpos", "moves": [], "players": [{"engine": None}] * 2},
}
STORED = {"version": 1, "setups": {"a": "RNBQKBNR"}, "owned": {"Fox": 2, "Owl": 1}, "wins": [3, 12], "counted": ["i"]}
PGN = b'[White "a"]\n[Variant "Standard"]\n[Termination "b"]\n\n1. e4 {c} e5 (1... c5) 2. Nf3 1-0\n'


def assert_both_used_and_refused(answers):
    assert {"error" in answer for answer in answers} == {False, True}


def test_requests(server, soak):
    rng, questions = Random(1), sorted(ENDPOINTS.keys() - {"catalogue", "rules"}) + ["game/change"] * 10
    identities = ["i", server.create("gryphon"), server.create("gryphon", draft="own")]

    def ask():
        request = SOUND | {"game": rng.choice([*GAMES, *["gryphon"] * 10])}
        request |= {"id": rng.choice(identities), "action": rng.choice([*CHANGES, *DRAFT_CHANGES])}
        return server.post(rng.choice(questions), damaged_json(json.dumps(request).encode(), rng))

    assert_both_used_and_refused(ask() for _ in range(400 * soak))


@pytest.mark.parametrize("game", GAMES)
def test_sketches(server, soak, game):
    rng, token = Random(1), server.ask("sketch/from-fen", game=game, fen="startpos")["token"].encode()

    def ask():
        sketch = damaged_json(token, rng).decode(errors="replace")
        return server.ask(rng.choice(["sketch/palette", "sketch/check"]), game=game, token=sketch)

    assert_both_used_and_refused(ask() for _ in range(60 * soak))


def test_uploaded_pgn(server, soak):
    rng = Random(1)
    assert_both_used_and_refused(server.post("pgn/read?game=iro", damaged(PGN, rng)) for _ in range(100 * soak))


@pytest.mark.parametrize("query", ["", "game=", "game=iro&start=-1", "game=iro&start=%C2%B2", "game=iro&start=9"])
def test_a_bad_page_of_pgn(server, query):
    assert "error" in server.post(f"pgn/read?{query}", PGN)


def test_stored_data(server, soak):
    rng, questions = Random(1), ["collection", "collection/claim", "collection/suggest", "setup/check", "setup/save"]
    server.data.mkdir()

    def ask():
        data = damaged_json(json.dumps(STORED).encode(), rng)
        (server.data / "gryphon.json").write_bytes(data)
        answer = server.ask(rng.choice(questions), **SOUND)
        assert "error" not in answer or (server.data / "gryphon.json").read_bytes() == data
        return answer

    assert_both_used_and_refused(ask() for _ in range(150 * soak))


def test_messages_to_the_engines(server, soak):
    rng, board = Random(1), Board("iro")
    sound = {"game": "iro", "fen": board.fen(), "moves": board.legal_moves[:1], "level": 0, "job": "move"}
    address = {"id": 1, "seat": "white", "engine": "meek"}
    with connect(f"ws://127.0.0.1:{server.port}/api/engines", proxy=None) as socket:

        def ask():
            key = rng.choice(["fen", "moves", "level", "game"])
            socket.send(json.dumps(address | sound | {key: with_odd_value(sound[key], rng)}))
            return json.loads(socket.recv(60))

        assert_both_used_and_refused(ask() for _ in range(100 * soak))


@pytest.mark.parametrize("message", [b"{}", "[", "{}", '{"seat": "x", "id": 1, "job": "stop"}', '{"seat": "white"}'])
def test_a_message_with_no_address_closes_the_socket(server, message):
    with connect(f"ws://127.0.0.1:{server.port}/api/engines", proxy=None) as socket:
        socket.send(message)
        with pytest.raises(ConnectionClosedError, match=str(BAD_MESSAGE)):
            socket.recv(60)
