"""The sides that are compared, and their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tilefish.arena.balance.causes import Causes
from tilefish.arena.engines.players import Player
from tilefish.arena.settings import RANDOM_SETUP
from tilefish.arena.statistics.elo import Estimate, estimate
from tilefish.arena.statistics.standings import Standings
from tilefish.engine.errors import InputError, SetupError, quoted, suggestion
from tilefish.engine.game import Game

CHOSEN_SETUP = "chosen"


def side_players(
    game: Game, engine: Player, sides: Sequence[str], has_setups: bool, known: Mapping[str, str]
) -> list[Player]:
    """A side is a setup, the name of a `known` one, `random`, or `chosen` by the engine for each game."""
    if not has_setups or game.default_setups is None:
        if sides:
            raise InputError(f"{game.name} has no setups; without --side, balance measures the first player's edge")
        return [replace(engine, name=name) for name in ("one", "other")]
    names = {name.lower(): name for name in known}
    sides = sides or list(known) or game.default_setups
    if len(sides) == 1:
        sides = [*sides, game.default_setups[0]]
    players = []
    for side in sides:
        word = side.strip().lower()
        if word in names:
            players.append(replace(engine, name=names[word], setup=known[names[word]]))
        elif word in (RANDOM_SETUP, CHOSEN_SETUP):
            players.append(replace(engine, name=word, setup=word if word == RANDOM_SETUP else None))
        else:
            try:
                setup = game.check_setup(side)
            except SetupError as error:
                near = suggestion(side, [*known, RANDOM_SETUP, CHOSEN_SETUP])
                raise SetupError(f"--side {quoted(side)}: {error}{near}") from None
            players.append(replace(engine, name=setup, setup=setup))
    return players


def side_estimate(standings: Standings, side: int) -> Estimate:
    """Against all the other sides, from pairs."""
    return estimate(standings.pairs_of(side))


def balance_json(players: Sequence[Player], standings: Standings, causes: Causes, has_setups: bool) -> dict[str, Any]:
    places = range(len(players) if has_setups else 0)
    sides = []
    for place in places:
        found = side_estimate(standings, place)
        setup = players[place].setup or CHOSEN_SETUP
        side = {"name": standings.names[place], "setup": setup, "score": found.score, "error": found.score_error}
        sides.append(side | causes.of_side(standings.names[place]))
    white = estimate(standings.white)
    return {
        "games": standings.games,
        "sides": sides,
        "table": [[standings.between(side, other).score for other in places] for side in places],
        "first_player": white.score,
        "first_player_error": white.score_error,
        "draws": standings.white.draws / standings.games,
        "plies": standings.plies / standings.games,
        "endings": dict(causes.endings.most_common()),
        "overruns": dict(standings.overruns),
        "replays": standings.replays,
    }
