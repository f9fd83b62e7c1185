"""Whether what the engine says of itself is so: its chances, and its rating."""

import pytest
from matches import outsider, play, score_in_words, wilson_interval

from tilefish.engine import GAMES
from tilefish.engine.games import find_game
from tilefish.engine.search.skill import LEVELS_BY_ELO
from tilefish.training.wdl import bands, play_for_outcomes


@pytest.mark.long
@pytest.mark.parametrize("name", GAMES)
def test_the_chances_come_true(name, size, figure):
    game, games = find_game(name), size(1500, 5)
    found = bands(game, game.wdl, play_for_outcomes(game, 1000, games, "fresh"))
    worst = max(abs(band.stated - band.happened).max() for band in found)
    work = f"the worst error of a stated share, in {len(found)} bands of scores and {games:,} games, {name}"
    figure(work, f"{100 * worst:.1f} points", target="5 points", met=worst <= 0.05)


@pytest.mark.long
@pytest.mark.parametrize("elo", LEVELS_BY_ELO)
def test_a_rating_is_a_match_for_stockfish_s(elo, size, peer, figure):
    limited, games = f"option.UCI_LimitStrength=true option.UCI_Elo={elo}", size(100, 2)
    # Stockfish 15 picks its move at this depth, however long it may think.
    depth = 1 + int(((elo - 1346.6) / 143.4) ** (1 / 0.806))
    rival = outsider([peer("stockfish")], "uci", f"depth={depth} {limited}")
    score = play("chess", (f"nodes=1000000 {limited}", rival), games).estimate.score
    low, high = wilson_interval(score, games)
    result = score_in_words(score, games)
    figure(f"against Stockfish, both at UCI_Elo {elo}", result, target="50% within the interval", met=low < 0.5 < high)
