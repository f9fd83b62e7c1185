import pytest

from tilefish.engine import Board, FenError, SetupError

GRASS = "8/8/8/8/8/8/8/8"
TERRAIN, UNITS = "m1w2w1m/1f1mm1f1/w1f2f1w/mf1cw1fm", "8/RXS2SXR/1HLCRLH1/2TK1ED1"


def on_rank_1(terrain, units, rest="w - 5 1"):
    return f"8/8/8/8/8/8/8/{terrain} K6k/8/8/8/8/8/8/{units} {rest}"


@pytest.mark.parametrize(
    ("before", "move", "after"),
    [
        (on_rank_1("3c4", "H2r4"), "a1d1", on_rank_1("3r4", "2Hr4", "b - 0 1")),
        (on_rank_1("wc6", "Hr6"), "a1b1", on_rank_1("wr6", "Hr6", "b - 0 1")),
        (on_rank_1("3c4", "C2r4"), "a1d1", on_rank_1("3r4", "C2r4", "b - 0 1")),
        (on_rank_1("2w5", "H1r5", "w c1 5 1"), "a1c1", on_rank_1("2w5", "2H5", "b c1 0 1")),
        (on_rank_1("2w5", "D7"), "a1c1", on_rank_1("2w5", "2D5", "b - 6 1")),
        (on_rank_1("1m1m4", "T2d4"), "a1d1", on_rank_1("1m1m4", "T7", "b - 0 1")),
        (on_rank_1("w7", "H7", "w a1 5 1"), "a8a7", "8/8/8/8/8/8/8/w7 7k/K7/8/8/8/8/8/H7 b - 6 1"),
    ],
)
def test_terrain_acts_on_a_move(before, move, after):
    board = Board("sitrang", before)
    board.push(move)
    assert board.fen() == after


@pytest.mark.parametrize(
    ("fen", "message"),
    [
        (on_rank_1("m7", "H7"), "the Heavy Horse on a1 is on a mountain"),
        (on_rank_1("8", "K7"), "White has 2 Kings"),
        (f"{GRASS} K7/8/8/8/8/8/8/8 w -", "Black has no King"),
        (f"{GRASS} K6k/8/8/8/RRRRRRRR/RRRRRRRR/RRRRRRRR/RRRRRRRR w -", "White has 33 units"),
        (on_rank_1("w7", "8", "w a1"), "has no unit"),
        (on_rank_1("8", "H7", "w a1"), "is not in water"),
        (on_rank_1("w7", "D7", "w a1"), "Dragons never are"),
        (on_rank_1("ww6", "HH6", "w a1b1"), "more than one stuck unit"),
        (on_rank_1("w7", "H7", "w a"), "squares such as"),
        (on_rank_1("x7", "8"), "'x' cannot stand in the terrain"),
    ],
)
def test_a_bad_fen_is_refused_by_its_fault(fen, message):
    with pytest.raises(FenError, match=message):
        Board("sitrang", fen)


@pytest.mark.parametrize(
    ("token", "message"),
    [
        (f"{TERRAIN.replace('c', 'f')}:{UNITS}", "6 of the forest tiles, not 7"),
        (f"{TERRAIN.replace('m1w', 'mrw')}:{UNITS}", "0 of the ruin tiles, not 1"),
        (f"2wm1w1m/1f1mm1f1/w1f2f1w/mf1cw1fm:{UNITS}", "d3, e3, d4 hang together"),
        (f"{TERRAIN}:{UNITS.replace('E', '1').replace('11', '2')}", "1 of the Elephant units, not 0"),
        (f"{TERRAIN}:8/RXS2SXR/1HLCRLH1/K1T2ED1", "the King on a1 is on a mountain"),
    ],
)
def test_a_bad_setup_is_refused_by_its_rule(token, message):
    with pytest.raises(SetupError, match=message):
        Board.from_setups("sitrang", token, f"{TERRAIN}:{UNITS}")
