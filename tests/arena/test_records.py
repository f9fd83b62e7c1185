import csv
import io
import re

import chess.pgn
import pytest
from arena_support import journal, match, tilefish, unruly

from tilefish.arena.engines.players import Player
from tilefish.arena.game_record import GameRecord, Note
from tilefish.arena.pgn.reader import parse_game, split_games
from tilefish.arena.pgn.writer import format_game, write_game
from tilefish.arena.settings import Settings
from tilefish.engine import GAMES, Board, InputError, Score

NAMES = ['=SUM(1) "x" \\ [red]', "<script>document.title='}'</script>&é\u200d"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chess")
    (folder / "book.pgn").write_text('1. e4 e5 *\n[FEN "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 3 40"]\n*')
    players = unruly(NAMES[0], "score=mate -3") + unruly(NAMES[1], "illegal={}", "after=400")
    flags = ["--each", "proto=ugi", "--tc", "100+1", "--book", folder / "book.pgn", "--sprt", "0,5", "--out", folder]
    return folder, tilefish("match", "chess", players, flags, "--games", 8)


def test_python_chess_reads_our_pgn(run):
    text = io.StringIO((run[0] / "games.pgn").read_text())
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


def test_tags_are_in_the_order_of_pgn_s_export_format():
    tags = dict.fromkeys(["TimeControl", "Result", "Black", "White", "PlyCount", "Event"], "*")
    names = re.findall(r"^\[(\w+)", format_game(Board("iro"), tags), re.MULTILINE)
    assert names == ["Event", "White", "Black", "Result", "FEN", "PlyCount", "SetUp", "TimeControl", "Variant"]


def test_a_tag_may_be_spread_over_lines():
    lines = ['[Event "a"] [', "White", '"b c"', '] [Black "d"]', "1. e4 1-0"]
    (game,) = [parse_game(*found) for found in split_games(enumerate(lines, 1))]
    assert (game.tags, game.moves) == ({"event": "a", "white": "b c", "black": "d"}, [(5, "e4")])
    for unclosed in (lines[:3], [*lines[:3], "1. e4"]):
        with pytest.raises(InputError, match="line 1: a tag is written"):
            list(split_games(enumerate(unclosed, 1)))


def test_names_stay_text(run):
    folder, result = run
    assert f"{NAMES[0]} against {NAMES[1]}" in result.out
    assert '[White "=SUM(1) \\"x\\" \\\\ [red]"]' in (folder / "games.pgn").read_text()
    assert [player["name"] for player in tilefish("stats", folder / "games.pgn", "--json").json["players"]] == NAMES
    with open(folder / "standings.csv", newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {"'" + NAMES[0], NAMES[1]}


def test_terminal_codes_in_a_name_are_defused():
    result = match(unruly("a\x1b[2J\udcff"), unruly("b"), "--max-plies", 1)
    assert result.json["players"][0]["name"] == "a\ufffd[2J\ufffd"


def test_the_report_in_a_browser(run, system_program):
    playwright = pytest.importorskip("playwright.sync_api")
    requests = []
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=system_program("chromium", "chromium-browser")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto((run[0] / "report.html").as_uri())
        assert page.title() == f"{Board('chess').game.title}: {NAMES[0]} against {NAMES[1]}"
        assert sorted(page.locator("#crosstable tbody .name").all_inner_texts()) == sorted(NAMES)
        assert page.locator("#ratings circle").count() == 2
        assert page.locator("#sprt polyline").bounding_box()["width"] > 500
        assert "By an illegal move" in page.locator("#endings").inner_text()
    assert len(requests) == 1


@pytest.mark.parametrize("game", GAMES)
def test_mates_are_written_in_plies(game):
    board = Board(game)
    for _ in range(3):
        board.push(max(board.legal_moves))
    mates = (3, -2, 1) if game == "linkit" else (2, -1, 1)
    text = format_game(board, {"Result": "*"}, [Note(Score(mate=mate), 1, 0) for mate in mates])
    assert re.findall(r"{(.M\d+)/", text) == ["+M3", "-M2", "+M1"]


def test_several_plies_running_are_each_numbered():
    board = Board("linkit")
    board.extend(["S@50,50", "S@49,50", "N@50,49", "W@51,50", "S@50,51"])
    notes = [Note(Score(-31), 7, 0.0126), Note(Score(mate=4), 2, 1), Note(None, None, 0)]
    record = GameRecord(3, "a", "b", board.root_fen, board.moves, "0-1", "time", "White {lost}", notes)
    text = write_game(Settings(board.game, (Player("a"), Player("b"))), record)
    assert " ".join(text.split("\n\n")[1].split()) == (
        "1. S@50,50 {book} 1... S@49,50 {book} 2. N@50,49 {-0.31/7 0.013s} 3. W@51,50 {+M4/2 1.000s} "
        "3... S@50,51 {0.000s} {White (lost)} 0-1"
    )
    game = parse_game(1, text)
    assert [move for _, move in game.moves] == board.moves
    assert (game.tags["variant"], game.tags["fen"], game.tags["round"]) == ("linkit", board.root_fen, "2")
    assert GameRecord.from_line(record.to_line()) == record._replace(setups=[])
