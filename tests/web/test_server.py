"""The server, without a browser."""

import gzip
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path

import pytest
from board_server import TILEFISH, Server, eventually, scripted_engine
from systems import WINE, behind_launcher
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tilefish.engine import GAMES, Board

TO_THE_HILL = ["e2e3", "a7a6", "e1e2", "a6a5", "e2f3", "a5a4", "f3e4"]
WIN = {"setups": ["RNBQKBNR"] * 2, "moves": TO_THE_HILL, "side": 0, "game": "gryphon"}
IRO = {"game": "iro", "fen": Board("iro").fen()}


def status_of(server, path="/", **headers):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status


def engines_of(server, **options):
    return connect(f"ws://127.0.0.1:{server.port}/api/engines", proxy=None, **options)


def answer_to(socket, **request):
    socket.send(json.dumps({"id": 1, "seat": "white", **request}))
    return json.loads(socket.recv(60))


def test_it_listens_on_loopback_and_answers_only_its_own_page(server):
    listening = [each for each in behind_launcher(server.process).net_connections() if each.status == "LISTEN"]
    if not WINE:  # which does not tell whose a socket is
        assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    assert status_of(server) == status_of(server, Host="localhost:1", Origin="http://localhost:1") == 200
    for host in ("example.test", f"localhost.example.test:{server.port}", ""):
        assert status_of(server, Host=host) == 403
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        assert status_of(server, Origin=origin) == 403
        with pytest.raises(InvalidStatus, match="403"):
            engines_of(server, origin=origin)
    assert status_of(server, "/static/../server.py") == 404


def test_only_engines_from_the_command_line_are_started(server):
    with engines_of(server) as socket:
        assert "has no engine 'cmd=true'" in answer_to(socket, job="move", engine="cmd=true", **IRO)["error"]
        eventually(lambda: not server.engines())


def test_a_new_job_drops_the_one_before(server):
    with engines_of(server) as socket:
        for number in range(20):
            socket.send(json.dumps({"id": number, "seat": "coach", "job": "analyse", **IRO}))
        socket.send(json.dumps({"id": 20, "seat": "coach", "job": "move", "level": 0, **IRO}))
        while "answer" not in (message := json.loads(socket.recv(60))):
            assert "error" not in message
        assert message["id"] == 20
        assert message["answer"]["move"] in Board("iro").legal_moves
        eventually(lambda: len(server.engines()) == 1)


def test_an_engine_that_will_not_stop_is_replaced(server):
    with engines_of(server) as socket:
        assert "answer" in answer_to(socket, job="setup", engine="silent", game="iro", side=0)
        socket.send(json.dumps({"id": 2, "seat": "white", "job": "move", "engine": "silent", **IRO}))
        with pytest.raises(TimeoutError):
            socket.recv(0.3)
        socket.send(json.dumps({"id": 3, "seat": "white", "job": "move", "engine": "meek", **IRO}))
        while (message := json.loads(socket.recv(25)))["id"] != 3:
            assert "error" in message
        assert message["answer"]["move"] == min(Board("iro").legal_moves)


