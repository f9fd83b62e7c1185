from random import Random

from board_server import Server, scripted_engine
from board_walk import Walk

STEPS = 60


def test_no_move_setup_or_prize_that_was_shown_is_ever_lost(visit, tmp_path, soak):
    arguments = scripted_engine("meek", "meek")
    with Server(tmp_path, *arguments) as server:
        walk = Walk(server, arguments, lambda beside: visit(server, beside=beside), Random(soak))
        for number in range(STEPS * soak):
            walk.step(number)
        walk.check()
    moves = sum(map(len, walk.moves.values()))
    print(f"{moves} moves in {len(walk.moves)} games;", walk.setups, walk.prizes, walk.used)
    assert len(walk.used) > 15
