"""Each line that the engine prints is true: best first, and a mate either shown or marked as a bound."""

import pytest
from engine_pipe import ERROR, EnginePipe, converse, info_fields
from true_lines import check_search, play_and_check

from tilefish.engine import GAMES, Board

every_algorithm = pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - {} 80"


@pytest.fixture
def chess():
    with EnginePipe("--game", "chess") as engine:
        yield engine


@every_algorithm
@pytest.mark.parametrize("name", GAMES)
def test_the_lines_of_self_play_under_node_limits(name, algorithm, soak):
    kinds = play_and_check(name, algorithm, ["nodes 3", "nodes 300", "nodes 1500"], soak)
    assert kinds["estimates"]
    assert kinds["shown mates"]


@every_algorithm
@pytest.mark.parametrize("name", GAMES)
def test_the_lines_of_self_play_under_time_limits(name, algorithm, soak):
    assert play_and_check(name, algorithm, ["movetime 3", "p1time 90 p2time 90"], soak, threads=(1, 2))["shown mates"]


@every_algorithm
def test_the_first_of_several_lines_is_the_best_wherever_the_search_is_cut_off(chess, algorithm):
    chess.send(f"setoption name Search value {algorithm}", "setoption name MultiPV value 4")
    for nodes in range(3000, 30_001, 4500):
        chess.send("ucinewgame")
        lines = chess.go(f"nodes {nodes}")
        check_search(Board("chess"), lines)
        assert info_fields(lines[-2])["multipv"] == 4


def test_a_mate_that_is_not_shown_is_a_bound(chess):
    board, kinds = Board("chess", "8/8/8/3k4/8/8/8/QR2K3 w - - 0 1"), set()
    for nodes in range(2000, 30_000, 2000):
        chess.send("ucinewgame", f"position fen {board.fen()}")
        kinds |= check_search(board, chess.go(f"nodes {nodes}")).keys()
    assert "bounded mates" in kinds


def test_a_brief_search_that_ends_on_a_bound_gives_the_step_before_too(chess):
    chess.send("position fen 8/8/8/3k4/8/8/8/QR2K3 w - - 0 1")
    searches = [chess.sync("ucinewgame") + chess.go(f"nodes {nodes} movetime 20") for nodes in range(100, 1500, 50)]
    assert all(len(lines) == 2 for lines in searches if "bound" not in lines[-2])
    assert all(len(lines) == 3 for lines in searches if "bound" in lines[-2])


@every_algorithm
def test_a_search_with_no_time_gives_the_static_score(chess, algorithm):
    chess.send(f"setoption name Search value {algorithm}", "position fen 4k3/8/8/8/8/8/8/QR2K3 w - - 0 1")
    assert info_fields(chess.go("movetime 0")[-2])["cp"] > 1000


def score_of(engine, position):
    engine.send(f"position fen {position}")
    info = info_fields(engine.go("nodes 20000")[-2])
    return info.get("mate"), info["bound"]


@every_algorithm
@pytest.mark.parametrize("clocks", [(98, 0), (0, 98), (99, 97), (97, 98, 0)])
def test_a_score_owes_nothing_to_another_search_s_clock(chess, algorithm, clocks):
    chess.send(f"setoption name Search value {algorithm}")
    for clock in clocks:
        assert score_of(chess, MATE_IN_TWO.format(clock)) == (2 if clock < 98 else None, None)


@every_algorithm
def test_a_score_owes_nothing_to_another_game_s_repetitions(chess, algorithm):
    chess.send(f"setoption name Search value {algorithm}")
    # After c6b6, Black's only move would repeat a position for the third time.
    assert score_of(chess, "1k6/8/1K6/8/8/8/P7/7R w - - 0 80 moves b6c6 b8a8 c6b6 a8b8 b6c6 b8a8")[0] != 2
    assert score_of(chess, "k7/8/2K5/8/8/8/P7/7R w - - 0 80") == (2, None)


@pytest.mark.parametrize("name", GAMES)
def test_a_null_move_passes_the_turn(name):
    board = Board(name)
    board.push(board.legal_moves[0])
    with EnginePipe("--game", name) as engine:
        assert engine.sync(f"position startpos moves {board.moves[0]} 0000") == []
        passed = Board(name, engine.query("fen"))
        assert (passed.turn, passed.fen().split()[0]) == ("w", board.fen().split()[0])
        reply = engine.best("depth 2")
        passed.push(reply)
        engine.send(f"position startpos moves {board.moves[0]} 0000 {reply}")
        assert engine.query("fen") == passed.fen()
        engine.send(f"position startpos moves {board.moves[0]}")
        assert engine.query("fen") == board.fen()


def test_a_null_move_ends_the_right_to_take_en_passant(chess):
    chess.send("position startpos moves e2e4 a7a6 e4e5 d7d5 0000 0000")
    assert "e5d6" not in chess.query("moves")


@pytest.mark.parametrize("moves", ["e2e4 f7f6 d1h5", "f2f3 e7e5 g2g4 d8h4"])
def test_a_player_in_check_cannot_pass(moves):
    error, best = converse(f"position startpos moves {moves} 0000\ngo depth 1\n", "--game", "chess")
    assert error.startswith(f"{ERROR}ply {len(moves.split()) + 1}: illegal move '0000'")
    assert best == "bestmove 0000"


def test_an_illegal_move_among_searchmoves_is_left_out_with_a_warning(chess):
    warning, *_, best = chess.go("searchmoves e2e5 e2e4 depth 3")
    assert warning.startswith("info string warning: searchmoves: illegal move 'e2e5'")
    assert best == "bestmove e2e4"


def test_a_mistyped_limit_after_searchmoves_is_refused(chess):
    error, best = chess.go("searchmoves e2e4 detph 3")
    assert error.startswith(f"{ERROR}searchmoves: 'detph'")
    assert best == "bestmove 0000"
