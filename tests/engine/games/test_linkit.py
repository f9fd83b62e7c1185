from random import Random

import pytest
from linkit_samples import OPPOSITE, cascade

from tilefish.engine import Board, FenError, search
from tilefish.engine.core.position import Position
from tilefish.engine.core.probe import CODE_BITS, Probe
from tilefish.engine.games.linkit.constructs import STEPS, takeits, turnits
from tilefish.engine.games.linkit.notation import PLACE, TAKE, TURN, Layout, format_fen, parse_cell, parse_fen
from tilefish.engine.network.sampling import planes_of
from tilefish.engine.perft.counting import Perft


def linkits(tiles, side):
    own = {cell: letter.upper() for cell, letter in tiles.items() if letter.islower() == side}
    pairs = (((x, y), (x + STEPS[way][0], y + STEPS[way][1]), way) for (x, y), way in own.items())
    return {frozenset((cell, other)) for cell, other, way in pairs if own.get(other) == OPPOSITE[way]}


def by_the_rules(fen, move):
    """The next FEN, by comparing all constructs before and after each step."""
    tiles, side, _, _, owed = parse_fen(fen)
    owned = str.lower if side else str.upper
    if move[0] == TAKE:
        changes = {cell: owned(tiles[cell]) for cell in takeits(tiles, side)[parse_cell(move[1:])][1:-1]}
    else:
        changes = {parse_cell(move[2:]): owned(move[0])}
    while True:
        before, tiles = tiles, tiles | changes
        owed |= any(not link <= changes.keys() for link in linkits(tiles, side) - linkits(before, side))
        takes = [run for run in takeits(tiles, side).values() if run not in takeits(before, side).values()]
        if len(takes) != 1:
            break
        changes = {cell: owned(tiles[cell]) for cell in takes[0][1:-1]}
    if takes:
        return format_fen(Layout(tiles, side, TAKE, [run[0] for run in takes], owed))
    old_turns = turnits(before, side)
    if turnable := {cell for run in turnits(tiles, side) if run not in old_turns for cell in run}:
        return format_fen(Layout(tiles, side, TURN, list(turnable), owed))
    return format_fen(Layout(tiles, side if owed and len(tiles) < 49 else 1 - side, PLACE, [], False))


def test_cascades_of_takes_follow_the_rules():
    rng = Random(0)
    for _ in range(60):
        fen, move = cascade(rng)
        board = Board("linkit", fen)
        assert board.perft(3) == Perft(plain=True).count(board.position, 3)
        for ply in range(10):
            expected = by_the_rules(board.fen(), move)
            board.push(move)
            assert board.fen() == expected
            assert ply or all(choice.startswith(TAKE) for choice in board.legal_moves)
            if not board.legal_moves:
                break
            move = rng.choice(board.legal_moves)


def test_the_tallies_of_tiles_that_lie_close_equal_those_of_the_same_tiles_in_a_wide_table():
    for seed in range(100):
        board, rng = Board("linkit"), Random(seed)
        while len((layout := parse_fen(board.fen())).tiles) < 25 or layout.action != PLACE:
            board.push(rng.choice(board.legal_moves))
        x, y = max(layout.tiles)
        counts = []
        for length in (4, 20):
            # A tail of alternating tiles, all pointing outwards, that adds nothing to any count after its fourth.
            tail = {(x + i, y): "Ee"[(i + layout.tiles[x, y].islower()) % 2] for i in range(1, length + 1)}
            position = Board("linkit", format_fen(layout._replace(tiles=layout.tiles | tail))).position
            counts.append(planes_of(position)[16:])
        assert counts[0] == counts[1]


def best_lead(board, moves_of):
    """White's lead in the end, by minimax over the moves that `moves_of` names."""
    if board.result() != "*":
        return (2 * Probe(board.position).margin() + 1) * (1 if board.result() == "1-0" else -1)
    leads = []
    for name in moves_of(board.position):
        board.position.play(name)
        leads.append(best_lead(board, moves_of))
        board.position.take_back()
    return max(leads) if board.turn == "w" else min(leads)


