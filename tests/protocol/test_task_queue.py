import gc
import weakref

from tilefish.engine import Board
from tilefish.engine.search.manager import SearchManager
from tilefish.protocol.task_queue import TaskQueue
from tilefish.protocol.ugi.go import parse_search
from tilefish.protocol.ugi.tasks import PerftTask, SearchTask


def test_finished_work_lets_go_of_its_board_without_the_garbage_collector(capfd):
    board, queue = Board("iro"), TaskQueue(str)
    still_there = weakref.ref(board)
    gc.disable()
    try:
        queue.add(SearchTask(SearchManager(1), board, parse_search(["nodes", "10"], board, print), False, False))
        queue.add(PerftTask(board, 1, 1))
        del board
        queue.close()
        assert still_there() is None
    finally:
        gc.enable()
    assert "bestmove" in capfd.readouterr().out
