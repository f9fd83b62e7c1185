import pytest

from tilefish.engine import Board, FenError, IllegalMoveError, MalformedMoveError, SetupError

COLOURS = "gbrgyg/rybyrb/yggrbg/brbyry/yrybrb/gbrggy/brybyr/gygrbg"
TILES, PIECES = "yrybrb/gbrggy/brybyr/gygrbg", "CBLHME/PIAFGK"


@pytest.mark.parametrize(
    ("fen", "message"),
    [
        (f"{COLOURS} 6/6/6/2a3/2H3/6/6/6", "has the 5 fields"),
        (f"{COLOURS[7:]} 6/6/6/2a3/2H3/6/6/6 w", "colours must have 8 ranks"),
        (f"{COLOURS[:-1]}1 6/6/6/2a3/2H3/6/6/6 w", "'1' cannot stand in the colours"),
        (f"{COLOURS} 6/6/6/2a4/2H3/6/6/6 w", "rank 5 of the pieces must have 6 squares, not 7"),
        (f"{COLOURS} 6/6/6/2a3/2HH2/6/6/6 w", "White has piece H twice"),
        (f"{COLOURS} 6/6/6/2a3/6/M5/GHIJKL/ABCDEF w", "White has 13 pieces"),
        (f"{COLOURS} H5/6/6/2a3/6/6/6/6 w", "already won, with the piece on a8"),
        (f"{COLOURS} 6/6/6/2a3/6/6/6/6 b", "already won: White has no piece"),
        (f"{COLOURS} 6/6/6/2a3/2H3/6/6/6 x", "'w' or 'b'"),
        (f"{COLOURS} 6/6/6/2a3/2H3/6/6/6 w -1 1", "the clock must be a number"),
    ],
)
def test_a_bad_fen_is_refused_by_its_fault(fen, message):
    with pytest.raises(FenError, match=message):
        Board("iro", fen)


@pytest.mark.parametrize(
    ("token", "message"),
    [
        (TILES, "has no colon"),
        (f"yrybrb/gbrggy/brybyr/gggrbg:{PIECES}", "a1-b2 must have one square of each colour"),
        (f"brybrb/gyrggy/brybyr/gygrbg:{PIECES}", "a1-b2 and a3-b4 are both bryg"),
        (f"yrybrb/gbrggy/brrgyr/gybybg:{PIECES}", "lacks r"),
        (f"{TILES}:CBLHME/PIAFG1", "12 pieces, not 11"),
        (f"{TILES}:CBLHME/PIAFGG", "piece G is placed twice"),
    ],
)
def test_a_bad_setup_is_refused_by_its_rule_and_player(token, message):
    with pytest.raises(SetupError, match=f"Black's setup: .*{message}"):
        Board.from_setups("iro", f"{TILES}:{PIECES}", token)


def test_counters_default_and_a_capture_resets_the_clock_and_can_win():
    assert Board("iro", f"{COLOURS} 6/6/6/2a3/2H3/6/6/6 w").fen().endswith(" w 0 1")
    board = Board("iro", f"{COLOURS} 6/6/6/2a3/2H3/6/6/6 w 99 7")
    board.push("c4c5")
    assert (board.fen(), board.result()) == (f"{COLOURS} 6/6/6/2H3/6/6/6/6 b 0 7", "1-0")
    assert board.game.ending(board) == "the last piece captured"


def test_the_draw_rules_end_the_game_but_leave_the_moves():
    board = Board("iro")
    board.extend(["D@a1", "D@f8", "P@a1", "P@f8"] * 2)
    assert (board.result(), board.game.ending(board)) == ("1/2-1/2", "threefold repetition")
    assert len(board.legal_moves) == 111
    board.pop()
    assert board.result() == "*"
    assert Board("iro", f"{COLOURS} 6/6/6/2a3/2H3/6/6/6 w 100 7").result() == "1/2-1/2"


def test_malformed_and_illegal_moves_differ_and_change_nothing():
    board = Board("iro")
    with pytest.raises(MalformedMoveError, match="ply 2: 'g1g2'"):
        board.extend(["D@a1", "g1g2"])
    with pytest.raises(IllegalMoveError, match="ply 1: illegal move 'P@a2'"):
        board.extend(["P@a2"])
    with pytest.raises(IndexError):
        board.pop()
