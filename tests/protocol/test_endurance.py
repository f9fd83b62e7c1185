"""Commands in random order. bench/test_endurance.py sends far more."""

import pytest
from endurance import SANITIZED, growth, send_commands_in_any_order

from tilefish.engine import GAMES
from tilefish.engine.search.manager import ALGORITHMS


@pytest.mark.parametrize(("game", "algorithm"), list(zip(GAMES, ALGORITHMS * len(GAMES), strict=False)))
def test_go_stop_isready_and_position_in_any_order(game, algorithm, soak):
    memory = send_commands_in_any_order(game, algorithm, 500 * soak)
    assert SANITIZED or growth(memory) < 20 << 20