def test_ctrl_c_ends_the_server_and_its_engines(tmp_path):
    with ExitStack() as tabs, Server(tmp_path, *scripted_engine("silent", "silent")) as server:
        socket = tabs.enter_context(engines_of(server))
        socket.send(json.dumps({"id": 1, "seat": "white", "job": "move", "engine": "silent", **IRO}))
        eventually(server.engines)
        [engine] = server.engines()
    assert server.process.returncode == 130
    assert not engine.is_running()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--engine", "cmd=./absent"], "'./absent' is not in"),
        (["--run", "absent"], f"cannot read {Path('absent', 'run.json')}"),
        (["--port", "{port}"], "cannot listen on port"),
    ],
)
def test_a_bad_command_line_is_refused_before_anything_is_served(server, arguments, words):
    command = [*TILEFISH, "serve", "--no-browser", *(word.format(port=server.port) for word in arguments)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (2, "")
    assert words in ended.stderr


def test_a_pasted_epd_line_is_a_position(server):
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - -"
    assert server.ask("position", game="chess", fen=f'{fen} bm e4; id "a";\n')["fen"] == f"{fen} 0 1"


def test_requests_have_limits(server):
    assert "JSON object" in server.post("position", b"[" * 100_000)["error"]
    assert "limit of 1,048,576 bytes" in server.post("position", b" " * 2_000_000)["error"]
    assert "20000" in server.ask("position", **IRO, moves=["a1a2"] * 20_001)["error"]


def test_pgn_is_read_by_the_page_and_its_faults_have_a_line(server):
    pgn = '[White "Ren\xe9"]\n\n1. e4 {best} e5 (1... c5) 2. Nf3 1-0\n\n'
    first = server.post("pgn/read?game=gryphon", gzip.compress(pgn.encode("latin-1") * 60))
    assert (len(first["games"]), first["more"]) == (50, True)
    assert first["games"][0] | {"fen": ""} == {
        "game": "chess",
        "fen": "",
        "moves": ["e2e4", "e7e5", "g1f3"],
        "names": ["Ren\xe9", "Black"],
        "result": "1-0",
        "tags": {},
        "ending": "",
    }
    assert len(server.post("pgn/read?game=chess&start=50", pgn.encode() * 60)["games"]) == 10
    assert server.post("pgn/read?game=chess", b"1. e4\ne5\n2. Ke3 *")["error"].startswith("line 3: illegal move 'Ke3'")
    assert server.post("pgn/read?game=chess", b"") == {"error": "the file holds no games"}


def test_a_game_past_the_limit_is_refused_by_its_line(server):
    pgn = b"\n1. " + b"Nf3 Nf6 Ng1 Ng8 " * 5001
    assert server.post("pgn/read?game=chess", pgn) == {
        "error": "line 2: the game is longer than the limit of 20,000 plies"
    }


@pytest.mark.parametrize("game", GAMES)
def test_written_pgn_reads_back(server, game):
    board = Board(game)
    for _ in range(9):
        board.push(board.legal_moves[-1])
    played = {"game": game, "fen": board.root_fen, "moves": board.moves, "names": ['a "b" \\', "]"], "result": "0-1"}
    pgn = server.ask("pgn/write", **played, tags={})["pgn"]
    [loaded] = server.post("pgn/read?game=iro", pgn.encode())["games"]
    assert {key: loaded[key] for key in played} == played


def test_a_win_counts_once_and_buys_what_its_level_allows(server):
    assert "not won" in server.ask("collection/win", **WIN | {"side": 1}, id="a", level=20)["error"]
    unowned = WIN | {"setups": ["RNBGKBNR", "RNBQKBNR"]}
    assert "not won the Gryphon" in server.ask("collection/win", **unowned, id="a", level=20)["error"]
    for identity, level in (("a", 5), ("a", 5), ("b", 1), ("c", 2)):
        wins = server.ask("collection/win", **WIN, id=identity, level=level)["wins"]
    assert wins == [5, 1, 2]
    assert server.ask("collection/claim", game="gryphon", item="Fox")["wins"] == [5, 2]
    assert server.ask("collection/claim", game="gryphon", item="Fox")["wins"] == [2]
    assert "level 8" in server.ask("collection/claim", game="gryphon", item="Fox")["error"]
    assert server.ask("collection/suggest", game="gryphon") == {"setup": "RFBQKBFR:F2"}
    assert (
        "level 3 of the Fox" in server.ask("setup/check", game="gryphon", token="RFBQKBNR:F3", collecting=True)["error"]
    )
    assert "setup" in server.ask("setup/check", game="gryphon", token="RFBQKBNR:F3")


def test_saves_at_once_lose_none_and_replace_none(server):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda name: server.ask("setup/save", game="gryphon", name=name, token="rnbqkbnr"), "abcdefgh"))
    assert "has that name" in server.ask("setup/save", game="gryphon", name="a", token="TLIGKILT")["error"]
    assert server.ask("setup/forget", game="gryphon", name="h")["setups"] == [[name, "RNBQKBNR"] for name in "abcdefg"]


@pytest.mark.parametrize(("text", "words"), [('{"version": 2}', "format version 2"), ('{"version": 1, "se', "damaged")])
def test_a_data_file_that_is_not_understood_is_left_alone(server, text, words):
    server.data.mkdir(exist_ok=True)
    (server.data / "gryphon.json").write_text(text)
    assert words in server.ask("setup/save", game="gryphon", name="a", token="RNBQKBNR")["error"]
    assert (server.data / "gryphon.json").read_text() == text


def test_a_failed_write_keeps_what_was_there(server):
    server.ask("setup/save", game="gryphon", name="kept", token="RNBQKBNR")
    (server.data / "gryphon.json.part").mkdir()
    assert "cannot write" in server.ask("setup/save", game="gryphon", name="lost", token="TLIGKILT")["error"]
    assert server.ask("setup/list", game="gryphon")["setups"] == [["kept", "RNBQKBNR"]]
