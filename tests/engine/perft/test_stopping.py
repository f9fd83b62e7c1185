import threading

import pytest

from tilefish.engine import Board
from tilefish.engine.perft.counting import Perft, Stopped


def test_a_part_that_is_stopped_is_not_reported_as_done():
    perft, heard = Perft(1, 0), []
    threading.Timer(0.2, perft.stop).start()
    with pytest.raises(Stopped):
        perft.divide(Board("iro").position, 30, lambda *done: heard.append(done))
    assert heard == []
