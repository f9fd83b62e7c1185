"""What every registered game must keep to. A new game gets all of it for nothing."""

import pickle
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_play import boards, forces_win, has_won, play_on, random_board, random_start, suite_fens

from tilefish.engine import GAMES, Board, search
from tilefish.engine.core.probe import CODE_BITS, NOISY_FLAG, Probe
from tilefish.engine.games import find_game
from tilefish.engine.network.sampling import planes_of
from tilefish.engine.perft.counting import Perft
from tilefish.engine.perft.suites import builtin_suite
from tilefish.engine.search.manager import ALGORITHMS

pytestmark = pytest.mark.parametrize("name", GAMES)


def everything_about(board):
    position = board.position
    facts = [board.fen(), position.key, board.result(), sorted(board.legal_moves)]
    return [*facts, position.static_score(), planes_of(position)] if board.legal_moves else facts


def test_the_perft_suite_matches(name):
    suite = builtin_suite(find_game(name))
    assert len(suite) >= 5
    for entry in suite:
        board = Board(name, entry.fen)
        counts = {depth: count for depth, count in entry.counts.items() if count < 10**9}
        assert board.fen() == entry.fen
        assert {depth: board.perft(depth) for depth in counts} == counts, entry.fen


@given(data=st.data())
def test_unmake_restores_everything(name, data):
    board = data.draw(boards(name))
    before = everything_about(board)
    for move in board.legal_moves:
        board.push(move)
        assert board.pop() == move
    assert everything_about(board) == before
    while board.ply:
        board.pop()
    assert everything_about(board) == everything_about(Board(name, board.root_fen))


@given(data=st.data())
def test_the_incremental_key_is_the_computed_one_and_tells_positions_apart(name, data):
    board = data.draw(boards(name))
    seen = set()
    for move in board.legal_moves:
        board.push(move)
        assert board.position.key == Probe(board.position).computed_key()
        seen.add((board.fen(), board.position.key, Probe(board.position).computed_key(1)))
        board.pop()
    fens, keys, second_keys = map(set, zip(*seen, strict=True))
    assert len(fens) == len(keys) == len(second_keys)
    assert not keys & second_keys


@given(data=st.data())
def test_the_quick_key_follows_the_position_alone(name, data):
    board = data.draw(boards(name))
    keys = {}
    for move in board.legal_moves:
        child = after(board, move)
        keys[child.fen()] = Probe(child.position).quick_key()
    for child in (after(board, move) for move in board.legal_moves[::5]):  # reading a FEN builds its tables
        assert keys[child.fen()] == Probe(Board(name, child.fen()).position).quick_key()
    assert set(keys.values()) == {0} or len(set(keys.values())) == len(keys)


def what_a_search_asks(position):
    probe = Probe(position)
    exchanges = {move: probe.exchange(move) for move in probe.noisy() + probe.quiet()}
    return probe.threat(), exchanges, position.static_score(), planes_of(position)


@pytest.mark.parametrize("seed", range(12))
def test_what_is_carried_from_ply_to_ply_equals_what_is_found_afresh(name, seed):
    rng = Random(seed)
    board = random_board(name, seed, 0)
    while board.result() == "*" and board.ply < 120:
        assert what_a_search_asks(board.position) == what_a_search_asks(Board(name, board.fen()).position), board
        noisy = [board.game.write_move(move & CODE_BITS) for move in Probe(board.position).noisy()]
        board.push(rng.choice(noisy if noisy and rng.random() < 0.3 else board.legal_moves))


@given(data=st.data())
def test_an_exchange_reaches_its_value_and_no_more(name, data):
    probe = Probe(data.draw(boards(name)).position)
    for move in probe.noisy() + probe.quiet():
        gain = probe.exchange(move)
        assert [probe.exchange_at_least(move, gain + more) for more in (-150, 0, 1, 150)] == [True, True, False, False]


def test_the_key_decides_the_evaluation(name):
    """Searches remember evaluations by key. Two passes change the counters, which the key leaves out."""
    compared = 0
    for seed in range(40):
        board = random_board(name, seed, seed)
        position, probe = board.position, Probe(board.position)
        if not board.legal_moves or probe.threat() != "calm":
            continue
        key, before = position.key, (position.static_score(), planes_of(position))
        probe.make_null()
        probe.make_null()
        if position.key == key:
            assert (position.static_score(), planes_of(position)) == before
            compared += 1
    assert compared > 5


@given(data=st.data())
def test_a_fen_survives_a_round_trip(name, data):
    board = data.draw(boards(name))
    assert everything_about(Board(name, f"\ufeff {board.fen()}\t\r\n".replace(" ", "  "))) == everything_about(board)


@given(data=st.data())
def test_moves_survive_a_round_trip_in_either_case(name, data):
    board = data.draw(boards(name))
    assert len(set(board.legal_moves)) == len(board.legal_moves)
    for move in board.legal_moves:
        assert board.parse_move(move.upper()) == board.parse_move(move.lower()) == move
        assert board.game.read_record_move(board, board.game.write_record_move(board, move)) == move


