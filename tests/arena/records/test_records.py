import csv
import io
import re

import chess.pgn
import pytest
from arena_support import journal, match, tilefish, unruly

from tilefish.engine import Board

NAMES = ['=SUM(1) "x" \\ [red]', "<script>document.title='}'</script>&é\u200d"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chess")
    (folder / "book.pgn").write_text('1. e4 e5 *\n[FEN "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 3 40"]\n*')
    players = unruly(NAMES[0], "score=mate -3") + unruly(NAMES[1], "illegal={}", "after=400")
    flags = ["--each", "proto=ugi", "--tc", "100+1", "--book", folder / "book.pgn", "--sprt", "0,5", "--out", folder]
    return folder, tilefish("match", "chess", players, flags, "--games", 8)


def test_python_chess_reads_our_pgn(run):
    text = io.StringIO((run[0] / "games.pgn").read_text("utf-8"))
    records = journal(run[0])
    assert {"rules", "illegal"} == {record["termination"] for record in records}
    for record in records:
        game = chess.pgn.read_game(text)
        assert not game.errors
        assert (game.board().fen(), game.headers["Result"]) == (record["fen"], record["result"])
        assert [move.uci() for move in game.mainline_moves()] == record["moves"]
        assert "Variant" not in game.headers
        assert ("FEN" in game.headers) == (record["fen"] != chess.STARTING_FEN)
        for node in game.mainline():
            assert re.match(
                r"book|(\+0\.12|-M6)/3 \d+\.\d{3}s", " ".join(getattr(node, "comments", None) or [node.comment])
            )
            number = node.parent.board().fullmove_number if node is game.next() else None
            assert not number or f"\n\n{number}{'.' if node.parent.turn() else '...'} {node.san()} " in text.getvalue()
    assert chess.pgn.read_game(text) is None


def test_names_stay_text(run):
    folder, result = run
    assert f"{NAMES[0]} against {NAMES[1]}" in result.out
    assert '[White "=SUM(1) \\"x\\" \\\\ [red]"]' in (folder / "games.pgn").read_text("utf-8")
    assert [player["name"] for player in tilefish("stats", folder / "games.pgn", "--json").json["players"]] == NAMES
    with open(folder / "standings.csv", newline="", encoding="utf-8") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {"'" + NAMES[0], NAMES[1]}


def test_terminal_codes_in_a_name_are_defused():
    result = match(unruly("a\x1b[2J\udcff"), unruly("b"), "--max-plies", 1)
    assert result.json["players"][0]["name"] == "a\ufffd[2J\ufffd"


def test_the_report_in_a_browser(run, system_program):
    playwright = pytest.importorskip("playwright.sync_api")
    requests, chromium = [], system_program("chromium", "chromium-browser")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto((run[0] / "report.html").as_uri())
        assert page.title() == f"{Board('chess').game.title}: {NAMES[0]} against {NAMES[1]}"
        assert sorted(page.locator("#crosstable tbody .name").all_inner_texts()) == sorted(NAMES)
        assert page.locator("#ratings circle").count() == 2
        assert page.locator("#sprt polyline").bounding_box()["width"] > 500
        assert "By an illegal move" in page.locator("#endings").inner_text()
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
