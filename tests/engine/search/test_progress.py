"""What a search does as its time runs: its reports within an iteration, and MCTS's pace."""

from types import SimpleNamespace

import pytest

from tilefish.engine import Board
from tilefish.engine.search.alphabeta import deepening
from tilefish.engine.search.limits import Limits, SearchRequest
from tilefish.engine.search.manager import SearchManager
from tilefish.engine.search.mcts.pace import MOST_TIME_SCALE, Pace


def test_a_long_search_tells_of_bounds_and_moves_and_finds_the_same(monkeypatch):
    def run(*listeners):
        searcher = SearchManager(1)
        searcher.tune("aspiration", 2)
        return searcher.run(Board("chess"), SearchRequest(Limits(depth=9)), *listeners)

    monkeypatch.setattr(deepening, "LONG_SECONDS", 0)
    reports, moves, plain = [], [], []
    found = run(reports.append, False, lambda *move: moves.append(move))
    assert found.lines == run(plain.append).lines
    assert [report.lines for report in reports if not report.lines[0].bound] == [report.lines for report in plain]
    assert {report.lines[0].bound for report in reports} == {None, "lower", "upper"}
    for report in reports:
        Board("chess").extend(report.pv)
    assert sorted(move for _, move, _ in moves[-20:]) == sorted(Board("chess").legal_moves)
    assert [(depth, place) for depth, _, place in moves[-20:]] == [(9, place) for place in range(1, 21)]


def seconds_taken(leader_at, share):
    """Of a search with a second for its usual time, and a simulation each microsecond."""
    control = SimpleNamespace(nodes=0, clock_used=0)
    pace = Pace(control, 1.0)
    while control.clock_used < MOST_TIME_SCALE:
        control.nodes, control.clock_used = pace.next_look, pace.next_look / 1e6
        if pace.is_time_up(leader_at(control.clock_used), share):
            break
    return control.clock_used


def test_mcts_spends_more_where_the_best_move_is_unsettled():
    obvious, close = (seconds_taken(lambda _: 1, share) for share in (0.95, 0.4))
    assert obvious < 0.6 < 1 < close < seconds_taken(lambda seconds: 1 + (seconds > 1), 0.4)


@pytest.mark.parametrize("threads", [1, 2])
def test_mcts_under_a_clock_stops_by_its_pace(monkeypatch, threads):
    monkeypatch.setattr(Pace, "is_time_up", lambda pace, leader, share: leader and 0 < share <= 1)
    searcher = SearchManager(1)
    searcher.algorithm, searcher.threads = "mcts", threads
    assert 64 <= searcher.run(Board("iro"), SearchRequest(Limits(clock=10**7))).nodes < 200