@given(data=st.data())
def test_counting_equals_listing(name, data):
    board = data.draw(boards(name))
    assert board.perft(1) == len(board.legal_moves)
    for depth in (2, 3):
        plain = Perft(plain=True).divide(board.position, depth)
        assert Perft().divide(board.position, depth) == Perft(bulk=True).divide(board.position, depth) == plain


@settings(max_examples=5)
@given(data=st.data())
def test_threads_and_a_table_change_no_count(name, data):
    board = data.draw(boards(name))
    assert board.perft(4, threads=3, hash_mb=1) == board.perft(4)


@given(data=st.data())
def test_is_legal_accepts_just_the_listed_moves(name, data):
    board = data.draw(boards(name))
    probe = Probe(board.position)
    noisy, quiet = probe.noisy(), probe.quiet()
    assert all(move & NOISY_FLAG for move in noisy)
    assert not any(move & NOISY_FLAG for move in quiet)
    elsewhere = [data.draw(boards(name)), *(play_on(board.copy(), Random(plies), plies) for plies in (1, 2, 2, 4))]
    candidates = {move for other in elsewhere for move in Probe(other.position).noisy() + Probe(other.position).quiet()}
    assert {move for move in candidates | {*noisy, *quiet} if probe.is_legal(move)} == {*noisy, *quiet}


def after(board, move):
    board = board.copy()
    board.push(move)
    return board


def test_threats_and_defences_are_true(name):
    """A move that is no defence loses, or else it wins where a defence does too."""
    threats = set()
    for seed in range(300):
        board = random_board(name, seed, seed % 60)
        probe, mover = Probe(board.position), board.turn
        threats.add(threat := probe.threat())
        if threat == "wins next":
            assert forces_win(board, mover, 1), board.fen()
        if threat == "forced":
            defences = {board.game.write_move(move & CODE_BITS) for move in probe.defences()}
            assert defences
            assert defences <= set(board.legal_moves)
            for move in set(board.legal_moves) - defences:
                if not forces_win(after(board, move), "b" if mover == "w" else "w", 1):
                    assert has_won(after(board, move), mover), (board.fen(), move)
                    assert any(forces_win(after(board, defence), mover, 3) for defence in defences), (board.fen(), move)
    assert "calm" in threats


@given(data=st.data())
def test_a_null_move_only_hands_the_turn_over(name, data):
    board = data.draw(boards(name))
    probe, before = Probe(board.position), everything_about(board)
    if probe.threat() == "calm" and probe.may_pass():
        mover = board.turn
        probe.make_null()
        assert board.turn != mover
        assert board.position.key == probe.computed_key()
        board.position.take_back()
    assert everything_about(board) == before


@settings(max_examples=10)
@given(data=st.data())
def test_copies_and_pickles_keep_the_history_and_stand_alone(name, data):
    board = data.draw(boards(name))
    before = everything_about(board)
    for twin in (board.copy(), pickle.loads(pickle.dumps(board))):
        assert (everything_about(twin), twin.moves) == (before, board.moves)
        twin.push(twin.legal_moves[0])
    assert everything_about(board) == before


def won_positions(name, plies):
    """Positions in which the mover needs just so many plies to force a win."""
    for seed in range(2000):
        rng = Random(seed)
        board = random_start(name, rng)
        while board.result() == "*":
            board.push(search(board, nodes=150, hash_mb=1, skill=4, seed=seed).best_move)
        for _ in range(min(plies, board.ply) if board.result() != "1/2-1/2" else 0):
            board.pop()
        fresh = Board(name, board.fen())
        if fresh.legal_moves and not forces_win(fresh, fresh.turn, plies - 1) and forces_win(fresh, fresh.turn, plies):
            yield fresh


@pytest.mark.parametrize("plies", [1, 3])
def test_both_searches_find_forced_wins(name, plies):
    positions = list(islice(won_positions(name, plies), 3))
    assert len(positions) == 3
    for board in positions:
        for algorithm in ALGORITHMS:
            found = search(board, nodes=300_000, algorithm=algorithm, hash_mb=4)
            assert (found.score.mate or 0) > 0, (algorithm, board.fen())
            played = board.copy()
            played.extend(found.pv)
            if not board.game.mate_counts_both_players:
                assert found.score.mate == (plies + 1) // 2
                assert has_won(played, board.turn)
            while played.ply > 1:
                played.pop()
            assert forces_win(played, board.turn, max(found.score.mate, plies) - 1)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_every_suite_position_can_be_searched(name, algorithm):
    for fen in suite_fens(name):
        board = Board(name, fen)
        found = search(board, nodes=400, algorithm=algorithm, multipv=3, threads=2, hash_mb=1)
        assert (found.best_move is None) == (not board.legal_moves)
        for line in found.lines:
            board.copy().extend(line.pv)


def test_a_copy_goes_back_through_the_whole_game_and_leaves_its_original_alone(name):
    board, rng = Board(name), Random(0)
    fens = [board.fen()]
    while board.result() == "*" and board.ply < 150:
        board.push(rng.choice(board.legal_moves))
        fens.append(board.fen())
    copy = board.copy()
    for fen in reversed(fens[:-1]):
        copy.pop()
        assert copy.fen() == fen
    copy.push(copy.legal_moves[-1])
    board.pop()
    assert (board.fen(), board.ply) == (fens[-2], len(fens) - 2)
