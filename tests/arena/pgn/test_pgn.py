import re

import pytest

from tilefish.arena.game_record import GameRecord, Note
from tilefish.arena.pgn.reader import parse_game, split_games
from tilefish.arena.pgn.writer import RunTags, format_game, write_game
from tilefish.engine import GAMES, Board, InputError, Score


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
    text = write_game(board.game, RunTags("round-robin", dict.fromkeys([record.white, record.black])), record)
    assert " ".join(text.split("\n\n")[1].split()) == (
        "1. S@50,50 {book} 1... S@49,50 {book} 2. N@50,49 {-0.31/7 0.013s} 3. W@51,50 {+M4/2 1.000s} "
        "3... S@50,51 {0.000s} {White (lost)} 0-1"
    )
    game = parse_game(1, text)
    assert [move for _, move in game.moves] == board.moves
    assert (game.tags["variant"], game.tags["fen"], game.tags["round"]) == ("linkit", board.root_fen, "2")
    assert GameRecord.from_line(record.to_line()) == record._replace(setups=[])