def searched_moves(position):
    probe = Probe(position)
    return [
        move & CODE_BITS
        for move in (probe.defences() if probe.threat() == "forced" else probe.noisy() + probe.distinct())
    ]


@pytest.mark.parametrize("seed", range(12))
def test_the_moves_that_the_searches_leave_out_at_the_end_change_no_outcome(seed):
    board, rng = Board("linkit"), Random(seed)
    while len(parse_fen(board.fen()).tiles) < 47 or parse_fen(board.fen()).action != PLACE:
        board.push(rng.choice(search(board, depth=1, multipv=8, hash_mb=1).lines).pv[0])
    leads = []
    for names, moves_of in (
        (board.position.move_codes(), Position.move_codes),
        (searched_moves(board.position), searched_moves),
    ):
        leads.append({})
        for name in names:
            board.position.play(name)
            cell = board.game.write_move(name)[2:]
            leads[-1].setdefault(cell, set()).add(best_lead(board, moves_of))
            board.position.take_back()
    assert len(searched_moves(board.position)) < len(board.legal_moves)
    assert leads[0] == leads[1]


@pytest.mark.parametrize(
    ("white", "result", "margin"), [(25, "1-0", 0), (24, "0-1", 0), (49, "1-0", 24), (9, "0-1", 15)]
)
def test_the_margin_is_half_the_winner_s_lead(white, result, margin):
    board = Board("linkit", f"{'N' * white}{'n' * (49 - white)} 50,50 w - -")
    assert (board.result(), Probe(board.position).margin()) == (result, margin)


@pytest.mark.parametrize("direction", STEPS)
def test_a_line_of_all_tiles_reaches_the_edge_of_the_coordinates_and_comes_back(direction):
    board, (dx, dy), fens = Board("linkit"), STEPS[direction], []
    for i in range(49):
        fens.append(board.fen())
        assert board.perft(3) == Board("linkit", board.fen()).perft(3)
        move = f"{direction}@{50 + i * dx},{50 + i * dy}"
        board.push(move)
        assert board.fen() == by_the_rules(fens[-1], move)
    assert (board.result(), board.game.ending(board)) == ("1-0", "25 tiles against 24")
    while fens:
        board.pop()
        assert board.fen() == fens.pop()


@pytest.mark.parametrize(
    ("fen", "message"),
    [
        ("- 50,50 w -", "has the 5 fields"),
        ("- 49,50 w - -", "with no tiles the corner is 50,50"),
        ("N 51,50 w - -", "must cover 50,50"),
        ("N1s 50,50 w - -", "52,50 is apart"),
        ("N/ss 50,50 w - -", "equally long"),
        ("Q 50,50 w - -", "'Q' cannot stand"),
        ("Ns" * 25 + " 30,50 w - -", "there are 50 tiles"),
        ("N 50,50 w - +", "only while there is a choice"),
        ("N 50,50 w y50,50 -", "the choice is"),
        ("EnnW 50,50 w x50,50 -", "two or more"),
        ("EnnW 50,50 w x50,50/50,50 -", "a cell twice"),
        ("EnnW 50,50 w x50,50/53,50 -", "53,50 is not the west or south end"),
        ("NNNN 50,50 w ~50,50/51,50/52,50 -", "whose four tiles are all listed"),
        ("NNNNN 50,50 w ~50,50/51,50/52,50/53,50 -", "not in a TurnIt"),
        ("NNNN 50,50 b ~50,50/51,50/52,50/53,50 -", "not in a TurnIt of Black's"),
    ],
)
def test_a_bad_fen_is_refused_by_its_fault(fen, message):
    with pytest.raises(FenError, match=message):
        Board("linkit", fen)


def test_a_fen_with_spare_rows_and_unsorted_cells_is_made_canonical():
    board = Board("linkit", "5/1NNNN 49,50 w ~53,50/50,50/52,50/51,50 +")
    assert board.fen() == "NNNN 50,50 w ~50,50/51,50/52,50/53,50 +"
