"""Actions and observations, against what the manual says of them."""

import subprocess
import sys
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from linkit_samples import cascade
from random_play import boards, play_on, random_board

from tilefish.engine import GAMES, Board, IllegalMoveError
from tilefish.engine.games import find_game
from tilefish.engine.games.linkit.notation import PLACE, Layout, format_fen
from tilefish.engine.symmetry import Symmetry

STEPS = {"N": (0, 1), "E": (1, 0), "S": (0, -1), "W": (-1, 0)}
# How the same position looks with the players exchanged.
EXCHANGES = {
    "iro": Symmetry(True, True, False, True),
    "sitrang": Symmetry(True, True, False, True),
    "gryphon": Symmetry(False, True, False, True),
    "chess": Symmetry(False, True, False, True),
    "linkit": Symmetry(colours=True),
}
LETTERS = {"iro": "ABCDEFGHIJKLMNOP", "sitrang": "RSLHEXCTDK", "chess": "PNBRQK", "gryphon": "PNBRQK"}
FACTION_ROLES = dict(zip("LITGFOEUHSAW", "NBRQ" * 3, strict=True))


def check_round_trip(board):
    moves, actions = board.legal_moves, board.legal_actions()
    assert len(set(actions)) == len(moves)
    assert all(0 <= action < board.game.spaces().actions for action in actions)
    assert [board.move(action) for action in actions] == moves
    assert [board.action(move) for move in moves] == actions
    fresh = Board(board.game, board.fen())
    assert dict(zip(fresh.legal_moves, fresh.legal_actions(), strict=True)) == dict(zip(moves, actions, strict=True))


@pytest.mark.parametrize("name", GAMES)
@given(data=st.data())
def test_actions_make_a_round_trip_and_owe_nothing_to_the_past(name, data):
    check_round_trip(data.draw(boards(name)))


@pytest.mark.parametrize("way", STEPS)
def test_a_linkit_table_strung_out_in_a_line(way):
    (right, up), board = STEPS[way], Board("linkit")
    for step in range(49):
        if step % 8 == 0:
            check_round_trip(board)
        board.push(f"{way}@{50 + right * step},{50 + up * step}")
    assert board.observation()[6:8].max(axis=(1, 2)).tolist() == [abs(right), abs(up)]


@pytest.mark.parametrize("seed", range(20))
def test_linkit_s_choices_have_actions(seed):
    rng = Random(seed)
    fen, move = cascade(rng)
    board = Board("linkit", fen)
    board.push(move)
    assert board.legal_moves[0][0] == "x"
    while board.result() == "*":
        check_round_trip(board)
        check_linkit(board)
        board.push(rng.choice(board.legal_moves))


def test_promotions_and_the_pass():
    board = Board("chess", "1n2k3/P7/8/8/8/8/7p/K5N1 w - - 0 1")
    assert [board.action(move) for move in ("a7a8q", "a7a8n", "a7b8r")] == [64 * 48 + 56, 4096 + 1, 4096 + 48 + 2]
    board.push("a1b1")
    assert board.action("h2g1b") == 4096 + 24 + 3 * 7
    assert Board("sitrang", "8/8/8/8/8/8/8/w7 7k/8/8/8/8/8/8/K7 w a1 0 1").legal_actions() == [4096]


def seen_cell(board, name):
    """Its row and column."""
    x, y, files = ord(name[0]) - 97, int(name[1]) - 1, board.game.spaces().planes[2]
    if board.turn == "b":
        x, y = x if board.game.name in ("chess", "gryphon") else files - 1 - x, 7 - y
    return y, x


