import sys
import threading
import time

import pytest
from arena_support import UNRULY, heard, is_running, wait_for

from tilefish.engine import Board, Score
from tilefish.protocol.client.replies import parse_info, parse_option, score_and_depth
from tilefish.protocol.client.session import Client, EngineCrashed, EngineSilent, Info, own_command


def python(code):
    return [sys.executable, "-S", "-c", code]


@pytest.mark.parametrize(
    ("line", "info"),
    [
        (
            "info depth 9 seldepth 14 multipv 2 score cp -31 upperbound nodes 500 nps 9 time 7 pv e2e4 e7e5",
            Info(Score(cp=-31), 9, 500, 9, 7, 2, ("e2e4", "e7e5"), "upper"),
        ),
        ("info  seldepth 4  score  mate -2", Info(Score(mate=-2))),
        ("info depth x score cp 1e9 nodes", Info()),
        ("info depth 1 string score cp 5 pv a", Info(depth=1)),
        (f"info score cp {'9' * 5000}", Info()),
        ("info score cp 0.31 time 1.5", Info()),
        ("info pv e2e4 e7e5 score lowerbound cp 7 depth 2", Info(Score(cp=7), 2, pv=("e2e4", "e7e5"), bound="lower")),
        ("info\tdepth 1\tstring\tscore cp 5", Info(depth=1)),
    ],
    ids=lambda value: str(value)[:40],
)
def test_info_lines(line, info):
    assert parse_info(line) == info


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("option name Clear  Hash type button", ("Clear Hash", "button", None, None, [], "")),
        ("option\tname A type spin max 9 min -1 default 0", ("A", "spin", -1, 9, [], "0")),
        (
            "option name A type combo var Very safe var Wild default Wild",
            ("A", "combo", None, None, ["Very safe", "Wild"], "Wild"),
        ),
        (
            "option name A type combo default default var default var b",
            ("A", "combo", None, None, ["default", "b"], "default"),
        ),
        ("option name type", None),
    ],
)
def test_option_lines(line, option):
    assert parse_option(line) == option


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_an_engine_may_use_any_blanks_and_line_ends(end):
    said = [
        *("id  name\tOld  One", "uciok", "info\tdepth\t3\tmultipv  1\tscore\tcp\t12", "info multipv\t2 score cp 1"),
        *("info depth 4 string my score cp 900", "bestmoves are coming", "\tbestmove \t e2e4\tponder e7e5 "),
    ]
    with Client(python(f"import os; os.write(1, {end.join([*said, '']).encode()})"), "uci") as engine:
        engine.greet()
        answer = engine.await_move(60)
    assert (engine.name, answer.move, score_and_depth(answer.info_line)) == ("Old One", "e2e4", (Score(cp=12), 3))


def test_info_is_streamed_until_another_thread_stops_the_search():
    board, infos = Board("iro"), []
    with Client(own_command()) as engine:
        engine.greet()
        engine.choose_game("iro")

        def hear(info):
            infos.append(info)
            if info.depth == 3:
                threading.Thread(target=engine.stop).start()

        answer = engine.go(board.fen(), [], "infinite", 60, hear)
    assert answer.move == infos[-1].pv[0]
    assert [info.depth for info in infos[:3]] == [1, 2, 3]
    assert not is_running(engine.process.pid)


def test_an_engine_that_reads_nothing_cannot_block_a_send():
    with Client(python("import time; time.sleep(60)")) as engine:
        engine.send("x" * 1_000_000)
        with pytest.raises(EngineSilent):
            engine.synchronise(0.1)
        engine.kill()


def test_a_line_longer_than_the_pipe_arrives_whole():
    with Client(python("print(len(input()))")) as engine:
        engine.send("x" * 1_000_000)
        assert engine.process.read_line(time.perf_counter() + 60) == "1000000"


def test_an_answer_that_is_waiting_counts_although_we_look_late():
    with Client(python("print('readyok')")) as engine:
        assert engine.process.wait(60) == 0
        assert engine.process.read_line(time.perf_counter() - 1) == "readyok"


def test_a_crash_is_seen_although_a_child_holds_the_pipes(tmp_path):
    with Client([sys.executable, UNRULY, "child", "crash", f"log={tmp_path / 'log'}"]) as engine:
        engine.greet()
        with pytest.raises(EngineCrashed, match="status 3"):
            engine.go(Board("linkit").fen(), [], "nodes 1", 60)
    (child,) = (int(line.split()[1]) for _, line in heard(tmp_path / "log") if line.startswith("child"))
    wait_for(lambda: not is_running(child))


def test_closing_from_another_thread_frees_the_reader():
    engine = Client([sys.executable, UNRULY, "hang"])
    engine.greet()
    threading.Timer(0.05, engine.close).start()
    with pytest.raises(EngineCrashed):
        engine.go(Board("linkit").fen(), [], "nodes 1")
