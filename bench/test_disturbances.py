"""A run that is signalled or frozen at random moments, with its engines, loses no game by it."""

import pytest
from disturbances import disturbed_run

TIMES = 30


@pytest.mark.timeout(900)
@pytest.mark.parametrize(("game", "limit"), [("iro", "--tc=0.5+0.01"), ("chess", "--movetime=10")])
def test_signals_and_freezes(tmp_path, figure, game, limit):
    summary, done = disturbed_run(tmp_path, [game, limit, "--max-plies=40", "--concurrency=2"], TIMES, seed=game)
    lost = sum(count for kind, count in summary["terminations"].items() if kind not in ("rules", "adjudication"))
    work = f"{game} at `{limit}`, frozen {done['freeze']} times and signalled {done['end']}"
    figure(work, f"{lost} forfeits in {summary['games']} games, {summary['replays']} replays", target="0", met=not lost)