@pytest.mark.parametrize("name", LETTERS)
@given(data=st.data())
def test_the_planes_and_actions_are_as_the_manual_says(name, data):
    board, letters = data.draw(boards(name)), LETTERS[name]
    fields, expected = board.fen().split(), np.zeros(board.game.spaces().planes, np.float32)
    black, rest = board.turn == "b", expected[2 * len(letters) :]

    def mark(plane, cells, value=1):
        for cell in cells:
            plane[seen_cell(board, cell)] = value

    for cell, letter in board.pieces().items():
        kind = letter.upper()
        if name == "gryphon" and kind in FACTION_ROLES:
            mark(rest[5 + list(FACTION_ROLES).index(kind)], [cell])
            kind = FACTION_ROLES[kind]
        mark(expected[letters.index(kind) + len(letters) * (letter.islower() != black)], [cell])
        if name == "gryphon":
            mark(rest[2], [cell], (board.levels().get(letter, 1) - 1) / 2)
    for plane, kind in enumerate({"iro": "bgry", "sitrang": "mwfc"}.get(name, "")):
        mark(rest[plane], [cell for cell, ground in board.terrain().items() if ground == kind])
    if name == "sitrang":
        mark(rest[4], [fields[3][at : at + 2] for at in range(0, len(fields[3]) - 1, 2)])
    if name in ("chess", "gryphon"):
        mark(
            rest[0],
            [corner for right, corner in zip("KQkq", ["h1", "a1", "h8", "a8"], strict=True) if right in fields[2]],
        )
        mark(rest[1], [fields[3]] if fields[3] != "-" else [])
    if name == "gryphon":
        rest[3 + black], rest[4 - black] = (int(left) / 3 for left in fields[4].split("+"))
    clock = int(next(field for field in fields[2:] if field.isdigit()))
    rest[-2], rest[-1] = clock / 100, board.position.times_repeated() / 2
    np.testing.assert_allclose(board.observation(), expected, atol=1e-6)

    def number(cell):
        return int(np.ravel_multi_index(seen_cell(board, cell), expected.shape[1:]))

    for move, action in zip(board.legal_moves, board.legal_actions(), strict=True):
        if move != "pass" and move[4:] in ("", "q"):
            origin = 48 + letters.index(move[0]) if move[1] == "@" else number(move[:2])
            assert action == origin * expected[0].size + number(move[2:4])


def check_linkit(board):
    tiles = {tuple(map(int, cell.split(","))): letter for cell, letter in board.pieces().items()}
    order, expected = sorted(tiles, key=lambda cell: cell[::-1]), np.zeros((23, 49), np.float32)
    *_, choice, owed = board.fen().split()
    for number, (x, y) in enumerate(order):
        column, letter = expected[:, number], tiles[x, y]
        column[[int(letter.islower() != (board.turn == "b")), 2 + "NESW".index(letter.upper())]] = 1
        column[6:8] = (x - min(cell[0] for cell in tiles)) / 48, (y - order[0][1]) / 48
        column[8 + (choice[0] == "x")], column[10] = f"{x},{y}" in choice[1:].split("/"), owed == "+"
        for side, (right, up) in enumerate(STEPS.values()):
            if other := tiles.get((x + right, y + up)):
                column[11 + 3 * side + (other.islower() != (board.turn == "b"))] = 1
                column[13 + 3 * side] = other.upper() == "SWNE"[side]
    np.testing.assert_allclose(board.observation()[..., 0], expected, atol=1e-6)
    for move, action in zip(board.legal_moves, board.legal_actions(), strict=True):
        number, part = divmod(action, 21)
        (x, y), (right, up) = order[number] if tiles else (50, 49), [*STEPS.values(), (0, 0), (0, 0)][part // 4]
        sign = "x" if part == 20 else "NESW"[part % 4] + ("~" if part >= 16 else "@")
        assert move == f"{sign}{x + right},{y + up}"


@given(boards("linkit"))
def test_linkit_s_planes_and_actions_are_as_the_manual_says(board):
    check_linkit(board)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", range(8))
def test_both_players_see_the_same_position_alike(name, seed):
    board, symmetries = Board(name, random_board(name, seed, 30).fen()), find_game(name).symmetries()
    other = Board(name, symmetries.map_fen(board.fen(), EXCHANGES[name]))
    assert other.turn != board.turn
    assert np.array_equal(board.observation(), other.observation())
    assert sorted(board.legal_actions()) == sorted(other.legal_actions())


def test_a_repetition_and_a_finished_game_can_be_observed():
    board = Board("chess")
    board.extend(["g1f3", "g8f6", "f3g1", "f6g8"])
    assert board.observation()[-2:, 0, 0].tolist() == pytest.approx([0.04, 0.5])
    for name in GAMES:
        board, rng = play_on(Board(name), Random(1), 20), Random(1)
        while board.result() == "*":
            board.push(rng.choice(board.legal_moves))
        assert board.observation().max() == 1


def test_a_widely_spread_table_has_an_action_for_every_move():
    tiles = {(50 + step // 2, 50 + (step + 1) // 2): "Nn"[step % 2] for step in range(48)}
    check_round_trip(Board("linkit", format_fen(Layout(tiles, 0, PLACE, [], False))))


@pytest.mark.parametrize("action", [0, -1, 10**30])
def test_an_illegal_action_is_named(action):
    with pytest.raises(IllegalMoveError, match=f"illegal action {action} in rnbq"):
        Board("chess").move(action)


def test_only_an_observation_loads_numpy():
    script = """if True:
        import sys
        from tilefish.engine import Board, Searcher
        board = Board("iro")
        board.move(board.action("b2d4")), board.pieces(), board.evaluate(), str(board), board.svg()
        Searcher(algorithm="mcts").search(board, nodes=10).visits
        print("numpy" in sys.modules, board.observation().dtype)
    """
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "float32"]
