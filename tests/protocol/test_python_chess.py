"""python-chess as an outside judge: it logs whatever it finds wrong, an illegal PV included."""

import logging

import chess
import chess.engine
import pytest
from engine_pipe import ENGINE, PATIENCE

SIGTERM = "Rejecting feature sigterm=0"  # XBoard needs this feature, and python-chess will not promise it


@pytest.fixture
def no_warnings(caplog):
    caplog.set_level(logging.WARNING)
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if SIGTERM not in record.getMessage()] == []


@pytest.fixture(params=["alphabeta", "mcts"])
def engine(request, no_warnings):
    with chess.engine.SimpleEngine.popen_uci(ENGINE, timeout=PATIENCE) as engine:
        engine.configure({"Search": request.param, "Hash": 8})
        yield engine
        engine.quit()


def test_a_whole_game(engine):
    board = chess.Board()
    while not board.is_game_over(claim_draw=True):
        played = engine.play(board, chess.engine.Limit(nodes=600), info=chess.engine.INFO_ALL)
        assert played.info["pv"][0] == played.move
        board.push(played.move)


def test_pondering_with_hits_and_misses(engine):
    board = chess.Board()
    limit = chess.engine.Limit(white_clock=1.5, black_clock=1.5, white_inc=0.01, black_inc=0.01, nodes=3000)
    hits = 0
    for turn in range(8):
        played = engine.play(board, limit, ponder=True, info=chess.engine.INFO_ALL)
        board.push(played.move)
        hit = bool(turn % 2 and played.ponder)
        board.push(played.ponder if hit else next(iter(board.legal_moves)))
        hits += hit
        if board.is_game_over():
            break
    assert hits


def test_multipv_and_root_moves(engine):
    board = chess.Board("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1")
    lines = engine.analyse(board, chess.engine.Limit(nodes=20000), multipv=4)
    assert len({line["pv"][0] for line in lines}) == 4
    castles = [board.parse_san("O-O"), board.parse_san("O-O-O")]
    lines = engine.analyse(board, chess.engine.Limit(nodes=2000), multipv=4, root_moves=castles)
    assert {line["pv"][0] for line in lines} == set(castles)


def test_endless_analysis_and_finished_games(engine):
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    with engine.analysis(board) as analysis:
        assert any(info["score"].relative == chess.engine.Mate(1) for info in analysis)
    board.push_san("Ra8#")
    assert engine.analyse(board, chess.engine.Limit(depth=3))["score"].relative == chess.engine.Mate(0)


def test_play_and_analysis_over_cecp(no_warnings):
    with chess.engine.SimpleEngine.popen_xboard(ENGINE, timeout=PATIENCE) as engine:
        board = chess.Board()
        for limit in [chess.engine.Limit(depth=3), chess.engine.Limit(white_clock=1, black_clock=1)] * 3:
            board.push(engine.play(board, limit, info=chess.engine.INFO_ALL).move)
        report = engine.analyse(chess.Board("2r3k1/5ppp/8/8/8/8/4R3/4R1K1 w - - 0 1"), chess.engine.Limit(depth=5))
        assert report["pv"]
        engine.quit()
