"""A view must say just what the rules say, since boards for people trust it."""

import re
from random import Random

import pytest

from tilefish.engine import GAMES, Board
from tilefish.engine.games import find_game
from tilefish.engine.view import draw_text, drawing_of, plain, view_of


def random_positions(name, games=2, plies=70):
    rng, game = Random(7), find_game(name)
    for _ in range(games):
        setups = [game.random_setup(rng) for _ in "wb"] if game.default_setups else None
        board = Board.from_setups(game, *setups) if setups else Board(game)
        while board.result() == "*" and board.ply < plies:
            yield board
            board.push(rng.choice(board.legal_moves))


def assert_playable(view, board):
    assert {move.text for move in view.moves} == set(board.legal_moves)
    targets = {cell.name for cell in view.cells} | {piece.place for piece in view.pieces} | view.choices.keys()
    paths = [move.clicks for move in view.moves]
    assert all(path and set(path) <= targets for path in paths)
    assert len(set(paths)) == len(paths)
    assert not set(paths) & {path[:length] for path in paths for length in range(len(path))}


def labels(board):
    return [(effect.kind, effect.cells) for effect in view_of(board).effects if effect.label]


@pytest.mark.parametrize("name", GAMES)
def test_clicks_make_exactly_the_legal_moves_with_and_without_a_games_own_view(name):
    for board in random_positions(name):
        view = view_of(board)
        assert_playable(view, board)
        assert_playable(plain.describe(board), board)
        cells = {cell.name for cell in view.cells}
        assert all(effect.cells and set(effect.cells) <= cells for effect in view.effects)
        assert all(cell.ground in view.grounds for cell in view.cells)


@pytest.mark.parametrize("name", GAMES)
def test_text_is_ascii_and_says_the_same_in_colour(name):
    for board in random_positions(name, games=1, plies=12):
        text = draw_text(board)
        assert text.isascii()
        assert all(line == line.rstrip() for line in text.split("\n"))
        coloured = draw_text(board, colour=True)
        assert re.sub(r"\x1b\[[\d;]*m|[][\s]", "", coloured) == "".join(text.split()) != coloured
    assert len(drawing_of(find_game(name)).primer) >= 2


def test_a_plain_view_tells_captures_from_moves():
    board = Board("chess")
    board.extend(["e2e4", "d7d5"])
    assert [move.text for move in plain.describe(board).moves if move.kind != "move"] == ["e4d5"]


def test_a_flipped_text_board_has_black_at_the_bottom():
    lines = draw_text(Board("chess"), flipped=True).split("\n")
    assert lines[0].split() == ["1", *"RNBKQBNR"]
    assert lines[-1].split() == list("hgfedcba")


def test_a_draw_by_rule_offers_no_moves():
    board = Board("chess")
    board.extend(["g1f3", "g8f6", "f3g1", "f6g8"] * 2)
    assert board.legal_moves
    assert view_of(board).moves == []


def test_an_iro_route_spends_the_pieces_colours():
    for board in random_positions("iro", games=1, plies=20):
        view = view_of(board)
        grounds = {cell.name: cell.ground for cell in view.cells}
        colours = {piece.place: piece.badge for piece in view.pieces}
        for move in (move for move in view.moves + view.threats if move.kind != "swap"):
            spent = [grounds[cell] for cell in move.route[1:]]
            assert (move.route[0], move.route[-1]) == move.clicks
            assert all(spent.count(colour) <= colours[move.route[0]].count(colour) for colour in spent)


def test_linkit_shows_a_link_exactly_when_a_turn_is_earned_and_a_take_for_each_tile_taken():
    seen = set()
    for board in random_positions("linkit", games=25):
        if not board.ply:
            continue
        before = board.copy()
        before.pop()
        effects = view_of(board).effects
        kinds = {effect.kind for effect in effects}
        seen |= kinds
        owners = [{piece.place: piece.side for piece in view_of(each).pieces} for each in (before, board)]
        taken = {cell for cell, side in owners[0].items() if owners[1][cell] != side}
        assert {cell for effect in effects if effect.kind == "take" for cell in effect.cells[1:-1]} == taken
        *_, choice, owed = board.fen().split()
        if before.fen().endswith("-"):
            assert ("link" in kinds) == (owed == "+" or (choice == "-" and board.turn == before.turn))
    assert seen >= {"place", "take", "link", "turn"}


def test_linkit_offers_each_take_by_its_own_tiles():
    board = Board("linkit", "EnnW/n3/EnnW 50,50 w x50,50/50,52 -")
    view = view_of(board)
    assert_playable(view, board)
    assert {move.text for move in view.moves if move.clicks == ("51,52",)} == {"x50,52"}
    board.push("x50,52")
    row = ("50,52", "51,52", "52,52", "53,52")
    assert labels(board) == [("take", row), ("turn", row)]


def test_sitrangs_lines_of_fire_end_on_just_the_units_that_can_be_shot():
    shots = 0
    for board in random_positions("sitrang", games=4):
        view = view_of(board)
        occupied = {piece.place for piece in view.pieces}
        lines = (line for piece in view.pieces if piece.side == board.position.side for line in piece.sights)
        aimed = {line[0] + line[-1] for line in lines if line[-1] in occupied}
        assert aimed == {move.text for move in view.moves if move.kind == "shot"}
        shots += len(aimed)
    assert shots


def test_a_charge_at_a_fortress_is_shown_where_it_halts():
    board = Board("sitrang", "8/8/8/8/c7/8/8/8 7k/8/8/8/r7/8/8/H6K w - 0 1")
    board.push("a1a4")
    assert [(effect.kind, effect.cells) for effect in view_of(board).effects] == [
        ("move", ("a1", "a3")),
        ("ruin", ("a4",)),
    ]


def test_a_stuck_king_must_pass():
    board = Board("sitrang", "8/8/8/8/8/8/8/w7 7k/8/8/8/8/8/8/K7 w a1 0 1")
    view = view_of(board)
    assert [move.clicks for move in view.moves] == [("=pass",)]
    assert "K*" in draw_text(board)


def test_a_gryphon_piece_is_explained_at_its_level():
    board = Board.from_setups("gryphon", "TLBGKINR:G3L2T2", "RNBQKBNR")
    pieces = {piece.place: piece for piece in view_of(board).pieces}
    assert pieces["b1"].help == (
        "Empire, level 2. Steps one square straight; or leaps two squares straight; "
        "or steps one square diagonally, without capturing."
    )
    assert {(0, 2, "capture"), (1, 1, "move")} <= set(pieces["b1"].diagram)
    assert pieces["c1"].help == "Slides diagonally."
    assert "Slides up to 3 diagonally" in pieces["f1"].help
    assert "Escort" in pieces["d1"].help
    assert "White: checks left 3" in draw_text(board)


def test_check_is_pointed_out():
    board = Board("chess")
    board.extend(["e2e4", "f7f6", "d1h5"])
    assert labels(board) == [("check", ("e8",))]
