import io
from random import Random

import chess.pgn
import pytest

from tilefish.arena.pgn.reader import parse_game, split_games, split_games_or_faults
from tilefish.arena.pgn.tree import ROOT, MoveTree
from tilefish.arena.pgn.variations import read_tree, write_tree
from tilefish.engine import GAMES, Board, InputError

COMMENTS = ["", "", "", "1. e4 is (best)", "a } b { c", '% [Event "x"] 1-0 ;' + " # word" * 20, "Zoë $1"]


def random_tree(game, rng):
    tree = MoveTree.starting_at(Board(game).root_fen)
    for _ in range(40):
        board, node = Board(game), rng.choice([tree.end(), rng.randrange(len(tree.nodes))])
        board.extend(tree.moves(node))
        if board.legal_moves:
            added = tree[tree.play(board, node, rng.choice(board.legal_moves))]
            added.glyphs, added.clock = rng.choice([[], [], [3, 14]]), rng.choice([None, None, 0, 3_723_450])
    for node in tree.nodes:
        node.comment = rng.choice(COMMENTS)
    return tree


def outline(tree, index=ROOT):
    node = tree[index]
    return node.move, node.comment, node.glyphs, node.clock, [outline(tree, child) for child in node.children]


def read(game, pgn, warn=pytest.fail):
    [(line, text)] = split_games((number, line) for number, line in enumerate(pgn.split("\n"), 1) if line)
    parse_game(line, text)
    return read_tree(Board(game), line, text, warn)


@pytest.mark.parametrize("game", GAMES)
def test_a_tree_reads_back_with_the_end_of_its_main_line(game):
    rng = Random(1)
    for _ in range(10):
        tree, board = random_tree(game, rng), Board(game)
        last = rng.choice(tree.path(tree.end()))
        found = read(game, write_tree(board.game, board.root_fen, {"Result": "*"}, tree, last))
        assert outline(found.tree) == outline(tree)
        assert found.tree.moves(found.last) == tree.moves(last)


def test_python_chess_reads_the_same_tree_and_its_own_is_read():
    def lines(node):
        return [(child.move.uci(), sorted(child.nags), child.clock(), lines(child)) for child in node.variations]

    def ours(tree, index=ROOT):
        nodes = [(child, tree[child]) for child in tree[index].children]
        return [(node.move, node.glyphs, node.clock and node.clock / 1000, ours(tree, at)) for at, node in nodes]

    tree, board = random_tree("chess", Random(2)), Board("chess")
    theirs = chess.pgn.read_game(io.StringIO(write_tree(board.game, board.root_fen, {"Result": "*"}, tree, tree.end())))
    assert lines(theirs) == ours(tree) == ours(read("chess", str(theirs)).tree)


def test_a_variation_that_cannot_be_played_is_kept_as_a_comment():
    warnings = []
    found = read("chess", "1. e4!? ({First} 1. d4 -- 2. c4 (2. e4) {why}) (1. Ke2) e5 += *", warnings.append)
    assert [warning.split(";")[0] for warning in warnings] == [
        "line 1: '--' is a null move, which the rules do not allow",
        "line 1: illegal move 'Ke2'",
    ]
    assert [(node.text, node.comment, node.glyphs) for node in found.tree.nodes] == [
        ("", "(Ke2)", []),
        ("e4", "", [5]),
        ("d4", "First (-- 2. c4 ( 2. e4 ) why)", []),
        ("e5", "", [14]),
    ]


@pytest.mark.parametrize(
    "damaged",
    [["[White alice]", "1. d4 *"], ['[Event "b"]', "[White alice] 1. d4 *"], ["[White", "1. d4 *"], ["1. d4 [ *"]],
)
@pytest.mark.parametrize("first", ["1. e4 *", "1. e4"])
def test_a_damaged_game_costs_only_itself(first, damaged):
    lines = ['[Event "a"]', first, *damaged, '[Event "c"]', "1. c4 *"]
    before, fault, after = split_games_or_faults(enumerate(lines, 1))
    assert isinstance(fault, InputError)
    assert "a tag is written" in str(fault)
    assert [parse_game(*game).tags for game in (before, after)] == [{"event": "a"}, {"event": "c"}]
